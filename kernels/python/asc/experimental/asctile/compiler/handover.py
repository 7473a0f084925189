"""Synchronises tiles that one kind of core writes into the other's memory.

The sender raises a "ready" flag after the write. In a loop, the receiver raises a "free" flag after its last use, and
the sender waits for that before it writes again. A signal counts as a write of the buffer, so that the receiver's own
synchronisation orders its other pipes around it.
"""

from ..errors import Line, UnsupportedError, blame
from .ir import Scalar
from .machine import Access, Body, Core, Statement, walk


class _Handovers:
    def __init__(self, flags: int) -> None:
        self.flags = flags - 1  # the last is for barriers
        self.used = dict.fromkeys(Core, 0)
        self.first: Body = []
        self.last: Body = []

    def take_flag(self, receiver: Core) -> int:
        if self.used[receiver] == self.flags:
            raise UnsupportedError(
                f"the {receiver.value} core has no flag left for this copy: {self.flags} serve all copies between cube "
                "and vector cores; lower unroll_factor, or make a run-time loop of repeated copies"
            )
        self.used[receiver] += 1
        return self.used[receiver] - 1

    def visit(self, body: Body, in_loop: bool) -> None:
        for statement in list(body):
            for inner in statement.blocks:
                self.visit(inner, in_loop or statement.is_loop)
            if statement.sends is not None and statement.core is not None:
                with blame(statement.line):
                    self.connect(body, statement, statement.sends, statement.core, in_loop)

    def connect(self, body: Body, send: Statement, write: Access, sender: Core, in_loop: bool) -> None:
        def signal(
            call: str, core: Core, pipe: str, flag: int, line: Line = send.line, marks: bool = False
        ) -> Statement:
            accesses = [Access(buffer, pipe, True, keeps_order=True)] * marks
            return Statement(f"CrossCore{call}Flag<2, PIPE_{pipe}>({flag});", line, core, accesses)

        buffer, receiver = write.buffer, sender.other
        buffer.is_remote = send.meets_other_core = True
        uses = [(top, a.pipe) for top in body for inner in walk([top]) for a in inner.accesses if a.buffer is buffer]
        (first_use, first_pipe), (last_use, last_pipe) = uses[0], uses[-1]
        ready = self.take_flag(receiver)
        body.insert(body.index(send) + 1, signal("Set", sender, write.pipe, ready))
        body.insert(body.index(first_use), signal("Wait", receiver, first_pipe, ready, marks=True))
        if in_loop:
            free = self.take_flag(sender)
            last_pipe = "V" if last_pipe == "S" else last_pipe
            body.insert(body.index(send), signal("Wait", sender, write.pipe, free))
            body.insert(body.index(last_use) + 1, signal("Set", receiver, last_pipe, free, last_use.line, marks=True))
            self.first.append(signal("Set", receiver, last_pipe, free))
            self.last.append(signal("Wait", sender, write.pipe, free))


def _check_all_cores_meet(body: Body) -> None:
    """Under a condition on sub_block_idx(), some cores would wait for a flag that the others never raise."""
    differing: set[Scalar] = set()
    for statement in walk(body):
        if statement.defines and (statement.text.endswith("= GetSubBlockIdx();") or statement.uses & differing):
            differing.add(statement.defines)
        if statement.blocks and statement.uses & differing:
            differing.update(inner.defines for inner in walk([statement]) if inner.defines)
            for inner in (inner for inner in walk([statement]) if inner.meets_other_core):
                with blame(inner.line):
                    raise UnsupportedError(
                        f"cube and vector cores meet here, but line {statement.line.number} lets only some of them "
                        "through, since it depends on sub_block_idx(); copy the tile before that line"
                    )


def insert_handovers(body: Body, flags: int, cv_ratio: int) -> None:
    handovers = _Handovers(flags)
    handovers.visit(body, False)
    body[:] = handovers.first + body + handovers.last
    if cv_ratio == 2:
        _check_all_cores_meet(body)
