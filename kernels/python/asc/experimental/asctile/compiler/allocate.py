"""Gives each buffer its address."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..enums import TensorLocation as At
from ..errors import blame
from .machine import Body, Buffer, round_up, spans, walk
from .target import Target

_ALIGNMENT = {None: 512, At.UB: 32, At.L1: 32, At.L0A: 512, At.L0B: 512, At.L0C: 1024, At.BT: 64}


@dataclass
class _Life:
    first: int
    last: int
    pipes: set[str] = field(default_factory=set)


def _lives(program: Body) -> dict[Buffer, _Life]:
    places = spans(program)
    lives: dict[Buffer, _Life] = {}
    claims = {statement.claims: places[statement][0] for statement in walk(program) if statement.claims}
    for statement in walk(program):
        at = places[statement][0]
        for access in statement.accesses:
            life = lives.setdefault(access.buffer, _Life(min(at, claims.get(access.buffer, at)), at))
            life.last = at
            life.pipes.add(access.pipe)
    loops = [span for statement, span in places.items() if statement.is_loop]
    for life in lives.values():
        # What was made before a loop and is used in it has to last through all iterations.
        life.last = max([life.last, *(end for begin, end in loops if life.first < begin <= life.last)])
    return lives


def _may_share(a: Buffer, b: Buffer, lives: dict[Buffer, _Life], reuse: int) -> bool:
    one, other = lives[a], lives[b]
    if reuse == 0 or a.is_remote or b.is_remote or (one.first <= other.last and other.first <= one.last):
        return False
    # Sharing within the vector pipe delays nothing. Copies of an unrolled body never share more, so they still overlap.
    return one.pipes | other.pipes == {"V"} or (
        reuse == 2 and all(p == q for p, q in zip(a.copy, b.copy, strict=False))
    )


def _place(buffers: list[Buffer], lives: dict[Buffer, _Life], reuse: int) -> int:
    for count, buffer in enumerate(buffers):
        buffer.address = 0
        rivals = [
            other for other in buffers[:count] if buffer.useful_size or not _may_share(buffer, other, lives, reuse)
        ]
        for other in sorted(rivals, key=lambda rival: rival.address):
            if buffer.overlaps(other):
                buffer.address = round_up(other.address + other.size, _ALIGNMENT[buffer.location])
    return max(buffer.address + buffer.size for buffer in buffers)


def allocate(programs: list[Body], target: Target, reuse: int | None) -> int:
    """Returns the bytes of workspace that a block needs. With no `reuse`, each memory takes the least that fits."""
    lives = {buffer: life for program in programs for buffer, life in _lives(program).items()}
    memories: dict[At | None, list[Buffer]] = defaultdict(list)
    for buffer in sorted(lives, key=lambda buffer: buffer.useful_size != 0):
        memories[buffer.location].append(buffer)
    for location, buffers in memories.items():
        if location is None:
            continue
        capacity = target.capacity(location) // 32 * 32
        if not any(_place(buffers, lives, level) <= capacity for level in ((0, 1, 2) if reuse is None else (reuse,))):
            _overflow(buffers, target, location, reuse)
        temporary = buffers[-1]
        if temporary.useful_size:
            limit = min([capacity, *(other.address for other in buffers if other.address > temporary.address)])
            temporary.size = min(temporary.useful_size, limit - temporary.address)
    return round_up(_place(memories[None], lives, 0), 512) if memories.get(None) else 0


def _overflow(buffers: list[Buffer], target: Target, location: At, reuse: int | None) -> None:
    capacity = target.capacity(location)
    largest = sorted(buffers, key=lambda buffer: -buffer.size)[:3]
    listed = ", ".join(f"{buffer.size} in line {buffer.line.number}" for buffer in largest)
    advice = "use smaller tiles or a lower unroll_factor" + ("" if reuse in (None, 2) else ", or raise reuse_alloc")
    crossing = [buffer for buffer in buffers if buffer.address + buffer.size > capacity // 32 * 32]
    with blame(crossing[0].line):
        raise RuntimeError(
            f"the tiles need {max(buffer.address + buffer.size for buffer in buffers)} bytes of {location}, but "
            f"{target.name} has {capacity} (the largest: {listed}); {advice}"
        )
