"""Something that is wrong or doubtful, and the change of settings that would mend it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from shrinklab.analysis.spec import Spec

LEAK = "Possible leak"


@dataclass(frozen=True)
class Remedy:
    """A change to the Spec, by key. A λ set by hand returns to the default; a rule stays."""

    label: str
    changes: Mapping[str, Any]

    def applied_to(self, spec: Spec) -> Spec:
        changes = dict(self.changes)
        if "read" in changes:  # it adds to what the user has said of the file
            changes["read"] = spec.read | changes["read"]
        return (spec if isinstance(spec.lam, str) else spec.without(Spec.lam)).replace(**changes)


@dataclass(frozen=True)
class Finding:
    check: str
    title: str
    detail: str
    remedy: Remedy | None = None
    serious: bool = False  # the errors shown cannot be taken at face value

    @property
    def text(self) -> str:
        return f"{self.title}. {self.detail}"
