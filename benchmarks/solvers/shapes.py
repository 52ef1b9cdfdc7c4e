"""The data sets of the benchmark: five that the solvers were tuned on, and some they were not."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from shrinklab.datasets import Role, build_design, read_table
from shrinklab.datasets.encoding import dense
from shrinklab.datasets.outcome import Outcome, OutcomeKind
from shrinklab.solvers.arrays import Floats

Arrays = tuple[Floats, Floats]


@dataclass(frozen=True)
class Shape:
    make: Callable[[], Arrays]
    tuned: bool = False
    l1_ratio: float = 0.5  # of the elastic net
    huge: bool = False  # gets one lasso path only, to keep the run short


def _signal(X: Floats, true_features: int, random: np.random.Generator) -> Floats:
    chosen = random.choice(X.shape[1], true_features, replace=False)
    return X[:, chosen] @ random.standard_normal(true_features)


def _with_target(X: Floats, true_features: int) -> Arrays:
    """A sparse signal whose standard deviation is three times that of the noise."""
    random = np.random.default_rng(1)
    signal = _signal(X, true_features, random)
    return X, signal + signal.std() / 3 * random.standard_normal(len(X))


def _with_outcome(family: str, columns: Callable[[], Floats]) -> Arrays:
    """Up to 20 true features make a signal of unit variance."""
    X, random = columns(), np.random.default_rng(1)
    signal = _signal(X, min(20, X.shape[1]), random)
    signal = (signal - signal.mean()) / signal.std()
    if family == "binomial":
        return X, 1.0 * (random.logistic(size=len(X)) < 2 * signal - 0.5)
    if family == "poisson":
        return X, 1.0 * random.poisson(np.exp(0.7 * signal + 0.5))
    times, censored_at = random.exponential(np.exp(-signal)), random.exponential(2, len(X))
    return X, np.column_stack((np.minimum(times, censored_at), times < censored_at))


def _chained_columns(n: int, p: int) -> Floats:
    """Gaussian columns with AR(1) correlation 0.5."""
    noise = np.random.default_rng(0).standard_normal((n, p))
    noise[:, 1:] *= np.sqrt(0.75)
    return np.asarray(lfilter([1.0], [1.0, -0.5], noise), np.float64)


def _correlated_columns() -> Floats:
    noise = np.random.default_rng(0).standard_normal((1_000, 201))
    return np.asarray(np.sqrt(0.05) * noise[:, 1:] + np.sqrt(0.95) * noise[:, :1])


def _chain(n: int, p: int, true_features: int) -> Arrays:
    return _with_target(_chained_columns(n, p), true_features)


def _dummies() -> Arrays:
    """Forty categories with a column for each of eight levels, so each set sums to 1."""
    levels = np.random.default_rng(0).geometric(0.4, (3_000, 40)).clip(max=8) - 1
    return _with_target(np.eye(8)[levels].reshape(3_000, -1), 30)


def _missing_cells() -> Arrays:
    X, y = _chain(20_000, 100, 20)
    X[np.random.default_rng(2).random(X.shape) < 0.1] = np.nan
    return X, y


def _file(name: str, outcome: Outcome | str, *ignored: str) -> Arrays:
    content = (Path(os.environ["SHRINKLAB_TEST_DATA"]) / name).read_bytes()
    design = build_design(read_table(content, name), outcome, dict.fromkeys(ignored, Role.IGNORED))
    return dense(design.X), design.y


def _drawn(family: str, seed: int, index: int) -> Arrays:
    """100 to 10,000 rows, 10 to 3,000 columns and at most a million cells, of any correlation."""
    random = np.random.default_rng([seed, index])
    n = int(10 ** random.uniform(2, 4))
    p = int(10 ** random.uniform(1, np.log10(min(3_000, 1e6 / n))))
    shared, noise = random.uniform(0, 0.8), random.standard_normal((n, p + 1))
    X = np.sqrt(1 - shared) * noise[:, 1:] + np.sqrt(shared) * noise[:, :1]
    return _with_target(X, min(p, 20)) if family == "gaussian" else _with_outcome(family, lambda: X)


SHAPES = {
    "small": Shape(partial(_chain, 442, 10, 5), tuned=True),
    "tall": Shape(partial(_chain, 100_000, 100, 20), tuned=True),
    "mid": Shape(partial(_chain, 5_000, 1_000, 50), tuned=True),
    "corr": Shape(lambda: _with_target(_correlated_columns(), 20), tuned=True),
    "wide": Shape(partial(_chain, 200, 20_000, 20), tuned=True),
    "dummies": Shape(_dummies),
    "missing": Shape(_missing_cells),
    "square": Shape(partial(_chain, 400, 400, 20)),
    # On either side of the width at which XᵀX gives way to working sets.
    "narrower": Shape(partial(_chain, 300, 900, 20)),
    "wider": Shape(partial(_chain, 300, 1_210, 20)),
    "dense": Shape(partial(_chain, 100, 5_000, 50), l1_ratio=0.01),  # selects far more than n
    "tall-x10": Shape(partial(_chain, 1_000_000, 100, 20), huge=True),
    "wide-x10": Shape(partial(_chain, 200, 200_000, 20), huge=True),
}

FILES: dict[str, dict[str, Callable[[], Arrays]]] = {
    "gaussian": {
        "hitters": partial(_file, "Hitters.csv", "Salary"),
        "wine": partial(_file, "winequality-red.csv", "quality"),
        "gasoline": partial(_file, "gasoline.csv", "octane"),
        "ames": partial(_file, "AmesHousing.txt", "SalePrice"),
    },
    "binomial": {"heart": partial(_file, "Heart.csv", Outcome("AHD", OutcomeKind.YES_NO, "Yes"))},
    "poisson": {
        "bikes": partial(
            _file, "day.csv", Outcome("cnt", OutcomeKind.COUNT), "casual", "registered"
        )
    },
    "cox": {
        "pbc": partial(_file, "pbc.csv", Outcome("status", OutcomeKind.SURVIVAL, "2", time="time"))
    },
}
DRAWN = 4


def shapes_of(family: str, seed: int = 0) -> dict[str, Shape]:
    """With a few that the seed draws, so that a new seed gives shapes that nobody has tuned to."""
    files = FILES[family] if os.environ.get("SHRINKLAB_TEST_DATA") else {}
    drawn = {f"drawn-{index + 1}": partial(_drawn, family, seed, index) for index in range(DRAWN)}
    fixed = SHAPES if family == "gaussian" else _likelihood_shapes(family)
    return fixed | {name: Shape(make) for name, make in (files | drawn).items()}


def _likelihood_shapes(family: str) -> dict[str, Shape]:
    tuned: dict[str, Callable[[], Floats]] = {
        "small": partial(_chained_columns, 462, 9),
        "tall": partial(_chained_columns, 50_000, 100),
        "mid": partial(_chained_columns, 3_000, 500),
        "corr": _correlated_columns,
        "wide": partial(_chained_columns, 200, 10_000),
    }
    others: dict[str, Callable[[], Floats]] = {
        "dummies": lambda: _dummies()[0][:1_500, :160],
        "square": partial(_chained_columns, 300, 320),
    }
    return {
        name: Shape(partial(_with_outcome, family, columns), tuned=name in tuned)
        for name, columns in (tuned | others).items()
    }
