"""Copies to and from global memory, and between local memories."""

from math import prod

from ..dtypes import float32
from ..enums import DistribMode
from ..enums import TensorLocation as At
from . import ir
from .lower_cube import read_sums, unturned
from .lower_vector import rearrange
from .lowering import Lowering, lowers
from .machine import Access, Buffer, Core, round_up


def _spans(low: Lowering, op: ir.Op) -> str:
    columns = [op.args[key] for key in ("extents", "offsets", "window", "limits") if op.args[key] is not None]
    spans = [f"{{{low.scalars(*axis)}}}" for axis in zip(*columns, strict=True)]
    return f"{{{', '.join(['{1, 0, 1}'] * (len(spans) == 1) + spans)}}}"


def _height(tile: ir.Tile) -> int:
    return 1 if len(tile.shape) == 1 else round_up(tile.shape[0], 16)


def _padding(low: Lowering, op: ir.Op) -> str:
    return "" if op.args["pad"] is None else f", {low.scalar(op.args['pad'], op.args['pointer'].dtype)}"


@lowers("load")
def _load(low: Lowering, op: ir.Op) -> None:
    tile = op.result
    if op.args.get("is_scalar") and op.args["pad"] is None:
        low.emit(f"tile::RequireInside({_spans(low, op)});", Core.VECTOR)
    operands = f"{low.write(tile)}, {low.global_tensor(op)}, {_spans(low, op)}"
    if tile.location == At.UB:
        low.emit(f"tile::Load({operands}{_padding(low, op)});", Core.VECTOR, "MTE2")
    else:
        low.emit(f"tile::LoadNz({operands}, {_height(tile)});", Core.CUBE, "MTE2")


@lowers("load_scalar")
def _load_scalar(low: Lowering, op: ir.Op) -> None:
    value = f"tile::LoadScalar({low.global_tensor(op)}, {_spans(low, op)}{_padding(low, op)})"
    low.define(op.result, f"static_cast<float>({value})" if op.result.dtype == float32 else value)


@lowers("store")
def _store(low: Lowering, op: ir.Op) -> None:
    tile = op.args["x"]
    if tile.location == At.L0C:
        sums, relu = read_sums(low, tile)
        text, core, pipe = (
            f"tile::StoreSums({low.global_tensor(op)}, {sums}, {_spans(low, op)}, {relu});",
            Core.CUBE,
            "FIX",
        )
    else:
        text, core, pipe = (
            f"tile::Store({low.global_tensor(op)}, {low.read(tile)}, {_spans(low, op)});",
            Core.VECTOR,
            "MTE3",
        )
    if op.args["atomic"]:
        text = f"SetAtomic{op.args['atomic']}<{tile.dtype.cpp}>(); {text} DisableDmaAtomic();"
    low.emit(text, core, pipe)


def _indexed_rows(low: Lowering, op: ir.Op) -> str:
    return f"{low.read(op.args['index'], 'S')}, {op.args['index'].size}, {{{low.scalars(*op.args['rows'])}}}"


@lowers("gather")
def _gather(low: Lowering, op: ir.Op) -> None:
    rest = f"{_indexed_rows(low, op)}, {low.scalar(op.args['pad'], op.result.dtype)}"
    low.emit(f"tile::GatherRows({low.write(op.result)}, {low.global_tensor(op)}, {rest});", Core.VECTOR, "MTE2")


@lowers("scatter")
def _scatter(low: Lowering, op: ir.Op) -> None:
    operands = f"{low.global_tensor(op)}, {low.read(op.args['x'])}, {_indexed_rows(low, op)}"
    low.emit(f"tile::ScatterRows({operands});", Core.VECTOR, "MTE3")


def _check_offsets(low: Lowering, op: ir.Op, core: Core, aligned_axis: int | None = None, unit: int = 1) -> None:
    source = op.args["x"]
    window = op.args.get("checked_window", op.args["window"])
    for axis, (offset, size, extent) in enumerate(zip(op.args["offsets"], window, source.shape, strict=True)):
        multiple = unit if axis == aligned_axis else 1
        if isinstance(offset, ir.Scalar):
            low.emit(f"tile::CheckOffset({axis}, {low.scalar(offset)}, {size}, {extent}, {multiple});", core)
        elif offset % multiple != 0:
            raise RuntimeError(
                f"the offset on axis {axis} is {offset}, but a window of {source.dtype} in {source.location} "
                f"must start at a multiple of {multiple} there"
            )


def _part(low: Lowering, matrix: ir.Tile, offsets: tuple[ir.Index, ...], window: tuple[int, ...]) -> str:
    corner = (f"uint32_t({low.scalar(at)})" if isinstance(at, ir.Scalar) else str(at) for at in offsets)
    return f"{{{_height(matrix)}, {', '.join(corner)}, {window[0]}, {window[1]}}}"


def _from_ub(low: Lowering, op: ir.Op, to: Buffer, axes: list[tuple[int, int]] | None = None) -> None:
    """Copies the window within UB, by default into rows."""
    source = op.args["x"]
    strides = [prod(source.shape[axis + 1 :]) for axis in range(len(source.shape))]
    pairs = list(zip(op.args["offsets"], strides, strict=True))
    terms = [f"{low.scalar(at)} * {stride}" for at, stride in pairs if isinstance(at, ir.Scalar)]
    constant = sum(at * stride for at, stride in pairs if isinstance(at, int))
    first = " + ".join(terms + [str(constant)] * (constant != 0 or not terms))
    rearrange(low, low.touch(to, True), source, first, axes or zip(op.args["window"], strides, strict=True))


