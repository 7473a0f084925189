"""Element-wise operations. Operands broadcast as in numpy, and a scalar takes its tile's type."""

import builtins
import math
from collections.abc import Callable
from typing import Any

from ..dtypes import DataType, bfloat16, bool_, float16, float32, int32, promote
from ..enums import TensorLocation
from ..errors import UnsupportedError
from .creation import cast, element, full
from .scalars import PlainValue, compute, index, is_scalar, type_of
from .shapes import broadcast_shapes, broadcast_to
from .tensors import LocalTensor, maskable, method, produce, require_tile

Binary = Callable[[Any, Any], Any]


def _result_type(*operands: Any) -> DataType:
    tiles = [require_tile(x, "an operand that is not a number") for x in operands if not is_scalar(x)]
    has_float = any(is_scalar(x) and type_of(x).is_float() for x in operands)
    dtype = tiles[0].dtype if tiles else int32
    for tile in tiles:
        dtype = promote(dtype, tile.dtype)
    return float32 if has_float and not dtype.is_float() else dtype


def _shape_of(*operands: Any) -> tuple[int, ...]:
    tiles = [x for x in operands if isinstance(x, LocalTensor)]
    if not tiles:
        raise TypeError("at least one operand must be a LocalTensor; scalars have Python's operators")
    return broadcast_shapes(*(tile.shape for tile in tiles))


def _working_type(dtype: DataType) -> DataType:
    """Not every product computes in bfloat16, and none in masks."""
    return float32 if dtype == bfloat16 else int32 if dtype == bool_ else dtype


def _as_tile(value: Any, shape: tuple[int, ...], dtype: DataType) -> Any:
    return full(shape, value, dtype) if is_scalar(value) else broadcast_to(cast(value, dtype), shape)


def _arithmetic(name: str, a: Any, b: Any) -> Any:
    dtype, shape = _result_type(a, b), _shape_of(a, b)
    work = _working_type(dtype)
    if is_scalar(a) and name in ("Add", "Mul", "Max", "Min"):
        a, b = b, a
    if is_scalar(b) and name == "Sub" and work.is_float():
        name, b = "Add", -b
    if is_scalar(b) and name in ("Add", "Mul", "Max", "Min"):
        result = produce("binary", shape, work, call=name + "s", a=cast(a, work).value, b=element(b, work))
    else:
        result = produce(
            "binary", shape, work, call=name, a=_as_tile(a, shape, work).value, b=_as_tile(b, shape, work).value
        )
    return cast(result, dtype) if dtype == bfloat16 else result


@maskable
def add(input: Any, other: Any) -> Any:
    return input + other if is_scalar(input) and is_scalar(other) else _arithmetic("Add", input, other)


@maskable
def sub(input: Any, other: Any) -> Any:
    return input - other if is_scalar(input) and is_scalar(other) else _arithmetic("Sub", input, other)


@maskable
def mul(input: Any, other: Any) -> Any:
    return input * other if is_scalar(input) and is_scalar(other) else _arithmetic("Mul", input, other)


@maskable
def div(input: Any, other: Any) -> Any:
    return input / other if is_scalar(input) and is_scalar(other) else _arithmetic("Div", input, other)


@maskable
def floor_divide(input: Any, other: Any) -> Any:
    """`//` on tiles. As for scalars, a quotient of integers is truncated."""
    quotient = _arithmetic("Div", input, other)
    return floor(quotient) if quotient.dtype.is_float() else quotient


def _extreme(name: str, a: Any, b: Any) -> Any:
    if not (is_scalar(a) and is_scalar(b)):
        return _arithmetic(name.capitalize(), a, b)
    return compute(name, a, b) if PlainValue in (type(a), type(b)) else getattr(builtins, name)(a, b)


@maskable
def maximum(input: Any, other: Any) -> Any:
    return _extreme("max", input, other)


@maskable
def minimum(input: Any, other: Any) -> Any:
    return _extreme("min", input, other)


@maskable
def pow(input: Any, other: Any) -> Any:
    if type(other) in (int, float) and other == 2 and _result_type(input, other) == _result_type(input):
        return mul(input, input)
    dtype, shape = _result_type(input, other), _shape_of(input, other)
    work = dtype if dtype.is_float() else int32
    base, exponent = (element(x, work) if is_scalar(x) else _as_tile(x, shape, work).value for x in (input, other))
    return cast(produce("power", shape, work, a=base, b=exponent), dtype)


def _whole_type(name: str, *operands: Any) -> DataType:
    dtype = _result_type(*operands)
    if dtype.is_float():
        raise TypeError(f"{name} takes integers or masks, but it is given {dtype}")
    return dtype


def _bitwise(call: str, *operands: Any) -> Any:
    dtype, shape = _whole_type(f"bitwise_{call.lower()}", *operands), _shape_of(*operands)
    return produce("bitwise", shape, dtype, call=call, parts=tuple(_as_tile(x, shape, dtype).value for x in operands))


@maskable
def bitwise_and(input: Any, other: Any) -> Any:
    return _bitwise("And", input, other)


@maskable
def bitwise_or(input: Any, other: Any) -> Any:
    return _bitwise("Or", input, other)


@maskable
def bitwise_not(input: LocalTensor) -> Any:
    return _bitwise("Not", input)


@maskable
def bitwise_xor(input: Any, other: Any) -> Any:
    dtype, shape = _whole_type("bitwise_xor", input, other), _shape_of(input, other)
    input, other = _as_tile(input, shape, dtype), _as_tile(other, shape, dtype)
    return bitwise_and(bitwise_or(input, other), bitwise_not(bitwise_and(input, other)))


