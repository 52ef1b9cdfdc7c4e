"""Pinned candidates, and how they compare on the same folds and in the same units."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import reduce
from hashlib import blake2b
from typing import Any

import numpy as np

from shrinklab.analysis import costs
from shrinklab.analysis.admission import admitted
from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import JsonKey
from shrinklab.analysis.model import Model
from shrinklab.analysis.spec import LamChoice, Spec
from shrinklab.analysis.study import Analysis, Study
from shrinklab.analysis.validation.folds import Pair
from shrinklab.analysis.validation.scores import fold_scores, outer_splits
from shrinklab.datasets import Floats
from shrinklab.datasets.wording import listed, number

MOST_PINS = 4
OUTCOME = (Spec.target, Spec.family, Spec.event, Spec.time, Spec.exposure)
CHOICES = (
    Spec.penalty,
    Spec.mix,
    Spec.lam,
    Spec.roles,
    Spec.logs,
    Spec.powers,
    Spec.standardize,
    Spec.intercept,
)


class Pins(JsonKey[tuple[Spec, ...]]):
    accepts = (
        f"a JSON list of up to {MOST_PINS} objects, each from keys of the analysis to their texts"
    )

    def to_json(self, value: tuple[Spec, ...]) -> Any:
        return [pin.to_link() for pin in value]

    def from_json(self, value: Any) -> tuple[Spec, ...]:
        if not isinstance(value, list) or len(value) > MOST_PINS:
            raise ValueError(value)
        if not all(
            isinstance(pin, dict) and all(isinstance(t, str) for t in pin.values()) for pin in value
        ):
            raise ValueError(value)
        return tuple(pin_of(Spec.from_link(pin)) for pin in value)


def _values(spec: Spec, keys: Sequence[Any]) -> dict[str, Any]:
    return {key.name: getattr(spec, key.name) for key in keys}


def pin_of(spec: Spec) -> Spec:
    """Folds and held-out rows are no part of a candidate: all are judged on the current ones."""
    pin = Spec(**_values(spec, (*OUTCOME, *CHOICES))).without(Spec.mix)
    return pin.with_l1_ratio(spec.l1_ratio)


def pins_for(spec: Spec, pins: Sequence[Spec]) -> tuple[Spec, ...]:
    """Those that predict the same outcome."""
    return tuple(pin for pin in pins if _values(pin, OUTCOME) == _values(spec, OUTCOME))


def restored(spec: Spec, pin: Spec) -> Spec:
    return spec.replace(**_values(pin, CHOICES))


def describe(pin: Spec) -> str:
    """What sets a candidate apart from the defaults."""
    rule = (
        {"min": "best λ", "1se": "1-SE λ"}[pin.lam]
        if isinstance(pin.lam, str)
        else f"λ = {number(pin.lam)}"
    )
    parts = [pin.penalty.label + f" ρ = {pin.mix:g}" * (0 < pin.l1_ratio < 1), rule]
    parts += [f"log of {listed(pin.logs, 2)}"] * bool(pin.logs)
    parts += [f"powers of {listed([*pin.powers], 2)}"] * bool(pin.powers)
    for role in dict.fromkeys(pin.roles.values()):
        parts.append(
            f"{listed([name for name, given in pin.roles.items() if given is role], 2)} {role}"
        )
    parts += ["unscaled"] * (not pin.standardize) + ["no intercept"] * (not pin.intercept)
    return ", ".join(parts)


@dataclass(frozen=True)
class Candidate:
    label: str
    analysis: Analysis
    errors: Floats  # one a fold, by the study's metric and in the target's own units

    @property
    def error(self) -> float:
        return float(np.nanmean(self.errors))

    def against(self, other: "Candidate") -> tuple[float, float]:
        """The mean difference over the folds, and its standard error."""
        differences = self.errors - other.errors
        differences = differences[~np.isnan(differences)]
        spread = differences.std(ddof=1) if len(differences) > 1 else np.nan
        return float(differences.mean()), float(spread / np.sqrt(len(differences)))


def contest(analysis: Analysis, pins: Sequence[Spec]) -> list[Candidate]:
    """The pins as A to D, and the current model unless it is one of them."""
    specs = {chr(ord("A") + place): restored(analysis.spec, pin) for place, pin in enumerate(pins)}
    if pin_of(analysis.spec) not in pins:
        specs["Now"] = analysis.spec
    entrants = {label: Analysis(analysis.table, spec) for label, spec in specs.items()}
    # Weights can leave rows out, and only rows that every candidate has are scored.
    shared = reduce(
        np.intersect1d, [each.study.design.rows for each in (analysis, *entrants.values())]
    )
    rows = analysis.study.design.rows
    splits = [
        (rows[training], np.intersect1d(rows[held], shared))
        for training, held in outer_splits(analysis.study)
    ]
    folds = Folds(analysis.study, [(training, held) for training, held in splits if len(held)])
    return [
        Candidate(label, each, cached(_errors, each.study, each.spec.lam, folds))
        for label, each in entrants.items()
    ]


@dataclass(frozen=True)
class Folds:
    """Training and validation rows, as positions in the table, and the study that judges them."""

    judge: Study
    splits: list[Pair]

    @property
    def fingerprint(self) -> Hashable:
        digest = blake2b(b"|".join(rows.tobytes() for split in self.splits for rows in split))
        return digest.digest(), self.judge.criterion.metric.name, self.judge.design.weight_column


def _errors(study: Study, choice: LamChoice, folds: Folds) -> Floats:
    own, judge = study.design.rows, folds.judge
    splits = [
        (np.flatnonzero(np.isin(own, a)), np.flatnonzero(np.isin(own, b))) for a, b in folds.splits
    ]
    weight = judge.design.weight_column
    with admitted("Scoring a candidate", costs.nested_score(study.size)):
        scores = fold_scores(study, splits, choice, "Scoring a candidate")
    return np.array(
        [
            judge.criterion.metric.score(
                score.actual,
                score.linear,
                None if weight is None else judge.table.columns[weight].values[score.rows],
            )
            for score in scores
        ]
    )


def side_by_side(candidates: Sequence[Candidate]) -> dict[str, list[Any]]:
    """Each candidate's coefficients per SD, by feature, from the largest down. NaN: not offered."""
    columns, sizes = {}, dict[str, float]()
    for candidate in candidates:
        model = Model(candidate.analysis.study, candidate.analysis.lam)
        heading = f"{candidate.label}, per SD" + ", on the log" * model.design.target_transform.log
        columns[heading] = dict(zip(model.design.names, model.per_sd.tolist(), strict=True))
        for j in model.kept:
            name = model.design.names[j]
            sizes[name] = sizes.get(name, 0.0) + abs(model.per_sd[j]) / np.abs(model.per_sd).max()
    names = sorted(sizes, key=lambda name: -sizes[name])
    return {"Feature": names} | {
        heading: [coef.get(name, np.nan) for name in names] for heading, coef in columns.items()
    }
