"""Puts a fence between accesses to one array that may touch the same elements.

Iterations of a loop are taken to be independent unless it asks for `gm_barrier`, or nothing could be double-buffered.
"""

from ..enums import TensorLocation
from .ir import GM_READS, GM_WRITES, Block, Kernel, Op, Tile, walk
from .machine import Core


def _unit(op: Op) -> tuple[Core, str]:
    if op.kind in GM_WRITES:
        return (Core.CUBE, "FIX") if op.args["x"].location == TensorLocation.L0C else (Core.VECTOR, "MTE3")
    return Core.CUBE if op.result.location == TensorLocation.L1 else Core.VECTOR, "MTE2"


def _apart(a: Op, b: Op) -> bool:
    if any(key not in a.args or a.args[key] != b.args.get(key) for key in ("extents", "shift")):
        return False
    axes = zip(a.args["offsets"], a.args["window"], b.args["offsets"], b.args["window"], strict=True)
    return any(isinstance(p, int) and isinstance(q, int) and (p + m <= q or q + n <= p) for p, m, q, n in axes)


def _conflict(a: Op, b: Op) -> bool:
    if a.args["pointer"].array != b.args["pointer"].array or (a.kind in GM_READS and b.kind in GM_READS):
        return False
    commute = a.args.get("atomic") is not None and a.args["atomic"] == b.args.get("atomic")
    return not commute and not _apart(a, b)


def _order(block: Block, written: set[int]) -> Block:
    out: Block = []
    pending: dict[Op, set[tuple[Core, str]]] = {}  # each earlier access, and the units that already wait for it
    for op in block:
        op.blocks = [_order(inner, written) for inner in op.blocks]
        if op.args.get("gm_barrier"):
            op.blocks[0].insert(0, Op("barrier", op.line, {}))
        accesses = [a for a in walk([op]) if "pointer" in a.args and a.args["pointer"].array in written]
        for access in accesses:
            unit = _unit(access)
            sources = {_unit(a) for a, waiting in pending.items() if unit not in waiting and _conflict(a, access)}
            if any(core != unit[0] for core, _ in sources):
                out.append(Op("barrier", op.line, {}))
                pending.clear()
                continue
            for source in sorted(sources, key=str):
                out.append(Op("fence", op.line, {"core": unit[0], "source": source[1], "destination": unit[1]}))
                for earlier in (a for a in pending if _unit(a) == source):
                    pending[earlier].add(unit)
        pending.update({access: set() for access in accesses})
        out.append(op)
    return out


def _bypass_scalar_cache(block: Block, written: set[int]) -> None:
    """The scalar unit's cache does not see stores, so a scalar of an array that the kernel writes comes through UB."""
    for op in list(block):
        for inner in op.blocks:
            _bypass_scalar_cache(inner, written)
        if op.kind == "load_scalar" and op.args["pointer"].array in written:
            tile = Tile((1,), op.args["pointer"].dtype, TensorLocation.UB, op.result.name)
            block.insert(block.index(op), Op("load", op.line, op.args | {"is_scalar": True}, [tile]))
            op.kind, op.args = "element", {"x": tile}


def written_arrays(kernel: Kernel) -> set[int]:
    stored = [op.args["pointer"] for op in walk(kernel.body) if op.kind in GM_WRITES]
    lent = [pointer for op in walk(kernel.body) if op.kind == "inline" for pointer in op.args["pointers"]]
    return {pointer.array for pointer in stored + lent}


def order_global_memory(kernel: Kernel) -> None:
    written = written_arrays(kernel)
    _bypass_scalar_cache(kernel.body, written)
    kernel.body = _order(kernel.body, written)
