"""The one way in which Shrinklab compiles a function."""

import hashlib
import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload_method, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_DEFINES_KERNEL = rb"@(\w*kernel|intrinsic)"
# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


@cache
def _fingerprint(folder: Path) -> str:
    """A digest of every file of the solvers that defines a kernel."""
    sources = (file.read_bytes() for file in sorted(folder.rglob("*.py")))
    kernels = (source for source in sources if re.search(_DEFINES_KERNEL, source))
    return hashlib.sha256(b"".join(kernels)).hexdigest()[:10]


def _compiled(function: Function, **options: Any) -> Function:
    # numba names its cache files after __qualname__. The fingerprint retires a caller when its
    # callee is edited.
    folder = Path(__file__).parent
    function.__qualname__ = f"{function.__qualname__}_{_fingerprint(folder)}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS, **options)(function))
    except RuntimeError:  # no folder is writable
        return cast(Function, numba.njit(**_OPTIONS, **options)(function))


def kernel(function: Function) -> Function:
    """Compile a function on first use, without the GIL, and keep it on disk where possible.

    A kernel may call the kernels, and read the constants, of any file of the solvers that
    defines one.
    """
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """A `kernel` that creates no array, and so runs without numba's reference counting."""
    return _compiled(function, _nrt=False)


def inner_kernel(function: Function) -> Function:
    """A `lean_kernel` that only kernels call. With no entry for Python it compiles far sooner."""
    return register_jitable(**_OPTIONS, _nrt=False)(function)


def inline_kernel(function: Function) -> Function:
    """An `inner_kernel` that is called from a tight loop, into which it is always copied."""
    return register_jitable(**_OPTIONS, _nrt=False, forceinline=True)(function)


def kernel_method(function: Function) -> Function:
    """A `lean_kernel` as a method of a NamedTuple, which Python and other kernels may call.

    Methods of one name take the same arguments, and in kernels they hide any field of that name.
    """

    def of_owner(owner: Any, *_: Any) -> Any:
        return getattr(owner.instance_class, function.__name__).py_func

    of_owner.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    options: dict[str, Any] = {"strict": False, "jit_options": _OPTIONS | {"_nrt": False}}
    overload_method(numba.types.BaseNamedTuple, function.__name__, **options)(of_owner)
    return lean_kernel(function)
