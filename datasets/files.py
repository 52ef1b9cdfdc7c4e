"""A file on disk, within the limit on its size."""

from pathlib import Path

from shrinklab.datasets.limits import LIMITS


def file_bytes(path: Path) -> bytes:
    LIMITS.check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(LIMITS.file_bytes + 1)  # a pipe has no size to check
