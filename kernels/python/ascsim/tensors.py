"""An operator's tensors: from what the caller gives to what GM holds, and back."""

import importlib
import math
import numbers
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import as_array, describe, is_array

# The bits of each type that numpy lacks. ml_dtypes has some, and gives even the narrowest a byte each.
_BITS = {
    "complex32": 32,
    "bfloat16": 16,
    **dict.fromkeys(("hifloat8", "float8_e5m2", "float8_e4m3fn", "float8_e8m0fnu"), 8),
    **dict.fromkeys(("int4", "float4_e2m1fn", "float4_e1m2"), 4),
    "uint1": 1,
}


@cache
def _dtype_named(name: str) -> np.dtype[Any] | None:
    if name not in _BITS:
        return np.dtype(name)
    with suppress(ImportError, AttributeError):
        found: np.dtype[Any] = np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
        return found
    return None


def _holder_of(name: str) -> np.dtype[Any]:
    """The dtype, or an integer for its bits."""
    found = _dtype_named(name)
    return np.dtype(f"uint{max(_BITS[name], 8)}") if found is None else found


@dataclass
class Tensor:
    name: str
    dtype: str
    shape: tuple[int, ...] | None = None
    array: NDArray[Any] | None = None
    given: Any = None  # the caller's own object, which `array` views

    @property
    def request(self) -> dict[str, Any]:
        return {"dtype": self.dtype} if self.shape is None else {"dtype": self.dtype, "shape": self.shape}

    def in_gm(self) -> NDArray[Any]:
        """Elements under a byte fill it from the low bits."""
        if self.array is None:
            self.array = np.zeros(self.shape or (), _holder_of(self.dtype))
        if (bits := _BITS.get(self.dtype, 8)) >= 8:
            return self.array
        codes = np.ascontiguousarray(self.array).view(np.uint8).reshape(-1, 1)
        return np.packbits(np.unpackbits(codes, axis=1, count=bits, bitorder="little"), bitorder="little")

    def result(self, in_gm: NDArray[Any], shape: tuple[int, ...]) -> Any:
        """After the launch, which may have given it a smaller shape."""
        assert self.array is not None
        if in_gm is not self.array:
            bits = _BITS[self.dtype]
            rows = np.unpackbits(in_gm, count=bits * self.array.size, bitorder="little").reshape(-1, bits)
            self.array[...] = np.packbits(rows, axis=1, bitorder="little").view(self.array.dtype).reshape(self.shape)
        if shape != self.shape:
            return self.array.reshape(-1)[: math.prod(shape)].reshape(shape)
        return self.array if self.given is None else self.given


def _from_numbers(name: str, value: Any, dtypes: Sequence[str]) -> Tensor:
    """Numbers take the first of the dtypes that holds them. Floats may be rounded."""
    try:
        exact = np.array(value)
    except ValueError:
        exact = np.array(None)
    if exact.dtype.kind not in "biufc":
        raise TypeError(f"{name} is given {describe(value)}; pass an array, a number or a regular list of numbers")
    for dtype in dtypes:
        if (known := _dtype_named(dtype)) is None or (exact.dtype.kind == "c" and known.kind != "c"):
            continue
        with np.errstate(all="ignore"):
            array = exact.astype(known)
        rounds = "float" in dtype or "complex" in dtype
        if np.array_equal(np.isfinite(array), np.isfinite(exact)) if rounds else np.array_equal(array, exact):
            return Tensor(name, dtype, array.shape, array)
    raise TypeError(f"{name} is given numbers that none of its types holds: {', '.join(dict.fromkeys(dtypes))}")


def input_tensor(name: str, value: Any, dtypes: Sequence[str]) -> Tensor:
    if isinstance(value, np.generic):
        value = np.array(value)
    if not is_array(value):
        return _from_numbers(name, value, dtypes)
    array, dtype = as_array(name, value)
    return Tensor(name, dtype, array.shape, array, value)


def output_tensor(name: str, value: Any) -> Tensor:
    """An array to fill, a dtype, or a dtype and a shape."""
    if is_array(value) and not isinstance(value, type):
        return input_tensor(name, value, ())
    dtype, shape = value if isinstance(value, tuple) and len(value) == 2 else (value, None)
    sizes = [shape] if isinstance(shape, numbers.Integral) else shape
    is_shape = isinstance(sizes, Sequence) and all(
        isinstance(n, numbers.Integral) and 0 <= int(n) < 2**63 for n in sizes
    )
    if isinstance(dtype, str | type | np.dtype) and (shape is None or is_shape):
        with suppress(TypeError):
            dtype = dtype if isinstance(dtype, str) and dtype in _BITS else np.dtype(dtype).name
            return Tensor(name, dtype, None if sizes is None else tuple(map(int, sizes)))
    raise TypeError(f"the output {name} is given {value!r}; pass an array, a dtype, or a tuple of a dtype and a shape")
