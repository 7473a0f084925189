"""Shares the vector work of a `cv_strategy` between the two sub-blocks.

A copy from L0C to UB in that context gives each sub-block half of the tile. Whatever is computed from a halved tile is
halved too, whole operands are cut to fit, and stores and copies to L1 put the halves together again.
"""

from math import prod

from ..dtypes import bool_, int64
from ..enums import DistribMode
from ..enums import TensorLocation as At
from ..errors import UnsupportedError, blame
from .ir import Block, Index, Kernel, Op, Scalar, Tile, walk
from .locate import check_rows

_SAME_SHAPE = ("binary", "unary", "relu", "cast", "library", "power", "bitwise", "compare", "select", "softmax")


def _refusal(what: str) -> UnsupportedError:
    return UnsupportedError(
        f"cv_strategy cannot share {what} between the sub-blocks; split along the other axis, or use copy(distrib=)"
    )


def _is_whole_copy(op: Op) -> bool:
    return op.kind == "copy" and op.args["mode"] is None and op.args["window"] == op.args["x"].shape


def _axis_after(tile: Tile, outer: int, what: str) -> int:
    """The axis that has `outer` elements in the axes before it."""
    for axis, size in enumerate(tile.shape):
        if prod(tile.shape[:axis]) == outer and size % 2 == 0:
            return axis
    raise _refusal(what)


def _strides(tile: Tile) -> list[int]:
    return [prod(tile.shape[axis + 1 :]) for axis in range(len(tile.shape))]


