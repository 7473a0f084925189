"""Computes a carried tile straight into its variable, where that saves the copy at the end of a loop's body."""

from .ir import Block, Kernel, Tile, walk

_IN_PLACE = ("binary", "unary", "relu", "fill")


def _coalesce(block: Block, viewed: set[Tile]) -> None:
    producers = {op.result: position for position, op in enumerate(block) if op.kind in _IN_PLACE}
    for assign in block:
        if assign.kind != "assign" or assign.args["x"] not in producers or assign.target in viewed:
            continue
        position = producers[assign.args["x"]]
        old_value_is_needed = any(
            op is not assign and assign.target in op.tiles() for op in walk(block[position + 1 :])
        )
        # A variable that this block declares is being given its first value, and will change while the tile lives on.
        if not old_value_is_needed and not any(assign.target in op.results for op in block):
            block[position].args.setdefault("into", assign.target)


def coalesce(kernel: Kernel) -> None:
    viewed = {op.args["x"] for op in walk(kernel.body) if op.kind == "view"}
    for op in walk(kernel.body):
        for block in op.blocks:
            _coalesce(block, viewed)
