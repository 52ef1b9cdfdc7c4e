"""How much memory this process has, and may have."""

import ctypes
import gc
import platform
import sys
from contextlib import suppress
from pathlib import Path

import psutil

# What is left over is for the browser and the system, or for what else runs in the container.
MACHINE_SHARE, CONTAINER_SHARE = 0.75, 0.9
_CONTAINER_LIMITS = ["memory.max", "memory/memory.limit_in_bytes"]  # cgroups 2 and 1
_HAS_GLIBC = sys.platform == "linux" and platform.libc_ver()[0] == "glibc"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def resident() -> int:
    return int(psutil.Process().memory_info().rss)


def default_limit(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    limits = [MACHINE_SHARE * psutil.virtual_memory().total]
    for name in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # There is no container, or its limit is "max".
            limits.append(CONTAINER_SHARE * int((cgroups / name).read_text()))
    return int(min(limits))


def give_back() -> None:
    """Return freed memory to the system. Allocators keep it unless they are asked."""
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if _HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)


def keep_little_spare() -> None:
    """Left alone, glibc keeps up to 64 MB for each thread, which `give_back` cannot reach."""
    if _HAS_GLIBC:
        for option in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, 4 * 2**20)
