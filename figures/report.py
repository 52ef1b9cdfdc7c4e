"""A whole analysis as one HTML file that works offline."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from shrinklab.analysis.export.equivalents import equivalents
from shrinklab.analysis.model import COLUMNS, Model, cell_text
from shrinklab.analysis.result import Result
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.model.fit import fit_scene
from shrinklab.figures.model.performance import comparison, performance
from shrinklab.figures.path import path_scene
from shrinklab.figures.standalone import Shown, html_page
from shrinklab.figures.validation import validation_scene
from shrinklab.figures.view import Picture

MOST_LISTED = 1000

_TEMPLATE = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATE.globals |= {"counted": counted, "number": number}
# Users' text is escaped, so it cannot hold this.
_PICTURE = "<picture-here>"
_NOT_ASKED = "It costs ten more cross-validations: ask for it with --nested, or hold out rows."


def report_html(result: Result, *, row_level: bool = False) -> str:
    """Without `row_level` the report holds no number that belongs to a single row."""
    study, model, analysis = result.study, result.model, result.analysis
    scenes: list[Shown] = []

    def show(picture: Picture | None) -> Markup:
        if picture is None:
            return Markup()
        scenes.append(Shown(picture.scene, picture.frame))
        return Markup(_PICTURE)

    score = result.honest if result.gives_honest_score else _NOT_ASKED
    with_fit = row_level or not study.quadratic
    text = _TEMPLATE.get_template("report.html.jinja").render(
        result=result,
        study=study,
        model=model,
        choice=analysis.spec.lam,
        row_level=row_level,
        equivalents=equivalents(model),
        columns=[COLUMNS[name] for name in model.coefficients()],
        rows=_coefficient_rows(model),
        most_listed=MOST_LISTED,
        show=show,
        performance=performance(result, score, row_level=row_level),
        comparison=comparison(result, score, row_level),
        validation=Picture.along_lam(validation_scene(study, analysis.extra_lam), analysis),
        path=Picture.along_lam(path_scene(study, analysis.extra_lam, "lam"), analysis),
        fit=Picture(fit_scene(study, model.lam)) if with_fit else None,
    )
    *before, last = map(Markup, text.split(_PICTURE))
    parts: list[Shown | str] = [part for pair in zip(before, scenes, strict=True) for part in pair]
    return html_page(f"A model of {study.design.target} from {study.table.name}", [*parts, last])


def _coefficient_rows(model: Model) -> list[list[str]]:
    """The intercept, then the kept features from the largest effect down."""
    columns = model.coefficients().values()
    order = model.table_order[: model.has_intercept + min(len(model.kept), MOST_LISTED)]
    return [[model.labels[i], *(cell_text(column[i]) for column in columns)] for i in order]