def _ub_to_l1(low: Lowering, op: ir.Op) -> None:
    source, result, mode = op.args["x"], op.result, op.args["mode"]
    rows, columns = (1, *op.args["window"])[-2:]
    width = 32 // source.dtype.sizeof()
    strips = -(-columns // width)
    # A last strip that is not full reads on past the window.
    low.buffer(source).size += 32 * (columns % width != 0)
    staging = low.new_buffer(result.name, source.dtype, At.UB, rows * strips * 32)
    is_joined = mode in (DistribMode.JoinByM, DistribMode.JoinByN)
    sender = (
        ""
        if is_joined or low.kernel.cv_ratio == 1
        else f"if (GetSubBlockIdx() == {int(mode == DistribMode.FullVec1)}) "
    )
    height, pitch = _height(result), source.shape[-1]
    half = rows * width if mode == DistribMode.JoinByM else height * columns
    at = f"[GetSubBlockIdx() * {half}]" if is_joined else ""
    _from_ub(low, op, staging, [(strips, width), (rows, pitch), (width, 1)])
    final = low.buffer(result)
    is_direct = low.target.has_path(At.UB, At.L1)
    first = final if is_direct else low.new_buffer(result.name, source.dtype, None, final.size)
    bursts = f"DataCopyParams({strips}, {rows}, 0, {height - rows})"
    text = f"{sender}DataCopy({first.name}{at}, {low.touch(staging, False)}, {bursts});"
    low.emit(text, Core.VECTOR, "MTE3", sends=Access(first, "MTE3", True))
    if not is_direct:
        bursts = f"DataCopyParams({-(-result.shape[-1] // width)}, {height}, 0, 0)"
        low.emit(f"DataCopy({low.write(result)}, {low.touch(first, False)}, {bursts});", Core.CUBE, "MTE2")


def _from_l1(low: Lowering, op: ir.Op) -> None:
    result, offsets, window = op.result, op.args["offsets"], op.args["window"]
    matrix, is_turned = unturned(low, op.args["x"])
    _check_offsets(low, op, Core.CUBE, 0 if is_turned else len(window) - 1, 32 // matrix.dtype.sizeof())
    if is_turned:
        offsets, window = offsets[::-1], window[::-1]
    # Loads take whole fractals, so a window that is moved off them reads past the matrix.
    if any(
        at != 0 and size % (32 if result.location == At.BT else 16) != 0
        for at, size in zip(offsets, window, strict=True)
    ):
        whole = _height(matrix) * round_up(matrix.shape[-1], 16) * matrix.dtype.sizeof()
        low.buffer(matrix).size = whole + 512 + 32 * _height(matrix) * (matrix.dtype.bits == 32)
    if result.location == At.BT:
        text = f"tile::LoadBias({low.write(result)}, {low.read(matrix)}[{low.scalar(offsets[0])}], {result.size});"
    else:
        is_left = result.location == At.L0A
        how = f"tile::Side::{'Left' if is_left else 'Right'}, {low.scalar(is_left == is_turned)}"
        text = (
            f"tile::LoadOperand<{how}>({low.write(result)}, {low.read(matrix)}, {_part(low, matrix, offsets, window)});"
        )
    low.emit(text, Core.CUBE, "MTE1")


def _from_l0c(low: Lowering, op: ir.Op) -> None:
    source, result, mode = op.args["x"], op.result, op.args["mode"]
    offsets, window = op.args["offsets"], op.args["window"]
    _check_offsets(low, op, Core.CUBE, 1, 16)
    sums, relu = read_sums(low, source)
    if result.location == At.L1:
        part = _part(low, source, offsets, window)
        low.emit(f"tile::SumsToL1({low.write(result)}, {sums}, {part}, {relu});", Core.CUBE, "FIX")
        return
    if mode not in (DistribMode.SplitByM, DistribMode.SplitByN):
        sub_blocks = range(low.kernel.cv_ratio) if mode is None else [int(mode == DistribMode.FullVec1)]
        moves = [(offsets, window, f"Vec{sub_block}") for sub_block in sub_blocks]
    elif low.producers[source].kind != "on_the_way_out":
        moves = [((0, 0), window, f"HalvesBy{mode.name[-1]}")]
    else:
        # The FixPipe cannot both split and convert, so each half goes by itself.
        second = (result.shape[0], 0) if mode == DistribMode.SplitByM else (0, result.shape[1])
        moves = [((0, 0), result.shape, "Vec0"), (second, result.shape, "Vec1")]
    to = low.buffer(result)
    calls = (
        f"tile::SumsToUb({to.name}, {sums}, {_part(low, source, corner, shape)}, tile::To::{where}, {relu});"
        for corner, shape, where in moves
    )
    low.emit(" ".join(calls), Core.CUBE, "FIX", sends=Access(to, "FIX", True))


@lowers("copy")
def _copy(low: Lowering, op: ir.Op) -> None:
    source = op.args["x"].location
    if source == At.L1:
        _from_l1(low, op)
    elif source == At.L0C:
        _from_l0c(low, op)
    else:
        _check_offsets(low, op, Core.VECTOR)
        _ub_to_l1(low, op) if op.result.location == At.L1 else _from_ub(low, op, low.buffer(op.result))
