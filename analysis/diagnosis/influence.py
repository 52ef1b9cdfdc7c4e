"""The rare levels and single rows that a model hangs on."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cho_solve

from shrinklab.analysis.diagnosis.finding import Finding, Remedy
from shrinklab.analysis.model import Model
from shrinklab.analysis.uniqueness import DEPENDENT
from shrinklab.datasets import Floats, Indices, ReadOptions
from shrinklab.datasets.outcome import row_names
from shrinklab.datasets.wording import listed, number, quoted
from shrinklab.solvers.working_columns import pivoted_cholesky

RARE_ROWS = 3
LEADING = 10
FEWEST_ROWS = 20
# Cook's distance: leaving the row out moves the fit to about the edge of a 50% confidence region.
INFLUENTIAL = 1.0
MOST_NAMED = 5


def looked_for(model: Model) -> dict[str, str]:
    """With few rows, or nearly as many features, every row is influential."""
    rows, kept = len(model.design.y), len(model.kept)
    if rows < FEWEST_ROWS or not kept:
        return {}
    rare = {"rare": "large effects of rare levels"}
    return rare | ({"rows": "single rows that move the fit"} if 2 * kept < rows else {})


def influences(model: Model) -> list[Finding]:
    checks = {"rare": _rare_levels, "rows": _influential_rows}
    return [finding for key in looked_for(model) for finding in checks[key](model)]


def _rare_levels(model: Model) -> Iterator[Finding]:
    """A rare level is small per SD, so levels are also ranked by their plain coefficient."""
    design, coef = model.design, model.fit.coef
    is_level = np.array([feature.level is not None for feature in design.features])
    sizes = np.abs(np.where(is_level, coef, model.per_sd))
    leading = dict.fromkeys([*model.by_effect[:LEADING], *np.argsort(-sizes)[:LEADING]])
    rare = {
        j: rows
        for j in leading
        if is_level[j]
        and coef[j]
        and len(rows := _rarer_side(design.cells([j])[:, 0])) <= RARE_ROWS
    }
    if rare:
        parts = [
            f"{quoted(design.names[j])} ({number(coef[j], 4)}, from "
            f"{row_names(model.study.table, design.rows[rows])})"
            for j, rows in rare.items()
        ]
        yield Finding(
            "rare",
            "Large effects rest on rare levels",
            f"{listed(parts, MOST_NAMED)}. Such a coefficient describes those rows, not the level.",
        )


def _rarer_side(indicator: Floats) -> Indices:
    return np.flatnonzero(indicator == (indicator.mean() <= 0.5))


def cooks_distances(model: Model) -> Floats:
    """With the kept features and their signs held, the fit is linear in y, and the formula holds.

    A row that alone decides a feature gets 0: that is a rare level.
    """
    study, kept = model.study, model.kept
    problem = study.problem_at(model.lam)
    columns, rows = problem.columns.take(kept), len(problem.y)
    ridge = rows * study.penalties(model.lam)[1] * problem.factors[kept]
    inverse = _generalised_inverse(columns.gram() + np.diag(ridge))
    blocks = map(columns.of_rows, columns.in_blocks())
    parts = [np.einsum("ji,ij->i", block.fitted(inverse), block.dense()) for block in blocks]
    leverage = np.concatenate(parts) + study.spec.intercept / rows
    residuals = problem.y - columns.fitted(model.fit.std_coef[kept])
    freedom = leverage.sum()
    variance = residuals @ residuals / max(rows - freedom, 1)
    spare = np.where(leverage < 0.99, 1 - leverage, np.inf)
    return np.asarray(residuals**2 * leverage / spare**2 / max(freedom * variance, 1e-300))


def _generalised_inverse(gram: Floats) -> Floats:
    """That of the independent features alone, which gives the same leverages as any other."""
    lengths = np.sqrt(gram.diagonal())
    scales = np.outer(lengths, lengths)
    R, order = pivoted_cholesky(gram / scales, DEPENDENT)
    inverse, some = np.zeros_like(gram), order[: len(R)]
    inverse[np.ix_(some, some)] = cho_solve((R[:, : len(R)], False), np.eye(len(R)))
    return np.asarray(inverse / scales)


def _influential_rows(model: Model) -> Iterator[Finding]:
    table, design = model.study.table, model.design
    distances = cooks_distances(model)
    worst = np.argsort(-distances)[: min(np.count_nonzero(distances > INFLUENTIAL), MOST_NAMED)]
    if len(worst):
        them = "it" if len(worst) == 1 else "them"
        yield Finding(
            "rows",
            f"The fit hangs on {row_names(table, design.rows[worst])}",
            f"Cook's distance is {listed([number(distances[i], 2) for i in worst])}, where 1 is "
            f"large. Check {them} for mistakes, or see how the model changes without {them}.",
            Remedy(
                f"Leave {them} out",
                {"read": ReadOptions().leaving_out(table.row_numbers[design.rows[worst]])},
            ),
        )
