"""The exact lasso path: least angle regression with the lasso modification (Efron et al. 2004).

While the selected set A and its signs s hold, the optimality conditions are linear in λ:

    β_A(λ) = a − λb,   with G_AA a = X_Aᵀy/n and G_AA b = s
    Xᵀ(y − Xβ)/n = u + λv

The next knot is the largest λ at which a correlation reaches ±λ or a coefficient reaches 0.
Each stretch is solved afresh, so rounding errors do not add up along the path.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve, qr_delete, solve_triangular

from shrinklab.solvers.arrays import Flags, Floats
from shrinklab.solvers.inputs import InputError, as_matrix, as_penalty, as_vector
from shrinklab.solvers.jobs import Progress

_DEPENDENT = 1e-11  # share of a column's square that must lie outside the selected columns' span
_ROUNDING = 1e-13  # correlations below this share of their greatest possible size are 0


@dataclass(frozen=True)
class Event:
    lam: float
    feature: int
    enters: bool
    sign: int  # of the coefficient while the feature is in the model


@dataclass(frozen=True)
class Knots:
    """The path is straight between its knots: one for each event, and a last where it ends."""

    lams: Floats  # descending
    coefs: Floats  # (knots, p)
    events: tuple[Event, ...]
    complete: bool  # False if the steps ran out above `lam_min`

    def coef_at(self, lam: float) -> Floats:
        if lam < self.lams[-1]:
            raise InputError(f"This path ends at λ = {self.lams[-1]:g}.")
        below = int(np.count_nonzero(self.lams > lam))
        if below == 0:
            return np.array(self.coefs[0])
        share = (lam - self.lams[below]) / (self.lams[below - 1] - self.lams[below])
        return np.asarray((1 - share) * self.coefs[below] + share * self.coefs[below - 1])


def lars(
    X: ArrayLike,
    y: ArrayLike,
    factors: ArrayLike | None = None,
    *,
    lam_min: float = 0.0,
    max_steps: int | None = None,
    progress: Progress | None = None,
) -> Knots:
    """Every knot of ‖y − Xβ‖²/2n + λ Σ factors[j]·|β[j]|, from λ max down to `lam_min`.

    Nothing is centred or scaled: pass the arrays of `standardized`. A column that the selected
    ones already span stays out.
    """
    matrix = as_matrix(X)
    n, p = matrix.shape
    target = as_vector(y, "y", n, "rows")
    prices = np.ones(p) if factors is None else as_vector(factors, "factors", p, "columns")
    if not matrix.size or not all(np.isfinite(part).all() for part in (matrix, target, prices)):
        raise InputError("LARS needs at least one row and column, and finite numbers only.")
    floor = as_penalty(lam_min, "lam_min")
    steps = 20 * min(n, p) + 20 if max_steps is None else max_steps

    face = _Face(matrix, target, prices)
    events: list[Event] = []
    coefs: list[Floats] = []
    lam = np.inf
    while True:
        event = face.next_event(lam)
        complete = event is None or event.lam <= floor
        lam = floor if event is None or complete else event.lam
        coefs.append(face.coef_at(lam))
        if event is None or complete or len(events) == steps:
            lams = np.array([*(past.lam for past in events), lam])
            return Knots(lams, np.array(coefs), tuple(events), complete)
        coefs[-1][event.feature] = 0.0
        events.append(event)
        if event.enters:
            face.add(event.feature, event.sign)
        else:
            face.remove(event.feature)
        if progress:
            progress(min(1.0, len(events) / min(steps, n, p)))


class _Face:
    """The selected features and their signs, with a Cholesky factor of their cross-products."""

    def __init__(self, X: Floats, y: Floats, prices: Floats) -> None:
        n, p = X.shape
        self.X, self.prices = X, prices
        self.xy = X.T @ y / n
        self.squares = np.einsum("ij,ij->j", X, X) / n
        self.noise = _ROUNDING * np.sqrt(self.squares * (y @ y / n))
        self.gram = X.T @ X / n if p <= min(n, 2000) else None
        self.active: list[int] = []
        self.signs: list[int] = []
        self.products = np.empty((min(n, p), p))  # G_A·, in its first rows
        self.upper: Floats = np.empty((0, 0))
        for feature in np.flatnonzero(prices == 0):
            if not self._spanned(feature):
                self.add(int(feature), 0)

    def add(self, feature: int, sign: int) -> None:
        k, X = len(self.active), self.X
        column = self._projected(feature)
        upper = np.zeros((k + 1, k + 1), order="F")
        upper[:k, :k], upper[:k, k] = self.upper, column
        upper[k, k] = np.sqrt(self.squares[feature] - column @ column)
        self.upper = upper
        self.products[k] = X[:, feature] @ X / len(X) if self.gram is None else self.gram[feature]
        self.active.append(feature)
        self.signs.append(sign)

    def remove(self, feature: int) -> None:
        place, k = self.active.index(feature), len(self.active)
        _, upper = qr_delete(np.eye(k), self.upper, place, which="col")
        self.upper = np.asarray(upper[:-1], np.float64)
        self.products[place : k - 1] = self.products[place + 1 : k]
        del self.active[place], self.signs[place]

    def coef_at(self, lam: float) -> Floats:
        """On the stretch that `next_event` last solved."""
        coef = np.zeros(len(self.xy))
        coef[self.active] = self.a - lam * self.b
        return coef

    def next_event(self, lam: float) -> Event | None:
        signs = np.array(self.signs, float)
        sides = np.c_[self.xy[self.active], signs * self.prices[self.active]]
        solved = cho_solve((self.upper, False), sides, check_finite=False) if self.active else sides
        self.a, self.b = solved.T
        explained, v = solved.T @ self.products[: len(self.active)]
        u = self.xy - explained

        closing = self.prices - np.sign(u) * v
        entering = (np.abs(u) > self.noise) & (closing > 0)
        entering[self.active] = False
        at = np.divide(np.abs(u), closing, out=np.zeros(len(u)), where=entering)
        if at.any() and self._spanned(at.argmax()):
            at[self._spanned(slice(None))] = 0.0
        leaving = (signs * self.a < 0) & (signs * self.b < 0)
        at[self.active] = np.divide(self.a, self.b, out=np.zeros(len(signs)), where=leaving)

        feature = int(at.argmax())
        if at[feature] <= 0:
            return None
        enters = feature not in self.active
        sign = int(np.sign(u[feature])) if enters else self.signs[self.active.index(feature)]
        return Event(min(float(at[feature]), lam), feature, enters, sign)

    def _projected(self, features: int | np.integer | slice) -> Floats:
        """Coordinates in an orthonormal basis of the selected columns."""
        products = self.products[: len(self.active), features]
        if not self.active:
            return products
        return np.asarray(solve_triangular(self.upper, products, trans="T", check_finite=False))

    def _spanned(self, features: int | np.integer | slice) -> Flags:
        inside = (self._projected(features) ** 2).sum(axis=0)
        full = len(self.active) == len(self.products)
        return np.asarray(full | (inside >= (1 - _DEPENDENT) * self.squares[features]))
