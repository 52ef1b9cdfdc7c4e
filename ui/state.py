"""What the shared settings amount to: the current table, its Spec, and their analysis."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import ROW_ORDER, Spec
from shrinklab.analysis.study import Analysis
from shrinklab.analysis.validation.holdout import marker_columns, parts_of
from shrinklab.datasets import Table, guess_target, target_choices
from shrinklab.datasets.outcome import OutcomeKind, classes, kinds_for, span_choices
from shrinklab.datasets.transforms import bendable, can_log
from shrinklab.solvers import FAMILIES
from shrinklab.ui import links, uploads


def current_table() -> Table:
    source = links.read(Source)
    return uploads.uploaded_table() if source.data == UPLOAD else source.public_table()


def current_target() -> str:
    table = current_table()
    chosen = links.among(Spec.target, cached(target_choices, table))
    return cached(guess_target, table) if chosen is None else chosen


def hold_out_columns() -> list[str]:
    target = current_target()
    return [name for name in cached(marker_columns, current_table()) if name != target]


def current_spec() -> Spec:
    """The link's Spec, completed. What does not suit these data is dropped, with a notice."""
    table, target = current_table(), current_target()
    _check_columns(table)
    _check_outcome(table, target)
    spec = cached(Spec.completed, links.read(Spec).replace(target=target), table)
    if (
        spec.horizon is not None
        and spec.time is not None
        and spec.horizon > (last := table.columns[spec.time].present.max())
    ):
        links.reject(Spec.horizon, f"at most the last time, {last:g}")
        spec = spec.without(Spec.horizon)
    if (
        spec.metric
        and spec.family
        and spec.metric not in (metrics := FAMILIES[spec.family].metrics)
    ):
        links.reject(Spec.metric, f"one of {', '.join(metrics)} for this outcome")
        return spec.without(Spec.metric)
    return spec


def _check_columns(table: Table) -> None:
    columns = table.columns
    if not links.get(Spec.roles).keys() <= columns.keys():
        links.reject(Spec.roles, "about columns of these data")
    if not all(name in columns and can_log(columns[name]) for name in links.get(Spec.logs)):
        links.reject(Spec.logs, "about columns of these data that have a log")
    if not all(name in columns and bendable(columns[name]) for name in links.get(Spec.powers)):
        links.reject(Spec.powers, "about numeric columns of these data")
    if links.get(Spec.fold_column) is not None:
        links.among(Spec.fold_column, [*columns, ROW_ORDER])
    marked = links.get(Spec.holdout_column) is not None
    if marked and (column := links.among(Spec.holdout_column, hold_out_columns())):
        links.among(Spec.holdout_value, list(parts_of(columns[column])))


def _check_outcome(table: Table, target: str) -> None:
    family = links.get(Spec.family)
    if family is not None and family not in (kinds := cached(kinds_for, table, target)):
        links.reject(Spec.family, f"one of {', '.join(kinds)} for this target")
        family = None
    if links.get(Spec.event) is not None:
        counts = classes(table.columns[target])
        has_events = family is not OutcomeKind.COUNT and (
            family is not OutcomeKind.NUMBER or len(counts) == 2
        )
        links.among(Spec.event, [*counts] * has_events)
    for key, kind in ((Spec.time, OutcomeKind.SURVIVAL), (Spec.exposure, OutcomeKind.COUNT)):
        if links.get(key) is not None:
            links.among(key, cached(span_choices, table, target) * (family in (None, kind)))


def current_analysis() -> Analysis:
    return Analysis(current_table(), current_spec())


def spelled_out() -> dict[str, str]:
    """What was guessed of the outcome, for a link, so that a better guess never changes it."""
    spec = current_spec()
    return Spec(target=spec.target, family=spec.family, event=spec.event, time=spec.time).to_link()
