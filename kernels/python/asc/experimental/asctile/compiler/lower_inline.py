"""Ascend C that the kernel's author has written."""

from . import ir
from .lowering import Lowering, lowers
from .machine import Core


def _spelt(low: Lowering, part: object) -> str:
    if isinstance(part, ir.Tile):
        return low.read(part)
    if isinstance(part, ir.Pointer):
        return low.name(part, part.name)
    return part if isinstance(part, str) else low.scalar(part)


@lowers("inline")
def _inline(low: Lowering, op: ir.Op) -> None:
    if op.args["before_function"]:
        low.preamble[op.line] = "".join(op.args["parts"])
        return
    # Nothing says what the code does to the memory that it is given, or on which pipe.
    tiles = list(op.tiles())
    fence = "PipeBarrier<PIPE_ALL>();" * bool(tiles or op.args["pointers"])
    for core in [Core.VECTOR] if tiles else list(Core) if low.is_mixed else [low.main_core]:
        text = "".join(_spelt(low, part) for part in op.args["parts"])
        low.emit(f"{fence}{text}\n{fence}", core, "V")


@lowers("inline_vf")
def _inline_vf(low: Lowering, op: ir.Op) -> None:
    result = low.write(op.result)
    text = "".join(result if part is None else _spelt(low, part) for part in op.args["parts"])
    low.vector(f"__VEC_SCOPE__ {{{text}\n}}")
