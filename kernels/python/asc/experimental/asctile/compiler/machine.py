"""The lower form of a kernel: Ascend C statements, with the buffers and scalars that each touches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from ..enums import TensorLocation
from ..errors import Line
from .ir import Scalar


class Core(Enum):
    CUBE = "cube"
    VECTOR = "vector"

    @property
    def other(self) -> "Core":
        return Core.VECTOR if self == Core.CUBE else Core.CUBE


@dataclass(eq=False)
class Buffer:
    name: str
    element: str
    element_bytes: int
    location: TensorLocation | None  # None is the block's workspace in GM
    size: int
    line: Line
    copy: tuple[int, ...] = ()
    useful_size: int = 0  # temporary space grows up to this, if there is room
    is_remote: bool = False  # another core writes it
    address: int = 0

    def overlaps(self, other: "Buffer") -> bool:
        return (
            self.location == other.location
            and self.address < other.address + other.size
            and other.address < self.address + self.size
        )


@dataclass(frozen=True)
class Access:
    buffer: Buffer
    pipe: str
    writes: bool
    keeps_order: bool = False  # needs no barrier against its own pipe

    def conflicts(self, other: "Access") -> bool:
        return (self.writes or other.writes) and self.buffer.overlaps(other.buffer)


@dataclass(eq=False)
class Statement:
    """With `blocks`, the text heads a loop or a branch. Scalar work has no `core`: it runs where needed."""

    text: str
    line: Line
    core: Core | None = None
    accesses: list[Access] = field(default_factory=list)
    uses: set[Scalar] = field(default_factory=set)
    defines: Scalar | None = None
    blocks: list[list["Statement"]] = field(default_factory=list)
    is_loop: bool = False
    claims: Buffer | None = None  # the buffer is live from here on, though not yet touched
    sends: Access | None = None  # a write into the other core's buffer
    meets_other_core: bool = False

    def all_accesses(self) -> set[Access]:
        return {access for statement in walk([self]) for access in statement.accesses}


Body = list[Statement]


def walk(body: Body) -> Iterator[Statement]:
    for statement in body:
        yield statement
        for inner in statement.blocks:
            yield from walk(inner)


def spans(body: Body) -> dict[Statement, tuple[int, int]]:
    """The first and the last position of each statement, with all that it holds, in the order of the source."""
    return {each: (at, at + sum(1 for _ in walk([each])) - 1) for at, each in enumerate(walk(body))}


def round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit
