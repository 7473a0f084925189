"""Work in UB."""

import warnings
from collections.abc import Iterable
from math import prod

from ..dtypes import bool_, float32
from . import ir
from .lowering import Lowering, lowers
from .machine import round_up

# Per row and once, as in the library's RowStatistic.
_STATISTIC_BYTES, _STATISTIC_FIXED_BYTES = 292, 288


def rearrange(low: Lowering, to: str, source: ir.Tile, first: str, axes: Iterable[tuple[int, int]]) -> None:
    """Copies along (size, stride) axes, merging those that run on from each other."""
    merged: list[tuple[int, int]] = []
    for size, stride in axes:
        if merged and merged[-1][1] == size * stride:
            merged[-1] = (merged[-1][0] * size, stride)
        elif size > 1:
            merged.append((size, stride))
    listed = ", ".join(f"{{{size}, {stride}}}" for size, stride in merged or [(1, 1)])
    temporary = low.temporary(512, 12 * round_up(prod(size for size, _ in merged), 32))
    low.vector(f"tile::Rearrange({to}, {low.read(source)}, {first}, {{{listed}}}, {temporary});")


@lowers("rearrange")
def _rearrange(low: Lowering, op: ir.Op) -> None:
    rearrange(low, low.write(op.result), op.args["x"], "0", zip(op.result.shape, op.args["strides"], strict=True))


@lowers("view", "turned", "on_the_way_out")
def _view(low: Lowering, op: ir.Op) -> None:
    low.share(op.result, op.args["x"])


