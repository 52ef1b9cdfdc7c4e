"""How each Python solver is called. Peers may live in environments that lack Shrinklab.

Every function takes raw X and y and returns the values of λ that it has coefficients for, and
those coefficients on the standardised scale. Peers get y divided by its standard deviation,
which makes their elastic net the same problem as Shrinklab's and glmnet's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Answer = tuple[Floats, Floats]
PathSolver = Callable[[Floats, Floats, Floats, float], Floats]


@dataclass(frozen=True)
class Task:
    work: str  # "fit", "path" or "cv"
    X: Floats
    y: Floats
    lams: Floats
    l1_ratio: float
    threads: int = 1
    family: str = "gaussian"

    @property
    def fold_ids(self) -> NDArray[np.intp]:
        return np.arange(len(self.y)) % 10

    def splits(self) -> list[tuple[Any, Any]]:
        ids = self.fold_ids
        return [(np.flatnonzero(ids != k), np.flatnonzero(ids == k)) for k in range(10)]


def shrinklab(task: Task) -> Answer:
    solvers, options = (
        import_module("shrinklab.solvers"),
        {"lams": task.lams, "family": task.family},
    )
    if task.work == "cv":
        result = solvers.cross_validate(
            task.X, task.y, task.l1_ratio, folds=task.fold_ids, threads=task.threads, **options
        )
        path = result.path
    else:  # `fit` is a path of one λ
        result = path = solvers.fit_path(task.X, task.y, task.l1_ratio, **options)
    if not result.converged.all():
        raise RuntimeError("not certified")
    if task.family == "gaussian":
        return task.lams, path.std_coefs
    return task.lams, np.column_stack((path.std_intercepts, path.std_coefs))


def bare_product(task: Task) -> Answer:
    """XᵀX alone: the floor for a path that works on cross-products."""
    return np.empty(0), (task.X.T @ task.X)[:0]


def standardised_columns(raw: Floats) -> Floats:
    X: Floats = raw - raw.mean(axis=0)
    scales = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    X /= np.where(scales > 0, scales, 1.0)
    return X


def _standardised(task: Task) -> tuple[Floats, Floats, Floats, float]:
    """X, y and λ on the peers' scale, and the standard deviation of y."""
    X, spread = standardised_columns(task.X), float(task.y.std())
    return X, (task.y - task.y.mean()) / spread, task.lams / spread, spread


def _by_paths(solve: PathSolver, task: Task) -> Answer:
    """Any work from a path solver; for cross-validation, a path for each fold and one for all."""
    X, y, alphas, spread = _standardised(task)
    for training, validation in task.splits() if task.work == "cv" else []:
        rows, mean = X[training], y[training].mean()
        centre = rows.mean(axis=0)
        rows -= centre
        coefs = solve(rows, y[training] - mean, alphas, task.l1_ratio)
        np.mean(((X[validation] - centre) @ coefs.T - (y[validation] - mean)[:, None]) ** 2, axis=0)
    return task.lams, solve(X, y, alphas, task.l1_ratio) * spread


def _by_estimator(build: Callable[[Floats], Any], task: Task) -> Answer:
    """Work done by a scikit-learn style estimator, which keeps one set of coefficients."""
    X, y, alphas, spread = _standardised(task)
    model = build(alphas).fit(X, y)
    chosen = model.alpha_ * spread if task.work == "cv" else task.lams[0]
    return np.array([chosen]), model.coef_[None] * spread


def sklearn(task: Task) -> Answer:
    models, ratio = import_module("sklearn.linear_model"), task.l1_ratio
    if ratio == 0:  # one target for each alpha shares the work on X
        return _by_paths(
            lambda X, y, a, _: models.ridge_regression(X, np.tile(y, (len(a), 1)).T, a * len(y)),
            task,
        )
    if task.work == "cv":
        return _by_estimator(
            lambda a: models.ElasticNetCV(l1_ratio=ratio, alphas=a, cv=task.splits()), task
        )
    if task.work == "fit":
        return _by_estimator(
            lambda a: models.ElasticNet(a[0], l1_ratio=ratio, fit_intercept=False, copy_X=False),
            task,
        )
    return _by_paths(
        lambda X, y, a, r: models.enet_path(X, y, l1_ratio=r, alphas=a, copy_X=False)[1].T, task
    )


def svd(task: Task) -> Answer:
    def path(X: Floats, y: Floats, alphas: Floats, _: float) -> Floats:
        if len(X) >= X.shape[1]:
            left, values, right = np.linalg.svd(X, full_matrices=False)
        else:  # LAPACK is quicker on the tall transpose
            right, values, left = (part.T for part in np.linalg.svd(X.T, full_matrices=False))
        return np.asarray(y @ left * values / (values**2 + len(y) * alphas[:, None]) @ right)

    return _by_paths(path, task)


def adelie(task: Task) -> Answer:
    library = import_module("adelie")

    def path(X: Floats, y: Floats, alphas: Floats, ratio: float) -> Floats:
        state = library.grpnet(
            np.asfortranarray(X),
            library.glm.gaussian(y),
            alpha=ratio,
            lmda_path=alphas,
            early_exit=False,
            progress_bar=False,
        )
        return np.asarray(state.betas[-len(alphas) :].toarray())

    return _by_paths(path, task)


def celer(task: Task) -> Answer:
    solve = import_module("celer").celer_path
    return _by_paths(
        lambda X, y, a, r: solve(X, y, "lasso", alphas=a, l1_ratio=r, tol=1e-4, prune=True)[1].T,
        task,
    )


def skglm(task: Task) -> Answer:
    library = import_module("skglm")

    def path(X: Floats, y: Floats, alphas: Floats, ratio: float) -> Floats:
        model = library.ElasticNet(alphas[0], l1_ratio=ratio, fit_intercept=False)
        return np.asarray(model.path(np.asfortranarray(X), y, alphas)[1].T)

    return _by_paths(path, task)


CONTENDERS: dict[str, Callable[[Task], Answer]] = {
    "shrinklab": shrinklab,
    "XᵀX": bare_product,
    "scikit-learn": sklearn,
    "SVD": svd,
    "adelie": adelie,
    "celer": celer,
    "skglm": skglm,
}
