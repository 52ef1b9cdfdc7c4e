"""Colours by name, for light and dark pages, and the look that all figures share.

A colour is a name below, optionally with an opacity: "lasso", "ridge/0.2". The player picks the
light or dark value, so one scene serves both. Hues are Okabe and Ito's colour-blind safe set.
"""

from typing import Any

PALETTE = {
    # One colour a penalty, used for nothing else. Least squares is "ink".
    "lasso": ("#d55e00", "#ff8f3f"),
    "ridge": ("#0072b2", "#56b4e9"),
    "elastic-net": ("#008a64", "#2fd0a0"),
    # What is happening now: the active coordinate, a handle, a chosen feature.
    "accent": ("#a8448a", "#eb9bd0"),
    "warning": ("#9a7400", "#f0e442"),
    "ink": ("#1f2430", "#e8eaf0"),
    "muted": ("#667085", "#9aa3b5"),
    "faint": ("#c3c9d4", "#465063"),
    "grid": ("#eef0f4", "#20252f"),
    "paper": ("#ffffff", "#0f1218"),
    # The leading features, in pictures of one penalty.
    "feature-1": ("#332288", "#77aadd"),
    "feature-2": ("#cc6677", "#ee8866"),
    "feature-3": ("#117733", "#44bb99"),
    "feature-4": ("#ddaa33", "#eedd88"),
    "feature-5": ("#55aadd", "#99ddff"),
    "feature-6": ("#882255", "#ffaabb"),
}
FEATURE_COLOURS = [name for name in PALETTE if name.startswith("feature-")]

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'

LAYOUT: dict[str, Any] = {
    "font": {"family": FONT, "size": 13, "color": "ink"},
    "paper_bgcolor": "paper/0",
    "plot_bgcolor": "paper/0",
    "dragmode": False,
    "hovermode": "closest",
    "hoverlabel": {
        "bgcolor": "paper",
        "bordercolor": "faint",
        "font": {"color": "ink", "size": 13},
    },
    "legend": {
        "orientation": "h",
        "x": 0,
        "y": 1,
        "yref": "container",
        "yanchor": "top",
        "itemclick": False,
        "itemdoubleclick": False,
        "font": {"size": 12},
    },
}

AXIS: dict[str, Any] = {
    "fixedrange": True,
    "gridcolor": "grid",
    "linecolor": "faint",
    "zerolinecolor": "faint",
    "showline": True,
    "tickfont": {"size": 12, "color": "muted"},
    "exponentformat": "power",
    "minexponent": 6,
}
