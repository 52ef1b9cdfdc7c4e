"""The words in which each kind of outcome is reported."""

from dataclasses import dataclass

from shrinklab.datasets.outcome import OutcomeKind


@dataclass(frozen=True)
class Terms:
    outcome: str
    model: str  # stands between a penalty's name and "for"
    unpenalised: str  # the fit at λ = 0
    baseline: str  # the model without predictors
    scale: str | None = None  # what the coefficients add up to, if not the target itself
    ratio: str | None = None  # exp(coefficient)


TERMS = {
    OutcomeKind.NUMBER: Terms("A number", "", "least squares", "the mean"),
    OutcomeKind.YES_NO: Terms(
        "Yes or no",
        "logistic regression",
        "the unpenalised fit",
        "the event rate",
        "log-odds",
        "odds ratio",
    ),
    OutcomeKind.COUNT: Terms(
        "A count",
        "Poisson regression",
        "the unpenalised fit",
        "the mean rate",
        "log-rate",
        "rate ratio",
    ),
    OutcomeKind.SURVIVAL: Terms(
        "Survival",
        "Cox regression",
        "the unpenalised fit",
        "no predictors",
        "log-hazard",
        "hazard ratio",
    ),
}


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "AUC" alone."""
    return text[:1].upper() + text[1:]
