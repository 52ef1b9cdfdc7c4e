"""The options of the command and of `shrinklab.fit`, turned into a Spec."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shrinklab.analysis.diagnosis.logs import better_logs
from shrinklab.analysis.keys import Key
from shrinklab.analysis.spec import ROW_ORDER, LamChoice, Spec
from shrinklab.analysis.study import Analysis
from shrinklab.analysis.validation.folds import MOST_REPEATS, Scheme
from shrinklab.datasets import DataError, ReadOptions, Role, Table
from shrinklab.datasets.wording import quoted

Columns = str | Iterable[str]

AUTO = "auto"
ROLES = {
    "drop": Role.IGNORED,
    "keep": Role.PREDICTOR,
    "category": Role.CATEGORY,
    "unpenalised": Role.UNPENALISED,
    "weight": Role.WEIGHT,
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each is an option of `shrinklab fit`, with underscores for its hyphens."""

    target: str
    family: str | None = None
    event: object = None
    time: str | None = None
    exposure: str | None = None
    horizon: float | None = None

    penalty: str | None = None
    l1_ratio: float | None = None
    lam: float | str = "min"
    standardize: bool = True
    intercept: bool = True

    drop: Columns = ()
    keep: Columns = ()
    category: Columns = ()
    unpenalised: Columns = ()
    weight: Columns = ()
    log: Columns = ()
    power: Mapping[str, int] = field(default_factory=dict)

    metric: str | None = None
    folds: int = 10
    seed: int = 0
    fold_by: str = "shuffled"
    fold_column: str | None = None
    repeats: int = 1
    copies_together: bool | None = None
    hold_out: float = 0.0
    hold_out_seed: int | None = None
    hold_out_column: str | None = None
    hold_out_value: object = None

    def analysis(self, table: Table, read: ReadOptions) -> Analysis:
        """With `log="auto"` this cross-validates, to choose the logs."""
        analysis = Analysis(table, self.spec(table).replace(read=read))
        automatic = AUTO in _listed(self.log) and AUTO not in table.columns
        if automatic and (logs := better_logs(analysis.study)):
            return Analysis(table, analysis.spec.replace(logs=logs.columns))
        return analysis

    def spec(self, table: Table) -> Spec:
        def column(name: str | None) -> str | None:
            return None if name is None else table.column(str(name)).name

        self._check()
        logs = [name for name in _listed(self.log) if name != AUTO or AUTO in table.columns]
        by_rows = self.fold_column == ROW_ORDER
        spec = Spec(
            target=column(self.target),
            family=_parsed(Spec.family, "--family", self.family),
            event=_label(self.event),
            time=column(self.time),
            exposure=column(self.exposure),
            horizon=_parsed(Spec.horizon, "--horizon", self.horizon),
            roles=self._roles(table),
            logs=tuple(dict.fromkeys(map(column, logs))),
            powers={column(name): degree for name, degree in self.power.items() if degree != 1},
            lam=self._lam(),
            standardize=bool(self.standardize),
            intercept=bool(self.intercept),
            metric=_parsed(Spec.metric, "--metric", self.metric),
            fold_by=_parsed(Spec.fold_by, "--fold-by", self.fold_by),
            fold_column=ROW_ORDER if by_rows else column(self.fold_column),
            folds=int(self.folds),
            fold_seed=int(self.seed),
            fold_repeats=int(self.repeats),
            fold_copies=self.copies_together,
            holdout=float(self.hold_out),
            holdout_seed=int(self.seed if self.hold_out_seed is None else self.hold_out_seed),
            holdout_column=column(self.hold_out_column),
            holdout_value=_label(self.hold_out_value),
        )
        return spec.with_l1_ratio(self._l1_ratio()).completed(table)

    def _check(self) -> None:
        needs_column = self.fold_by in (Scheme.GROUP, Scheme.COLUMN)
        takes_column = needs_column or self.fold_by == Scheme.TIME
        faults = {
            "--seed must be 0 or more.": min(self.seed, self.hold_out_seed or 0) < 0,
            "The number of folds must be a whole number, 2 or more.": self.folds < 2
            or self.folds % 1,
            f"--repeats must be from 1 to {MOST_REPEATS}.": not 1 <= self.repeats <= MOST_REPEATS,
            "--hold-out-value needs --hold-out-column.": self.hold_out_value is not None
            and self.hold_out_column is None,
            f"--fold-by {self.fold_by} needs --fold-column.": needs_column
            and self.fold_column is None,
            "--fold-column needs --fold-by group, column or time.": self.fold_column is not None
            and not takes_column,
        }
        if message := next((message for message, found in faults.items() if found), None):
            raise DataError(message)

    def _lam(self) -> LamChoice:
        if self.lam in ("min", "1se"):
            return Spec.lam.parse(str(self.lam))
        try:
            lam = float(self.lam)
        except (TypeError, ValueError):
            lam = math.nan
        if not 0 <= lam < 1e300:
            raise DataError("λ must be min, 1se or a number from 0 up.")
        return lam

    def _l1_ratio(self) -> float:
        usual: float = _parsed(Spec.penalty, "--penalty", self.penalty or "lasso").l1_ratio()
        if self.l1_ratio is None:
            return usual
        if not 0 <= self.l1_ratio <= 1:
            raise DataError("--l1-ratio must be from 0 to 1.")
        if self.penalty in ("lasso", "ridge") and self.l1_ratio != usual:
            raise DataError(
                f"--l1-ratio is for --penalty elastic-net; {self.penalty} has {usual:g}."
            )
        return float(self.l1_ratio)

    def _roles(self, table: Table) -> dict[str, Role]:
        target = table.column(str(self.target)).name
        roles = {target: Role.TARGET}
        for option, role in ROLES.items():
            for name in (table.column(name).name for name in _listed(getattr(self, option))):
                other = roles.setdefault(name, role)
                if role is Role.UNPENALISED and other.as_levels:
                    roles[name] = Role.UNPENALISED_CATEGORY
                elif other is not role:
                    raise DataError(
                        f"--{option} {name}: that column already has the role “{other}”."
                    )
        del roles[target]
        return roles


def _listed(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else [str(name) for name in columns]


def _label(value: object) -> str | None:
    """A cell's value as a table spells it."""
    return None if value is None else str(value).removesuffix(".0" * isinstance(value, float))


def _parsed(key: Key[Any], option: str, value: object) -> Any:
    try:
        return None if value is None else key.parse(str(value))
    except ValueError:
        raise DataError(f"{option} must be {key.accepts}, not {quoted(str(value))}.") from None
