"""What the validation curve, and the folds behind it, give away."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.diagnosis.finding import Finding, Remedy
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.copies import FEWEST, flattering_copies
from shrinklab.analysis.validation.folds import MOST_REPEATS, Scheme, make_folds
from shrinklab.datasets.wording import counted, number

# Each trial of another fold seed costs one more cross-validation: (its most seconds, trials).
_SEED_TRIALS = ((0.15, 4), (0.5, 1))


def copies_across_folds(study: Study) -> Iterator[Finding]:
    design, plan = study.design, study.plan
    if plan.copies_together:
        return
    first = flattering_copies(*design.as_given(study.table))
    if first is None:
        return
    folds = make_folds(plan, study.table, design)
    if isinstance(folds, list):
        seen = sum(int(np.isin(first[held], first[trained]).sum()) for trained, held in folds)
    else:
        seen = int(np.isin(first, first[folds != folds[first]]).sum())
    if seen >= 2 * FEWEST * len(first):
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


def uncertified(study: Study) -> Iterator[Finding]:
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


def no_gain(study: Study) -> Iterator[Finding]:
    cv, null, criterion = study.cv, study.null_cv, study.criterion
    best = cv.index_min
    gains = criterion.loss(null.fold_errors[:, 0]) - criterion.loss(cv.fold_errors[:, best])
    baseline = float(criterion.loss(null.val_error[0]))
    gain = baseline - float(criterion.loss(cv.val_error[best]))
    paired_se = np.sqrt(np.nanmean((gains - gain) ** 2) / max(study.folds_run - 1, 1))
    # The best of many errors is flattered by luck, which the paired error alone does not cover.
    # Where each fold's deviance mostly counts its events, its own standard error says nothing.
    doubt = max(2 * paired_se, cv.val_se[best] * study.family.has_intercept)
    # One wild row can make even a large gain uncertain; that is not what this check is for.
    if gain <= np.clip(doubt, 1e-3 * baseline, 0.3 * baseline):
        yield Finding(
            "no-gain",
            f"No clear gain over {study.terms.baseline}",
            f"The {criterion.best} validation {criterion.noun} is {number(cv.val_error[best], 4)}, "
            f"and ignoring every predictor scores {number(null.val_error[0], 4)}. Any features "
            "selected may be noise.",
            serious=True,
        )


def edge(study: Study) -> Iterator[Finding]:
    cv = study.cv
    if cv.edge == "largest":
        yield Finding(
            "edge",
            f"The {study.criterion.optimum} is at the grid's edge, at the largest λ",
            "The strongest penalty predicts best: the penalised features add nothing that "
            "cross-validation can detect.",
        )
    elif cv.edge == "smallest":
        rows, features = study.design.X.shape
        yield Finding(
            "edge",
            f"The {study.criterion.optimum} is at the grid's edge, at the smallest λ",
            "The weakest penalty predicts best, so an even smaller λ may do as well or better.",
            Remedy("Try λ = 0", {"lam": 0.0}) if rows > features and study.quadratic else None,
        )


def only_worsens(study: Study) -> Iterator[Finding]:
    criterion = study.criterion
    errors = criterion.loss(study.cv.val_error[::-1])
    dip = np.max(1 - errors[1:] / np.maximum(np.maximum.accumulate(errors)[:-1], 1e-300))
    if dip < 1e-4 and errors[-1] > 1.01 * errors[0]:
        verb = "falls" if criterion.metric.higher_is_better else "rises"
        yield Finding(
            "rises",
            f"The validation {criterion.noun} only {verb} with λ",
            "The model does not overfit, so shrinking it gains nothing. If it predicts too poorly, "
            "it underfits already and needs better features.",
        )


def flat_training(study: Study) -> Iterator[Finding]:
    errors = study.criterion.loss(study.cv.train_error)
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
            f"The training {study.criterion.noun} hardly moves",
            f"It changes by less than 1% over the whole grid. {cause}",
            _standardize(study),
        )


def seed_trials(study: Study) -> int:
    if not study.plan.scheme.random:
        return 0
    return next((trials for most, trials in _SEED_TRIALS if study.seconds <= most), 0)


def jumpy_choice(study: Study) -> Iterator[Finding]:
    plan, cv, trials, loss = study.plan, study.cv, seed_trials(study), study.criterion.loss
    report = progress.task("Trying other fold seeds")
    chosen = [cv.index_min]
    for trial in range(trials):
        again = study.validate(
            lambda share: report((len(chosen) - 1 + share) / trials),
            lams=cv.lams,
            plan=replace(plan, seed=plan.seed + (trial + 1) * plan.repeats),
        )
        chosen.append(again.index_min)
    strong, weak = min(chosen), max(chosen)
    few, many = sorted(np.count_nonzero(cv.path.coefs[[strong, weak]], axis=1).tolist())
    looser = loss(cv.train_error[strong]) - loss(cv.train_error[weak])
    if many >= 2 * few + 5 or looser > 0.3 * loss(cv.val_error[cv.index_min]):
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
