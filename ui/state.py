"""What the shared settings amount to: the current table, its Spec, and their analysis."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import ROW_ORDER, Spec
from shrinklab.analysis.study import Analysis
from shrinklab.analysis.validation.holdout import marker_columns, parts_of
from shrinklab.datasets import BUILTINS, Table, guess_target, target_choices
from shrinklab.ui import links, uploads


def current_table() -> Table:
    source = links.read(Source)
    return uploads.uploaded_table() if source.data == UPLOAD else source.public_table()


def current_target() -> str:
    table = current_table()
    if (chosen := links.among(Spec.target, cached(target_choices, table))) is not None:
        return chosen
    builtin = BUILTINS.get(links.get(Source.data))
    return builtin.target if builtin else cached(guess_target, table)


def hold_out_columns() -> list[str]:
    target = current_target()
    return [name for name in cached(marker_columns, current_table()) if name != target]


def current_spec() -> Spec:
    """The link's Spec, completed. A name that these data lack is dropped, with a notice."""
    table, target = current_table(), current_target()
    if not set(links.get(Spec.roles)) <= set(table.columns):
        links.reject(Spec.roles, "about columns of these data")
    links.among(Spec.fold_column, [*table.columns, ROW_ORDER])
    marked = links.get(Spec.holdout_column) is not None
    if marked and (column := links.among(Spec.holdout_column, hold_out_columns())):
        links.among(Spec.holdout_value, list(parts_of(table.columns[column])))
    return links.read(Spec).replace(target=target).completed(table)


def current_analysis() -> Analysis:
    return Analysis(current_table(), current_spec())
