"""Branches and loops that stay in the kernel, and the variables that carry values through them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..dtypes import int64
from ..enums import TensorLocation
from ..language import control
from ..language.scalars import PlainValue, common_type, is_scalar, operand, type_of
from ..language.tensors import LocalTensor, produce
from . import builder, ir

Scope = dict[str, Any]


@dataclass
class Undefined:
    """Stands for a name that has no one value; using it is an error."""

    reason: str


def _same(a: Any, b: Any) -> bool:
    if a is b or type(a) is not type(b):
        return a is b
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return isinstance(a, int | float | str) and repr(a) == repr(b)  # 0.0 is not -0.0


@contextmanager
def unchanged(scope: Scope) -> Iterator[None]:
    """Code under a run-time condition or loop runs once while compiling, so it must not change a container."""

    def contents(value: Any) -> Any:
        if isinstance(value, dict):
            return contents(list(value.items()))
        return [contents(item) for item in value] if isinstance(value, list | tuple | set) else value

    before = {name: contents(value) for name, value in scope.items() if isinstance(value, list | tuple | set | dict)}
    yield
    for name, items in before.items():
        if not _same(items, contents(scope[name])):
            kind = type(scope[name]).__name__
            raise TypeError(f"the {kind} {name} changes under a run-time `if` or loop; use constants and static_range")


def _variable_for(name: str, a: Any, b: Any) -> ir.Value | None:
    """A variable that can hold both values."""
    if is_scalar(a) and is_scalar(b):
        return ir.Scalar(common_type(type_of(a), type_of(b)), name)
    if isinstance(a, LocalTensor) and isinstance(b, LocalTensor) and (a.shape, a.dtype) == (b.shape, b.dtype):
        return ir.Tile(a.shape, a.dtype, TensorLocation.UB, name)
    return None


def _assign(variable: ir.Value, value: Any) -> None:
    builder.add("assign", target=variable, x=value.value if isinstance(value, LocalTensor) else operand(value))


def _read(variable: ir.Value) -> Any:
    # A scalar is read into a constant, which a later assignment leaves alone.
    return LocalTensor(variable) if isinstance(variable, ir.Tile) else PlainValue(variable).to(variable.dtype)


def branch(condition: PlainValue, *sides: Callable[[], Scope]) -> Scope:
    """Compiles both sides of a run-time condition, and merges the names that they leave."""
    active = builder.current()
    blocks: list[ir.Block] = [[], []]
    scopes = []
    for block, side in zip(blocks, sides, strict=True):
        with active.inside(block):
            scopes.append(side())
    merged: Scope = {}

    def merge(name: str, a: Any, b: Any) -> Callable[[], Any]:
        if _same(a, b):
            return lambda: a
        if type(a) is type(b) and isinstance(a, list | tuple) and len(a) == len(b):
            parts = [merge(f"{name}_{i}", *pair) for i, pair in enumerate(zip(a, b, strict=True))]
            return lambda: type(a)(part() for part in parts)
        variable = _variable_for(name, a, b)
        if variable is None:
            return lambda: Undefined(
                f"after the run-time condition in line {active.line.number}, {name} is either {a!r} or {b!r}; "
                "both must be scalars, or tiles of one shape and type"
            )
        builder.add("variable", variable)
        for block, value in zip(blocks, (a, b), strict=True):
            with active.inside(block):
                _assign(variable, value)
        return lambda: _read(variable)

    readers = {name: merge(name, value, scopes[1][name]) for name, value in scopes[0].items() if name in scopes[1]}
    builder.add("if", condition=condition.value).blocks = blocks
    for name in (*scopes[0], *scopes[1]):
        merged[name] = Undefined(f"{name} is set on only one side of the run-time `if` in line {active.line.number}")
    return merged | {name: read() for name, read in readers.items()}


def loop(
    bounds: control.range, counter_name: str, scope: Scope, assigned: set[str], body: Callable[[Scope], Scope]
) -> Scope:
    """Compiles a loop. The body is compiled again until it is known which names it changes, and to which types."""
    active = builder.current()
    names = [name for name in scope if name in assigned and name != counter_name]
    names = [name for name in names if not isinstance(scope[name], Undefined)]
    # A number is never taken for a constant, or the body would be compiled for its first iteration only.
    variables: dict[str, Any] = {n: ir.Scalar(type_of(scope[n]), n) for n in names if is_scalar(scope[n])}
    settled = False
    while not settled:
        counter = ir.Scalar(int64, counter_name)
        block: ir.Block = []
        with active.inside(block):
            before = scope | {name: _read(variable) for name, variable in variables.items()}
            after = body(before | {counter_name: PlainValue(counter)})
        settled = True
        for name in [name for name in names if not _same(before[name], after[name])]:
            variable = _variable_for(name, before[name], after[name])
            if variable is None:
                reason = (
                    f"{name} enters the loop in line {active.line.number} as {before[name]!r} and leaves it as "
                    f"{after[name]!r}; a loop carries only scalars, and tiles that keep their shape and type"
                )
                scope, settled = scope | {name: Undefined(reason)}, False
                names.remove(name)
                variables.pop(name, None)
            elif name not in variables or variables[name].dtype != variable.dtype:
                variables[name], settled = variable, False

    with active.inside(block):
        _carry(
            {variable: after[name] for name, variable in variables.items() if after[name] is not before[name]}, block
        )
    for name, variable in variables.items():
        builder.add("variable", variable)
        _assign(variable, scope[name])
    args = {"start": bounds.start, "stop": bounds.stop, "step": bounds.step}
    builder.add("for", counter, unroll=bounds.unroll_factor, gm_barrier=bounds.gm_barrier, **args).blocks = [block]
    inner = [name for name in after if name == counter_name or name not in scope]
    gone = {name: Undefined(f"{name} exists only inside the loop in line {active.line.number}") for name in inner}
    return scope | gone | {name: _read(variable) for name, variable in variables.items()}


def _carry(updates: dict[ir.Value, Any], block: ir.Block) -> None:
    """Assigns all variables at once: a tile that may share memory with one of them is copied first."""
    fresh = {result for op in block if op.kind not in ("view", "move") for result in op.results}
    for variable, value in updates.items():
        if isinstance(value, LocalTensor) and value.value not in fresh and len(updates) > 1:
            spare = produce("variable", value.shape, value.dtype)
            _assign(spare.value, value)
            updates[variable] = spare
    for variable, value in updates.items():
        _assign(variable, value)
