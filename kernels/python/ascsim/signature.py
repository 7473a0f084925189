"""A kernel's parameters, and how Python's values become their bytes."""

import dataclasses
import inspect
import keyword
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import as_array, describe, is_array, raw_bytes
from .memory import Allocation, Part, allocate, pointer_to
from .scalars import DTYPES, encode

_WORD = 8
# A pointer to one of these, as GM_ADDR is, says nothing of the elements.
_UNTYPED = ("uint8_t", "void")


@dataclass(frozen=True)
class Value:
    """A parameter or a part of one, as kernels/abi/export_port.h describes it."""

    kind: str
    name: str
    type: str
    offset: int
    bytes: int
    const: bool
    parts: tuple["Value", ...]

    @staticmethod
    def from_json(node: dict[str, Any]) -> "Value":
        members: dict[str, Any] = node | {"parts": tuple(map(Value.from_json, node["parts"]))}
        return Value(**members)

    @property
    def spelling(self) -> str:
        return f"{'const ' * self.parts[0].const}{self.parts[0].spelling}*" if self.kind == "pointer" else self.type

    def fields(self) -> Iterator["Value"]:
        """With those of its base classes."""
        for part in self.parts:
            yield from (part,) if part.name else part.fields()

    def first_byte(self) -> int | None:
        """None for a struct without fields."""
        if self.kind != "struct":
            return self.offset
        return next((self.offset + at for part in self.parts if (at := part.first_byte()) is not None), None)


def _members(value: Any) -> Mapping[str, Any] | None:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, np.void) and value.dtype.names:
        return {name: value[name] for name in value.dtype.names}
    return value if isinstance(value, Mapping) else None


class _Packer:
    """Fills a block of bytes, and notes the pointers in it."""

    def __init__(self, size: int, takes_pointers: bool = True) -> None:
        self.data = bytearray(size)
        self.pointers: dict[int, Part] = {}
        self._takes_pointers = takes_pointers
        self._is_set = bytearray(size)

    def put(self, name: str, slot: Value, at: int, value: Any) -> None:
        at += slot.offset
        if slot.kind == "number":
            self._write(at, encode(name, slot.type, value))
        elif slot.kind == "pointer":
            self._put_pointer(name, slot, at, value)
        elif slot.kind == "array":
            self._put_elements(name, slot, at, value)
        elif slot.kind == "struct" and (members := _members(value)) is not None:
            self._put_fields(name, slot, at, members)
        elif (data := raw_bytes(value)) is not None and len(data) == slot.bytes != 0:
            self._write(at, data)
        else:
            ways = ["a dict of its fields"] * (slot.kind == "struct") + [f"its {slot.bytes} bytes"] * (slot.bytes != 0)
            given = describe(value) if data is None else f"{len(data)} bytes"
            remedy = " or ".join(ways) or "the whole struct as bytes"
            raise TypeError(f"{name} is a {slot.type}, but it is given {given}; pass {remedy}")

    def _write(self, at: int, data: bytes) -> None:
        if at + len(data) > len(self.data):
            raise TypeError("a struct has a reference among its fields; make that a value or a pointer")
        self.data[at : at + len(data)] = data
        self._is_set[at : at + len(data)] = b"\1" * len(data)

    def _put_elements(self, name: str, slot: Value, at: int, value: Any) -> None:
        (element,) = slot.parts
        count = slot.bytes // element.bytes
        if not isinstance(value, Sequence | np.ndarray) or getattr(value, "ndim", 1) == 0:
            raise TypeError(f"{name} has {count} elements, but it is given {describe(value)}; pass a list")
        if len(value) > count:
            raise ValueError(f"{name} has {count} elements, but it is given {len(value)}")
        self._write(at, bytes(slot.bytes))
        for index, item in enumerate(value):
            self.put(f"{name}[{index}]", element, at + index * element.bytes, item)

    def _put_fields(self, name: str, slot: Value, at: int, members: Mapping[str, Any]) -> None:
        fields = {field.name: field for field in slot.fields()}
        for key, value in members.items():
            if key not in fields:
                raise TypeError(f"{name} has no field {key!r}; a {slot.type} has {', '.join(fields)}")
            self.put(f"{name}.{key}", fields[key], at, value)
        # One member of a union stands for the others.
        missing = [
            key
            for key, field in fields.items()
            if key not in members
            and (first := field.first_byte()) is not None
            and (field.type == "bit-field" or not any(self._is_set[at + first : at + first + 1]))
        ]
        if missing:
            raise TypeError(f"{name} lacks {', '.join(missing)}; give every field of a {slot.type}")

    def _put_pointer(self, name: str, slot: Value, at: int, value: Any) -> None:
        self._write(at, bytes(_WORD))
        if value is None:
            return
        if at % _WORD or not self._takes_pointers:
            raise TypeError(
                f"{name} is a pointer in a packed struct, or in one in GM; make it a parameter, or pass None"
            )
        (target,) = slot.parts
        is_typed = target.kind == "number" and target.type not in _UNTYPED
        if target.kind == "struct" and _members(value) is not None:
            contents = _Packer(target.bytes, takes_pointers=False)
            contents.put(name, target, 0, value)
            self.pointers[at] = Part(np.frombuffer(contents.data, np.uint8), False, name)
        elif not is_array(value) and not is_typed and (buffer := _as_buffer(value)) is not None:
            self.pointers[at] = Part(buffer, buffer.flags.writeable and not target.const, name)
        else:
            array, dtype = as_array(name, value)
            if is_typed and dtype not in DTYPES[target.type]:
                wanted = " or ".join(DTYPES[target.type])
                raise TypeError(
                    f"{name} is a {slot.spelling}, but it is given an array of {dtype}; pass one of {wanted}"
                )
            if not array.flags.writeable and not target.const:
                raise ValueError(
                    f"{name} is read-only, but the kernel may write through a {slot.spelling}; "
                    "pass a copy, or make that a pointer to const"
                )
            self.pointers[at] = Part(array, not target.const, name)
        if target.kind == "struct" and 0 < (size := self.pointers[at].array.nbytes) < target.bytes:
            raise ValueError(f"{name} is given {size} bytes, but a {target.type} has {target.bytes}")


