"""Removes operations whose results nothing uses."""

from .ir import GM_WRITES, Block, Kernel, Op, Value

_EFFECTS = (*GM_WRITES, "print", "assert", "inline")


def prune(kernel: Kernel, keep: tuple[str, ...] = ()) -> None:
    """Operations of the kinds in `keep` stay too."""
    roots = (*_EFFECTS, *keep)
    live: set[Value] = set()
    kept: set[Op] = set()

    def mark(block: Block) -> bool:
        for op in reversed(block):
            has_work = any([mark(inner) for inner in op.blocks])
            if has_work or op.kind in roots or op.target in live or not live.isdisjoint(op.results):
                kept.add(op)
                live.update(op.operands())
        return not kept.isdisjoint(block)

    def sweep(block: Block) -> None:
        block[:] = [op for op in block if op in kept]
        for op in block:
            for inner in op.blocks:
                sweep(inner)

    known = -1
    while known != len(kept):  # a loop can carry a use back to an earlier operation
        known = len(kept)
        mark(kernel.body)
    sweep(kernel.body)
