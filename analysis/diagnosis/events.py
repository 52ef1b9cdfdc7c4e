"""Troubles that only yes/no outcomes, counts and survival have."""

from collections.abc import Iterator

import numpy as np

from shrinklab.analysis.diagnosis.finding import Finding, Remedy
from shrinklab.analysis.model import Model, linear_predictor
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.scores import training_score
from shrinklab.datasets.outcome import OutcomeKind, event_flags, is_count
from shrinklab.datasets.wording import counted, number

# Riley and others (2020) show that no one ratio suits all studies; these mark the clear cases.
FEWEST_EVENTS = 20
EVENTS_A_FEATURE = 5
OVERDISPERSED = 1.5


def few_events(study: Study) -> Iterator[Finding]:
    y = study.design.y
    events, what = int(event_flags(y).sum()), "event"
    if y.ndim == 1 and 2 * events > len(y):
        events, what = len(y) - events, "non-event"
    kept = int(np.count_nonzero(study.path.coefs[study.cv.index_min]))
    if events < max(FEWEST_EVENTS, EVENTS_A_FEATURE * kept):
        yield Finding(
            "events",
            f"Few {what}s",
            f"The model at the best λ rests on {counted(events, what)} and keeps "
            f"{counted(kept, 'feature')}. Its scores and its choice of features would change much "
            "with other rows.",
            Remedy("Use the 1-SE rule", {"lam": "1se"}) if events >= FEWEST_EVENTS else None,
            serious=events < FEWEST_EVENTS,
        )


def separation(study: Study) -> Iterator[Finding]:
    design = study.design
    if np.isfinite(Model(study, study.cv.lam_min).relaxed.intercept):
        return
    yield Finding(
        "separation",
        "The kept features separate the outcomes",
        "In some or all of the training rows they tell the outcome without fail"
        + ", as so many features always can" * (design.X.shape[1] >= len(design.y))
        + ". Without a penalty their coefficients would grow for ever, so their size is set by λ, "
        f"not by the data. Do not quote their {study.terms.ratio}s.",
    )


def overdispersion(study: Study) -> Iterator[Finding]:
    model = Model(study, study.cv.lam_min)
    rows = len(model.design.y)
    dispersion = training_score(model).dispersion * rows / max(rows - len(model.kept) - 1, 1)
    if dispersion > max(OVERDISPERSED, 1 + 3 * np.sqrt(2 / rows)):
        yield Finding(
            "dispersion",
            "The counts are overdispersed",
            f"They scatter with {number(dispersion)} times the variance of Poisson counts. The "
            "expected counts still hold, and so does cross-validation; AIC and BIC keep too much.",
        )


def negative_counts(study: Study) -> Iterator[Finding]:
    design = study.design
    if design.target_levels or design.target_transform.log:
        return
    if not is_count(study.table.columns[design.target]):
        return
    predicted = linear_predictor(study.fit_at(study.cv.lam_min), design)
    if design.y.min() <= 1 and (below := int(np.count_nonzero(predicted < 0))):
        yield Finding(
            "counts",
            "The target may be a count",
            f"It holds whole numbers from {design.y.min():g} up, yet {counted(below, 'row')} "
            f"{'is' if below == 1 else 'are'} predicted below 0. Poisson regression never "
            "does that.",
            Remedy("Fit as a count", {"family": OutcomeKind.COUNT, "metric": None}),
        )
