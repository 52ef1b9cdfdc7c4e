"""The sidebar's choice of what is predicted."""

from functools import partial

from shrinklab.analysis.cache import cached
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import target_choices
from shrinklab.ui import links, state, widgets


def outcome_controls() -> None:
    targets = cached(target_choices, state.current_table())
    reset_lam = partial(links.put, Spec.lam, Spec.lam.default)
    widgets.column(Spec.target, "Target", targets, state.current_target(), after=reset_lam)
