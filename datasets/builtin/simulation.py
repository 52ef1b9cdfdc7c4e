"""Seeded data with known true coefficients."""

import math
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.datasets.columns import Column, Floats, Spelling
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.outcome import Outcome, OutcomeKind, event_flags
from shrinklab.datasets.outcome_defaults import OwnTable
from shrinklab.datasets.table import Table, fingerprint, table_from_arrays
from shrinklab.datasets.wording import listed

PATTERNS = ("independent", "ar1", "equal", "blocks")
BLOCK_SIZE = 5
_LENGTHS = {OutcomeKind.YES_NO: 3.0, OutcomeKind.COUNT: 0.8, OutcomeKind.SURVIVAL: 1.5}


@dataclass(frozen=True)
class Simulation:
    """y = Xβ + noise·ε, with standard normal columns and ε; or Xβ is a log-odds, mean or hazard.

    `correlation` holds between neighbours and fades with distance ("ar1"), between all columns
    ("equal"), or within each run of five ("blocks").
    """

    n: int = 100
    p: int = 20
    nonzero: int = 5
    pattern: str = "ar1"
    correlation: float = 0.5
    noise: float = 1.0
    seed: int = 0
    outcome: OutcomeKind = OutcomeKind.NUMBER

    def __post_init__(self) -> None:
        if self.n < 2 or self.p < 1:
            raise DataError("A simulation needs at least 2 rows and 1 feature.")
        LIMITS.check_shape(self.n, self.p, "The simulation")
        if self.pattern not in PATTERNS:
            raise DataError(f"The correlation patterns are {listed(PATTERNS)}.")
        if not abs(self.correlation) < 1:
            raise DataError("The correlation must lie between −1 and 1.")
        if self._block > 1 and self.correlation < -1 / (self._block - 1):
            raise DataError(
                f"{self._block} features cannot all correlate at {self.correlation:g}; "
                f"the lowest possible is {-1 / (self._block - 1):.3g}."
            )
        if not 0 <= self.noise < math.inf or self.nonzero < 0 or self.seed < 0:
            raise DataError(
                "The noise, the seed and the count of true features cannot be negative."
            )

    @property
    def _block(self) -> int:
        """How many adjacent columns share one correlation."""
        return {"equal": self.p, "blocks": min(BLOCK_SIZE, self.p)}.get(self.pattern, 1)

    @property
    def truth(self) -> Floats:
        """The first `nonzero` coefficients (at most p) fall from 3 to 1, alternating in sign.

        On the scale of a log, those would be absurd, so there they are shrunk to a fixed length.
        """
        count = min(self.nonzero, self.p)
        beta = np.zeros(self.p)
        beta[:count] = np.linspace(3, 1, count) * (-1.0) ** np.arange(count)
        length = _LENGTHS.get(self.outcome)
        return beta * (length / float(np.linalg.norm(beta)) if length and count else 1.0)

    def covariance(self) -> Floats:
        index = np.arange(self.p)
        if self.pattern == "ar1":
            return np.asarray(float(self.correlation) ** np.abs(index[:, None] - index))
        block = index // self._block
        covariance = np.where(block[:, None] == block, float(self.correlation), 0.0)
        np.fill_diagonal(covariance, 1.0)
        return covariance

    def draw(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """A fresh sample, in O(np): no p × p matrix is formed."""
        r = self.correlation
        columns = rng.standard_normal((self.p, self.n))
        if self.pattern == "ar1":
            for j in range(1, self.p):
                columns[j] = r * columns[j - 1] + math.sqrt(1 - r * r) * columns[j]
        elif self._block > 1:
            for start in range(0, self.p, self._block):
                # The square root of (1 − r)I + r11ᵀ scales the mean and the rest separately.
                block = columns[start : start + self._block]
                mean = block.mean(axis=0)
                along = math.sqrt(max(0.0, 1 + (len(block) - 1) * r))
                block[:] = math.sqrt(1 - r) * (block - mean) + along * mean
        X = columns.T
        return X, self._response(X @ self.truth, rng)

    def _response(self, signal: Floats, rng: np.random.Generator) -> Floats:
        if self.outcome is OutcomeKind.NUMBER:
            return signal + self.noise * rng.standard_normal(self.n)
        if self.outcome is OutcomeKind.YES_NO:
            return (signal > rng.logistic(size=self.n)).astype(np.float64)
        if self.outcome is OutcomeKind.COUNT:
            return rng.poisson(np.exp(np.minimum(signal, 30))).astype(np.float64)
        event, censoring = rng.exponential(np.exp(-signal)), rng.exponential(2, self.n)
        return np.column_stack([np.minimum(event, censoring), event <= censoring])


def simulate(simulation: Simulation) -> Table:
    X, y = simulation.draw(np.random.default_rng(simulation.seed))
    credit = f"Simulated with seed {simulation.seed}; the true coefficients are known."
    kind, survival = simulation.outcome, y.ndim == 2
    table = table_from_arrays("simulated.csv", X, event_flags(y), simulation.truth, credit)
    if survival:
        time = Column("time", y[:, 0].copy(), spelling=Spelling(len(table.columns)))
        columns = {**table.columns, time.name: time}
        table = replace(table, columns=columns, fingerprint=fingerprint(columns))
    event = "1" if survival or kind is OutcomeKind.YES_NO else None
    return OwnTable.of(table, Outcome("y", kind, event, "time" if survival else None))


def sparse_example() -> tuple[Floats, Floats, Floats]:
    """50 rows and 20 independent features, of which 5 matter."""
    rng = np.random.RandomState(42)
    X = rng.randn(50, 20)
    truth = np.zeros(20)
    truth[:5] = 3, -2, 1.5, -1, 0.8
    return X, X @ truth + 0.1 * rng.randn(50), truth


def twin_example(
    n: int = 80, noise: float = 0.05, size: int = 2, seed: int = 9
) -> tuple[Floats, Floats]:
    """`size` noisy copies of the signal behind y, then two columns of pure noise."""
    rng = np.random.default_rng(seed)
    signal = rng.standard_normal(n)
    twins = signal + noise * rng.standard_normal((size, n))
    others = rng.standard_normal((2, n))
    return np.vstack([twins, others]).T, 2 * signal + 0.3 * rng.standard_normal(n)
