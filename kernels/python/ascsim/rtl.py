"""The C library and recordings, for RTL benches that are written in Python.

>>> with Recording("ascsim-out/mte2.rec") as recording:
...     for record in recording:
...         source = record.command["OPERAND1_ADDRESS"]
...         data = recording.model.read("gm", source, 32)
"""

import ctypes
import os
import re
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from .installation import root

__all__ = ["Command", "Model", "ModelError", "Record", "Recording", "Segment", "constants"]

_PLACE = [c_void_p, c_int, POINTER(c_int), POINTER(c_uint64), POINTER(c_uint64)]
_BYTES = [c_void_p, c_int, c_uint64, c_void_p, c_uint64]
_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "error": (c_char_p, []),
    "format_fingerprint": (c_uint32, []),
    "open": (c_void_p, [c_char_p]),
    "close": (None, [c_void_p]),
    "write": (c_int, _BYTES),
    "read": (c_int, _BYTES),
    "execute": (c_int, [c_void_p, c_char_p]),
    "written": (c_int, _PLACE),
    "recording_open": (c_void_p, [c_char_p]),
    "recording_close": (None, [c_void_p]),
    "recording_unit": (c_char_p, [c_void_p]),
    "recording_model": (c_void_p, [c_void_p]),
    "recording_next": (c_int, [c_void_p, c_void_p]),
    "recording_origin": (c_char_p, [c_void_p]),
    "recording_load": (c_int, [c_void_p]),
    "recording_output": (c_int, _PLACE),
    "recording_output_byte": (c_int, [c_void_p, c_int, c_uint64]),
}


class ModelError(Exception):
    """The library refuses a command, an address, a platform or a file."""


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(root() / "lib" / "libascsim_c.so"))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(library, f"ascsim_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def _call(name: str, *arguments: object) -> Any:
    result = getattr(_library(), f"ascsim_{name}")(*arguments)
    if result == -1 or (result is None and _SIGNATURES[name][0] is not None):
        raise ModelError(_library().ascsim_error().decode(errors="replace"))
    return result


@cache
def constants() -> dict[str, int]:
    """The names of the command format, such as OP_VECTOR_ADD, TYPE_HALF and COMMAND_BYTES."""
    header = (root() / "include" / "ascsim" / "command_format.h").read_text()
    return {name: int(value, 0) for name, value in re.findall(r"#define ASCSIM_(\w+) (0x[0-9a-f]+|\d+)", header)}


def _constant(name: str, what: str) -> int:
    if name not in constants():
        raise ModelError(f"the command format has no {what}; `ascsim fields` lists its names")
    return constants()[name]


def _space(memory: str) -> int:
    return _constant(f"SPACE_{memory.upper()}", f"memory {memory}")


class Command:
    """A command's bytes. Fields are read and set by name, and `int(command)` is the value of cmd_data."""

    def __init__(self, data: bytes | None = None, **fields: int | str) -> None:
        self._data = bytearray(constants()["COMMAND_BYTES"] if data is None else data)
        if len(self._data) != constants()["COMMAND_BYTES"]:
            raise ModelError(f"a command has {constants()['COMMAND_BYTES']} bytes, not {len(self._data)}")
        unused = {f"OPERAND{i}_SPACE": "SPACE_NONE" for i in range(5)} if data is None else {}
        for name, value in {**unused, **fields}.items():
            self[name] = value

    @staticmethod
    def _place(field: str) -> slice:
        offset = _constant(f"{field.upper()}_OFFSET", f"field {field}")
        return slice(offset, offset + constants()[f"{field.upper()}_SIZE"])

    def __getitem__(self, field: str) -> int:
        return int.from_bytes(self._data[self._place(field)], "little")

    def __setitem__(self, field: str, value: int | str) -> None:
        place = self._place(field)
        number = _constant(value, f"value {value}") if isinstance(value, str) else value
        self._data[place] = number.to_bytes(place.stop - place.start, "little", signed=number < 0)

    def __bytes__(self) -> bytes:
        return bytes(self._data)

    def __int__(self) -> int:
        return int.from_bytes(self._data, "little")


@dataclass(frozen=True)
class Segment:
    memory: str
    address: int
    data: bytes


def _stretch(query: str, handle: int, index: int) -> tuple[str, int, int]:
    space, address, size = c_int(), c_uint64(), c_uint64()
    _call(query, handle, index, byref(space), byref(address), byref(size))
    name = next(name for name, value in constants().items() if name.startswith("SPACE_") and value == space.value)
    return name.removeprefix("SPACE_").lower(), address.value, size.value


class _Resource:
    _handle: int | None = None
    _closer: str | None = None

    def close(self) -> None:
        if self._handle is not None and self._closer is not None:
            _call(self._closer, self._handle)
        self._handle = None

    @property
    def _open(self) -> int:
        if self._handle is None:
            raise ModelError(f"this {type(self).__name__} is closed")
        return self._handle

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Model(_Resource):
    """The memories that one core sees, all zero, and the function of every unit. KEY=VALUE may follow the product."""

    def __init__(self, platform: str = "atlas-a2") -> None:
        self._handle, self._closer = _call("open", platform.encode()), "close"

    def write(self, memory: str, address: int, data: bytes) -> None:
        _call("write", self._open, _space(memory), address, data, len(data))

    def read(self, memory: str, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        _call("read", self._open, _space(memory), address, data, size)
        return data.raw

    def execute(self, command: Command) -> list[Segment]:
        """Returns what the command wrote."""
        places = [_stretch("written", self._open, i) for i in range(_call("execute", self._open, bytes(command)))]
        return [Segment(memory, address, self.read(memory, address, size)) for memory, address, size in places]


@dataclass(frozen=True)
class Record:
    command: Command
    origin: str
    outputs: list[Segment]


class Recording(_Resource):
    """Gives its records in turn. While one is current, `model` holds its inputs."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._handle, self._closer = _call("recording_open", os.fsencode(path)), "recording_close"
        self.unit: str = _call("recording_unit", self._open).decode()
        self.model = Model.__new__(Model)
        self.model._handle = _call("recording_model", self._open)

    def close(self) -> None:
        self.model.close()
        super().close()

    def _output(self, index: int) -> Segment:
        memory, address, size = _stretch("recording_output", self._open, index)
        return Segment(
            memory, address, bytes(_call("recording_output_byte", self._open, index, at) for at in range(size))
        )

    def __iter__(self) -> Iterator[Record]:
        data = ctypes.create_string_buffer(constants()["COMMAND_BYTES"])
        while _call("recording_next", self._open, data) == 1:
            outputs = [self._output(index) for index in range(_call("recording_load", self._open))]
            yield Record(Command(data.raw), _call("recording_origin", self._open).decode(errors="replace"), outputs)
