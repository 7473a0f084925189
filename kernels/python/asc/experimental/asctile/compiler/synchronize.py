"""Orders the pipes of one core with flags and barriers.

Two accesses that conflict are ordered in the innermost block that holds both: a set after the earlier statement and a
wait before the later one, so the pair stays balanced whichever way branches go. In a loop, a statement also waits for
conflicts of the block's previous run; such a flag is set once before the outermost loop and consumed after it.
"""

from collections import defaultdict
from dataclasses import dataclass

from .machine import Access, Body, Statement, spans, walk

_EVENT_IDS = 5  # the next is for tile::Await, and the vendor reserves the rest


@dataclass
class _Edge:
    event: str
    source: Statement
    sink: Statement
    depth: int
    outermost_loop: Statement | None  # if the edge comes from the previous run


class _Synchronizer:
    def __init__(self) -> None:
        self.edges: list[_Edge] = []
        self.before: dict[Statement, Body] = defaultdict(list)
        self.after: dict[Statement, Body] = defaultdict(list)

    def analyse(self, body: Body, loops: tuple[Statement, ...]) -> None:
        for statement in body:
            for inner in statement.blocks:
                self.analyse(inner, (*loops, statement) if statement.is_loop else loops)
        accesses = {statement: statement.all_accesses() for statement in body}
        active = [statement for statement in body if accesses[statement]]
        found: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for sink, statement in enumerate(active):
            # Negative positions are the previous run.
            earlier = [(at, accesses[active[at]]) for at in range(sink - 1, sink - len(active) if loops else -1, -1)]
            if loops:
                earlier.append((sink - len(active), _against_itself(statement)))
            for (source_pipe, sink_pipe), source in sorted(_nearest(accesses[statement], earlier).items()):
                pairs = found[f"{source_pipe}_{sink_pipe}"]
                if source_pipe == sink_pipe:
                    self.before[statement].append(Statement(f"PipeBarrier<PIPE_{sink_pipe}>();", statement.line))
                elif not pairs or source > pairs[-1][0]:  # else an earlier wait already covers it
                    pairs.append((source, sink))
        for event, pairs in found.items():
            for source, sink in pairs:
                if source >= 0 or source + len(active) > pairs[-1][0]:
                    loop = loops[0] if source < 0 else None
                    self.edges.append(_Edge(event, active[source], active[sink], len(loops), loop))

    def assign_flags(self, program: Body) -> None:
        places = spans(program)
        busy: dict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
        for edge in sorted(self.edges, key=lambda edge: -edge.depth):
            loop = edge.outermost_loop
            if loop is None:
                begin, end = places[edge.source][1] + 0.3, places[edge.sink][0] - 0.3
            else:
                begin, end = places[loop][0] - 0.4, places[loop][1] + 0.4
            free = [i for i in range(_EVENT_IDS) if all(b > end or e < begin for b, e in busy[edge.event, i])]
            if not free:
                # Waiting for all that the source pipe has been given is slower, but needs no ID of its own.
                self.before[edge.sink].append(Statement(f"tile::Await<HardEvent::{edge.event}>();", edge.sink.line))
                continue
            number = min(free, key=lambda i: len(busy[edge.event, i]))
            busy[edge.event, number].append((begin, end))
            flag = f"Flag<HardEvent::{edge.event}>(EVENT_ID{number});"
            self.after[edge.source].append(Statement(f"Set{flag}", edge.source.line))
            self.before[edge.sink].append(Statement(f"Wait{flag}", edge.sink.line))
            if loop is not None:
                self.before[loop].append(Statement(f"Set{flag}", loop.line))
                self.after[loop].append(Statement(f"Wait{flag}", loop.line))

    def rewrite(self, body: Body) -> Body:
        for statement in body:
            statement.blocks = [self.rewrite(inner) for inner in statement.blocks]
        return [each for middle in body for each in (*self.before[middle], middle, *self.after[middle])]


def _against_itself(statement: Statement) -> set[Access]:
    """What the statement's previous run leaves unordered. Its own blocks see to all but pairs across two branches."""
    if not statement.blocks:
        return set(statement.accesses)
    sides = [{access for each in walk(block) for access in each.accesses} for block in statement.blocks]
    if len(sides) < 2:
        return set()
    return {x for a in sides[0] for b in sides[1] if a.conflicts(b) for x in (a, b)}


def _nearest(own: set[Access], earlier: list[tuple[int, set[Access]]]) -> dict[tuple[str, str], int]:
    """For each pair of pipes, the last of the earlier statements that conflicts."""
    nearest: dict[tuple[str, str], int] = {}
    for access in own:
        between: list[Access] = []
        for position, others in earlier:
            conflicts = [other for other in others if other.conflicts(access)]
            for other in conflicts:
                if other.pipe != access.pipe or _needs_barrier(other, access, between):
                    key = other.pipe, access.pipe
                    nearest[key] = max(position, nearest.get(key, position))
            between += [other for other in conflicts if other.pipe != access.pipe]
    return nearest


def _needs_barrier(first: Access, second: Access, between: list[Access]) -> bool:
    """S keeps its order, and the Ascend C compiler orders V. A round trip through another pipe orders any."""
    if first.pipe in ("S", "V") or first.keeps_order or second.keeps_order:
        return False
    return not any(first.conflicts(other) for other in between)


def synchronize(program: Body) -> Body:
    synchronizer = _Synchronizer()
    synchronizer.analyse(program, ())
    synchronizer.assign_flags(program)
    return synchronizer.rewrite(program)
