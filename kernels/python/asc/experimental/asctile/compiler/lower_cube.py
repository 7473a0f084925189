"""Products and accumulators."""

from ..dtypes import bool_, float16
from ..enums import TensorLocation as At
from . import ir
from .lowering import Lowering, lowers
from .machine import Core


def unturned(low: Lowering, tile: ir.Tile) -> tuple[ir.Tile, bool]:
    """The matrix that lies in L1, and whether `tile` is its transpose."""
    is_turned = False
    while low.producers[tile].kind == "turned":
        tile, is_turned = low.producers[tile].args["x"], not is_turned
    return tile, is_turned


def _bias(low: Lowering, tile: ir.Tile | None) -> str:
    return "" if tile is None else f", &{low.read(tile)}"


def _multiply(low: Lowering, op: ir.Op, result: ir.Tile, accumulates: str, bias: ir.Tile | None) -> None:
    a, b = op.args["a"], op.args["b"]
    (m, k), n = a.shape, b.shape[1]
    load = low.producers[a]
    pads_k = a.dtype.bits == 32 and load.kind == "copy" and unturned(low, load.args["x"])[1]
    product = f"{{{m}, {n}, {k}, {accumulates}{', true' * pads_k}}}"
    text = f"tile::Multiply({low.write(result)}, {low.read(a)}, {low.read(b)}, {product}{_bias(low, bias)});"
    if op.args["hf32"]:
        text = f"SetHF32Mode(HF32Mode::ENABLE); {text} SetHF32Mode(HF32Mode::DISABLE);"
    low.emit(text, Core.CUBE, "M", keeps_order=-(-m // 16) * -(-n // 16) >= low.target.ordered_fractals)
    low.started.add(result)


@lowers("matmul")
def _matmul(low: Lowering, op: ir.Op) -> None:
    _multiply(low, op, op.result, "false", op.args["bias"])


@lowers("accumulator")
def _accumulator(low: Lowering, op: ir.Op) -> None:
    """Nothing clears it: its first product overwrites it."""
    flag = low.started_flags[op.result] = ir.Scalar(bool_, f"{op.result.name}_started")
    low.emit(f"bool {low.name(flag, flag.name)} = false;", defines=flag, claims=low.buffer(op.result))


@lowers("matmul_acc")
def _matmul_acc(low: Lowering, op: ir.Op) -> None:
    if op.target in low.started:
        _multiply(low, op, op.target, "true", None)
        return
    flag = low.started_flags[op.target]
    _multiply(low, op, op.target, low.scalar(flag), low.producers[op.target].args["bias"])
    low.emit(f"{low.name(flag, flag.name)} = true;", defines=flag)


def _l0_is_in_use(low: Lowering) -> bool:
    here = low.timeline.position[low.op]
    return any(
        here in low.timeline.reach(low.producers[tile], user)
        for user in low.timeline.ops
        for tile in user.tiles()
        if tile.location in (At.L0A, At.L0B)
    )


def read_sums(low: Lowering, tile: ir.Tile) -> tuple[str, str]:
    """Names a tile in L0C for the FixPipe, and says whether it goes through a ReLU. Call it before naming others."""
    relu = False
    while low.producers[tile].kind == "on_the_way_out":
        relu |= low.producers[tile].args["relu"]
        tile = low.producers[tile].args["x"]
    if tile not in low.started:
        flag = low.scalar(low.started_flags[tile])
        if _l0_is_in_use(low):
            low.emit(
                f'tile::Assert({flag}, "the accumulator is read before any matmul_acc has reached it");', Core.CUBE
            )
        else:
            zeros = low.touch(low.new_buffer("zeros", float16, At.L1, 512), False, "M")
            bias = _bias(low, low.producers[tile].args["bias"])
            call = f"tile::StartAccumulator({low.write(tile)}, {tile.shape[0]}, {tile.shape[1]}, {zeros}{bias});"
            low.emit(f"if (!{flag}) {call}", Core.CUBE, "M", keeps_order=True)
    return low.read(tile), low.scalar(relu)
