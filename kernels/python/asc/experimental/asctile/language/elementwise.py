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
from .tensors import LocalTensor, method, produce, require_tile

Binary = Callable[[Any, Any], Any]


def _result_type(*operands: Any) -> DataType:
    tiles = [require_tile(x, "an operand that is not a number") for x in operands if not is_scalar(x)]
    has_float = any(is_scalar(x) and type_of(x).is_float for x in operands)
    dtype = tiles[0].dtype if tiles else int32
    for tile in tiles:
        dtype = promote(dtype, tile.dtype)
    return float32 if has_float and not dtype.is_float else dtype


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
    if is_scalar(b) and name == "Sub" and work.is_float:
        name, b = "Add", -b
    if is_scalar(b) and name in ("Add", "Mul", "Max", "Min"):
        result = produce("binary", shape, work, call=name + "s", a=cast(a, work).value, b=element(b, work))
    else:
        result = produce(
            "binary", shape, work, call=name, a=_as_tile(a, shape, work).value, b=_as_tile(b, shape, work).value
        )
    return cast(result, dtype) if dtype == bfloat16 else result


def add(a: Any, b: Any) -> Any:
    return a + b if is_scalar(a) and is_scalar(b) else _arithmetic("Add", a, b)


def sub(a: Any, b: Any) -> Any:
    return a - b if is_scalar(a) and is_scalar(b) else _arithmetic("Sub", a, b)


def mul(a: Any, b: Any) -> Any:
    return a * b if is_scalar(a) and is_scalar(b) else _arithmetic("Mul", a, b)


def div(a: Any, b: Any) -> Any:
    return a / b if is_scalar(a) and is_scalar(b) else _arithmetic("Div", a, b)


def _extreme(name: str, a: Any, b: Any) -> Any:
    if not (is_scalar(a) and is_scalar(b)):
        return _arithmetic(name.capitalize(), a, b)
    return compute(name, a, b) if PlainValue in (type(a), type(b)) else getattr(builtins, name)(a, b)


def maximum(a: Any, b: Any) -> Any:
    return _extreme("max", a, b)


def minimum(a: Any, b: Any) -> Any:
    return _extreme("min", a, b)


def pow(a: Any, b: Any) -> Any:
    if type(b) in (int, float) and b == 2 and _result_type(a, b) == _result_type(a):
        return mul(a, a)
    dtype, shape = _result_type(a, b), _shape_of(a, b)
    work = dtype if dtype.is_float else int32
    base, exponent = (element(x, work) if is_scalar(x) else _as_tile(x, shape, work).value for x in (a, b))
    return cast(produce("power", shape, work, a=base, b=exponent), dtype)


def _whole_type(name: str, *operands: Any) -> DataType:
    dtype = _result_type(*operands)
    if dtype.is_float:
        raise TypeError(f"{name} takes integers or masks, but it is given {dtype}")
    return dtype


def _bitwise(call: str, *operands: Any) -> Any:
    dtype, shape = _whole_type(f"bitwise_{call.lower()}", *operands), _shape_of(*operands)
    return produce("bitwise", shape, dtype, call=call, parts=tuple(_as_tile(x, shape, dtype).value for x in operands))


def bitwise_and(a: Any, b: Any) -> Any:
    return _bitwise("And", a, b)


def bitwise_or(a: Any, b: Any) -> Any:
    return _bitwise("Or", a, b)


def bitwise_not(tensor: LocalTensor) -> Any:
    return _bitwise("Not", tensor)


def bitwise_xor(a: Any, b: Any) -> Any:
    dtype, shape = _whole_type("bitwise_xor", a, b), _shape_of(a, b)
    a, b = _as_tile(a, shape, dtype), _as_tile(b, shape, dtype)
    return bitwise_and(bitwise_or(a, b), bitwise_not(bitwise_and(a, b)))


def _shift(call: str, tensor: LocalTensor, bits: Any) -> Any:
    if isinstance(bits, LocalTensor):
        raise UnsupportedError("a shift by a tile is not implemented; shift by a scalar")
    dtype = _working_type(_whole_type("a shift", require_tile(tensor, "the shifted operand")))
    return produce("binary", tensor.shape, dtype, call=call, a=cast(tensor, dtype).value, b=index(bits, "a shift"))


