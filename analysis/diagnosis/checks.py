"""What could be wrong with a cross-validation, in plain words, and what to do about it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.diagnosis.leaks import Leak, find_leaks
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.folds import (
    MOST_REPEATS,
    Pair,
    Scheme,
    make_folds,
    validate,
)
from shrinklab.datasets import Role
from shrinklab.datasets.repeats import first_copies
from shrinklab.datasets.wording import counted, named, number, quoted
from shrinklab.solvers.arrays import Floats, Indices

# Each trial of another fold seed costs one more cross-validation: (most n·p·min(n, p), trials).
_SEED_TRIALS = ((3e8, 4), (1e9, 1))


@dataclass(frozen=True)
class Remedy:
    """A change to the Spec, by key. λ returns to its default unless it is among them."""

    label: str
    changes: Mapping[str, Any]

    def applied_to(self, spec: Spec) -> Spec:
        return spec.without(Spec.lam).replace(**self.changes)


@dataclass(frozen=True)
class Finding:
    check: str  # a key of CHECKS
    title: str
    detail: str
    remedy: Remedy | None = None
    serious: bool = False  # the errors shown cannot be taken at face value

    @property
    def text(self) -> str:
        return f"{self.title}. {self.detail}"


def diagnose(study: Study) -> list[Finding]:
    """Serious findings come first. All text is plain, and may hold the user's column names."""
    findings = [finding for _, check in CHECKS.values() for finding in check(study)]
    return sorted(findings, key=lambda finding: not finding.serious)


def passed_checks(study: Study, findings: list[Finding]) -> list[str]:
    """What was looked for and not found."""
    left_out = {finding.check for finding in findings}
    if not _seed_trials(study):
        left_out.add("seed")
    return [fault for key, (fault, _) in CHECKS.items() if key not in left_out]


def leaks(study: Study) -> list[Finding]:
    return list(_leaks(study))


def _leaks(study: Study) -> Iterator[Finding]:
    design = study.design
    if study.truth is not None:
        return  # a simulation without noise is exact by design
    for leak in find_leaks(design.X, design.y):
        columns = tuple(dict.fromkeys(design.features[j].column for j in leak.features))
        verb, them = ("gives", "it") if len(columns) == 1 else ("give", "them")
        yield Finding(
            "leak",
            f"Possible leak: {named(columns, 4)} {verb} the target away",
            f"{_relation(study, leak)}. Unless you will know {them} when you predict, the "
            f"validation error is far too good: leave {them} out.",
            Remedy(
                f"Leave {them} out",
                {"roles": {**study.spec.roles, **dict.fromkeys(columns, Role.IGNORED)}},
            ),
            serious=True,
        )


def _relation(study: Study, leak: Leak) -> str:
    names, target = [study.design.names[j] for j in leak.features], study.design.target
    if not leak.slopes:
        return f"Sorting the rows by {quoted(names[0])} sorts them by {quoted(target)}"
    if len(names) > 6:
        return f"A weighted sum of them equals {quoted(target)}"
    terms = [(slope, quoted(name)[1:-1]) for slope, name in zip(leak.slopes, names, strict=True)]
    formula = ""
    for value, name in terms + [(leak.constant, "")] * bool(leak.constant):
        size = number(abs(value), 4)
        term = name if name and size == "1" else f"{size} × {name}" if name else size
        formula += f" {'−' if value < 0 else '+'} {term}"
    return f"Up to rounding, {formula.removeprefix(' +').strip()} = {quoted(target)[1:-1]}"


def _copies(study: Study) -> Iterator[Finding]:
    design, plan = study.design, study.spec.fold_plan
    first = first_copies(design.X, design.y)
    copies = _count_copies(first)
    if not copies:
        return
    # A few columns of few values repeat by chance, whichever target a row is given.
    shuffled = np.random.default_rng(0).permutation(design.y)
    if copies < 2 * _count_copies(first_copies(design.X, shuffled)):
        return
    folds = make_folds(plan, study.table, design)
    if isinstance(folds, list):
        seen = sum(int(np.isin(first[held], first[trained]).sum()) for trained, held in folds)
    else:
        seen = int(np.isin(first, first[folds != folds[first]]).sum())
    if seen >= 0.01 * len(first):
        shuffles = plan.scheme in (Scheme.SHUFFLED, Scheme.LEAVE_ONE_OUT)
        together = {"fold_by": Scheme.SHUFFLED, "fold_copies": True}
        yield Finding(
            "copies",
            "Duplicated rows sit in different folds",
            f"{counted(seen, 'row')} of {len(first):,} {'is' if seen == 1 else 'are'} scored by a "
            "model that was trained on an exact copy, which can make the error look too low.",
            Remedy("Keep copies in one fold", together) if shuffles else None,
            serious=True,
        )


def _count_copies(first: Indices) -> int:
    return int(np.count_nonzero(first != np.arange(len(first))))


def _uncertified(study: Study) -> Iterator[Finding]:
    if missed := int(np.count_nonzero(~study.cv.converged)):
        yield Finding(
            "uncertified",
            "Some fits are not certified",
            f"At {missed} of the {len(study.cv.lams)} values of λ, the solver stopped short of "
            "the optimum in at least one fold.",
            _standardize(study),
            serious=True,
        )


def _standardize(study: Study) -> Remedy | None:
    return None if study.spec.standardize else Remedy("Standardise columns", {"standardize": True})


