"""Colours by name, for light and dark pages, and the look that all figures share.

A colour is a name below, optionally with an opacity: "lasso", "ridge/0.2". The player picks the
light or dark value, so one scene serves both. The penalties' hues are Okabe and Ito's.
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
    # The leading features in pictures of one penalty, and the rest. They stay apart under each
    # kind of colour blindness, as tests/figures/test_features.py checks.
    "feature-1": ("#4433bb", "#9080ff"),
    "feature-2": ("#dd5566", "#ffaabb"),
    "feature-3": ("#1a6b1f", "#66cc66"),
    "feature-4": ("#e0a800", "#ffdd55"),
    "feature-5": ("#44b5ee", "#a0eeff"),
    "feature-6": ("#882255", "#dd4455"),
    "other-features": ("#a3a9b5", "#676e7c"),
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
