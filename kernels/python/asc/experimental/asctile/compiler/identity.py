"""Tells whether two runs of the front end have built the same kernel.

A kernel can reach a constant by any route that Python has, so no list of its inputs is complete. What it builds from
them is.
"""

from collections.abc import Hashable
from typing import Any

from .ir import Block, Kernel, Pointer, Scalar, Tile


def identity(kernel: Kernel) -> Hashable:
    numbers: dict[object, int] = {}

    def of(value: Any) -> Hashable:
        if isinstance(value, tuple):
            return tuple(map(of, value))
        if not isinstance(value, Scalar | Tile | Pointer):
            return repr(value)  # 1, 1.0 and True are equal, and so are 0.0 and -0.0
        if value in numbers:
            return numbers[value]
        numbers[value] = len(numbers)
        return type(value).__name__, *vars(value).values()

    def of_block(block: Block) -> Hashable:
        return tuple(
            (
                (op.kind, op.line, op.split, *op.args),
                of((*op.args.values(), *op.results, op.target)),
                *map(of_block, op.blocks),
            )
            for op in block
        )

    return of(tuple(kernel.parameters)), of_block(kernel.body)