def _no_gain(study: Study) -> Iterator[Finding]:
    cv, plan, design = study.cv, study.spec.fold_plan, study.design
    weights = np.ones(len(design.y)) if design.weights is None else design.weights
    scores = [
        _mean_scores(design.y - design.y.mean(), weights, make_folds(one, study.table, design))
        for one in plan.rounds()
    ]
    errors, shares = np.hstack(scores)
    gains = errors - cv.fold_errors[:, cv.index_min]
    baseline, gain = np.average(errors, weights=shares), np.average(gains, weights=shares)
    variance = np.average((gains - gain) ** 2, weights=shares) / max(len(scores[0][0]) - 1, 1)
    # The least of many errors is flattered by luck, which the paired error alone does not cover.
    doubt = max(2 * np.sqrt(variance), cv.val_se[cv.index_min])
    # One wild row can make even a large gain uncertain; that is not what this check is for.
    if gain <= np.clip(doubt, 1e-3 * baseline, 0.3 * baseline):
        yield Finding(
            "no-gain",
            "No clear gain over the mean",
            f"The least validation error is {number(baseline - gain, 4)}, and ignoring every "
            f"predictor scores {number(baseline, 4)}. Any features selected may be noise.",
            serious=True,
        )


def _mean_scores(y: Floats, weights: Floats, folds: Indices | list[Pair]) -> Floats:
    """For each fold, the error of predicting its training rows' mean; and the fold's weight."""
    powers = weights * y ** np.arange(3)[:, None]
    if isinstance(folds, list):
        trained, held = (
            np.array([powers[:, pair[side]].sum(axis=1) for pair in folds]).T for side in (0, 1)
        )
    else:
        held = np.array([np.bincount(folds, power) for power in powers])
        trained = held.sum(axis=1, keepdims=True) - held
    mean = trained[1] / trained[0]
    return np.array([(held[2] - 2 * mean * held[1]) / held[0] + mean**2, held[0]])


def _edge(study: Study) -> Iterator[Finding]:
    cv = study.cv
    if cv.edge == "largest":
        yield Finding(
            "edge",
            "The minimum is at the grid's edge, at the largest λ",
            "The strongest penalty predicts best: the penalised features add nothing that "
            "cross-validation can detect.",
        )
    elif cv.edge == "smallest":
        rows, features = study.design.X.shape
        yield Finding(
            "edge",
            "The minimum is at the grid's edge, at the smallest λ",
            "The weakest penalty predicts best, so an even smaller λ may do as well or better.",
            Remedy("Try λ = 0", {"lam": 0.0}) if rows > features else None,
        )


def _only_rises(study: Study) -> Iterator[Finding]:
    errors = study.cv.val_error[::-1]
    dip = np.max(1 - errors[1:] / np.maximum(np.maximum.accumulate(errors)[:-1], 1e-300))
    if dip < 1e-4 and errors[-1] > 1.01 * errors[0]:
        yield Finding(
            "rises",
            "The validation error only rises with λ",
            "There is no U: the model does not overfit, so shrinking it gains nothing. If the "
            "error is too high, it underfits already and needs better features.",
        )


def _flat_training(study: Study) -> Iterator[Finding]:
    errors = study.cv.train_error
    if errors.min() > 0.99 * errors.max():
        cause = (
            "The predictors explain almost nothing, even of the rows that they are fitted to."
            if study.spec.standardize
            else "Without standardising, a column in large units can set the grid, so that the "
            "others never get in."
        )
        if study.design.penalty_factors is not None and study.spec.standardize:
            cause = "The penalised predictors add almost nothing to the unpenalised ones."
        yield Finding(
            "flat",
            "The training error hardly moves",
            f"It changes by less than 1% over the whole grid. {cause}",
            _standardize(study),
        )


def _seed_trials(study: Study) -> int:
    plan, (rows, features) = study.spec.fold_plan, study.design.X.shape
    if not plan.scheme.random:
        return 0
    work = rows * features * min(rows, features) * plan.count / 10 * plan.repeats
    return next((trials for most, trials in _SEED_TRIALS if work <= most), 0)


def _jumpy_choice(study: Study) -> Iterator[Finding]:
    plan, cv, trials = study.spec.fold_plan, study.cv, _seed_trials(study)
    report = progress.task("Trying other fold seeds")
    chosen = [cv.index_min]
    for trial in range(trials):
        again = validate(
            replace(plan, seed=plan.seed + (trial + 1) * plan.repeats),
            study.table,
            study.design,
            study.spec.l1_ratio,
            cv.lams,
            lambda share: report((len(chosen) - 1 + share) / trials),
            **study.options,
        )
        chosen.append(again.index_min)
    strong, weak = min(chosen), max(chosen)
    few, many = sorted(np.count_nonzero(cv.path.coefs[[strong, weak]], axis=1).tolist())
    looser = cv.train_error[strong] - cv.train_error[weak]
    if many >= 2 * few + 5 or looser > 0.3 * cv.val_error[cv.index_min]:
        sizes = f", and the model from {few} to {many} features" if few < many else ""
        repeated = Remedy(f"Average {MOST_REPEATS} shuffles", {"fold_repeats": MOST_REPEATS})
        yield Finding(
            "seed",
            "The choice jumps with the fold seed",
            f"Over {trials + 1} seeds, the best λ runs from {number(cv.lams[weak], 4)} to "
            f"{number(cv.lams[strong], 4)}{sizes}.",
            repeated
            if plan.repeats < MOST_REPEATS
            else Remedy("Use the 1-SE rule", {"lam": "1se"}),
        )


CHECKS: dict[str, tuple[str, Callable[[Study], Iterator[Finding]]]] = {
    "leak": ("columns that give the target away", _leaks),
    "copies": ("duplicated rows across folds", _copies),
    "uncertified": ("uncertified fits", _uncertified),
    "no-gain": ("no gain over the mean", _no_gain),
    "edge": ("a minimum at the grid's edge", _edge),
    "rises": ("validation error that only rises", _only_rises),
    "flat": ("flat training error", _flat_training),
    "seed": ("a choice that jumps with the fold seed", _jumpy_choice),
}
