"""Chooses the route for a set of training rows: one quadratic problem, or a run of them."""

from shrinklab.solvers.arrays import Indices
from shrinklab.solvers.data import Data
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.training import LikelihoodTraining
from shrinklab.solvers.quadratic.training import QuadraticTraining, training_with_gram
from shrinklab.solvers.scaling import Sample, sample_of

Training = QuadraticTraining | LikelihoodTraining


def training_on(data: Data, rows: Indices, with_gram: bool, meter: Meter) -> Training:
    if with_gram:
        return training_with_gram(data, rows, meter)
    return training_of(sample_of(data, rows))


def training_of(sample: Sample) -> Training:
    if sample.data.family.is_quadratic:
        return QuadraticTraining(sample, None)
    return LikelihoodTraining(sample, strict=len(sample.rows) == len(sample.data.rows))


def is_heavy(data: Data) -> bool:
    """Whether a path takes more than a millisecond or so, outside Python."""
    cells = 1_000_000 if data.family.is_quadratic else 50_000
    return data.X.shape[1] > 60 or data.X.size > cells
