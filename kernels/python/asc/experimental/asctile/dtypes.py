"""Element types."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class DataType:
    name: str
    cpp: str
    bits: int

    @property
    def sizeof(self) -> int:
        return max(self.bits // 8, 1)

    @property
    def is_float(self) -> bool:
        return "float" in self.name

    @property
    def is_signed(self) -> bool:
        return not self.name.startswith(("uint", "bool"))

    def __repr__(self) -> str:
        return self.name


# A tile of these is a mask: one bit per element.
bool_ = DataType("bool", "bool", 1)
int8 = DataType("int8", "int8_t", 8)
int16 = DataType("int16", "int16_t", 16)
int32 = DataType("int32", "int32_t", 32)
int64 = DataType("int64", "int64_t", 64)
uint8 = DataType("uint8", "uint8_t", 8)
uint16 = DataType("uint16", "uint16_t", 16)
uint32 = DataType("uint32", "uint32_t", 32)
uint64 = DataType("uint64", "uint64_t", 64)
float16 = DataType("float16", "half", 16)
bfloat16 = DataType("bfloat16", "bfloat16_t", 16)
float32 = DataType("float32", "float", 32)

_ALL = (bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, bfloat16, float32)
_BY_NAME = {dtype.name: dtype for dtype in _ALL}


def as_dtype(given: Any) -> DataType:
    """Takes ours, numpy's and torch's."""
    if isinstance(given, DataType):
        return given
    name = str(given).removeprefix("torch.")
    if isinstance(given, np.dtype) or (isinstance(given, type) and issubclass(given, np.generic)):
        name = np.dtype(given).name
    if name not in _BY_NAME:
        raise TypeError(f"{name} is not an element type of the chip; use one of {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def promote(a: DataType, b: DataType) -> DataType:
    """The type in which two tiles meet: a float before an integer, then the wider one."""
    if a == b:
        return a
    if a.is_float and b.is_float:
        return float32
    if a.is_float or b.is_float:
        return a if a.is_float else b
    if bool_ in (a, b):
        return b if a == bool_ else a
    wide = np.promote_types(a.name, b.name).name
    return _BY_NAME.get(wide, int64)


def scalar_type(dtype: DataType) -> DataType:
    """What the scalar unit holds an element in."""
    return float32 if dtype.is_float else bool_ if dtype == bool_ else int64
