"""Run-time scalars. Integers are 64-bit, and their `/`, `//` and `%` truncate as in C."""

import functools
import numbers
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ..compiler import builder, ir
from ..dtypes import DataType, as_dtype, bool_, float32, int64, scalar_type

_TRUTH_VALUED = ("<", "<=", ">", ">=", "==", "!=", "!", "&&", "||")
_WHOLE_ONLY = ("%", "&", "|", "^", "<<", ">>", "~")


def _operator(symbol: str, reflected: bool = False) -> Callable[["PlainValue", Any], Any]:
    def method(self: "PlainValue", other: Any) -> Any:
        if not is_scalar(other):
            return NotImplemented
        return compute(symbol, other, self) if reflected else compute(symbol, self, other)

    return method


class PlainValue:
    """A scalar that is known only when the kernel runs."""

    __array_ufunc__ = None

    def __init__(self, value: ir.Scalar, dtype: DataType | None = None) -> None:
        """`dtype` is the type that it was loaded as or cast to, if the scalar unit holds it in a wider one."""
        self.value = value
        self.dtype = dtype or value.dtype

    def to(self, dtype: Any) -> "PlainValue":
        return number(self, dtype)

    cast = to

    def ceildiv(self, other: Any) -> Any:
        return ceildiv(self, other)

    def max(self, other: Any) -> "PlainValue":
        return compute("max", self, other)

    def min(self, other: Any) -> "PlainValue":
        return compute("min", self, other)

    def logical_and(self, other: Any) -> "PlainValue":
        return compute("&&", self, other)

    def logical_or(self, other: Any) -> "PlainValue":
        return compute("||", self, other)

    def logical_not(self) -> "PlainValue":
        return compute("!", self)

    def __repr__(self) -> str:
        return f"a run-time {self.dtype}"

    def __bool__(self) -> bool:
        raise TypeError("a run-time value has no truth while compiling; test it with `if` in an @asctile.jit function")

    def __index__(self) -> int:
        raise TypeError("a run-time value is used where a constant is needed; use ConstExpr, or loop with static_range")

    def __neg__(self) -> "PlainValue":
        return compute("-", self)

    def __pos__(self) -> "PlainValue":
        return self

    def __invert__(self) -> "PlainValue":
        return compute("!" if self.dtype == bool_ else "~", self)

    def __abs__(self) -> "PlainValue":
        return compute("max", self, -self)

    def __floordiv__(self, other: Any) -> Any:
        return _floor_divide(self, other) if is_scalar(other) else NotImplemented

    def __rfloordiv__(self, other: Any) -> Any:
        return _floor_divide(other, self) if is_scalar(other) else NotImplemented

    def __pow__(self, other: Any) -> Any:
        if type(other) is int and 0 <= other < 64:
            return functools.reduce(operator.mul, [self] * other, 1)
        return compute("**", self, other) if is_scalar(other) else NotImplemented

    __rpow__ = _operator("**", True)
    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __xor__, __rxor__ = _operator("^"), _operator("^", True)
    __lshift__, __rlshift__ = _operator("<<"), _operator("<<", True)
    __rshift__, __rrshift__ = _operator(">>"), _operator(">>", True)
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")
    __eq__, __ne__ = _operator("=="), _operator("!=")


RuntimeBool = PlainValue | bool
RuntimeInt = PlainValue | int
RuntimeFloat = PlainValue | float
RuntimeNumeric = PlainValue | int | float


def is_scalar(value: object) -> bool:
    return isinstance(value, PlainValue | numbers.Real | np.bool_)


def operand(value: Any) -> ir.Scalar | bool | int | float:
    """A scalar as the IR holds it."""
    if isinstance(value, PlainValue):
        return value.value
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        if not -(2**63) <= int(value) < 2**64:
            raise OverflowError(f"{value} does not fit in 64 bits")
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    raise TypeError(f"a number is needed, but {value!r} is given")


def type_of(value: Any) -> DataType:
    held = operand(value)
    return held.dtype if isinstance(held, ir.Scalar) else {bool: bool_, int: int64, float: float32}[type(held)]


def common_type(*dtypes: DataType) -> DataType:
    return float32 if float32 in dtypes else int64 if int64 in dtypes else bool_


def index(value: Any, role: str) -> ir.Index:
    if not is_scalar(value) or type_of(value).is_float():
        raise TypeError(f"{role} must be an integer, but it is {value!r}")
    return value.value if isinstance(value, PlainValue) else int(value)


def compute(symbol: str, *values: Any) -> PlainValue:
    dtype = common_type(*map(type_of, values))
    if symbol in _WHOLE_ONLY and dtype.is_float():
        raise TypeError(f"{symbol} takes integers, but it is given a float")
    if symbol == "**" and not dtype.is_float():
        raise TypeError("a power of integers needs a constant exponent; shift, or cast the base to float32")
    if symbol in ("/", "%") and not dtype.is_float() and operand(values[1]) == 0:
        raise ZeroDivisionError("the divisor is 0")
    if symbol in _TRUTH_VALUED:
        dtype = bool_
    elif symbol in ("sqrt", "exp", "erf"):
        dtype = float32
    elif dtype == bool_ and symbol not in ("&", "|", "^"):
        dtype = int64
    result = ir.Scalar(dtype)
    builder.add("scalar", result, symbol=symbol, values=tuple(map(operand, values)))
    return PlainValue(result)


def number(value: Any, dtype: Any) -> PlainValue:
    """A run-time scalar with the value that an element of `dtype` would have."""
    wanted = as_dtype(dtype)
    result = ir.Scalar(scalar_type(wanted))
    builder.add("convert", result, value=operand(value), through=wanted)
    return PlainValue(result, wanted)


def _floor_divide(a: Any, b: Any) -> PlainValue:
    quotient = compute("/", a, b)
    return compute("floor", quotient) if quotient.dtype.is_float() else quotient


def query(name: str) -> PlainValue:
    result = ir.Scalar(int64)
    builder.add("query", result, name=name)
    return PlainValue(result)


def block_idx() -> PlainValue:
    """With cv_ratio=2 it counts sub-blocks on the vector cores: use `block_idx() // sub_block_num()`."""
    return query("GetBlockIdx")


def block_num() -> PlainValue:
    return query("GetBlockNum")


def sub_block_idx() -> PlainValue:
    return query("GetSubBlockIdx")


def sub_block_num() -> PlainValue:
    return query("GetSubBlockNum")


def ceildiv(x: Any, y: Any) -> Any:
    """Rounds up, for x >= 0 and y > 0. It also works on the host."""
    return (x + y - 1) // y
