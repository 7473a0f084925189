"""Turns the IR into Ascend C statements. The rules for each kind of operation are in the lower_* modules."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ..dtypes import DataType, bool_, float32
from ..enums import TensorLocation as At
from ..errors import Line, blame
from . import ir
from .machine import Access, Body, Buffer, Core, Statement, round_up
from .target import Target

Rule = Callable[["Lowering", ir.Op], None]
_RULES: dict[str, Rule] = {}
_MOST_TEMPORARY_BYTES = 16384


def lowers(*kinds: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register


def quoted(text: str) -> str:
    """A C++ string literal."""
    encoded = text.encode(errors="surrogateescape")
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in encoded) + '"'


def literal(value: bool | int | float) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return "INT64_MIN" if value == -(2**63) else f"{value}ULL" if value >= 2**63 else str(value)
    with np.errstate(over="ignore"):
        single = np.float32(value)
    if math.isfinite(single):
        return f"{single!s}F"
    return '__builtin_nanf("")' if math.isnan(single) else "-" * (value < 0) + "__builtin_inff()"


def _bytes_of(tile: ir.Tile) -> int:
    if tile.dtype == bool_:
        return round_up(tile.size, 256) // 8
    if tile.location == At.BT:
        return round_up(tile.size, 64 // tile.dtype.sizeof()) * float32.sizeof()
    if tile.location == At.UB or len(tile.shape) == 1:
        return round_up(tile.size * tile.dtype.sizeof(), 32 if tile.location == At.UB else 64)
    return round_up(tile.shape[0], 16) * round_up(tile.shape[1], 16) * tile.dtype.sizeof()


class Lowering:
    """Naming an operand records it; `emit` then makes a statement of all that has been named."""

    def __init__(self, kernel: ir.Kernel, target: Target) -> None:
        self.kernel = kernel
        self.target = target
        self.timeline = ir.Timeline(kernel.body)
        self.producers = {result: op for op in self.timeline.ops for result in op.results}
        self.op = ir.Op("start", kernel.line, {})
        self.out: Body = []
        self.preamble: dict[Line, str] = {}  # code that stands before the kernel
        self.started: set[ir.Tile] = set()  # accumulators that a product has surely reached
        self.started_flags: dict[ir.Tile, ir.Scalar] = {}
        self._names: dict[object, str] = {}
        self._taken: set[str] = set()
        self._buffers: dict[ir.Tile, Buffer] = {}
        self._temporary: Buffer | None = None
        self._uses: set[ir.Scalar] = set()
        self._touched: list[tuple[Buffer, bool, str | None]] = []
        locations = {value.location for value in self.producers if isinstance(value, ir.Tile)}
        self.has_cube = bool(locations - {At.UB})
        self.has_vector = At.UB in locations or not self.has_cube
        self.main_core = Core.VECTOR if self.has_vector else Core.CUBE
        self.is_mixed = kernel.cv_ratio == 2 or (self.has_cube and self.has_vector)

    def lower(self, block: ir.Block) -> Body:
        outer = self.out, self.op, self.started
        self.out, self.started = [], set(self.started)
        for self.op in block:
            if "into" in self.op.args:
                self.share(self.op.result, self.op.args["into"])
            with blame(self.op.line):
                _RULES[self.op.kind](self, self.op)
        result = self.out
        self.out, self.op, self.started = outer
        return result

    def emit(self, text: str, core: Core | None = None, pipe: str = "S", **fields: Any) -> Statement:
        keeps_order = fields.pop("keeps_order", False)
        accesses = [Access(buffer, own or pipe, writes, keeps_order) for buffer, writes, own in self._touched]
        self.out.append(Statement(text, self.op.line, core, accesses, self._uses, **fields))
        self._uses, self._touched = set(), []
        return self.out[-1]

    def vector(self, text: str) -> None:
        self.emit(text, Core.VECTOR, "V")

    def name(self, key: object, hint: str) -> str:
        """A C++ name that ends in a number, which no keyword and no name of the API does after an underscore."""
        if key not in self._names:
            stem = re.sub(r"[^a-z0-9]+", "_", hint.lower()).lstrip("_0123456789").rstrip("_") or "v"
            self._names[key] = next(n for i in range(len(self._taken) + 1) if (n := f"{stem}_{i}") not in self._taken)
            self._taken.add(self._names[key])
        return self._names[key]

    def scalar(self, value: Any, dtype: DataType | None = None) -> str:
        own: DataType | None
        if isinstance(value, ir.Scalar):
            self._uses.add(value)
            text, own = self.name(value, value.name), value.dtype
        else:
            text, own = literal(value), float32 if isinstance(value, float) else None
        return text if dtype is None or dtype == own else f"static_cast<{dtype.cpp}>({text})"

    def scalars(self, *values: Any) -> str:
        return ", ".join(map(self.scalar, values))

    def define(self, result: ir.Scalar, text: str, core: Core | None = None) -> None:
        self.emit(f"const {result.dtype.cpp} {self.name(result, result.name)} = {text};", core, defines=result)

    def global_tensor(self, op: ir.Op) -> str:
        name = self.name(op.args["pointer"], op.args["pointer"].name) + "_gm"
        name = name if op.args["shift"] == 0 else f"{name}[{self.scalar(op.args['shift'])}]"
        return name if op.args["l2_cache"] else f"tile::PastL2({name})"

    def new_buffer(self, hint: str, dtype: DataType, location: At | None, size: int) -> Buffer:
        name = self.name(object(), f"{hint or 't'}_{location or 'workspace'}")
        element = "uint8_t" if dtype == bool_ else dtype.cpp
        return Buffer(name, element, dtype.sizeof(), location, size, self.op.line, self.op.copy)

    def buffer(self, tile: ir.Tile) -> Buffer:
        if tile not in self._buffers:
            dtype = float32 if tile.location == At.BT else tile.dtype
            self._buffers[tile] = self.new_buffer(tile.name, dtype, tile.location, _bytes_of(tile))
        return self._buffers[tile]

    def share(self, view: ir.Tile, tile: ir.Tile) -> None:
        self._buffers[view] = self.buffer(tile)

    def touch(self, buffer: Buffer, writes: bool, pipe: str | None = None) -> str:
        self._touched.append((buffer, writes, pipe))
        return buffer.name

    def read(self, tile: ir.Tile, pipe: str | None = None) -> str:
        buffer = self.buffer(tile)
        name = self.touch(buffer, False, pipe)
        is_retyped = tile.location == At.UB and tile.dtype != bool_ and buffer.element != tile.dtype.cpp
        return f"{name}.ReinterpretCast<{tile.dtype.cpp}>()" if is_retyped else name

    def write(self, tile: ir.Tile) -> str:
        return self.touch(self.buffer(tile), True)

    def operand(self, value: Any, dtype: DataType) -> str:
        return self.read(value) if isinstance(value, ir.Tile) else self.scalar(value, dtype)

    def temporary(self, least: int, useful: int = 0) -> str:
        """One buffer serves all calls of the vector pipe that need temporary space."""
        if self._temporary is None:
            self._temporary = self.new_buffer("tmp", bool_, At.UB, 0)
        self._temporary.size = max(self._temporary.size, round_up(least, 32))
        useful = round_up(min(useful, max(_MOST_TEMPORARY_BYTES, 8 * least)), 32)
        self._temporary.useful_size = max(self._temporary.useful_size, self._temporary.size, useful)
        return self.touch(self._temporary, True)
