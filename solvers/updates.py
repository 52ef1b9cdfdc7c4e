"""The coordinate update, shared by the fast solver and the one that is animated."""

from shrinklab.solvers.jit import lean_kernel


@lean_kernel
def soft_threshold(z: float, t: float) -> float:
    """Move z towards 0 by t, and stop at 0."""
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0.0


@lean_kernel
def coordinate_update(z: float, mean_square: float, l1: float, l2: float) -> float:
    """The best value of one coefficient with all others held.

    z is the column's mean product with the partial residual, which leaves this column out.
    """
    curvature = mean_square + l2
    return soft_threshold(z, l1) / curvature if curvature > 0 else 0.0