def _shift(call: str, tensor: LocalTensor, bits: Any) -> Any:
    if isinstance(bits, LocalTensor):
        raise UnsupportedError("a shift by a tile is not implemented; shift by a scalar")
    dtype = _working_type(_whole_type("a shift", require_tile(tensor, "the shifted operand")))
    return produce("binary", tensor.shape, dtype, call=call, a=cast(tensor, dtype).value, b=index(bits, "a shift"))


@maskable
def left_shift(input: LocalTensor, other: Any) -> Any:
    return _shift("ShiftLeft", input, other)


@maskable
def right_shift(input: LocalTensor, other: Any) -> Any:
    return _shift("ShiftRight", input, other)


def _compare(mode: str, a: Any, b: Any) -> Any:
    dtype, shape = _result_type(a, b), _shape_of(a, b)
    # Every product orders floats, which hold the narrow integers exactly. For int32 some only test equality.
    work = dtype if dtype == float16 or dtype.bits >= 32 else float32
    if is_scalar(b) and work.is_float():
        return produce("compare", shape, bool_, mode=mode, a=cast(a, work).value, b=element(b, work))
    a, b = _as_tile(a, shape, work), _as_tile(b, shape, work)
    if work != int32 or mode == "EQ":
        return produce("compare", shape, bool_, mode=mode, a=a.value, b=b.value)
    other = b if mode == "NE" else minimum(a, b) if mode in ("LE", "GT") else maximum(a, b)
    same = _compare("EQ", a, other)
    return same if mode in ("LE", "GE") else bitwise_not(same)


@maskable
def equal(input: Any, other: Any) -> Any:
    return _compare("EQ", input, other)


@maskable
def not_equal(input: Any, other: Any) -> Any:
    return _compare("NE", input, other)


@maskable
def greater(input: Any, other: Any) -> Any:
    return _compare("GT", input, other)


@maskable
def greater_equal(input: Any, other: Any) -> Any:
    return _compare("GE", input, other)


@maskable
def less(input: Any, other: Any) -> Any:
    return _compare("LT", input, other)


@maskable
def less_equal(input: Any, other: Any) -> Any:
    return _compare("LE", input, other)


@maskable
def where(mask: LocalTensor, src0: Any, src1: Any) -> Any:
    dtype, shape = _result_type(src0, src1), _shape_of(require_tile(mask, "mask"), src0, src1)
    work = float16 if dtype.bits <= 8 else dtype
    chosen = {"mask": _as_tile(mask, shape, bool_), "a": _as_tile(src0, shape, work), "b": _as_tile(src1, shape, work)}
    return cast(produce("select", shape, work, **{role: tile.value for role, tile in chosen.items()}), dtype)


def real(name: str, tensor: Any) -> LocalTensor:
    tile = require_tile(tensor, f"the operand of {name}")
    if not tile.dtype.is_float():
        raise TypeError(f"{name} takes float16, bfloat16 or float32, but it is given {tile!r}; cast it first")
    return tile


def _function(name: str, call: str, kind: str = "library") -> Callable[[Any], Any]:
    @maskable
    def function(input: Any) -> Any:
        if is_scalar(input) and name in ("sqrt", "exp", "erf", "floor", "ceil"):
            return compute(name, input)
        tile = real(name, input)
        work = cast(tile, _working_type(tile.dtype))
        return cast(produce(kind, tile.shape, work.dtype, call=call, x=work.value), tile.dtype)

    function.__name__ = function.__qualname__ = name
    method(function)
    return function


exp = _function("exp", "Exp", "unary")
log = _function("log", "Ln", "unary")
sqrt = _function("sqrt", "Sqrt", "unary")
rsqrt = _function("rsqrt", "Rsqrt", "unary")
log2 = _function("log2", "Log2")
ceil = _function("ceil", "Ceil")
floor = _function("floor", "Floor")
sin = _function("sin", "Sin")
cos = _function("cos", "Cos")
tan = _function("tan", "Tan")
sinh = _function("sinh", "Sinh")
cosh = _function("cosh", "Cosh")
tanh = _function("tanh", "Tanh")
erf = _function("erf", "Erf")
_real_abs = _function("abs", "Abs", "unary")


@maskable
def exp2(input: LocalTensor) -> Any:
    return cast(exp(cast(real("exp2", input), float32) * math.log(2)), input.dtype)


@maskable
def negative(input: LocalTensor) -> Any:
    return mul(input, -1) if require_tile(input, "input").dtype.is_signed() else sub(0, input)


@maskable
def abs(input: Any) -> Any:
    if is_scalar(input):
        return builtins.abs(input)
    if require_tile(input, "input").dtype.is_float():
        return _real_abs(input)
    return maximum(input, negative(input)) if input.dtype.is_signed() else input


@maskable
def relu(input: LocalTensor) -> Any:
    tile = require_tile(input, "input")
    if tile.location == TensorLocation.L0C:
        return produce("relu", tile.shape, tile.dtype, TensorLocation.L0C, x=tile.value)
    return maximum(tile, 0)


_METHODS: tuple[Callable[..., Any], ...] = (
    *(add, sub, mul, div, floor_divide, pow, maximum, minimum, exp2, negative, abs, relu),
    *(bitwise_and, bitwise_or, bitwise_xor, bitwise_not, left_shift, right_shift),
    *(equal, not_equal, greater, greater_equal, less, less_equal),
)
for _each in _METHODS:
    method(_each)
