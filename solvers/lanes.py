"""A vector register as one value in a kernel, so that one instruction serves many values of λ.

numba vectorises long loops by itself, but not the short ones across a batch. This type gives
kernels the usual operators on `LANES` numbers at once, in single or double precision. `load` from
a one-dimensional array gives a plain number, so the same kernel also serves a batch of one.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from llvmlite import ir
from numba import core, extending
from numba.core import types
from numba.extending import (
    lower_builtin,
    models,
    register_jitable,
    register_model,
    type_callable,
)

# numba's own annotations describe these as it calls them, not as kernels do.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
cgutils, codegen, config = cast(Any, (core.cgutils, core.codegen, core.config))

# By the processor that numba compiles for, which is also what its cache goes by.
_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 16 if "+avx512f" in _FEATURES else 8

Lanes = Any  # exists only inside kernels


class _Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"lanes({dtype})")


@register_model(_Vector)
class _Register(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        register = ir.VectorType(element, LANES)
        super().__init__(manager, kind, register)  # type: ignore[no-untyped-call]


def _held_by(array: Any) -> Any:
    return array.dtype if array.ndim == 1 else _Vector(array.dtype)


def _common(*kinds: Any) -> Any:
    """The widest of the vectors. A plain number adapts to them, as in numpy."""
    dtypes = [kind.dtype for kind in kinds if isinstance(kind, _Vector)]
    return _Vector(max(dtypes)) if dtypes else None


def _cast(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    if kind == wanted or not isinstance(wanted, _Vector):
        return context.cast(builder, value, kind, wanted)
    register = context.get_value_type(wanted)
    if isinstance(kind, _Vector):
        return (builder.fpext if kind.dtype < wanted.dtype else builder.fptrunc)(value, register)
    number = context.cast(builder, value, kind, wanted.dtype)
    first = builder.insert_element(register(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Of the array's cell at a place: one index or a tuple. Indices that are left out are 0."""
    kind, array = kinds[0], context.make_array(kinds[0])(context, builder, values[0])
    given = [(values[1], kinds[1])]
    if isinstance(kinds[1], types.BaseTuple):
        indices = cgutils.unpack_tuple(builder, values[1])
        given = list(zip(indices, cast(Any, kinds[1]), strict=True))
    place = [context.cast(builder, *index, types.intp) for index in given] + [cgutils.intp_t(0)]
    cell = cgutils.get_item_pointer(context, builder, kind, array, place[: kind.ndim])
    return builder.bitcast(cell, context.get_value_type(_held_by(kind)).as_pointer())


@intrinsic
def load(_typing: Any, array: Any, place: Any) -> Any:
    """The `LANES` numbers from array[place] on, which must exist and lie side by side."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, values), align=4)

    return _held_by(array)(array, place), emit


@intrinsic
def store(_typing: Any, array: Any, place: Any, value: Any) -> Any:
    """The reverse of `load`, in the array's precision."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        stored = _cast(context, builder, values[2], value, _held_by(array))
        builder.store(stored, _address(context, builder, signature.args, values), align=4)

    return types.void(array, place, value), emit


@intrinsic
def filled(_typing: Any, array: Any, value: Any) -> Any:
    """The value, as the type that `load` gives for this array."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _cast(context, builder, values[1], value, _held_by(array))

    return _held_by(array)(array, value), emit


@intrinsic
def where(_typing: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """As numpy's. A condition that is a vector needs a vector among the other two."""
    result = _common(chosen, otherwise) or types.float64

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(
            values[0],
            _cast(context, builder, values[1], chosen, result),
            _cast(context, builder, values[2], otherwise, result),
        )

    return result(condition, chosen, otherwise), emit


@intrinsic
def in_any(_typing: Any, condition: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = ir.IntType(LANES if isinstance(condition, _Vector) else 1)
        return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))

    return types.boolean(condition), emit


@register_jitable
def maximum(left: Lanes, right: Lanes) -> Lanes:
    """A NaN comes through from the right only, as in `minimum`."""
    return where(left > right, left, right)


@register_jitable
def minimum(left: Lanes, right: Lanes) -> Lanes:
    return where(left < right, left, right)


@register_jitable
def absolute(value: Lanes) -> Lanes:
    return maximum(value, -0.0 - value)


def _define(function: Any, instruction: Callable[..., Any], compares: bool = False) -> None:
    def result(left: Any, right: Any) -> Any:
        common = _common(left, right)
        return _Vector(types.boolean) if common and compares else common

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common, pairs = _common(*signature.args), zip(values, signature.args, strict=True)
        return instruction(builder, *(_cast(context, builder, *pair, common) for pair in pairs))

    type_callable(function)(lambda _typing: result)
    for other in _Vector, types.Number, types.Boolean:
        lower_builtin(function, _Vector, other)(emit)
        if other is not _Vector:
            lower_builtin(function, other, _Vector)(emit)


def _compare(sign: str, builder: Any, left: Any, right: Any) -> Any:
    return builder.fcmp_ordered(sign, left, right)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _instruction))
    _define(getattr(operator, f"i{_name}"), getattr(ir.IRBuilder, _instruction))
for _name, _sign in {"lt": "<", "gt": ">", "eq": "=="}.items():
    _define(getattr(operator, _name), partial(_compare, _sign), compares=True)


@intrinsic
def exp(_typing: Any, power: Any) -> Any:
    """2ᵏ·exp(x − k·log 2) with k whole and the rest by Taylor's series, to about two roundings."""
    is_vector = isinstance(power, _Vector)
    bits = (power.dtype if is_vector else power).bitwidth
    mantissa, bias, degree = {32: (23, 127, 7), 64: (52, 1023, 13)}[bits]

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        x, integer = values[0], ir.IntType(bits)
        whole = ir.VectorType(integer, LANES) if is_vector else integer
        name = f"llvm.fmuladd.{f'v{LANES}' * is_vector}f{bits}"
        kind = ir.FunctionType(x.type, [x.type] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, name)

        def number(value: Any) -> Any:
            return x.type(value) if isinstance(value, float) else value

        def fused(*terms: Any) -> Any:
            """a·b + c, which the compiler may not regroup."""
            return builder.call(function, [number(term) for term in terms])

        # At these two ends the bits of 2ᵏ are those of 0 and of infinity.
        for side, k in ("<", -bias), (">", bias + 1):
            end = number(k * math.log(2))
            x = builder.select(builder.fcmp_ordered(side, x, end), end, x)
        rounder = 1.5 * 2.0**mantissa + bias  # adding it leaves k + bias in the lowest bits
        rounded = fused(x, 1 / math.log(2), rounder)
        k = builder.fsub(rounded, number(rounder))
        rest = fused(k, 2.1219444005469057e-4, fused(k, -355 / 512, x))  # log 2, in two parts
        series = 1 / math.factorial(degree)
        for order in reversed(range(degree)):
            series = fused(series, rest, 1 / math.factorial(order))
        scale = builder.shl(builder.bitcast(rounded, whole), whole(mantissa))
        return fused(series, builder.bitcast(scale, x.type), -0.0)

    return power(power), emit


@intrinsic
def prefetch(_typing: Any, array: Any, place: Any) -> Any:
    """Start bringing array[place] into the cache. It need not exist."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cell = _address(context, builder, signature.args, values)
        flag, pointer = ir.IntType(32), cgutils.voidptr_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(cell, pointer), flag(0), flag(2), flag(1)])

    return types.void(array, place), emit
