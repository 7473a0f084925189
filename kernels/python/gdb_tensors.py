"""For gdb: `print` shows a tensor's values, and $values(TENSOR_OR_POINTER) gives them to an expression.

It reads the map that kernels/runtime/debugger.cpp leaves in the program, and never calls into it.
"""

import json
import math
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import gdb  # type: ignore[import-not-found,import-untyped,unused-ignore]
import gdb.types  # type: ignore[import-not-found,import-untyped,unused-ignore]

_ADDRESS_MASK = (1 << 48) - 1  # above lies the tag of a GM pointer's allocation
_LOCAL_BITS = 32
_UNSIZED = 16  # the elements that are shown of a tensor which has no size


def _minifloat(code: int, exponent_bits: int, fraction_bits: int, bias: int) -> float:
    exponent, fraction = (code >> fraction_bits) % (1 << exponent_bits), code % (1 << fraction_bits)
    value = math.ldexp(fraction + (exponent != 0 and 1 << fraction_bits), max(exponent, 1) - bias - fraction_bits)
    return -value if code >> (exponent_bits + fraction_bits) else value


def _hifloat8(code: int) -> float:
    """A prefix code says how many of the bits are the exponent's."""
    sign, rest = -1 if code & 0x80 else 1, code & 0x7F
    if rest in (0, 0x6F):
        return sign * math.inf if rest else math.nan if code else 0.0
    if rest < 8:
        return math.ldexp(sign, rest - 23)
    exponent_bits, fraction_bits = (0, 3) if rest < 16 else (1, 3) if rest < 32 else (rest // 32 + 1, 4 - rest // 32)
    field, exponent = (rest >> fraction_bits) % (1 << exponent_bits), 0
    if exponent_bits:
        top = 1 << (exponent_bits - 1)
        exponent = (top + field % top) * (-1 if field >= top else 1)
    return sign * math.ldexp(1 + rest % (1 << fraction_bits) / (1 << fraction_bits), exponent)


# The formats that gdb has no type for: their bits, and the value of a code.
_FORMATS: dict[str, tuple[int, Callable[[int], float]]] = {
    "BFloat16": (16, lambda code: struct.unpack("<f", struct.pack("<I", code << 16))[0]),
    "Fp8E4M3": (8, lambda code: math.nan if code & 0x7F == 0x7F else _minifloat(code, 4, 3, 7)),
    "Fp8E5M2": (8, lambda code: struct.unpack("<e", bytes([0, code]))[0]),
    "Fp8E8M0": (8, lambda code: math.nan if code == 0xFF else math.ldexp(1, code - 127)),
    "HiFloat8": (8, _hifloat8),
    "Fp4E2M1": (4, lambda code: _minifloat(code, 2, 1, 1)),
    "Fp4E1M2": (4, lambda code: _minifloat(code, 1, 2, 1)),
    "Int4": (4, lambda code: code - 16 * (code >= 8)),
}


def _read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def _number_at(address: int, size: int = 8) -> int:
    return int.from_bytes(_read(address, size), "little")


def _word_of(symbol: str) -> int:
    return _number_at(int(gdb.parse_and_eval(f"(unsigned long) &'{symbol}'")))


def _enumerator(value: Any) -> str:
    return str(value).rpartition("::")[2]


@dataclass
class Place:
    """Simulated memory from some address on."""

    space: str
    address: int
    host: int  # where those bytes lie in the process
    room: int  # up to the memory's end
    remark: str = ""


class Chip:
    def __init__(self) -> None:
        if not gdb.selected_inferior().pid or not (text := _word_of("ascsim_debug_map")):
            raise gdb.GdbError("no kernel has run yet")
        letters = gdb.Value(text).cast(gdb.lookup_type("char").pointer())
        self._map = json.loads(letters.string())

    def _core(self) -> dict[str, Any] | None:
        cores: list[dict[str, Any]] = self._map["cores"]
        if function := _number_at(self._map["function"]):
            return cores[_number_at(function + self._map["function_core"], 4)]
        scalar = _word_of("ascsim::core::Scalar::current_")
        return next((core for core in cores if core["scalar"] == scalar), None)

    def _remark(self) -> str:
        core = self._core()
        if core is None or _number_at(self._map["function"]):
            return ""
        if not core["backlog"]:
            return "earlier calls may be unfinished; run with --in-order"
        backlog = _number_at(core["backlog"])
        return f"{backlog} earlier instructions still wait" if backlog else ""

    def local(self, number: int, address: int) -> Place:
        if number >= len(self._map["spaces"]):
            raise gdb.GdbError("it has no memory yet")
        space = self._map["spaces"][number]
        if (core := self._core()) is None:
            raise gdb.GdbError("no core is running; stop in a kernel")
        if space not in core["memories"]:
            raise gdb.GdbError(f"{core['name']} has no {space}")
        host, size = core["memories"][space]
        return Place(f"{space} of {core['name']}", address, host + address, max(size - address, 0), self._remark())

    def pointed_at(self, pointer: int) -> Place:
        start, size = _number_at(self._map["gm"]), _number_at(self._map["gm_bytes"])
        if 0 <= (address := (pointer & _ADDRESS_MASK) - start) < size:
            return Place("GM", address, start + address, size - address, self._remark())
        windows, spaces = _number_at(self._map["local"]), self._map["spaces"]
        if windows and 0 < (number := ((pointer - windows) >> _LOCAL_BITS) + 1) < len(spaces):
            return self.local(number, pointer % (1 << _LOCAL_BITS))
        raise gdb.GdbError(f"{pointer:#x} is no address of the chip" if pointer else "it has no memory yet")


class Elements:
    """Those of a tensor, or behind a pointer."""

    def __init__(self, value: Any) -> None:
        value = _referenced(value)
        kind = value.type.strip_typedefs()
        is_pointer = kind.code == gdb.TYPE_CODE_PTR
        if not is_pointer and not _is_tensor(kind):
            raise gdb.GdbError(f"a {value.type} is neither a tensor nor a pointer")
        self.type = (kind.target() if is_pointer else kind.template_argument(0)).strip_typedefs().unqualified()
        if "TensorTrait<" in (self.type.tag or ""):
            self.type = self.type.template_argument(0).strip_typedefs()
        is_packed = (self.type.tag or "").startswith("ascsim::api::Packed<")
        self.name = (
            _enumerator(self.type.template_argument(0)) if is_packed else str(self.type).replace("_Float16", "half")
        )
        self.bits: int
        self._decode: Callable[[int], float] | None
        self.bits, self._decode = _FORMATS[self.name] if is_packed else (8 * self.type.sizeof, None)
        if is_pointer:
            self.place, self.size = Chip().pointed_at(int(value)), 0
        elif kind.tag.startswith("AscendC::GlobalTensor<"):
            self.place, self.size = Chip().pointed_at(int(value["address_"])), int(value["bufferSize_"])
        else:
            fields = value["address_"]
            self.place = Chip().local(int(fields["place"]["space"]), int(fields["bufferAddr"]))
            self.size = 8 * int(fields["dataLen"]) // self.bits
        self.count = min(self.size or _UNSIZED, 8 * self.place.room // self.bits)

    def _decoded(self, index: int) -> float:
        assert self._decode is not None
        word = _number_at(self.place.host + index * self.bits // 8, max(self.bits // 8, 1))
        return self._decode((word >> (index * self.bits % 8)) % (1 << self.bits))

    def _pointer(self) -> Any:
        return gdb.Value(self.place.host).cast(self.type.pointer())

    def __iter__(self) -> Iterator[Any]:
        for index in range(self.count):
            if self._decode is not None:
                yield gdb.Value(self._decoded(index)).cast(gdb.lookup_type("float"))
            elif self.bits == 8 and self.type.code != gdb.TYPE_CODE_BOOL:
                yield int(self._pointer()[index])  # not as a character
            else:
                yield self._pointer()[index]

    def as_value(self, count: int | None) -> Any:
        """A pointer that gdb can follow, or an array of `count` elements. A converted format has only the array."""
        if count is not None and not 0 < count <= 8 * self.place.room // self.bits:
            raise gdb.GdbError(f"{count} elements do not lie within {self.place.space}")
        if self._decode is None:
            return (
                self._pointer().cast(self.type.array(count - 1).pointer()).dereference() if count else self._pointer()
            )
        numbers = [self._decoded(index) for index in range(count or max(self.count, 1))]
        return gdb.Value(struct.pack(f"<{len(numbers)}f", *numbers), gdb.lookup_type("float").array(len(numbers) - 1))


def _referenced(value: Any) -> Any:
    is_reference = value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if is_reference else value


def _is_tensor(kind: Any) -> bool:
    name = kind.tag or ""
    return name.startswith(("AscendC::LocalTensor<", "AscendC::GlobalTensor<")) and name.endswith(">")


class TensorPrinter:
    def __init__(self, value: Any) -> None:
        self._elements: Elements | None = None
        try:
            elements = self._elements = Elements(value)
        except (gdb.GdbError, gdb.error) as error:
            self._text = f"<a tensor: {error}>"
            return
        place = elements.place
        self._text = f"{elements.name}[{elements.size or ''}] at {place.address:#x} in {place.space}"
        self._text += f" ({place.remark})" if place.remark else ""

    def to_string(self) -> str:
        return self._text

    def children(self) -> Iterator[tuple[str, Any]]:
        return ((f"[{index}]", element) for index, element in enumerate(self._elements or ()))

    def display_hint(self) -> str:
        return "array"


class Values(gdb.Function):  # type: ignore[misc,unused-ignore]
    """$values(TENSOR_OR_POINTER)[i] is one element, and $values(TENSOR_OR_POINTER, n) an array of the first n."""

    def invoke(self, *arguments: Any) -> Any:
        if len(arguments) not in (1, 2):
            raise gdb.GdbError("write $values(TENSOR_OR_POINTER) or $values(TENSOR_OR_POINTER, COUNT)")
        return Elements(arguments[0]).as_value(int(arguments[1]) if arguments[1:] else None)


def _printer_for(value: Any) -> TensorPrinter | None:
    return TensorPrinter(value) if _is_tensor(gdb.types.get_basic_type(value.type)) else None


gdb.pretty_printers.append(_printer_for)
Values("values")
