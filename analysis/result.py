"""An analysis as the app, the command and the library hand it over."""

import math

from shrinklab.analysis.cache import cached
from shrinklab.analysis.diagnosis.checks import diagnose, passed_checks
from shrinklab.analysis.diagnosis.finding import Finding
from shrinklab.analysis.diagnosis.influence import influences, looked_for
from shrinklab.analysis.diagnosis.leaks import leaks
from shrinklab.analysis.lazy import lazy
from shrinklab.analysis.metrics import Score
from shrinklab.analysis.model import Model
from shrinklab.analysis.off_grid import cv_through
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.saved import Account, SavedModel
from shrinklab.analysis.study import Analysis
from shrinklab.analysis.validation.scores import honest_method, honest_score, rule_for
from shrinklab.datasets.columns import codes_note
from shrinklab.datasets.wording import number

# Nested cross-validation costs ten plain ones. Where one takes longer, it waits to be asked for.
MOST_SECONDS = 0.5


class Result:
    def __init__(self, analysis: Analysis, nested: bool | None = None) -> None:
        """`nested` says whether to score by nested cross-validation; by default, if it is quick."""
        self.analysis, self.study = analysis, analysis.study
        self.model = Model(self.study, analysis.lam)
        self._nested = nested

    @lazy
    def predictor(self) -> Predictor:
        return cached(Predictor.of, self.model, self.analysis.spec.horizon)

    @property
    def leaks(self) -> list[Finding]:
        return cached(leaks, self.study)

    @lazy
    def findings(self) -> list[Finding]:
        found = [*cached(diagnose, self.study), *cached(influences, self.model)]
        return sorted(found, key=lambda finding: not finding.serious)

    @property
    def passed(self) -> list[str]:
        """What was looked for and not found."""
        found = {finding.check for finding in self.findings}
        of_the_model = [fault for key, fault in looked_for(self.model).items() if key not in found]
        return [*passed_checks(self.study, self.findings), *of_the_model]

    @property
    def warnings(self) -> list[str]:
        return [*(finding.text for finding in self.findings), *self.model.notes]

    @property
    def notes(self) -> list[str]:
        """The warnings, after what was skipped, left out or filled in. These can quote cells."""
        scale = [self.model.scale_note] * bool(self.model.scale_note)
        table, design = self.study.table, self.study.design
        codes = codes_note(table.columns[f.column] for f in design.features if f.level is None)
        return [*table.notes, *design.notes, *filter(None, [codes]), *scale, *self.warnings]

    @property
    def gives_honest_score(self) -> bool:
        """Whether it is quick, or was asked for."""
        nested = self.study.seconds <= MOST_SECONDS if self._nested is None else self._nested
        return nested or self.study.design.held_out is not None

    @lazy
    def honest(self) -> Score | str:
        """The score on rows that chose nothing, or why there is none."""
        study, choice = self.study, self.analysis.spec.lam
        if study.design.held_out is not None:
            return cached(honest_score, study, choice)
        # The nested folds do not depend on λ, so moving it does not compute them again.
        return cached(honest_score, study, rule_for(choice))

    @lazy
    def scores(self) -> tuple[dict[str, float], str]:
        """The scores by name, and as sentences."""
        study, criterion = self.study, self.study.criterion
        cv = cv_through(study, self.analysis.extra_lam)
        index = abs(cv.lams - self.model.lam).argmin()
        value, se = float(cv.val_error[index]), float(cv.val_se[index])
        values = {f"cv_{criterion.metric.name}": value, "cv_se": se}
        text = (
            f"Cross-validated {criterion.label}: {number(value, 4)} ± {number(se, 2)} "
            f"(folds: {study.plan.describe(ran=study.folds_run)})."
        )
        if self.gives_honest_score and isinstance(self.honest, Score):
            values = {name: one.value for name, one in self.honest.measures().items()} | values
            how = honest_method(study, self.analysis.spec.lam)
            text = f"Honest score, {how}: {self.honest.summary()}. {text}"
        return {name: value for name, value in values.items() if math.isfinite(value)}, text

    @lazy
    def saved(self) -> SavedModel:
        model, table = self.model, self.study.table
        account = Account(
            f"{model.summary} {model.trained_on}",
            table.name,
            table.fingerprint,
            len(model.design.y),
            model.lam,
            self.scores[1],
            self.scores[0],
            tuple(self.warnings),
        )
        return SavedModel(self.analysis.spec.completed(table), account, self.predictor)
