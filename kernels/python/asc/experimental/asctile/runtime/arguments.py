"""A launch's arguments: what the kernel is compiled for, and what is passed when it runs."""

import inspect
import numbers
import re
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler import ir
from ..dtypes import DataType, as_dtype, bool_, float32, int64, uint8
from ..language.control import ConstExpr


def _annotation(parameter: inspect.Parameter) -> str:
    """ConstExpr, GlobalAddress, int, float, bool or nothing. It goes by spelling, so postponed annotations work."""
    found = re.search(r"\b(ConstExpr|GlobalAddress|int|float|bool)\b", str(parameter.annotation))
    return found[0] if found else ""


def _as_array(name: str, value: Any) -> tuple[NDArray[Any], DataType]:
    try:
        dtype = as_dtype(value.dtype)
    except TypeError as error:
        raise TypeError(f"{name} is an array of {value.dtype}: {error}") from None
    if not isinstance(value, np.ndarray):
        # A torch tensor. numpy has no bfloat16, so those are viewed as their bits.
        import torch  # type: ignore[import-not-found,unused-ignore]

        value = (value.view(torch.int16) if dtype.name == "bfloat16" else value).detach().numpy()
    return value, uint8 if dtype == bool_ else dtype


def _is_same_array(a: NDArray[Any], b: NDArray[Any]) -> bool:
    if a is b:
        return True
    same_start = a.__array_interface__["data"] == b.__array_interface__["data"] and a.nbytes == b.nbytes
    return same_start and (
        (a.flags.c_contiguous and b.flags.c_contiguous) or (a.shape, a.strides) == (b.shape, b.strides)
    )


class Arguments:
    def __init__(self, signature: inspect.Signature, given: dict[str, Any]) -> None:
        self.arrays: list[NDArray[Any]] = []
        self.array_names: list[str] = []
        self.parameters: dict[str, Any] = {}  # for the compiler
        self.words: list[int | dict[str, int]] = []  # for the worker
        for name, value in given.items():
            annotation = _annotation(signature.parameters[name])
            if value is None or isinstance(value, ConstExpr) or annotation == "ConstExpr":
                self.parameters[name] = ConstExpr.unwrap(value)
            elif not (isinstance(value, np.ndarray) or type(value).__module__.startswith("torch")):
                self.parameters[name] = self._add_scalar(name, value, annotation)
            elif value.ndim == 0 and annotation in ("int", "float", "bool"):
                self.parameters[name] = self._add_scalar(name, value.item(), annotation)
            else:
                self.parameters[name] = self._add_array(name, value, annotation)

    def _add_array(self, name: str, value: Any, annotation: str) -> ir.Pointer:
        if annotation in ("int", "float", "bool"):
            raise TypeError(f"{name} is annotated as {annotation}, but it is given an array")
        array, dtype = _as_array(name, value)
        number = next((i for i, other in enumerate(self.arrays) if _is_same_array(array, other)), len(self.arrays))
        if number == len(self.arrays):
            self.arrays.append(array)
            self.array_names.append(name)
        self.words.append({"array": number, "offset": 0})
        return ir.Pointer(dtype, name, number)

    def _add_scalar(self, name: str, value: Any, annotation: str) -> ir.Scalar:
        if annotation == "GlobalAddress" or not isinstance(value, numbers.Real | np.bool_):
            advice = "pass a numpy array" + ("" if annotation == "GlobalAddress" else " or a number, or use ConstExpr")
            raise TypeError(f"{name} is given a {type(value).__name__}; {advice}")
        if annotation == "float" or not isinstance(value, numbers.Integral | np.bool_):
            if annotation == "int":
                raise TypeError(f"{name} is annotated as int, but it is given {value!r}")
            with np.errstate(over="ignore"):
                self.words.append(struct.unpack("I", np.float32(float(value)).tobytes())[0])
            return ir.Scalar(float32, name)
        if not -(2**63) <= int(value) < 2**63:
            raise OverflowError(f"{name} is {value}, but run-time integers have 64 bits")
        self.words.append(int(value) % 2**64)
        return ir.Scalar(bool_ if isinstance(value, bool | np.bool_) and annotation != "int" else int64, name)

    def check_outputs(self, written: set[int]) -> None:
        for number in written:
            array, name = self.arrays[number], self.array_names[number]
            if not array.flags.writeable:
                raise ValueError(f"the kernel stores into {name}, but that array is read-only; pass a copy")
            for other, other_name in zip(self.arrays, self.array_names, strict=True):
                if other is not array and np.shares_memory(array, other):
                    raise ValueError(
                        f"the kernel stores into {name}, which partly overlaps {other_name}; "
                        "pass the whole array for both and use offsets, or pass a copy"
                    )
