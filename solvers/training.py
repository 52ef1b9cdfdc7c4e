"""Chooses the route for a set of training rows: one quadratic problem, or a run of them."""

from shrinklab.solvers.arrays import Indices
from shrinklab.solvers.data import Data
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.training import LikelihoodTraining
from shrinklab.solvers.quadratic.training import QuadraticTraining, quadratic_training

Training = QuadraticTraining | LikelihoodTraining


def training_on(data: Data, rows: Indices, with_gram: bool, meter: Meter) -> Training:
    if data.family.is_quadratic:
        return quadratic_training(data, rows, with_gram, meter)
    return LikelihoodTraining(data, rows, strict=len(rows) == len(data.rows))


def is_heavy(data: Data) -> bool:
    """Whether a path takes more than a millisecond or so, outside Python."""
    cells = 1_000_000 if data.family.is_quadratic else 50_000
    return data.X.shape[1] > 60 or data.X.size > cells
