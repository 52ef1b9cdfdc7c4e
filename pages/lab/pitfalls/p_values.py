"""t-tests on the features that the lasso picked, when none of them matters."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from shrinklab.analysis import progress
from shrinklab.pages.lab.pitfalls.leakage import diabetes
from shrinklab.solvers import fit_path
from shrinklab.solvers.arrays import Flags, Floats

SHUFFLES = 400
LEVEL = 0.05
# λ in standard errors of a chance correlation. Beyond 2 too few features are picked to count.
_STRENGTHS = np.linspace(2, 0.1, 20)


@dataclass(frozen=True)
class Tests:
    """p-values of shape (ascending λ, shuffles × features); NaN for a feature not picked."""

    lams: Floats
    same_rows: Floats
    other_rows: Floats
    certified: bool


def t_tests(X: Floats, y: Floats, picked: Flags) -> Floats:
    """Two-sided p-values from least squares with an intercept, for each row's set of features."""
    centred, target = X - X.mean(axis=0), y - y.mean()
    # The identity stands in for the features left out, so that all sets are solved at once.
    pairs = picked[:, :, None] & picked[:, None, :]
    inverses = np.linalg.inv(np.where(pairs, centred.T @ centred, np.eye(X.shape[1])))
    products = np.where(picked, target @ centred, 0.0)
    coefs = np.einsum("kij,kj->ki", inverses, products)
    freedom = len(y) - 1 - picked.sum(axis=1, keepdims=True)
    variance = (target @ target - (coefs * products).sum(axis=1, keepdims=True)) / freedom
    t = coefs / np.sqrt(variance * np.einsum("kii->ki", inverses))
    return np.where(picked, 2 * stdtr(freedom, -np.abs(t)), np.nan)


def after_selection(seed: int) -> Tests:
    """Shuffle the diabetes target. Pick and test on all rows, or pick on half and test the rest."""
    X, y = diabetes()
    rng, report, half = np.random.default_rng(seed), progress.task("Shuffling"), len(y) // 2
    lams = _STRENGTHS * y.std() / np.sqrt(len(y))
    same, other, certified = [], [], True
    for done in range(SHUFFLES):
        report(done / SHUFFLES)
        shuffled = rng.permutation(y)
        on_all = fit_path(X, shuffled, lams=lams)
        # Chance correlations are √2 larger on half the rows, so this picks as many.
        on_half = fit_path(X[:half], shuffled[:half], lams=np.sqrt(2) * lams)
        same.append(t_tests(X, shuffled, on_all.coefs != 0))
        other.append(t_tests(X[half:], shuffled[half:], on_half.coefs != 0))
        certified &= bool(on_all.converged.all() and on_half.converged.all())
    return Tests(lams[::-1], np.hstack(same)[::-1], np.hstack(other)[::-1], certified)


def histograms(p_values: Floats) -> Floats:
    """For each row, the share of its p-values in each bin of width `LEVEL`."""
    counts = np.array(
        [np.histogram(row[~np.isnan(row)], round(1 / LEVEL), (0, 1))[0] for row in p_values]
    )
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