def left_shift(a: LocalTensor, b: Any) -> Any:
    return _shift("ShiftLeft", a, b)


def right_shift(a: LocalTensor, b: Any) -> Any:
    return _shift("ShiftRight", a, b)


def _compare(mode: str, a: Any, b: Any) -> Any:
    dtype, shape = _result_type(a, b), _shape_of(a, b)
    # Every product orders floats, which hold the narrow integers exactly. For int32 some only test equality.
    work = dtype if dtype == float16 or dtype.bits >= 32 else float32
    if is_scalar(b) and work.is_float:
        return produce("compare", shape, bool_, mode=mode, a=cast(a, work).value, b=element(b, work))
    a, b = _as_tile(a, shape, work), _as_tile(b, shape, work)
    if work != int32 or mode == "EQ":
        return produce("compare", shape, bool_, mode=mode, a=a.value, b=b.value)
    other = b if mode == "NE" else minimum(a, b) if mode in ("LE", "GT") else maximum(a, b)
    same = _compare("EQ", a, other)
    return same if mode in ("LE", "GE") else bitwise_not(same)


def equal(a: Any, b: Any) -> Any:
    return _compare("EQ", a, b)


def not_equal(a: Any, b: Any) -> Any:
    return _compare("NE", a, b)


def greater(a: Any, b: Any) -> Any:
    return _compare("GT", a, b)


def greater_equal(a: Any, b: Any) -> Any:
    return _compare("GE", a, b)


def less(a: Any, b: Any) -> Any:
    return _compare("LT", a, b)


def less_equal(a: Any, b: Any) -> Any:
    return _compare("LE", a, b)


def where(mask: LocalTensor, a: Any, b: Any) -> Any:
    dtype, shape = _result_type(a, b), _shape_of(require_tile(mask, "mask"), a, b)
    work = float16 if dtype.bits <= 8 else dtype
    chosen = {"mask": _as_tile(mask, shape, bool_), "a": _as_tile(a, shape, work), "b": _as_tile(b, shape, work)}
    return cast(produce("select", shape, work, **{role: tile.value for role, tile in chosen.items()}), dtype)


def real(name: str, tensor: Any) -> LocalTensor:
    tile = require_tile(tensor, f"the operand of {name}")
    if not tile.dtype.is_float:
        raise TypeError(f"{name} takes float16, bfloat16 or float32, but it is given {tile!r}; cast it first")
    return tile


def _function(name: str, call: str, kind: str = "library") -> Callable[[Any], Any]:
    def function(tensor: Any) -> Any:
        if isinstance(tensor, PlainValue) and name in ("sqrt", "floor", "ceil"):
            return compute(name, tensor)
        tile = real(name, tensor)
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


def exp2(tensor: LocalTensor) -> Any:
    return cast(exp(cast(real("exp2", tensor), float32) * math.log(2)), tensor.dtype)


def negative(tensor: LocalTensor) -> Any:
    return mul(tensor, -1) if require_tile(tensor, "tensor").dtype.is_signed else sub(0, tensor)


def abs(tensor: Any) -> Any:
    if is_scalar(tensor):
        return builtins.abs(tensor)
    if require_tile(tensor, "tensor").dtype.is_float:
        return _real_abs(tensor)
    return maximum(tensor, negative(tensor)) if tensor.dtype.is_signed else tensor


def relu(tensor: LocalTensor) -> Any:
    tile = require_tile(tensor, "tensor")
    if tile.location == TensorLocation.L0C:
        return produce("relu", tile.shape, tile.dtype, TensorLocation.L0C, x=tile.value)
    return maximum(tile, 0)


_METHODS: tuple[Callable[..., Any], ...] = (
    *(add, sub, mul, div, pow, maximum, minimum, exp2, negative, abs, relu),
    *(bitwise_and, bitwise_or, bitwise_xor, bitwise_not, left_shift, right_shift),
    *(equal, not_equal, greater, greater_equal, less, less_equal),
)
for _each in _METHODS:
    method(_each)