@lowers("concat")
def _concat(low: Lowering, op: ir.Op) -> None:
    at = 0
    for part in op.args["parts"]:
        count = -(-part.size // 8) if part.dtype == bool_ else part.size
        low.vector(f"tile::CopyTile({low.write(op.result)}[{at}], {low.read(part)}, {count});")
        at += count


@lowers("fill")
def _fill(low: Lowering, op: ir.Op) -> None:
    tile = op.result
    low.vector(f"tile::FillTile({low.write(tile)}, {low.scalar(op.args['value'], tile.dtype)}, {tile.size});")


@lowers("positions")
def _positions(low: Lowering, op: ir.Op) -> None:
    low.vector(f"CreateVecIndex({low.write(op.result)}, 0.0F, {op.result.size});")


@lowers("cast")
def _cast(low: Lowering, op: ir.Op) -> None:
    mode = f"RoundMode::{op.args['mode'].value}"
    low.vector(f"Cast({low.write(op.result)}, {low.read(op.args['x'])}, {mode}, {op.result.size});")


@lowers("unary", "relu")
def _unary(low: Lowering, op: ir.Op) -> None:
    call = op.args.get("call", "Relu")
    low.vector(f"{call}({low.write(op.result)}, {low.read(op.args['x'])}, {op.result.size});")


@lowers("library")
def _library(low: Lowering, op: ir.Op) -> None:
    tile = op.result
    temporary = low.temporary(1280, 20 * round_up(tile.size, 16))
    low.vector(f"{op.args['call']}({low.write(tile)}, {low.read(op.args['x'])}, {temporary}, {tile.size});")


def _pair(low: Lowering, op: ir.Op) -> str:
    dtype = next(tile.dtype for tile in (op.args["a"], op.args["b"]) if isinstance(tile, ir.Tile))
    return f"{low.operand(op.args['a'], dtype)}, {low.operand(op.args['b'], dtype)}"


@lowers("binary")
def _binary(low: Lowering, op: ir.Op) -> None:
    low.vector(f"{op.args['call']}({low.write(op.result)}, {_pair(low, op)}, {op.result.size});")


@lowers("power")
def _power(low: Lowering, op: ir.Op) -> None:
    temporary = low.temporary(17 * 64, 17 * round_up(op.result.size, 64))
    low.vector(f"Power({low.write(op.result)}, {_pair(low, op)}, {temporary}, {op.result.size});")


@lowers("bitwise")
def _bitwise(low: Lowering, op: ir.Op) -> None:
    names = (low.write(op.result), *map(low.read, op.args["parts"]))
    words = -(-op.result.size * op.result.dtype.bits // 16)
    low.vector(f"{op.args['call']}({', '.join(f'tile::AsWords({name})' for name in names)}, {words});")


@lowers("compare")
def _compare(low: Lowering, op: ir.Op) -> None:
    # A comparison takes whole repeats.
    left = op.args["a"]
    count = round_up(left.size, 256 // left.dtype.sizeof())
    for tile in op.tiles():
        low.buffer(tile).size = max(low.buffer(tile).size, count * left.dtype.sizeof())
    call = "Compare" if isinstance(op.args["b"], ir.Tile) else "Compares"
    low.vector(f"{call}({low.write(op.result)}, {_pair(low, op)}, CMPMODE::{op.args['mode']}, {count});")


@lowers("select")
def _select(low: Lowering, op: ir.Op) -> None:
    low.vector(
        f"tile::Choose({low.write(op.result)}, {low.read(op.args['mask'])}, {_pair(low, op)}, {op.result.size});"
    )


@lowers("reduce")
def _reduce(low: Lowering, op: ir.Op) -> None:
    call, source, (outer, size, inner) = op.args["call"], op.args["x"], op.args["axes"]
    tiles = f"{low.write(op.result)}, {low.read(source)}"
    if source.dtype == float32 and call != "Mul" and inner == 1 and (outer == 1 or size % 8 == 0):
        temporary = low.temporary(8 * 256, 256 * round_up(outer, 8))
        low.vector(f"tile::ReduceRows<lib::RowOp::{call}>({tiles}, {outer}, {size}, {temporary});")
        return
    piece = low.new_buffer("slice", source.dtype, op.result.location, low.buffer(op.result).size)
    spare = f"{low.touch(piece, True)}, {low.temporary(512, 12 * round_up(outer * inner, 32))}"
    combine = f"[](auto... operands) {{ {call}(operands...); }}"
    low.vector(f"tile::ReduceAxis({tiles}, {outer}, {size}, {inner}, {spare}, {combine});")


def _rows(low: Lowering, op: ir.Op, row_copies: int, weights: int) -> tuple[int, int, int, str]:
    """The rows, their length and their pitch, and temporary space for a call on them."""
    tile = op.args["x"]
    width = tile.shape[-1]
    rows, pitch = tile.size // width, round_up(width, 32 // tile.dtype.sizeof())
    is_narrow = tile.dtype != float32
    per_row = _STATISTIC_BYTES + 4 * pitch * (row_copies + is_narrow)
    fixed = _STATISTIC_FIXED_BYTES + 4 * pitch * weights * is_narrow
    return rows, width, pitch, low.temporary(fixed + per_row, fixed + per_row * rows)


@lowers("softmax")
def _softmax(low: Lowering, op: ir.Op) -> None:
    rows, width, pitch, temporary = _rows(low, op, 0, 0)
    shape = f"SoftMaxShapeInfo{{{rows}, {pitch}, {rows}, {width}}}"
    low.vector(f"SoftMax({low.write(op.result)}, {low.read(op.args['x'])}, {temporary}, SoftMaxTiling{{}}, {shape});")


@lowers("rms_norm")
def _rms_norm(low: Lowering, op: ir.Op) -> None:
    rows, width, pitch, temporary = _rows(low, op, 1, 1)
    tiles = f"{low.write(op.result)}, {low.read(op.args['x'])}, {low.read(op.args['gamma'])}"
    epsilon = low.scalar(op.args["epsilon"], op.result.dtype)
    low.vector(f"RmsNorm({tiles}, {temporary}, {epsilon}, RmsNormTiling{{1, {rows}, {pitch}, {width}}});")


@lowers("layer_norm")
def _layer_norm(low: Lowering, op: ir.Op) -> None:
    if not op.args["rstd"] and not low.target.has_registers:
        message = (
            f"output_rstd=False gives the variance here, but the vendor's compiler ignores it on {low.target.name}"
        )
        warnings.warn_explicit(message, UserWarning, op.line.file, op.line.number)
    rows, width, pitch, temporary = _rows(low, op, 1, 2)
    tiles = ", ".join([*map(low.write, op.results), *(low.read(op.args[role]) for role in ("x", "gamma", "beta"))])
    rest = f"{low.scalar(op.args['epsilon'], float32)}, {temporary}, LayerNormPara{{{rows}, {width}, {pitch}}}"
    element = op.result.dtype.cpp
    call = "LayerNorm" if op.args["rstd"] else f"LayerNorm<{element}, {element}, false, kWithVariance>"
    setup = "" if op.args["rstd"] else "static constexpr LayerNormConfig kWithVariance{false, false, false, false}; "
    text = f"{setup}{call}({tiles}, {rest}, LayerNormSeparateTiling{{}});"
    low.vector(f"{{ {text} }}" if setup else text)
