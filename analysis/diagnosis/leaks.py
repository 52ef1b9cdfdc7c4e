"""Columns that give the outcome away, and so will not be known when one predicts."""

from dataclasses import replace

import numpy as np

from shrinklab.analysis.diagnosis.finding import LEAK, Finding, Remedy
from shrinklab.analysis.diagnosis.leak_search import (
    MOST_LEAKS,
    RANKED_COLUMNS,
    Leak,
    find_leaks,
    sampled_rows,
    unit_columns,
)
from shrinklab.analysis.study import Study
from shrinklab.datasets import Column, Floats, Indices, Role
from shrinklab.datasets.encoding import dense, encode
from shrinklab.datasets.outcome import OutcomeKind, event_flags
from shrinklab.datasets.transforms import PLAIN
from shrinklab.datasets.wording import named, number, quoted
from shrinklab.solvers import FAMILIES

# The AUC from which one column is said to tell the classes apart. A column of two values loses
# more to each bad cell.
TELLING, TELLING_LEVELS = 0.99, 0.95
FEWEST_A_CLASS = 8
FEWEST_ROWS = 30


def leaks(study: Study) -> list[Finding]:
    """A simulation without noise is exact by design."""
    if study.truth is not None:
        return []
    design, found = study.design, dict[tuple[str, ...], str]()
    if design.outcome.event is None or design.outcome.time is not None:
        found |= _of_a_number(study)
    if design.outcome.event is not None:
        found |= _of_classes(study)
    return [_finding(study, columns, how) for columns, how in found.items()]


def _finding(study: Study, columns: tuple[str, ...], how: str) -> Finding:
    verb, them = ("gives", "it") if len(columns) == 1 else ("give", "them")
    roles = {**study.spec.roles, **dict.fromkeys(columns, Role.IGNORED)}
    return Finding(
        "leak",
        f"{LEAK}: {named(columns, 4)} {verb} the target away",
        f"{how}. Unless you will know {them} when you predict, every score is far too good: "
        f"leave {them} out.",
        Remedy(f"Leave {them} out", {"roles": roles}),
        serious=True,
    )


def _of_a_number(study: Study) -> dict[tuple[str, ...], str]:
    """In the columns' own units: a log would hide a sum."""
    design, columns = study.design, study.table.columns
    target = design.outcome.time or design.target
    features = [
        replace(f, transform=PLAIN) if f.transform.log and f.transform.power == 1 else f
        for f in design.features
    ]
    same = features == [*design.features]
    X, names = (
        design.X if same else encode(study.table, features, design.rows),
        [f.name for f in features],
    )
    return {
        tuple(dict.fromkeys(design.features[j].column for j in leak.features)): _relation(
            leak, [names[j] for j in leak.features], target
        )
        for leak in find_leaks(X, columns[target].values[design.rows])
    }


def _relation(leak: Leak, names: list[str], target: str) -> str:
    if not leak.slopes:
        return f"Sorting the rows by {quoted(names[0])} all but sorts them by {quoted(target)}"
    if leak.product or len(names) > 6:
        kind = "product or ratio" if leak.product else "weighted sum"
        return f"A {kind} of them all but gives {quoted(target)}"
    terms = [(slope, quoted(name)[1:-1]) for slope, name in zip(leak.slopes, names, strict=True)]
    formula = ""
    for value, name in terms + [(leak.constant, "")] * bool(leak.constant):
        size = number(abs(value))
        term = name if name and size == "1" else f"{size} × {name}" if name else size
        formula += f" {'−' if value < 0 else '+'} {term}"
    return f"Exactly or very nearly, {formula.removeprefix(' +').strip()} = {quoted(target)[1:-1]}"


def _of_classes(study: Study) -> dict[tuple[str, ...], str]:
    design, events = study.design, event_flags(study.design.y)
    rows = sampled_rows(*design.X.shape)
    sample, centred = dense(design.X[rows]), events[rows] - events[rows].mean()
    suspects: dict[str, None] = {}
    for cells in (sample, 1.0 * np.isnan(sample)):
        closeness = np.abs(centred @ unit_columns(cells))
        closest = np.argsort(-closeness)[:RANKED_COLUMNS]
        suspects |= dict.fromkeys(design.features[j].column for j in closest if closeness[j] > 0)
    found = {}
    for name in suspects:
        if how := _tells(study.table.columns[name], design.rows, events):
            found[name,] = f"{how} all but tells in which rows {_event(study)}"
    return dict([*found.items()][:MOST_LEAKS])


def _event(study: Study) -> str:
    return f"{quoted(study.outcome.target)} is {quoted(study.outcome.event or '')}"


def _tells(column: Column, rows: Indices, events: Floats) -> str | None:
    values = column.values[rows]
    present = ~np.isnan(values)
    if not present.all() and _separates(1.0 * present, events, TELLING_LEVELS):
        return f"Whether {quoted(column.name)} is empty"
    levels, codes = np.unique(values[present], return_inverse=True)
    signal, least = values[present], TELLING
    if len(levels) <= (2 if column.numeric else len(codes) / 10):
        signal, least = (
            (np.bincount(codes, events[present]) / np.bincount(codes))[codes],
            TELLING_LEVELS,
        )
    elif not column.numeric:
        return None
    return f"{quoted(column.name)} alone" if _separates(signal, events[present], least) else None


def _separates(signal: Floats, events: Floats, least: float) -> bool:
    if (
        len(events) < FEWEST_ROWS
        or not FEWEST_A_CLASS <= events.sum() <= len(events) - FEWEST_A_CLASS
    ):
        return False
    auc = FAMILIES[OutcomeKind.YES_NO].metrics["auc"].score(events, signal)
    return bool(max(auc, 1 - auc) >= least)
