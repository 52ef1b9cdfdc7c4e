"""How each Python peer fits logistic, Poisson and Cox regression.

A peer's function takes standardised X, and returns a row for each λ: the intercept, then the rest.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np

from .contenders import Answer, Floats, Task, shrinklab, standardised_columns


def _by_paths(path: Callable[[Task], Floats], task: Task) -> Answer:
    """For cross-validation, a path for each fold, which is spared the scoring, and one for all."""
    X = standardised_columns(task.X)
    for training, validation in task.splits() if task.work == "cv" else []:
        coefs = path(replace(task, X=X[training], y=task.y[training]))
        np.matmul(X[validation], coefs[:, 1:].T)
    coefs = path(replace(task, X=X))
    return task.lams[: len(coefs)], coefs


def _adelie(task: Task) -> Floats:
    library, y = import_module("adelie"), task.y
    if task.family == "cox":
        loss = library.glm.cox(np.zeros(len(y)), y[:, 0].copy(), y[:, 1].copy())
    else:
        loss = getattr(library.glm, task.family)(y)
    state = library.grpnet(
        np.asfortranarray(task.X),
        loss,
        alpha=task.l1_ratio,
        lmda_path=task.lams,
        intercept=task.family != "cox",
        early_exit=False,
        progress_bar=False,
    )
    return np.column_stack((state.intercepts, state.betas.toarray()))[-len(task.lams) :]


def _skglm(task: Task) -> Floats:
    datafits, penalties = import_module("skglm.datafits"), import_module("skglm.penalties")
    compiled = import_module("skglm.utils.jit_compilation").compiled_clone
    name = {"binomial": "Logistic", "poisson": "Poisson", "cox": "Cox"}[task.family]
    X, y = np.asfortranarray(task.X), 2 * task.y - 1 if name == "Logistic" else task.y
    (n, p), intercept = X.shape, name != "Cox"
    loss, penalty = compiled(getattr(datafits, name)()), compiled(penalties.L1_plus_L2(1.0, 1.0))
    if name == "Cox":
        loss.initialize(X, y)
    solver = import_module("skglm.solvers").ProxNewton(fit_intercept=intercept)
    coef, eta, coefs = np.zeros(p + intercept), np.zeros(n), np.zeros((len(task.lams), p + 1))
    for row, lam in zip(coefs, task.lams, strict=True):
        penalty.alpha, penalty.l1_ratio = lam, task.l1_ratio
        coef = solver._solve(X, y, loss, penalty, coef, eta)[0]
        row[0], row[1:] = coef[p:].sum(), coef[:p]
    return coefs


def _glum(task: Task) -> Floats:
    model = import_module("glum").GeneralizedLinearRegressor(
        family=task.family, alpha_search=True, alpha=list(task.lams), l1_ratio=task.l1_ratio
    )
    model.fit(task.X, task.y)
    return np.column_stack((model.intercept_path_, model.coef_path_))


def _sklearn(task: Task) -> Floats:
    """liblinear is the quicker, but has no elastic net. A large scaling frees its intercept."""
    model = import_module("sklearn.linear_model").LogisticRegression(
        l1_ratio=task.l1_ratio,
        solver="liblinear" if task.l1_ratio == 1 else "saga",
        intercept_scaling=100,
        warm_start=True,
    )
    fits = (model.set_params(C=1 / (lam * len(task.y))).fit(task.X, task.y) for lam in task.lams)
    return np.array([np.append(fit.intercept_, fit.coef_) for fit in fits])


def _sksurv(task: Task) -> Floats:
    y = import_module("sksurv.util").Surv.from_arrays(task.y[:, 1] > 0, task.y[:, 0])
    kind = import_module("sksurv.linear_model").CoxnetSurvivalAnalysis
    coefs = kind(alphas=task.lams, l1_ratio=task.l1_ratio).fit(task.X, y).coef_.T
    return np.column_stack((np.zeros(len(coefs)), coefs))


CONTENDERS: dict[str, Callable[[Task], Answer]] = {
    "shrinklab": shrinklab,
    "adelie": partial(_by_paths, _adelie),
    "skglm": partial(_by_paths, _skglm),
    "glum": partial(_by_paths, _glum),
    "scikit-learn": partial(_by_paths, _sklearn),
    "scikit-survival": partial(_by_paths, _sksurv),
}
