"""Lasso, elastic net and group lasso on features that come in known groups."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import progress
from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.group_lasso import group_lambda_max, group_lasso_path
from shrinklab.solvers.reference.pairs import fit_pairs

GROUPS = "ABCD"
# Each method's penalty, in per cent of the least that gives it all zeros.
SHARES = np.geomspace(1, 100, 81).round(2)


@dataclass(frozen=True)
class Selection:
    """One row for each of `SHARES`."""

    coefs: Floats
    converged: Flags

    @property
    def kept(self) -> Indices:
        """How many of each group are non-zero."""
        by_group = self.coefs.reshape(len(SHARES), len(GROUPS), -1)
        return np.asarray(np.count_nonzero(by_group, axis=2))


def draw_groups(correlation: float, size: int, rows: int, seed: int) -> tuple[Floats, Floats]:
    """All of the first group matters, one feature of the second, and nothing of the others."""
    rng = np.random.default_rng(seed)
    shared = np.sqrt(correlation) * rng.standard_normal((rows, len(GROUPS), 1))
    own = np.sqrt(1 - correlation) * rng.standard_normal((rows, len(GROUPS), size))
    X, truth = (shared + own).reshape(rows, -1), np.zeros(len(GROUPS) * size)
    truth[:size], truth[size] = np.linspace(1.2, 0.3, size), 1.2
    return X, X @ truth + 1.5 * rng.standard_normal(rows)


def compare_selections(X: Floats, y: Floats, l2: float) -> list[Selection]:
    """The lasso, the elastic net at nλ₂ = `l2`, and the group lasso."""
    progress.task("Fitting the group lasso")(0.0)
    # A hair above the threshold, so that rounding leaves nothing non-zero at 100%.
    shares, rows = SHARES[::-1] / 100 * (1 + 1e-9), len(y)
    l1s = shares * np.abs(y @ X / rows).max()
    groups = np.repeat(np.arange(len(GROUPS)), X.shape[1] // len(GROUPS))
    grouped = group_lasso_path(X, y, groups, shares * group_lambda_max(X, y, groups))
    fits = [fit_pairs(X, y, l1s, 0.0), fit_pairs(X, y, l1s, l2 / rows)]
    fits.append((grouped.coefs, grouped.converged))
    return [Selection(coefs[::-1], converged[::-1]) for coefs, converged in fits]
