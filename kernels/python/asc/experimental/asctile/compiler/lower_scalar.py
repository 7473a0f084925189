"""Scalars, control flow, fences and printing."""

from ..dtypes import float32
from . import ir
from .lowering import Lowering, lowers, quoted
from .machine import Core

_FORMS = {
    "min": "{0} < {1} ? {0} : {1}",
    "max": "{0} < {1} ? {1} : {0}",
    "sqrt": "__builtin_sqrtf({0})",
    "exp": "__builtin_expf({0})",
    "erf": "__builtin_erff({0})",
    "**": "__builtin_powf({0}, {1})",
    "floor": "__builtin_floorf({0})",
    "ceil": "__builtin_ceilf({0})",
    "<<": "static_cast<int64_t>({0}) << {1}",
}


def _precedes(low: Lowering, counter: str, stop: ir.Index, step: ir.Index) -> str:
    end = low.scalar(stop)
    if isinstance(step, int):
        return f"{counter} {'<' if step > 0 else '>'} {end}"
    return f"{low.scalar(step)} > 0 ? {counter} < {end} : {counter} > {end}"


@lowers("scalar")
def _scalar(low: Lowering, op: ir.Op) -> None:
    symbol, values = op.args["symbol"], op.args["values"]
    if symbol == "precedes":
        text = _precedes(low, low.scalar(values[0]), *values[1:])
    else:
        form = _FORMS.get(symbol, f"{symbol}{{0}}" if len(values) == 1 else f"{{0}} {symbol} {{1}}")
        text = form.format(*map(low.scalar, values))
    low.define(op.result, text)


@lowers("convert")
def _convert(low: Lowering, op: ir.Op) -> None:
    low.define(op.result, low.scalar(op.args["value"], op.args["through"]))


@lowers("query")
def _query(low: Lowering, op: ir.Op) -> None:
    low.define(op.result, f"{op.args['name']}()")


@lowers("element")
def _element(low: Lowering, op: ir.Op) -> None:
    value = f"{low.read(op.args['x'])}.GetValue(0)"
    low.define(op.result, f"static_cast<float>({value})" if op.result.dtype == float32 else value, Core.VECTOR)


@lowers("variable", "empty")
def _variable(low: Lowering, op: ir.Op) -> None:
    if isinstance(op.result, ir.Scalar):
        low.emit(f"{op.result.dtype.cpp} {low.name(op.result, op.result.name)} = 0;", defines=op.result)
    else:
        low.emit("", claims=low.buffer(op.result))


@lowers("assign")
def _assign(low: Lowering, op: ir.Op) -> None:
    value = op.args["x"]
    if isinstance(op.target, ir.Scalar):
        low.emit(f"{low.name(op.target, op.target.name)} = {low.scalar(value)};", defines=op.target)
    elif low.buffer(value) is not low.buffer(op.target):
        count = -(-value.size // 8) if value.dtype.bits == 1 else value.size
        low.vector(f"tile::CopyTile({low.write(op.target)}, {low.read(value)}, {count});")


@lowers("if")
def _if(low: Lowering, op: ir.Op) -> None:
    blocks = [low.lower(block) for block in op.blocks]
    low.emit(f"if ({low.scalar(op.args['condition'])})", blocks=blocks)


@lowers("for")
def _for(low: Lowering, op: ir.Op) -> None:
    start, stop, step = (op.args[key] for key in ("start", "stop", "step"))
    counter = low.name(op.result, op.result.name)
    body = low.lower(op.blocks[0])
    if isinstance(step, ir.Scalar):
        low.emit(f'tile::Assert({low.scalar(step)} != 0, "the step of the range is 0");', low.main_core)
    head = f"int64_t {counter} = {low.scalar(start)}; {_precedes(low, counter, stop, step)}"
    low.emit(f"for ({head}; {counter} += {low.scalar(step)})", blocks=[body], is_loop=True, defines=op.result)
    if all(isinstance(bound, int) for bound in (start, stop, step)) and range(start, stop, step):
        low.started.update(inner.target for inner in op.blocks[0] if inner.kind == "matmul_acc")


@lowers("fence")
def _fence(low: Lowering, op: ir.Op) -> None:
    source, destination = op.args["source"], op.args["destination"]
    same = source == destination
    text = f"PipeBarrier<PIPE_{source}>();" if same else f"tile::Await<HardEvent::{source}_{destination}>();"
    low.emit(text, op.args["core"])


@lowers("barrier")
def _barrier(low: Lowering, _op: ir.Op) -> None:
    if not low.is_mixed:
        low.emit("PipeBarrier<PIPE_ALL>();", low.main_core)
        return
    for core in Core:
        low.emit(f"tile::SyncGroup({low.target.cross_core_flags - 1});", core, meets_other_core=True)


@lowers("print")
def _print(low: Lowering, op: ir.Op) -> None:
    calls = []
    for part in op.args["parts"]:
        if isinstance(part, ir.Tile):
            calls.append(f"tile::Print({low.read(part)}, {part.size}, {part.shape[-1]});")
        elif isinstance(part, ir.Scalar):
            calls.append(f"tile::Print({low.scalar(part)});")
        else:
            calls.append(f'AscendC::printf("%s", {quoted(part)});')
    low.emit(" ".join(calls), low.main_core)


@lowers("assert")
def _assert(low: Lowering, op: ir.Op) -> None:
    low.emit(f"tile::Assert({low.scalar(op.args['condition'])}, {quoted(op.args['message'])});", low.main_core)
