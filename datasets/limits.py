"""How much data is accepted. A host sets each limit with an environment variable."""

import math
import os
from dataclasses import dataclass

from shrinklab.datasets.errors import DataError


@dataclass(frozen=True)
class Limits:
    file_mb: int = 200
    columns: int = 50_000
    cells: int = 50_000_000
    memory_mb: int = 0  # for all of a server's visitors; 0 leaves it to the machine's size

    @property
    def file_bytes(self) -> int:
        return self.file_mb * 2**20

    def check_bytes(self, count: int, what: str = "The file") -> None:
        if count > self.file_bytes:
            size = math.ceil(count / 2**20)
            raise DataError(f"{what} is {size:,} MB; the limit is {self.file_mb:,} MB.")

    def check_shape(self, rows: int, columns: int, what: str = "The table", hint: str = "") -> None:
        if columns > self.columns:
            raise DataError(f"{what} has {columns:,} columns; the limit is {self.columns:,}.{hint}")
        if rows * columns > self.cells:
            raise DataError(
                f"{what} has {rows * columns:,} cells ({rows:,} rows by {columns:,} columns); "
                f"the limit is {self.cells:,}.{hint}"
            )


def _setting(variable: str, default: int) -> int:
    if not (value := os.environ.get(variable)):
        return default
    if not value.isdecimal() or int(value) == 0:
        raise DataError(f"{variable} must be a positive whole number, not {value!r}.")
    return int(value)


LIMITS = Limits(
    file_mb=_setting("SHRINKLAB_MAX_FILE_MB", Limits.file_mb),
    columns=_setting("SHRINKLAB_MAX_COLUMNS", Limits.columns),
    cells=_setting("SHRINKLAB_MAX_CELLS", Limits.cells),
    memory_mb=_setting("SHRINKLAB_MEMORY_MB", Limits.memory_mb),
)
