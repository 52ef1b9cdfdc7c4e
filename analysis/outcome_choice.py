"""From what a Spec says of the outcome to the outcome itself, or to a question about it."""

from collections.abc import Mapping
from typing import Any

from shrinklab.datasets import DataError, Table
from shrinklab.datasets.outcome import MOST_CLASSES, Outcome, OutcomeKind, classes, kinds_for
from shrinklab.datasets.outcome_defaults import OwnTable, default_event, status_beside, time_beside
from shrinklab.datasets.wording import counted, named, quoted

_WITH_EVENT = (OutcomeKind.YES_NO, OutcomeKind.SURVIVAL)


class OutcomeQuestion(DataError):
    """A choice that only the user can make. The message names the command's options."""

    def __init__(
        self, question: str, options: str, answers: Mapping[str, Mapping[str, Any]]
    ) -> None:
        """`answers` gives the change to the Spec behind each label; the first is proposed."""
        super().__init__(f"{question} {options}")
        self.question, self.answers = question, answers


def likely_outcome(
    table: Table,
    target: str,
    family: OutcomeKind | None,
    event: str | None,
    time: str | None,
    exposure: str | None,
) -> dict[str, Any]:
    """The Spec's family, event and time, filled in where they need no asking."""
    column = table.columns[target]
    own = table.outcome if isinstance(table, OwnTable) and table.outcome.target == target else None
    if family is None:
        if time is not None or exposure is not None:
            family = OutcomeKind.COUNT if time is None else OutcomeKind.SURVIVAL
        elif own is not None:
            family = own.kind
        elif not (time_beside(table, target) or status_beside(table, target)):
            count = len(classes(column))
            by_class = count == 2 or event is not None or (count > 2 and not column.numeric)
            family = OutcomeKind.YES_NO if by_class else OutcomeKind.NUMBER
    if family is OutcomeKind.SURVIVAL and time is None:
        time = (own and own.time) or time_beside(table, target)
    if family is not None and event is None:
        event = own.event if own and own.kind is family else default_event(column, family)
    return {"family": family, "event": event, "time": time}


def checked_outcome(
    table: Table,
    target: str,
    family: OutcomeKind | None,
    event: str | None,
    time: str | None,
    exposure: str | None,
) -> Outcome:
    if family is None:
        raise _survival_question(table, target)
    column, name = table.columns[target], quoted(target)
    if time is not None and family is not OutcomeKind.SURVIVAL:
        raise DataError(f"A time is for survival (cox), not for the family {family}.")
    if exposure is not None and family is not OutcomeKind.COUNT:
        raise DataError(f"An exposure is for counts (poisson), not for the family {family}.")
    counts = classes(column)
    if family in _WITH_EVENT and not counts:
        raise DataError(
            f"The target {name} has over {MOST_CLASSES} values, so it cannot say whether an event "
            "happened."
            + " For survival the target is the status."
            * (family is OutcomeKind.SURVIVAL)
        )
    if family is OutcomeKind.SURVIVAL and time is None:
        raise OutcomeQuestion(
            "Survival needs the time to the event.", "Name its column with --time.", {}
        )
    if family in _WITH_EVENT and event is None:
        raise _event_question(target, counts)
    if event is not None:
        if family not in _WITH_EVENT and not (family is OutcomeKind.NUMBER and len(counts) <= 2):
            raise DataError(f"An event is for yes/no or survival, not for the family {family}.")
        event = _spelled(event, target, counts)
    time, exposure = (other and table.column(other).name for other in (time, exposure))
    return Outcome(target, family, event, time, exposure)


def _spelled(event: str, target: str, counts: Mapping[str, int]) -> str:
    alike = [label for label in counts if label.casefold() == event.casefold()]
    if event not in counts and len(alike) != 1:
        raise DataError(f"{quoted(target)} has no value {quoted(event)}, only {named([*counts])}.")
    return event if event in counts else alike[0]


def _survival_question(table: Table, target: str) -> OutcomeQuestion:
    partner = time_beside(table, target)
    status, time = (target, partner) if partner else (status_beside(table, target), target)
    assert status is not None and time is not None
    plain = OutcomeKind.YES_NO if partner else OutcomeKind.NUMBER
    otherwise = "as yes or no" if partner else "as a plain number"
    answers: dict[str, dict[str, Any]] = {
        "Fit survival": {"target": status, "family": OutcomeKind.SURVIVAL, "time": time}
    }
    for kind in kinds_for(table, target):
        if kind is plain:
            answers[f"No, predict {quoted(target)} {otherwise}"] = {
                "target": target,
                "family": kind,
            }
    return OutcomeQuestion(
        f"{quoted(time)} beside {quoted(status)} looks like the time to an event. If some rows had "
        "not had the event yet, only a survival model reads those times rightly.",
        f"For survival give --target {quoted(status)} --time {quoted(time)}; to predict "
        f"{quoted(target)} {otherwise}, give --family {plain}.",
        answers,
    )


def _event_question(target: str, counts: Mapping[str, int]) -> OutcomeQuestion:
    return OutcomeQuestion(
        f"Which value of {quoted(target)} is the event? It is fitted against all the others.",
        f"Give --event with one of {named([*counts], MOST_CLASSES)}.",
        {f"{quoted(label)} ({counted(n, 'row')})": {"event": label} for label, n in counts.items()},
    )
