"""Gives each kind of core its own program: its calls, and the scalar work and control flow that they need."""

from dataclasses import replace

from ..errors import UnsupportedError, blame
from .ir import Scalar
from .machine import Body, Core, Statement


def program_of(body: Body, core: Core) -> Body:
    needed: set[Scalar] = set()
    kept: set[Statement] = set()

    def mark(block: Body) -> bool:
        for statement in reversed(block):
            has_work = any([mark(inner) for inner in statement.blocks])
            if has_work or statement.defines in needed or (statement.core == core and statement.defines is None):
                if statement.core == core.other:
                    with blame(statement.line):
                        raise UnsupportedError(
                            "this scalar comes from UB, so only the vector cores have it, but work of the cube core "
                            "depends on it; pass it as an argument, or load it from an array that the kernel only reads"
                        )
                kept.add(statement)
                needed.update(statement.uses)
        return not kept.isdisjoint(block)

    def select(block: Body) -> Body:
        return [
            replace(each, blocks=[select(inner) for inner in each.blocks])
            if each in kept
            else Statement("", each.line, claims=each.claims)
            for each in block
            if each in kept or each.claims is not None
        ]

    known = -1
    while known != len(kept):
        known = len(kept)
        mark(body)
    return select(body)
