"""A model as one small JSON file, which predicts without the file that it was trained on."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from shrinklab.analysis.diagnosis.finding import LEAK
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import DataError, records
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.datasets.transforms import MOST_POWER

FORMAT = "shrinklab model"
VERSION = 1
MOST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Account:
    """What a model says about itself."""

    summary: str
    file: str
    fingerprint: str
    rows: int
    lam: float
    scored: str  # the scores, as sentences
    scores: Mapping[str, float] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class SavedModel:
    spec: Spec
    account: Account
    predictor: Predictor

    @property
    def leaks(self) -> list[str]:
        return [warning for warning in self.account.warnings if warning.startswith(LEAK)]

    def to_text(self) -> str:
        """Python writes a float with the digits that give it back exactly."""
        content = {
            "format": FORMAT,
            "version": VERSION,
            "account": records.to_json(self.account),
            "spec": self.spec.to_json(),
            "predictor": records.to_json(self.predictor),
        }
        return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> "SavedModel":
        content = _content(data)
        try:
            saved = cls(
                Spec.from_json(content["spec"]),
                records.from_json(Account, content["account"]),
                records.from_json(Predictor, content["predictor"]),
            )
            _check(saved.predictor)
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise DataError(
                "This saved model is damaged: a part of it is missing or changed."
            ) from error
        return saved


def _content(data: bytes) -> dict[str, Any]:
    if len(data) > MOST_BYTES:
        raise DataError(f"This is no saved model: those have at most {MOST_BYTES >> 20} MB.")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() in data[:200]:
            raise DataError("This saved model is damaged: it is cut short, or not JSON.") from error
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise DataError("This is not a model that Shrinklab saved.")
    if content.get("version") != VERSION:
        newer = isinstance(content.get("version"), int) and content["version"] > VERSION
        raise DataError(
            "This model was saved by a newer Shrinklab. Upgrade to open it."
            if newer
            else "This saved model is damaged: it has no version."
        )
    return content


def _check(predictor: Predictor) -> None:
    """What the types alone do not promise."""
    survival = predictor.outcome.kind is OutcomeKind.SURVIVAL
    parts = predictor.hazard, predictor.horizon, predictor.outcome.time
    if (
        not predictor.terms
        or any((part is not None) != survival for part in parts)
        or not predictor.by_column.keys() <= predictor.usual.keys()
        or not all(1 <= term.feature.transform.power <= MOST_POWER for term in predictor.terms)
        or not math.isfinite(predictor.at_means)
    ):
        raise ValueError(predictor.outcome)
