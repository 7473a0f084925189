"""What counts as an array."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import dlpack


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "__dlpack__")


def describe(value: object) -> str:
    """For a message."""
    if isinstance(value, bool | int | float | complex | np.number | np.bool_ | None):
        return str(value)
    return "an array" if is_array(value) else f"a value of type {type(value).__name__}"


@lru_cache(maxsize=64)
def _name_of(dtype: np.dtype[Any]) -> str:
    """numpy is slow to work it out."""
    return dtype.name


def as_array(name: str, value: Any) -> tuple[NDArray[Any], str]:
    """A view of the value, and the name of its dtype."""
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            raise TypeError(f"{name} is an array of Python objects; give it a numeric dtype")
        return np.asarray(value), _name_of(value.dtype)
    if not is_array(value):
        raise TypeError(f"{name} is given {describe(value)}; pass a numpy array, or a CPU tensor that has __dlpack__")
    try:
        return dlpack.view(value)
    except TypeError as error:
        raise TypeError(f"{name} cannot be used: {error}") from None


def raw_bytes(value: object) -> bytes | None:
    """Of bytes, a ctypes object, a numpy record and the like."""
    with suppress(TypeError, ValueError):
        return memoryview(value).tobytes()  # type: ignore[arg-type]
    return None
