"""A whole analysis as one HTML file that works offline."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from shrinklab.analysis.diagnosis.checks import diagnose
from shrinklab.analysis.export.equivalents import equivalents
from shrinklab.analysis.model import Model
from shrinklab.analysis.penalties import DEFAULT_MIX, Penalty
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.scores import compare, honest_score
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.lam import caveat
from shrinklab.figures.model import fit_scene, scores_scene
from shrinklab.figures.path import path_scene
from shrinklab.figures.standalone import Shown, html_page
from shrinklab.figures.validation import validation_scene
from shrinklab.figures.words import sentence

MOST_LISTED = 1000
_CHOSEN = {
    "min": "λ has the least cross-validated error.",
    "1se": "λ is the largest within one standard error of the least cross-validated error.",
}


def report_html(study: Study, choice: LamChoice, *, row_level: bool = False) -> str:
    """Without `row_level` the report holds no number that belongs to a single row."""
    model = Model(study, study.resolve(choice))
    chosen = _CHOSEN[choice] if isinstance(choice, str) else "λ was set by hand."
    extra = model.lam if study.grid_index(model.lam) is None else None
    path, validation = path_scene(study, extra, "lam"), validation_scene(study, extra)
    parts: list[Shown | str] = [
        _paragraph(f"{model.summary} {chosen} {model.trained_on} {model.scale_note}"),
        _bullets(finding.text for finding in diagnose(study)),
        _paragraph(caveat(model.fit.converged)),
        _heading("How well it predicts"),
        _scores(model, choice, row_level),
        _heading("Choosing λ"),
        _paragraph(_method(study)),
        Shown(validation, validation.frame_of(model.lam)),
        _heading("Coefficient path"),
        Shown(path, path.frame_of(model.lam)),
    ]
    if row_level:
        parts += [_heading("Fit and residuals"), Shown(fit_scene(study, model.lam))]
    parts += [
        _heading("The data"),
        _bullets(
            [_size(study), *_reading(study, row_level), *study.design.notes, study.table.credit]
        ),
        _heading("The same model elsewhere"),
        _bullets(f"{one.where}: {one.setting}. {one.condition}" for one in equivalents(model)),
        _heading("Coefficients"),
        _bullets(model.notes),
        _coefficients(model),
    ]
    return html_page(f"A model of {study.design.target} from {study.table.name}", parts)


def _method(study: Study) -> str:
    spec, plan = study.spec, study.spec.fold_plan
    seed = f" (seed {plan.seed})" * plan.scheme.random
    copies = ", with duplicated rows kept together" * plan.copies_together
    scaled = "standardised within each fold" if spec.standardize else "not standardised"
    origin = " There is no intercept." * (not spec.intercept)
    return f"Folds: {plan.describe()}{seed}{copies}. Features are {scaled}.{origin}"


def _scores(model: Model, choice: LamChoice, row_level: bool) -> Shown:
    study = model.study
    mix = study.spec.l1_ratio if study.penalty is Penalty.ELASTIC_NET else DEFAULT_MIX
    score = honest_score(study, choice)
    return Shown(scores_scene(study, choice, compare(study, mix), score, row_level=row_level))


def _size(study: Study) -> str:
    table = study.table
    return (
        f"{table.name} has {counted(table.n_rows, 'row')} and "
        f"{counted(len(table.columns), 'column')}. Its fingerprint is {table.fingerprint}."
    )


def _reading(study: Study, row_level: bool) -> tuple[str, ...]:
    """Notes on reading a file quote its cells."""
    notes = study.table.notes
    if row_level or not notes:
        return notes
    return (
        f"The Data page has {counted(len(notes), 'note')} on reading the file, not shown here.",
    )


def _coefficients(model: Model) -> Markup:
    """The intercept, then the kept features from the largest effect down."""
    kept = model.by_effect[: len(model.kept)]
    columns = model.coefficients().values()
    rows = [
        _row("td", [model.labels[i], *(number(column[i], 4) for column in columns)])
        for i in [0, *(1 + kept[:MOST_LISTED])]
    ]
    explanation = (
        "Per SD is the effect of one standard deviation of the feature. Relaxed is least squares "
        "on the kept features alone."
    )
    if len(kept) > MOST_LISTED:
        explanation += f" These are the {MOST_LISTED:,} largest of {len(kept):,}."
    elif len(kept) < len(model.design.names):
        explanation += " Every feature not listed has a coefficient of exactly 0."
    header = _row("th", ["Feature", "Coefficient", "Per SD", "Relaxed"])
    return _paragraph(explanation) + sentence("<table>{}{}</table>", header, Markup().join(rows))


def _heading(text: str) -> Markup:
    return sentence("<h2>{}</h2>", text)


def _paragraph(text: str) -> Markup:
    return sentence("<p>{}</p>", text.strip()) if text else Markup()


def _bullets(texts: Iterable[str]) -> Markup:
    items = Markup().join(sentence("<li>{}</li>", text) for text in texts if text)
    return items and sentence("<ul>{}</ul>", items)


def _row(tag: str, cells: Sequence[str]) -> Markup:
    content = Markup().join(sentence("<{0}>{1}</{0}>", tag, cell) for cell in cells)
    return sentence("<tr>{}</tr>", content)
