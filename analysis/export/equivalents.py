"""One model's penalty in the terms of other programs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.analysis.model import Model
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.solvers import SklearnSettings, split_penalty, to_glmnet, to_sklearn, to_textbook


@dataclass(frozen=True)
class Equivalent:
    where: str
    setting: str
    condition: str


def penalties(model: Model) -> tuple[float, float]:
    """(λ₁, λ₂)."""
    return split_penalty(model.lam, model.fit.l1_ratio, model.fit.scaling.y_scale)


def glmnet_settings(model: Model) -> tuple[float, float]:
    """glmnet's (lambda, alpha)."""
    if model.study.spec.standardize or not model.study.quadratic:
        return model.lam, model.fit.l1_ratio
    design = model.design
    deviations = design.y - model.fit.scaling.y_mean
    y_sd = float(np.sqrt(np.average(deviations**2, weights=design.weights)))
    return to_glmnet(*penalties(model), y_sd)


def factor_scale(model: Model) -> float:
    """Penalty factors are rescaled to average 1, so each unpenalised feature raises the others'."""
    factors = model.design.penalty_factors
    return 1.0 if factors is None else float(1 / factors.mean())


def sklearn_settings(model: Model, n: float) -> SklearnSettings:
    l1, l2 = penalties(model)
    return to_sklearn(factor_scale(model) * l1, factor_scale(model) * l2, n)


def equivalents(model: Model) -> list[Equivalent]:
    """The tolerances matter: at their defaults, these programs can be far from the optimum."""
    design = model.design
    n = len(design.y) if design.weights is None else float(design.weights.sum())
    scaled = (
        "divided by their 1/n standard deviation" if model.study.spec.standardize else "as they are"
    )
    columns = f"Columns {scaled}" + ", rows weighted" * (design.weights is not None)
    found = [_glmnet(model), _sklearn(model, n, columns), _textbook(model, n, columns)]
    return [equivalent for equivalent in found if equivalent]


def _glmnet(model: Model) -> Equivalent:
    design, spec = model.design, model.study.spec
    lam, alpha = glmnet_settings(model)
    survival = design.outcome.time is not None
    arguments = ["x", "survival::Surv(time, event)" if survival else "y"]
    arguments += [f'family = "{design.outcome.kind}"'] * (not model.study.quadratic)
    arguments += ['cox.ties = "efron"'] * survival + [f"alpha = {alpha:.7g}", f"lambda = {lam:.7g}"]
    arguments += ["standardize = FALSE"] * (not spec.standardize)
    arguments += ["intercept = FALSE"] * (not spec.intercept)
    arguments += ["weights = w"] * (design.weights is not None)
    arguments += ["offset = log(exposure)"] * (design.offset is not None)
    arguments += ["penalty.factor = penalised"] * (design.penalty_factors is not None)
    condition = (
        "Columns as they are." + " Before 5.0, glmnet breaks ties by Breslow's rule." * survival
    )
    return Equivalent(
        "glmnet", f"glmnet({', '.join(arguments)}, thresh = 1e-20, maxit = 1e7)", condition
    )


def _sklearn(model: Model, n: float, columns: str) -> Equivalent | None:
    """scikit-learn has no penalised Cox model, and no lasso for counts."""
    partial = model.design.penalty_factors is not None
    estimator: str
    if model.study.quadratic:
        estimator, arguments = sklearn_settings(model, n).estimator, sklearn_arguments(model, n)
    elif model.design.outcome.kind is OutcomeKind.YES_NO and model.lam > 0 and not partial:
        estimator = "LogisticRegression"
        arguments = {"C": 1 / (n * model.lam), "l1_ratio": model.fit.l1_ratio, "solver": "saga"}
        arguments |= {"tol": 1e-10, "max_iter": 10**6}
    else:
        return None
    if not model.study.spec.intercept:
        arguments["fit_intercept"] = False
    written = (
        f"{k}={v:.7g}" if isinstance(v, float) else f"{k}={v!r}" for k, v in arguments.items()
    )
    condition = columns + ", the unpenalised ones projected out first" * partial + "."
    return Equivalent("scikit-learn", f"{estimator}({', '.join(written)})", condition)


def sklearn_arguments(model: Model, n: float) -> dict[str, Any]:
    """For the estimator of `sklearn_settings`, with a tolerance that reaches the optimum."""
    settings = sklearn_settings(model, n)
    tolerances: dict[str, dict[str, Any]] = {"Ridge": {}, "LinearRegression": {"tol": 1e-10}}
    return {
        **settings.arguments,
        **tolerances.get(settings.estimator, {"tol": 1e-14, "max_iter": 10**6}),
    }


def _textbook(model: Model, n: float, columns: str) -> Equivalent:
    a, b = (factor_scale(model) * part for part in to_textbook(*penalties(model), n))
    partial = " partial" * (not model.has_intercept)
    loss = "½‖y − Xβ‖²" if model.study.quadratic else f"−log{partial} likelihood"
    terms = [loss, *[f"{a:.7g} ‖β‖₁"] * (a > 0), *[f"{b / 2:.7g} ‖β‖²"] * (b > 0)]
    covered = "; the norms cover the penalised features only" * (
        model.design.penalty_factors is not None
    )
    return Equivalent("Textbook, without 1/n", " + ".join(terms), f"{columns}{covered}.")
