"""A path on a sparse matrix, in any family: Newton steps, each solved by coordinate descent."""

import numpy as np
from scipy.sparse import csc_array, hstack

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.families.family import Loss
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.subproblem import GOAL, MaximumLikelihood
from shrinklab.solvers.optimality import AIM, ROUNDING, TOLERANCE, magnitude, worst_violation
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.scaling import Sample
from shrinklab.solvers.sparse.cells import scaled
from shrinklab.solvers.sparse.descent import Model, descend, room_for
from shrinklab.solvers.working_columns import WorkingColumns, pivoted_cholesky

_FORCING = 0.03  # share of the violation that a Newton step may leave
_NEAR = 0.7  # a feature is swept if its correlation reaches this share of its threshold
_MOST_STEPS = 500
# Descent sees only the diagonal of Cox's Hessian. After so many steps the whole of it is used.
_PATIENCE, _LARGEST_DENSE = 25, 2**23
_LARGEST_GRAM = 3000  # features


class SparseProblem:
    """Column 0 is the intercept. The others are not centred, so it takes up their means.

    `y_norm` is the size of the outcome, which sets the rounding error of a residual.
    """

    def __init__(self, sample: Sample, loss: Loss, offset: Floats | float, y_norm: float) -> None:
        data, n = sample.data, len(sample.rows)
        columns = sample.working(sample.rows, np.ones(n))
        ones = csc_array(np.full((n, 1), float(data.intercept)))
        X, norms = (
            hstack((ones, csc_array(columns.stored)), "csc"),
            np.append(data.intercept, sample.x_norms),
        )
        # Longest first: descent then needs fewer sweeps, and its loops are easier to predict.
        order = np.argsort(-np.diff(X.indptr), kind="stable")
        self._order: Indices = np.append(0, order[(norms[order] > 0) & (order > 0)])
        self._X, self._norms = csc_array(X[:, self._order]), norms[self._order]
        self._centres = np.append(0.0, columns.centres)[self._order]
        self._factors = np.append(0.0, data.factors)[self._order]
        self._transposed, self._squares = self._X.T, (self._X * self._X).T
        self._used = self._norms > 0
        self._loss, self._offset, self._y_norm = loss, offset, y_norm
        self._is_quadratic, self._stalls = data.family.is_quadratic, False
        self._room, self._model = room_for(*self._X.shape), self._weighted(loss.weights)

    def path(
        self, start: Floats, l1s: Floats, l2s: Floats, meter: Meter
    ) -> tuple[Floats, Floats, Flags]:
        """For each (λ₁, λ₂): the coefficients on centred columns, the deviance, the certificate."""
        coef = self._uncentred(start[self._order])
        coefs, deviances = np.zeros((len(l1s), len(start))), np.empty(len(l1s))
        converged, lams, before = np.empty(len(l1s), np.bool_), l1s + l2s, coef
        for k in range(len(l1s)):
            guess = coef
            if k >= 2 and lams[k - 2] > lams[k - 1]:
                reach = min(2.0, (lams[k - 1] - lams[k]) / (lams[k - 2] - lams[k - 1]))
                guess = coef + reach * (coef - before)
                guess[(guess * coef <= 0) & (l1s[k] * self._factors > 0)] = 0.0
            before, (coef, eta, converged[k]) = coef, self._solve(guess, l1s[k], l2s[k], meter)
            coefs[k, self._order], deviances[k] = self._centred(coef), self._deviance(eta)
            meter.advance(1)
        return coefs, deviances, converged

    def maximum_likelihood(self, start: Floats, meter: Meter) -> MaximumLikelihood:
        """As in `newton.subproblem`, with the Hessian taken from the stored cells."""
        used, rows = np.flatnonzero(self._used), self._X.tocsr()
        norms, unit, zeros = self._norms[used], self._y_norm, np.zeros(len(self._used))

        def hessian(curvatures: Floats, features: Indices) -> Floats:
            roots = np.sqrt(curvatures)
            columns = WorkingColumns(scaled(rows, roots, zeros + 1), roots, self._centres)
            return columns.take(features).gram()

        units = hessian(self._loss.weights, used) / np.outer(norms, norms)
        span, order = pivoted_cholesky(units, 1e-11)
        free, model = used[order[: len(span)]], self._model._replace(l1s=zeros, l2s=zeros)
        coef, moved = self._uncentred(start[self._order]), 0.0
        eta = self._eta(coef)
        for _ in range(_MOST_STEPS):
            meter.check()
            residual, step = self._loss.residuals(eta[None].copy())[0], zeros.copy()
            slopes, matrix = self._transposed @ residual, hessian(self._loss.curvatures(eta), free)
            matrix.flat[:: len(free) + 1] += 1e-15 * (matrix.trace() + unit)
            pull = (slopes - slopes[0] * self._centres)[free]
            step[free] = np.linalg.solve(matrix, pull)
            moved = float(np.abs(np.asarray(self._X @ self._uncentred(step))).max())
            if (worst := self._violation(slopes, coef, 0.0, 0.0)) <= AIM:
                break
            coef, eta = self._step(model, coef, eta, coef + self._uncentred(step))
        coef, answer = self._centred(coef), np.zeros(len(start))
        if len(free) < len(used):
            basis = np.linalg.qr((span * norms[order]).T)[0]
            coef[used[order]] = basis @ (coef[used[order]] @ basis)
        answer[self._order] = coef
        return MaximumLikelihood(answer, worst <= 1, moved < 0.01, len(free) == len(used))

    def _violation(self, slopes: Floats, coef: Floats, l1: float, l2: float) -> float:
        unit, centred = self._y_norm, slopes - slopes[0] * self._centres
        point = centred / unit, self._centred(coef), l1 / unit, l2 / unit
        return worst_violation(*point, self._factors, self._norms, 1.0)

    def _uncentred(self, coef: Floats) -> Floats:
        return np.append(coef[0] - coef @ self._centres, coef[1:])

    def _centred(self, coef: Floats) -> Floats:
        return np.append(coef[0] + coef @ self._centres, coef[1:])

    def _eta(self, coef: Floats) -> Floats:
        eta: Floats = np.asarray(self._X @ coef)
        return eta + self._offset

    def _deviance(self, eta: Floats) -> float:
        return float(self._loss.deviances(eta[None])[0])

    def _weighted(self, weights: Floats) -> Model:
        X, unset = self._X, np.empty(0)
        places = X.indptr.astype(np.uint32), X.indices.astype(np.uint32)
        products = X.data * weights[X.indices], weights, self._squares @ weights
        return Model(*places, X.data, *products, unset, unset, unset)

    def _solve(
        self, coef: Floats, l1: float, l2: float, meter: Meter
    ) -> tuple[Floats, Floats, bool]:
        eta, last, unit, aim = self._eta(coef), np.inf, self._y_norm, GOAL / 2
        for step in range(_MOST_STEPS):
            meter.check()
            residual = self._loss.residuals(eta[None].copy())[0]
            slopes = self._transposed @ residual
            worst = self._violation(slopes, coef, l1, l2)
            if worst <= GOAL or last <= worst <= 1:
                return coef, eta, True
            rounding = (
                ROUNDING * unit * magnitude(self._centred(coef), self._norms, 1.0) * self._norms
            )
            # A sweep's small moves can add up in one column, so it may stop short unknowingly.
            aim = max(aim / 5, 0.003) if worst > last / 3 else aim
            allowed = aim * np.maximum(TOLERANCE * l1, rounding)
            allowed[0] /= max(1.0, np.abs(self._centres).max())  # its error reaches every column
            model = self._model
            if not self._is_quadratic:
                model = self._weighted(self._loss.curvatures(eta) + 1e-10 * self._loss.weights)
                allowed *= max(1.0, _FORCING * worst)
            model = model._replace(l1s=l1 * self._factors, l2s=l2 * self._factors, allowed=allowed)
            near = (coef != 0) | (np.abs(slopes) >= _NEAR * model.l1s)
            chosen = np.flatnonzero(near & self._used)
            self._stalls |= step == _PATIENCE and len(eta) * len(chosen) <= _LARGEST_DENSE
            target, done = coef.copy(), False
            if not self._stalls:
                sweeps = _sweeps_worth_trying(model, chosen)
                done = descend(
                    model, chosen.astype(np.uint32), target, residual, self._room, sweeps
                )
            if self._stalls or not (done or len(chosen) > _LARGEST_GRAM):
                exact = self._exact(model, chosen, eta, target[chosen], residual, (l1, l2), meter)
                target[chosen] = exact
            (coef, eta), last = self._step(model, coef, eta, target), worst
        return coef, eta, False

    def _exact(
        self,
        model: Model,
        chosen: Indices,
        eta: Floats,
        start: Floats,
        residual: Floats,
        penalties: tuple[float, float],
        meter: Meter,
    ) -> Floats:
        """The step on the chosen columns by the active-set solver, which no correlation slows."""
        X, unit = self._X[:, chosen], self._y_norm
        if self._stalls:
            columns = X.T.toarray("C")
            root = self._loss.hessian_root(columns, eta, np.empty_like(columns))
            hessian = root @ root.T + np.diag(1e-14 * unit * self._norms[chosen] ** 2)
        else:
            hessian = csc_array(X.T @ (X * model.weights[:, None])).toarray()
        gram = Gram(hessian / unit, (hessian @ start + residual @ X) / unit, 0.01)
        l1s, l2s = np.array(penalties)[:, None] / unit
        with meter.paused():
            found = solve_active_set(gram, self._factors[chosen], l1s, l2s, meter, start)
        return found.coefs.ravel()

    def _step(
        self, model: Model, coef: Floats, eta: Floats, target: Floats
    ) -> tuple[Floats, Floats]:
        """Towards `target`, halving the step until the objective does not rise."""
        moved = self._eta(target)
        if self._is_quadratic:
            return target, moved

        def objective(coef: Floats, eta: Floats) -> float:
            return float(
                self._deviance(eta) / 2 + model.l1s @ np.abs(coef) + model.l2s @ coef**2 / 2
            )

        here = objective(coef, eta)
        here += 1e-14 * (abs(here) + self._y_norm * magnitude(coef, self._norms, 1.0))
        for _ in range(100):
            if objective(target, moved) <= here:
                return target, moved
            target, moved = (coef + target) / 2, (eta + moved) / 2
        return coef, eta


def _sweeps_worth_trying(model: Model, chosen: Indices) -> int:
    """Until descent has cost about as much as a factorisation would."""
    cells = int(np.diff(model.starts)[chosen].sum())
    return max(60, min(len(chosen), _LARGEST_GRAM) ** 3 // (20 * cells + 1))
