"""The typed IR: a tree of operations on scalars and tiles.

A value is written once, by the operation that lists it among its results. Only an operation's `target` changes in
place: an accumulator, or a variable that carries a value out of a branch or round a loop.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod
from typing import Any

from ..dtypes import DataType
from ..enums import DistribMode, TensorLocation
from ..errors import Line


@dataclass(eq=False)
class Scalar:
    dtype: DataType
    name: str = ""


@dataclass(eq=False)
class Tile:
    shape: tuple[int, ...]
    dtype: DataType
    location: TensorLocation
    name: str = ""

    @property
    def size(self) -> int:
        return prod(self.shape)

    def __str__(self) -> str:
        return f"{self.dtype}{list(self.shape)}"


@dataclass(eq=False)
class Pointer:
    dtype: DataType
    name: str
    array: int  # pointers to one array share this number


Value = Scalar | Tile
Index = Scalar | int


@dataclass(eq=False)
class Op:
    """`args` holds values, constants and tuples of both. Loops ("for") and branches ("if") have `blocks`."""

    kind: str
    line: Line
    args: dict[str, Any]
    results: list[Any] = field(default_factory=list)
    target: Any = None
    blocks: list[list["Op"]] = field(default_factory=list)
    copy: tuple[int, ...] = ()  # which copy of each unrolled loop it lies in
    split: DistribMode | None = None  # of the cv_strategy that it lies in

    @property
    def result(self) -> Any:
        return self.results[0]

    def operands(self) -> Iterator[Value]:
        for arg in (*self.args.values(), self.target):
            for value in arg if isinstance(arg, tuple) else (arg,):
                if isinstance(value, Scalar | Tile):
                    yield value

    def tiles(self) -> Iterator[Tile]:
        return (value for value in self.operands() if isinstance(value, Tile))


Block = list[Op]


@dataclass
class Kernel:
    name: str
    line: Line
    parameters: list[Scalar | Pointer]
    body: Block
    cv_ratio: int


GM_READS = ("load", "load_scalar", "gather")
GM_WRITES = ("store", "scatter")


def walk(block: Block) -> Iterator[Op]:
    """Every operation, in the order of the source."""
    for op in block:
        yield op
        for inner in op.blocks:
            yield from walk(inner)


class Timeline:
    """Positions in the order of the source, to ask what can happen between two operations."""

    def __init__(self, body: Block) -> None:
        self.ops = list(walk(body))
        self.position = {op: index for index, op in enumerate(self.ops)}
        self._loops = [
            (self.position[op], self.position[op] + sum(1 for _ in walk(op.blocks[0])))
            for op in self.ops
            if op.kind == "for"
        ]

    def reach(self, definition: Op, use: Op) -> range:
        """The positions that can run after a definition and before one of its uses."""
        first, last = self.position[definition], self.position[use]
        ends = [end + 1 for begin, end in self._loops if first < begin <= last <= end]
        return range(first + 1, max([last, *ends]))
