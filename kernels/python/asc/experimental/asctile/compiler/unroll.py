"""Unrolls loops. Each copy of a body has its own tiles, so one copy loads while another computes."""

from dataclasses import replace
from typing import Any

from ..dtypes import bool_, int64
from .ir import Block, Kernel, Op, Scalar, Tile, Value


def _clone(block: Block, copy: int, fresh: dict[Value, Value]) -> Block:
    def renamed(arg: Any) -> Any:
        if isinstance(arg, tuple):
            return tuple(map(renamed, arg))
        return fresh.get(arg, arg) if isinstance(arg, Scalar | Tile) else arg

    out = []
    for op in block:
        fresh.update({result: replace(result) for result in op.results})
        args = {role: renamed(arg) for role, arg in op.args.items()}
        blocks = [_clone(inner, copy, fresh) for inner in op.blocks]
        out.append(
            Op(op.kind, op.line, args, [fresh[r] for r in op.results], renamed(op.target), blocks, (copy, *op.copy))
        )
    return out


def _unroll(loop: Op, before: Block) -> None:
    def compute(into: Block, symbol: str, *values: Any, name: str = "") -> Scalar:
        result = Scalar(bool_ if symbol == "precedes" else int64, name)
        into.append(Op("scalar", loop.line, {"symbol": symbol, "values": values}, [result]))
        return result

    def steps(count: int) -> Any:
        return step * count if isinstance(step, int) else compute(before, "*", step, count)

    start, stop, step, factor = (loop.args[key] for key in ("start", "stop", "step", "unroll"))
    trips = len(range(start, stop, step)) if all(isinstance(bound, int) for bound in (start, stop, step)) else None
    factor = factor if trips is None else min(factor, trips)
    if factor <= 1:
        return
    body = _clone(loop.blocks[0], 0, {})
    for copy in range(1, factor):
        counter = compute(body, "+", loop.result, steps(copy), name=loop.result.name)
        inner = _clone(loop.blocks[0], copy, {loop.result: counter})
        if trips is not None and trips % factor == 0:
            body += inner
        else:
            condition = compute(body, "precedes", counter, stop, step)
            body.append(Op("if", loop.line, {"condition": condition}, blocks=[inner, []]))
    loop.args["step"], loop.blocks = steps(factor), [body]


def _visit(block: Block) -> Block:
    out: Block = []
    for op in block:
        op.blocks = [_visit(inner) for inner in op.blocks]
        if op.kind == "for":
            _unroll(op, out)
        out.append(op)
    return out


def unroll(kernel: Kernel) -> None:
    kernel.body = _visit(kernel.body)