def _halved(shape: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return (*shape[:axis], shape[axis] // 2, *shape[axis + 1 :])


def _result_axis(op: Op, source: Tile, axis: int) -> int | None:
    """Along which axis the result is halved if this operand is. None if the operation joins the halves."""
    outer = prod(source.shape[:axis])
    if op.kind == "store" or (_is_whole_copy(op) and op.result.location == At.L1 and len(source.shape) == 2):
        return None
    if op.kind == "softmax" and axis == len(source.shape) - 1:
        raise _refusal("a softmax along the split axis")
    if op.kind in (*_SAME_SHAPE, "assign") or (_is_whole_copy(op) and op.result.location == At.UB):
        return axis
    if op.kind == "view":
        return _axis_after(op.result, outer, "a reshape of the split axis")
    if op.kind == "reduce":
        before, size, _ = op.args["axes"]
        if before <= outer < before * size:
            raise _refusal("a reduction along the split axis")
        return _axis_after(op.result, outer if outer < before else outer // size, "this reduction")
    steps = list(zip(op.result.shape, op.args["strides"], strict=True)) if op.kind == "rearrange" else []
    if (source.shape[axis], _strides(source)[axis]) in steps:
        return steps.index((source.shape[axis], _strides(source)[axis]))
    raise _refusal(f"this operation ({op.kind})")


def _split_axes(body: Block) -> dict[Tile, int]:
    axes: dict[Tile, int] = {}
    for op in walk(body):
        if op.split and op.kind == "copy" and (op.args["x"].location, op.result.location) == (At.L0C, At.UB):
            with blame(op.line):
                if op.args["mode"] is None:
                    axes[op.result] = _first_axis(op)
    known = 0
    while known != len(axes):  # a loop can carry a halved tile back to an earlier operation
        known = len(axes)
        for op in walk(body):
            for source in (tile for tile in op.tiles() if tile in axes):
                with blame(op.line):
                    axis = _result_axis(op, source, axes[source])
                    if axis is not None and axes.setdefault(op.target or op.result, axis) != axis:
                        raise _refusal("an operation on tiles that are split along different axes")
    return axes


def _first_axis(op: Op) -> int:
    axis, multiple = (0, 2) if op.split == DistribMode.SplitByM else (1, 32)
    if not _is_whole_copy(op) or op.result.shape[axis] % multiple != 0:
        raise RuntimeError(
            f"{op.split} takes a whole tile whose size on axis {axis} is a multiple of {multiple}, "
            f"but this copy takes {op.result} of {op.args['x']}"
        )
    return axis


class _Halver:
    """Rewrites the operations while the tiles still have their whole shapes."""

    def __init__(self, body: Block, axes: dict[Tile, int]) -> None:
        self.axes = axes
        self.producers = {result: op for op in walk(body) for result in op.results}
        self.out: Block = []

    def rewrite(self, block: Block) -> Block:
        outer, self.out = self.out, []
        for op in block:
            op.blocks = [self.rewrite(inner) for inner in op.blocks]
            if any(tile in self.axes for tile in (*op.tiles(), *op.results)):
                with blame(op.line):
                    getattr(self, f"_{op.kind}", self._cut_operands)(op)
            self.out.append(op)
        result, self.out = self.out, outer
        return result

    def _compute(self, user: Op, symbol: str, *values: Index) -> Scalar:
        result = Scalar(int64)
        self.out.append(Op("scalar", user.line, {"symbol": symbol, "values": values}, [result]))
        return result

    def _own_start(self, user: Op, half: int) -> Scalar:
        sub_block = Scalar(int64)
        self.out.append(Op("query", user.line, {"name": "GetSubBlockIdx"}, [sub_block]))
        return self._compute(user, "*", sub_block, half)

    def _cut(self, user: Op, arg: object, axis: int) -> object:
        """This sub-block's half of a whole tile."""
        if isinstance(arg, tuple):
            return tuple(self._cut(user, each, axis) for each in arg)
        if not isinstance(arg, Tile) or arg in self.axes:
            return arg
        if arg.dtype == bool_:
            raise _refusal("a mask that was computed from whole tiles")
        half = Tile(_halved(arg.shape, axis), arg.dtype, At.UB, arg.name)
        if self.producers[arg].kind == "fill":
            self.out.append(Op("fill", user.line, dict(self.producers[arg].args), [half]))
        else:
            offsets = tuple(self._own_start(user, n) if at == axis else 0 for at, n in enumerate(half.shape))
            args = {"x": arg, "offsets": offsets, "window": half.shape, "mode": None}
            self.out.append(Op("copy", user.line, args, [half]))
        return half

    def _cut_operands(self, op: Op) -> None:
        axis = self.axes[op.target or op.result]
        op.args = {role: self._cut(op, arg, axis) for role, arg in op.args.items()}

    def _copy(self, op: Op) -> None:
        source = op.args["x"]
        if source.location == At.L0C:
            op.args["mode"] = op.split
            return
        op.args["window"] = _halved(source.shape, self.axes[source])
        if op.result.location == At.L1:
            op.args["mode"] = (DistribMode.JoinByM, DistribMode.JoinByN)[self.axes[source]]
            if op.args["mode"] == DistribMode.JoinByN:
                check_rows(source, op.args["window"])

    def _reduce(self, op: Op) -> None:
        source, (outer, size, inner) = op.args["x"], op.args["axes"]
        is_outside = prod(source.shape[: self.axes[source]]) < outer
        op.args["axes"] = (outer // 2, size, inner) if is_outside else (outer, size, inner // 2)

    def _rearrange(self, op: Op) -> None:
        own = _strides(op.args["x"])[self.axes[op.args["x"]]]
        op.args["strides"] = tuple(stride // 2 if stride > own else stride for stride in op.args["strides"])

    def _store(self, op: Op) -> None:
        tile = op.args["x"]
        check_rows(tile, _halved(tile.shape, self.axes[tile]))
        axis = self.axes[tile] + len(op.args["window"]) - len(tile.shape)
        op.args["window"] = _halved(op.args["window"], axis)
        start = self._own_start(op, op.args["window"][axis])
        for role, symbol in ("offsets", "+"), ("limits", "-"):
            if (values := op.args[role]) is not None:
                op.args[role] = (*values[:axis], self._compute(op, symbol, values[axis], start), *values[axis + 1 :])


def halve(kernel: Kernel) -> None:
    axes = _split_axes(kernel.body) if kernel.cv_ratio == 2 else {}
    if axes:
        kernel.body = _Halver(kernel.body, axes).rewrite(kernel.body)
    for tile, axis in axes.items():
        tile.shape = _halved(tile.shape, axis)
