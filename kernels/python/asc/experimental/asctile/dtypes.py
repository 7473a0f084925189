"""Element types."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

# The C++ spelling of each. One with none can be named, but no operation takes it.
_CPP = {
    "bool": "bool",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    **dict.fromkeys(("float64", "float8_e4m3fn", "float8_e5m2", "float8_e8m0fnuz"), ""),
}


@dataclass(frozen=True)
class DataType:
    name: str

    def __post_init__(self) -> None:
        if self.name not in _CPP:
            raise ValueError(f"there is no element type {self.name!r}; use one of {', '.join(_CPP)}")

    @property
    def cpp(self) -> str:
        return _CPP[self.name]

    @cached_property
    def bits(self) -> int:
        width = re.search(r"\d+", self.name)
        return int(width[0]) if width else 1

    @property
    def bitwidth(self) -> int:
        return 8 * self.sizeof()

    def sizeof(self) -> int:
        return max(self.bits // 8, 1)

    def is_float(self) -> bool:
        return "float" in self.name

    def is_int(self) -> bool:
        return not self.is_float()

    def is_signed(self) -> bool:
        return not self.name.startswith(("uint", "bool"))

    def is_unsigned(self) -> bool:
        return self.name.startswith("uint")

    def is_numeric(self) -> bool:
        return True

    def is_void(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.name


# A tile of these is a mask: one bit per element.
bool_ = DataType("bool")
int8, int16, int32, int64 = (DataType(f"int{bits}") for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (DataType(f"uint{bits}") for bits in (8, 16, 32, 64))
float16, bfloat16, float32, float64 = map(DataType, ("float16", "bfloat16", "float32", "float64"))
float8_e4m3fn, float8_e5m2, float8_e8m0fnuz = (DataType(f"float8_{name}") for name in ("e4m3fn", "e5m2", "e8m0fnuz"))
int_, half, float_, double = int32, float16, float32, float64

_BY_NAME = {name: DataType(name) for name, cpp in _CPP.items() if cpp}


def as_dtype(given: Any) -> DataType:
    """Takes ours, numpy's and torch's."""
    name = str(given).removeprefix("torch.")
    if isinstance(given, np.dtype) or (isinstance(given, type) and issubclass(given, np.generic)):
        name = np.dtype(given).name
    if name not in _BY_NAME:
        raise TypeError(f"tiles of {name} are not implemented; use one of {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def promote(a: DataType, b: DataType) -> DataType:
    """The type in which two tiles meet: a float before an integer, then the wider one."""
    if a == b:
        return a
    if a.is_float() and b.is_float():
        return float32
    if a.is_float() or b.is_float():
        return a if a.is_float() else b
    if bool_ in (a, b):
        return b if a == bool_ else a
    wide = np.promote_types(a.name, b.name).name
    return _BY_NAME.get(wide, int64)


def scalar_type(dtype: DataType) -> DataType:
    """What the scalar unit holds an element in."""
    return float32 if dtype.is_float() else bool_ if dtype == bool_ else int64
