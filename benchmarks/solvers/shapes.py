"""The data sets of the benchmark: five that the solvers were tuned on, and some they were not."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from shrinklab.datasets import build_design, read_table
from shrinklab.solvers.arrays import Floats

Arrays = tuple[Floats, Floats]


@dataclass(frozen=True)
class Shape:
    make: Callable[[], Arrays]
    tuned: bool = False
    l1_ratio: float = 0.5  # of the elastic net
    huge: bool = False  # gets one lasso path only, to keep the run short


def _with_target(X: Floats, true_features: int) -> Arrays:
    """A sparse signal whose standard deviation is three times that of the noise."""
    random = np.random.default_rng(1)
    chosen = random.choice(X.shape[1], true_features, replace=False)
    signal = X[:, chosen] @ random.standard_normal(true_features)
    return X, signal + signal.std() / 3 * random.standard_normal(len(X))


def _chain(n: int, p: int, true_features: int) -> Arrays:
    """Gaussian columns with AR(1) correlation 0.5."""
    noise = np.random.default_rng(0).standard_normal((n, p))
    noise[:, 1:] *= np.sqrt(0.75)
    return _with_target(np.asarray(lfilter([1.0], [1.0, -0.5], noise), np.float64), true_features)


def _all_correlated() -> Arrays:
    noise = np.random.default_rng(0).standard_normal((1_000, 201))
    return _with_target(np.sqrt(0.05) * noise[:, 1:] + np.sqrt(0.95) * noise[:, :1], 20)


def _dummies() -> Arrays:
    """Forty categories with a column for each of eight levels, so each set sums to 1."""
    levels = np.random.default_rng(0).geometric(0.4, (3_000, 40)).clip(max=8) - 1
    return _with_target(np.eye(8)[levels].reshape(3_000, -1), 30)


def _missing_cells() -> Arrays:
    X, y = _chain(20_000, 100, 20)
    X[np.random.default_rng(2).random(X.shape) < 0.1] = np.nan
    return X, y


def _file(name: str, target: str) -> Arrays:
    content = (Path(os.environ["SHRINKLAB_TEST_DATA"]) / name).read_bytes()
    design = build_design(read_table(content, name), target)
    return design.X, design.y


SHAPES = {
    "small": Shape(partial(_chain, 442, 10, 5), tuned=True),
    "tall": Shape(partial(_chain, 100_000, 100, 20), tuned=True),
    "mid": Shape(partial(_chain, 5_000, 1_000, 50), tuned=True),
    "corr": Shape(_all_correlated, tuned=True),
    "wide": Shape(partial(_chain, 200, 20_000, 20), tuned=True),
    "dummies": Shape(_dummies),
    "missing": Shape(_missing_cells),
    "square": Shape(partial(_chain, 400, 400, 20)),
    # On either side of the width at which XᵀX gives way to working sets.
    "narrower": Shape(partial(_chain, 300, 890, 20)),
    "wider": Shape(partial(_chain, 300, 910, 20)),
    "dense": Shape(partial(_chain, 100, 5_000, 50), l1_ratio=0.01),  # selects far more than n
    "tall-x10": Shape(partial(_chain, 1_000_000, 100, 20), huge=True),
    "wide-x10": Shape(partial(_chain, 200, 200_000, 20), huge=True),
}

FILES = {
    "hitters": Shape(partial(_file, "Hitters.csv", "Salary")),
    "wine": Shape(partial(_file, "winequality-red.csv", "quality")),
    "gasoline": Shape(partial(_file, "gasoline.csv", "octane")),
    "ames": Shape(partial(_file, "AmesHousing.txt", "SalePrice")),
}
