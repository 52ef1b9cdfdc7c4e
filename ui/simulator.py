"""The simulator's settings."""

import streamlit as st

from shrinklab.analysis.source import Source
from shrinklab.analysis.terms import TERMS
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.ui import uploads, widgets

_PATTERNS = {
    "independent": "None",
    "ar1": "Neighbours (AR(1))",
    "equal": "All pairs alike",
    "blocks": "In blocks",
}


def simulator() -> None:
    with st.popover("Simulator settings", width="stretch"):
        changed = {"after": uploads.data_changed}
        kinds = {kind: terms.outcome for kind, terms in TERMS.items()}
        kind = widgets.select(Source.sim_outcome, "Simulated outcome", kinds, **changed)
        with st.container(horizontal=True):
            widgets.number(Source.sim_n, "Rows", step=10, **changed)
            widgets.number(Source.sim_p, "Features", **changed)
        with st.container(horizontal=True):
            widgets.number(Source.sim_nonzero, "True features", **changed)
            widgets.number(Source.sim_seed, "Seed")
        if widgets.select(Source.sim_pattern, "Correlation pattern", _PATTERNS) != "independent":
            widgets.steps(Source.sim_corr, "Correlation", [0, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999])
        if kind is OutcomeKind.NUMBER:
            widgets.slider(Source.sim_noise, "Noise (standard deviation)", step=0.1, format="%g")