def _as_buffer(value: Any) -> np.ndarray[Any, Any] | None:
    """bytes, a ctypes structure or a record. A number has a buffer too if it is numpy's, but is passed by mistake."""
    if isinstance(value, np.generic) and not isinstance(value, np.void):
        return None
    try:
        return np.frombuffer(value, np.uint8)
    except (TypeError, ValueError, BufferError):
        return None


class Signature:
    def __init__(self, kernel: str, names: Sequence[str], parameters: Sequence[Value]) -> None:
        if len(names) != len(parameters):  # a template's pack
            names = [""] * len(parameters)
        self.text = (
            f"{kernel}({', '.join(f'{p.spelling} {n}'.strip() for p, n in zip(parameters, names, strict=True))})"
        )
        usable = [
            f"{name}_" if keyword.iskeyword(name) else name if name.isidentifier() else f"argument_{number}"
            for number, name in enumerate(names, 1)
        ]
        self._binder = inspect.Signature(
            [inspect.Parameter(n, inspect.Parameter.POSITIONAL_OR_KEYWORD) for n in usable]
        )
        self._slots: list[tuple[str, Value, int]] = []
        self._bytes = 0
        for name, parameter in zip(usable, parameters, strict=True):
            self._slots.append((name, parameter, self._bytes))
            self._bytes += -(-parameter.bytes // _WORD) * _WORD

    def pack(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[list[Any], list[Allocation]]:
        """The words for the worker, and the arrays. Raises TypeError or ValueError."""
        if keywords or len(args) != len(self._slots):
            try:
                args = self._binder.bind(*args, **keywords).args
            except TypeError as error:
                given = len(args) + len(keywords)
                raise TypeError(f"it takes {len(self._slots)} arguments and is given {given}: {error}") from None
        packer = _Packer(self._bytes)
        for (name, slot, at), value in zip(self._slots, args, strict=True):
            packer.put(name, slot, at, value)
        allocations = allocate(list(packer.pointers.values()))
        words: list[Any] = list(memoryview(packer.data).cast("Q")) if packer.data else []
        for at, part in packer.pointers.items():
            words[at // _WORD] = pointer_to(part, allocations)
        return words, allocations
