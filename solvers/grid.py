"""The default grid of λ."""

import math
from dataclasses import dataclass

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.scaling import Sample

POINTS = 100
_WIDEST_STEP = 0.6  # least ratio of one λ₁ to the one before it


@dataclass(frozen=True)
class NullModel:
    """The fit without any penalised feature, at which every path starts."""

    correlations: Floats  # the size of each feature's mean product with the residual
    residual_norm: float
    curvature: float  # the mean second derivative of a row's loss


def default_grid(sample: Sample, null: NullModel, l1_ratio: float, points: int = POINTS) -> Floats:
    """Log-spaced values of λ, from the null model to nearly least squares.

    The L1 part sets both ends as glmnet does. As it fades the L2 part takes over, since
    λ max then grows without bound and a fixed ratio would end far from least squares.
    """
    data = sample.data
    weights = data.weights[sample.rows]
    rows = weights.sum() if (weights == np.rint(weights)).all() else len(weights)
    depth = 1e-2 if data.X.shape[1] > rows else 1e-3
    penalised = (data.factors > 0) & (sample.x_norms > 0)
    correlations = null.correlations[penalised]
    factors, norms = data.factors[penalised], sample.x_norms[penalised]
    if not (correlations > 1e-14 * null.residual_norm * norms).any():  # no λ changes the fit
        top = null.residual_norm or 1.0
        return _log_spaced(top, depth * top, points)
    top = np.max(correlations / factors) / l1_ratio if l1_ratio > 1e-100 else np.inf
    bottom = depth * top
    if l1_ratio < 1:
        lam_per_l2 = null.curvature * sample.scaling.y_scale / (1 - l1_ratio)
        weakest = np.min(norms**2 / factors)
        bottom = min(bottom, depth * max(2 * l1_ratio, 0.1) * weakest * lam_per_l2)
        if l1_ratio < 1e-3:  # the λ₂ at which ridge explains at most 0.2% of the variance
            pull = np.sum((correlations / null.residual_norm) ** 2 / factors)
            top = min(top, 1000 * max(pull, 1e-3 * weakest) * lam_per_l2)
    return _log_spaced(top, bottom, points)


def _log_spaced(top: float, bottom: float, points: int) -> Floats:
    return top * (bottom / top) ** (np.arange(points) / max(points - 1, 1))


def extension(lams: Floats, errors: Floats) -> Floats | None:
    """Fifty more points at the same spacing, if the error still clearly falls at the small end."""
    if errors.argmin() < len(errors) - 1 or errors[-1] >= 0.99 * errors[-11]:
        return None
    return np.asarray(lams[-1] * (lams[-1] / lams[-2]) ** np.arange(1, 51))


def with_gaps_bridged(lams: Floats, top: float) -> tuple[Floats, Indices]:
    """Bridge wide gaps in a grid: from a near start the support stays small and the work short.

    Returns the finer grid and the places of `lams` in it.
    """
    above = np.minimum(np.concatenate(([top], lams[:-1])), top)
    below = np.maximum(lams, 1e-12 * top)
    gaps = below < _WIDEST_STEP * above
    if not gaps.any():
        return lams, np.arange(len(lams))
    grid = [lams]
    for high, low in zip(above[gaps], below[gaps], strict=True):
        steps = math.ceil(math.log(low / high, _WIDEST_STEP))
        grid.append(high * (low / high) ** (np.arange(1, steps) / steps))
    finer = np.concatenate(grid)
    order = np.argsort(-finer, kind="stable")
    return finer[order], np.flatnonzero(order < len(lams))
