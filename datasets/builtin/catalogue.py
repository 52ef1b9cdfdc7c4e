"""The data sets that ship with Shrinklab. Their licences are in data/LICENSES.txt."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from shrinklab.datasets.builtin.simulation import sparse_example, twin_example
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.outcome import Outcome, OutcomeKind
from shrinklab.datasets.outcome_defaults import OwnTable
from shrinklab.datasets.reading.reader import read_table
from shrinklab.datasets.table import Table, table_from_arrays
from shrinklab.datasets.wording import listed, quoted


@dataclass(frozen=True)
class Builtin:
    title: str
    outcome: Outcome
    credit: str

    @property
    def target(self) -> str:
        return self.outcome.target


_ISLP = "James, Witten, Hastie, Tibshirani and Taylor (2023). From the ISLP package, BSD licence."

BUILTINS = {
    "diabetes": Builtin(
        "Diabetes",
        Outcome("Y"),
        "Disease progression in 442 patients. Efron, Hastie, Johnstone and Tibshirani (2004). "
        "From the scikit-learn package, BSD licence.",
    ),
    "hitters": Builtin(
        "Hitters", Outcome("Salary"), f"Baseball salaries in 1987. StatLib; {_ISLP}"
    ),
    "credit": Builtin(
        "Credit", Outcome("Balance"), f"Card debt of 400 simulated customers. {_ISLP}"
    ),
    "breast-cancer": Builtin(
        "Breast cancer",
        Outcome("diagnosis", OutcomeKind.YES_NO, "malignant"),
        "Cell nuclei of 569 biopsies. Wolberg, Street and Mangasarian (1995), CC BY 4.0. "
        "From the scikit-learn package.",
    ),
    "brain-cancer": Builtin(
        "Brain cancer",
        Outcome("status", OutcomeKind.SURVIVAL, "1", "time"),
        "Months of survival of 88 patients. Selingerová and others (2016). From the ISLP "
        "package, BSD licence.",
    ),
    "sparse": Builtin(
        "Sparse example",
        Outcome("y"),
        "Simulated: 5 of 20 features matter. Part of Shrinklab, MIT licence.",
    ),
    "twins": Builtin(
        "Twin example",
        Outcome("y"),
        "Simulated: x1 and x2 are noisy copies of one signal. Part of Shrinklab, MIT licence.",
    ),
}


@cache
def load_builtin(key: str) -> Table:
    if key not in BUILTINS:
        raise DataError(f"{quoted(key)} is not built in; there are {listed([*BUILTINS])}.")
    name = f"{key}.csv"
    if key == "sparse":
        table = table_from_arrays(name, *sparse_example())
    elif key == "twins":
        table = table_from_arrays(name, *twin_example())
    else:
        table = read_table((Path(__file__).parents[1] / "data" / name).read_bytes(), name)
    return OwnTable.of(replace(table, credit=BUILTINS[key].credit), BUILTINS[key].outcome)
