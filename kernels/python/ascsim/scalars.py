"""The element types of Ascend C: the arrays that may stand for each, and its scalars."""

import math
import numbers
from typing import Any

import numpy as np

from .arrays import as_array, describe, is_array

# Their bytes, and their least and greatest values.
_INTEGERS = {
    **{f"int{8 * size}_t": (size, -(256**size // 2), 256**size // 2 - 1) for size in (1, 2, 4, 8)},
    **{f"uint{8 * size}_t": (size, 0, 256**size - 1) for size in (1, 2, 4, 8)},
    "bool": (1, 0, 1),
}
# The first is the type itself. Where numpy lacks it, an array of its bits will do too.
DTYPES = {
    **{kind: (kind.removesuffix("_t"),) for kind in _INTEGERS},
    "bool": ("bool", "uint8", "int8"),
    "half": ("float16",),
    "float": ("float32",),
    "double": ("float64",),
    "complex64": ("complex64",),
    "bfloat16_t": ("bfloat16", "uint16", "int16"),
    "fp8_e4m3fn_t": ("float8_e4m3fn", "uint8", "int8"),
    "fp8_e5m2_t": ("float8_e5m2", "uint8", "int8"),
    "fp8_e8m0_t": ("float8_e8m0fnu", "uint8", "int8"),
    "hifloat8_t": ("hifloat8", "uint8", "int8"),
    "complex32": ("complex32", "float16", "uint32"),
    # Two to a byte, which the 4-bit types of ml_dtypes are not.
    "int4b_t": ("uint8", "int8"),
    "fp4x2_e2m1_t": ("float4_e2m1fn_x2", "uint8", "int8"),
    "fp4x2_e1m2_t": ("uint8", "int8"),
}
_FLOATS: dict[str, type[np.floating[Any]]] = {"half": np.float16, "float": np.float32, "double": np.float64}


def _bfloat16(value: float) -> int:
    """Its bits, rounded to nearest even in one step."""
    if math.isfinite(value):
        step = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
        value = math.copysign(round(value / step) * step, value)
    return int(np.float32(value).view(np.uint32)) >> 16


def _as_float(name: str, kind: str, value: Any) -> bytes:
    try:
        with np.errstate(over="raise"):
            if kind == "bfloat16_t":
                return _bfloat16(float(value)).to_bytes(2, "little")
            return _FLOATS[kind](float(value)).tobytes()
    except (FloatingPointError, OverflowError):
        raise ValueError(
            f"{name} is {value}, which is too large for a {kind}; pass math.inf if that is meant"
        ) from None


def _as_integer(name: str, kind: str, value: int) -> bytes:
    size, least, most = _INTEGERS[kind]
    if not least <= value <= most:
        raise ValueError(f"{name} is {value}, but a {kind} holds {least} to {most}")
    return value.to_bytes(size, "little", signed=least < 0)


def encode(name: str, kind: str, value: Any) -> bytes:
    """The bytes of a scalar of the C++ type `kind`. A float is rounded; nothing else is converted with a loss."""
    own = DTYPES[kind][0]
    if is_array(value) and getattr(value, "ndim", None) == 0:
        array, dtype = as_array(name, value)
        if dtype == own:
            return array.astype(array.dtype.newbyteorder("=")).tobytes()
        value = value.item()
    if isinstance(value, np.generic):
        if value.dtype.name == own:
            return value.tobytes()
        value = value.item()
    if kind in _INTEGERS:
        if isinstance(value, numbers.Integral):
            return _as_integer(name, kind, int(value))
        wanted = "True or False" if kind == "bool" else "an integer"
    elif kind in _FLOATS or kind == "bfloat16_t":
        if isinstance(value, numbers.Real):
            return _as_float(name, kind, value)
        wanted = "a number"
    elif kind.startswith("complex"):
        if isinstance(value, numbers.Complex):
            part = "half" if kind == "complex32" else "float"
            return _as_float(name, part, value.real) + _as_float(name, part, value.imag)
        wanted = "a number"
    else:
        if isinstance(value, bytes) and len(value) == 1:
            return value
        wanted = "its one byte as bytes" + ("" if own == "uint8" else f", or a scalar of {own}")
    raise TypeError(f"{name} is a {kind}, but it is given {describe(value)}; pass {wanted}")
