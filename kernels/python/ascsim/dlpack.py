"""Views another library's CPU tensor as a numpy array.

numpy's own from_dlpack has no bfloat16 or 8-bit floats, and makes the tensors of most versions read-only.
"""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HOST_DEVICES = (1, 3, 11)  # the CPU, and the pinned memory of CUDA and ROCm
_READ_ONLY_OR_COPIED = 0b11
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_NAMED = {6: "bool", 10: "float8_e4m3fn", 12: "float8_e5m2", 14: "float8_e8m0fnu", 17: "float4_e2m1fn_x2"}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Owner:
    """The array's base. The capsule is never marked as used, so it releases the tensor when the array goes."""

    def __init__(self, capsule: object, interface: dict[str, Any]) -> None:
        self.capsule = capsule
        self.__array_interface__ = interface


def _export(tensor: Any) -> object:
    if (device := tensor.__dlpack_device__()[0]) not in _HOST_DEVICES:
        raise TypeError(f"it lies on a device of DLPack's type {int(device)}; move it to the CPU")
    try:
        try:
            return tensor.__dlpack__(max_version=(1, 0))
        except TypeError:  # before version 1.0
            return tensor.__dlpack__()
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"its library does not hand it over: {error}") from None


def view(given: Any) -> tuple[NDArray[Any], str]:
    """The array, and the name of its dtype. It holds the bits of a type that numpy lacks. Raises TypeError."""
    capsule = _export(given)
    capsule_name = _name_of(capsule)
    address, is_read_only = _pointer_in(capsule, capsule_name), False
    if capsule_name == b"dltensor_versioned":
        versioned = _VersionedTensor.from_address(address)
        if versioned.version[0] != 1:
            raise TypeError(f"it comes in version {versioned.version[0]} of DLPack; pass a numpy array")
        tensor, is_read_only = versioned.tensor, bool(versioned.flags & _READ_ONLY_OR_COPIED)
    else:
        tensor = _Tensor.from_address(address)
    name = f"{_KINDS[tensor.code]}{tensor.bits}" if tensor.code in _KINDS else _NAMED.get(tensor.code)
    bits = tensor.bits * tensor.lanes
    if name is None or bits not in (8, 16, 32, 64) or (tensor.lanes != 1 and not name.endswith("_x2")):
        raise TypeError(f"its elements, of DLPack's type {tensor.code} and {bits} bits, are unknown; view it as uint8")
    is_numpy_type = tensor.code in (0, 1, 2, 6) or name == "complex64"
    dtype = np.dtype(name if is_numpy_type else f"uint{bits}")
    shape = tuple(tensor.shape[: tensor.ndim])
    if 0 in shape:
        return np.empty(shape, dtype), name
    strides = tuple(step * dtype.itemsize for step in tensor.strides[: tensor.ndim]) if tensor.strides else None
    data = tensor.data + tensor.byte_offset, is_read_only
    interface = {"version": 3, "shape": shape, "strides": strides, "typestr": dtype.str, "data": data}
    return np.asarray(_Owner(capsule, interface)), name
