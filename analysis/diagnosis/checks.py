"""Every check of a cross-validation, and the studies to which each applies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from shrinklab.analysis.cache import cached
from shrinklab.analysis.diagnosis import curve, events, logs
from shrinklab.analysis.diagnosis.finding import Finding
from shrinklab.analysis.diagnosis.leaks import leaks
from shrinklab.analysis.study import Study
from shrinklab.datasets.outcome import OutcomeKind


@dataclass(frozen=True)
class Check:
    fault: str
    run: Callable[[Study], Iterable[Finding]]
    applies: Callable[[Study], bool] = lambda _study: True


def _among(*kinds: OutcomeKind) -> Callable[[Study], bool]:
    return lambda study: study.outcome.kind in kinds


_WITH_EVENTS = _among(OutcomeKind.YES_NO, OutcomeKind.SURVIVAL)

CHECKS = {
    "leak": Check(
        "columns that give the target away",
        lambda study: cached(leaks, study),
        lambda study: study.truth is None,
    ),
    "copies": Check("duplicated rows across folds", curve.copies_across_folds),
    "uncertified": Check("uncertified fits", curve.uncertified),
    "events": Check("too few events", events.few_events, _WITH_EVENTS),
    "separation": Check("separation", events.separation, _WITH_EVENTS),
    "dispersion": Check("overdispersion", events.overdispersion, _among(OutcomeKind.COUNT)),
    "counts": Check("counts predicted below 0", events.negative_counts, _among(OutcomeKind.NUMBER)),
    "no-gain": Check("no gain from the predictors", curve.no_gain),
    "logs": Check(
        "skewed columns whose logs predict better",
        logs.offer_logs,
        lambda study: study.seconds <= logs.MOST_SECONDS,
    ),
    "edge": Check("a best λ at the grid's edge", curve.edge),
    "rises": Check("a curve that only worsens with λ", curve.only_worsens),
    "flat": Check("a flat training curve", curve.flat_training),
    "seed": Check(
        "a choice that jumps with the fold seed",
        curve.jumpy_choice,
        lambda study: curve.seed_trials(study) > 0,
    ),
}


def diagnose(study: Study) -> list[Finding]:
    """Serious findings come first. All text is plain, and may hold the user's column names."""
    findings = [
        found for check in CHECKS.values() if check.applies(study) for found in check.run(study)
    ]
    return sorted(findings, key=lambda finding: not finding.serious)


def passed_checks(study: Study, findings: list[Finding]) -> list[str]:
    """What was looked for and not found."""
    found = {finding.check for finding in findings}
    return [
        check.fault for key, check in CHECKS.items() if key not in found and check.applies(study)
    ]
