"""Short SIMD vectors for kernels.

A row of label scores is too short for loop vectorisation to pay: the loop's set-up costs more
than its work. These values stay in registers, and LLVM lowers them for any processor.
Indexes count elements from the start of a contiguous array and are not checked.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
WINDOW = 4 * LANES
LINE = 16  # Floats in a cache line.


def padded(width: int) -> int:
    """Return the width at which kernels hold rows of `width` numbers."""
    return -(-width // LANES) * LANES


def aligned_zeros(*shape: int) -> np.ndarray:
    """Return floats that start on a cache line, so that no vector straddles two lines."""
    size = math.prod(shape)
    room = np.zeros(size + LINE, np.float32)
    skipped = -(room.ctypes.data // room.itemsize) % LINE
    return room[skipped : skipped + size].reshape(shape)


class Vector(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"Vector({element}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


_FLOATS = Vector(types.float32, LANES)
_SHORTS = Vector(types.int16, WINDOW)
_FLOATS_IR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS_IR = ir.VectorType(ir.IntType(32), LANES)


def _instruction(result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    return result(*arguments), lambda context, builder, _, values: emit(context, builder, *values)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(first, second, order)


def _constant(value: float) -> Any:
    return ir.Constant(_FLOATS_IR, [value] * LANES)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _reduce(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    for distance in (4, 2, 1):
        partners = [lane ^ distance for lane in range(LANES)]
        vector = combine(vector, _shuffle(builder, vector, vector, partners))
    return builder.extract_element(vector, ir.IntType(32)(0))


def _is_contiguous(array: Any, element: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == element and array.layout == "C"


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, data: Any, at: Any) -> Any:
        return builder.load(_address(context, builder, array, data, at, _FLOATS_IR), align=4)

    if not _is_contiguous(array, types.float32):
        return None
    return _instruction(_FLOATS, (array, types.intp), emit)


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, data: Any, at: Any, value: Any) -> Any:
        builder.store(value, _address(context, builder, array, data, at, _FLOATS_IR), align=4)
        return context.get_dummy_value()

    if not _is_contiguous(array, types.float32):
        return None
    return _instruction(types.void, (array, types.intp, _FLOATS), emit)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring an element into the cache. Any index is safe, even one outside the array."""

    def emit(context: Any, builder: Any, data: Any, at: Any) -> Any:
        address = _address(context, builder, array, data, at, ir.IntType(8))
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_near, as_data = number(0), number(3), number(1)
        builder.call(hint, [address, for_reading, keep_near, as_data])
        return context.get_dummy_value()

    return _instruction(types.void, (array, types.intp), emit)


@intrinsic
def splat(_: Any, number: Any) -> Any:
    def emit(_: Any, builder: Any, value: Any) -> Any:
        first = builder.insert_element(_constant(0.0), value, ir.IntType(32)(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _instruction(_FLOATS, (types.float32,), emit)


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    return _instruction(_FLOATS, (_FLOATS, _FLOATS), lambda _, b, x, y: _larger(b, x, y))


@intrinsic
def lane_sum(_: Any, vector: Any) -> Any:
    return _instruction(types.float32, (_FLOATS,), lambda _, b, x: _reduce(b, x, b.fadd))


@intrinsic
def lane_max(_: Any, vector: Any) -> Any:
    def emit(_: Any, builder: Any, value: Any) -> Any:
        return _reduce(builder, value, lambda left, right: _larger(builder, left, right))

    return _instruction(types.float32, (_FLOATS,), emit)


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    def emit(_: Any, builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(_FLOATS_IR, [_FLOATS_IR])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32")
        return builder.call(root, [value])

    return _instruction(_FLOATS, (_FLOATS,), emit)


@intrinsic
def exp(_: Any, vector: Any) -> Any:
    """e^x for -80 <= x <= 80, as 2^n e^r with |r| <= ln(2) / 2. Relative error is under 1e-5."""

    def emit(_: Any, builder: Any, value: Any) -> Any:
        # 127 is the exponent bias. It also makes the number positive, so truncation rounds.
        twos = builder.fadd(builder.fmul(value, _constant(1 / math.log(2))), _constant(127.5))
        exponent = builder.fptosi(twos, _INTEGERS_IR)
        whole = builder.fsub(builder.sitofp(exponent, _FLOATS_IR), _constant(127.0))
        rest = builder.fsub(value, builder.fmul(whole, _constant(math.log(2))))
        series = _constant(1 / math.factorial(6))
        for power in range(5, -1, -1):
            series = builder.fadd(builder.fmul(series, rest), _constant(1 / math.factorial(power)))
        bits = builder.shl(exponent, ir.Constant(_INTEGERS_IR, [23] * LANES))
        return builder.fmul(series, builder.bitcast(bits, _FLOATS_IR))

    return _instruction(_FLOATS, (_FLOATS,), emit)


@intrinsic
def load_window(_: Any, array: Any, index: Any) -> Any:
    """Four rows of eight 8-bit integers, widened to 16 bits so that they can be summed."""

    def emit(context: Any, builder: Any, data: Any, at: Any) -> Any:
        address = _address(context, builder, array, data, at, ir.VectorType(ir.IntType(8), WINDOW))
        return builder.sext(builder.load(address, align=1), ir.VectorType(ir.IntType(16), WINDOW))

    if not _is_contiguous(array, types.int8):
        return None
    return _instruction(_SHORTS, (array, types.intp), emit)


@intrinsic
def slide(_: Any, window: Any, array: Any, index: Any) -> Any:
    """Store a window's first row in a 16-bit array, and move the other rows up."""

    def emit(context: Any, builder: Any, value: Any, data: Any, at: Any) -> Any:
        row = _shuffle(builder, value, value, list(range(LANES)))
        builder.store(row, _address(context, builder, array, data, at, row.type), align=2)
        zeros = ir.Constant(value.type, None)
        return _shuffle(builder, value, zeros, list(range(LANES, LANES + WINDOW)))

    if not _is_contiguous(array, types.int16):
        return None
    return _instruction(_SHORTS, (_SHORTS, array, types.intp), emit)


def _define(operators: tuple[Any, ...], name: str) -> None:
    def result_type(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, Vector) and left == right else None

    def emit(_: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, "f" + name if signature.args[0] == _FLOATS else name)(*values)

    for symbol in operators:
        type_callable(symbol)(result_type)
        lower_builtin(symbol, Vector, Vector)(emit)


_define((operator.add, operator.iadd), "add")
_define((operator.sub, operator.isub), "sub")
_define((operator.mul, operator.imul), "mul")
_define((operator.truediv,), "div")
