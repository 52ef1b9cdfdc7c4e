"""Tables from files, simulators and built-in data, and the design matrices made of them."""

from shrinklab.datasets.builtin.catalogue import BUILTINS, Builtin, load_builtin
from shrinklab.datasets.builtin.simulation import (
    PATTERNS,
    Simulation,
    simulate,
    sparse_example,
    twin_example,
)
from shrinklab.datasets.columns import Column, Flags, Floats, Indices
from shrinklab.datasets.decisions import Answer, Decision, OpenQuestion
from shrinklab.datasets.design import Design, build_design
from shrinklab.datasets.encoding import MISSING_LEVEL, Feature, categorise
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.kinds import Kind
from shrinklab.datasets.limits import LIMITS, Limits
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.outcome import target_choices
from shrinklab.datasets.outcome_defaults import guess_target
from shrinklab.datasets.reading.formats import sheet_names
from shrinklab.datasets.reading.memory import memory_to_read
from shrinklab.datasets.reading.new_rows import (
    NewRows,
    new_rows_from_frame,
    read_new_rows,
)
from shrinklab.datasets.reading.reader import read_table, table_from_frame
from shrinklab.datasets.roles import Role, default_role
from shrinklab.datasets.rules import Rules
from shrinklab.datasets.table import Table, table_from_arrays

__all__ = [
    "BUILTINS",
    "LIMITS",
    "MISSING_LEVEL",
    "PATTERNS",
    "Answer",
    "Builtin",
    "Column",
    "DataError",
    "Decision",
    "Design",
    "Feature",
    "Flags",
    "Floats",
    "Indices",
    "Kind",
    "Limits",
    "NewRows",
    "OpenQuestion",
    "ReadOptions",
    "Role",
    "Rules",
    "Simulation",
    "Table",
    "build_design",
    "categorise",
    "default_role",
    "guess_target",
    "load_builtin",
    "memory_to_read",
    "new_rows_from_frame",
    "read_new_rows",
    "read_table",
    "sheet_names",
    "simulate",
    "sparse_example",
    "table_from_arrays",
    "table_from_frame",
    "target_choices",
    "twin_example",
]
