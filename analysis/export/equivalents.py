"""One model's penalty in the terms of other programs."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.model import Model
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
    if model.study.spec.standardize:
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
    design, spec = model.design, model.study.spec
    weighted, partial = design.weights is not None, design.penalty_factors is not None
    n = len(design.y) if design.weights is None else float(design.weights.sum())

    lam, alpha = glmnet_settings(model)
    glmnet = [f"alpha = {alpha:.7g}", f"lambda = {lam:.7g}"]
    glmnet += ["standardize = FALSE"] * (not spec.standardize)
    glmnet += ["intercept = FALSE"] * (not spec.intercept)
    glmnet += ["weights = w"] * weighted + ["penalty.factor = penalised"] * partial

    sklearn = sklearn_settings(model, n)
    arguments = [f"{name}={value:.7g}" for name, value in sklearn.arguments.items()]
    arguments += ["fit_intercept=False"] * (not spec.intercept)

    a, b = (factor_scale(model) * part for part in to_textbook(*penalties(model), n))
    terms = ["½‖y − Xβ‖²", *[f"{a:.7g} ‖β‖₁"] * (a > 0), *[f"{b / 2:.7g} ‖β‖²"] * (b > 0)]

    scaled = "divided by their 1/n standard deviation" if spec.standardize else "as they are"
    columns = f"Columns {scaled}" + ", rows weighted" * weighted
    return [
        Equivalent("glmnet", f"glmnet(x, y, {', '.join(glmnet)})", "Columns as they are."),
        Equivalent(
            "scikit-learn",
            f"{sklearn.estimator}({', '.join(arguments)})",
            columns + ", the unpenalised ones projected out first" * partial + ".",
        ),
        Equivalent(
            "Textbook, without 1/n",
            " + ".join(terms),
            columns + "; the norms cover the penalised features only" * partial + ".",
        ),
    ]
