"""Evaluates a kernel's expressions. Constants are computed at once; run-time values add operations to the IR."""

import ast
import builtins
import functools
import operator
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from ..dtypes import bool_, float32, int64
from ..errors import Line, UnsupportedSyntaxError, blame
from ..language import control, elementwise
from ..language.scalars import PlainValue, compute
from ..language.tensors import LocalTensor
from . import builder
from .flow import Scope, Undefined, branch, unchanged
from .source import Source

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: lambda a: compute("!", a) if isinstance(a, PlainValue) else not a,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}


def _extreme(combine: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: functools.reduce(combine, values[0] if len(values) == 1 else values)


def _sum(values: Any, /, start: Any = None) -> Any:
    return functools.reduce(operator.add, [*([] if start is None else [start]), *values])


def _is_run_time(value: Any) -> bool:
    return (
        any(map(_is_run_time, value))
        if isinstance(value, list | tuple)
        else isinstance(value, PlainValue | LocalTensor)
    )


# What a builtin means when one of its arguments is a run-time value.
_RUN_TIME_BUILTINS: dict[Any, Callable[..., Any]] = {
    builtins.min: _extreme(elementwise.minimum),
    builtins.max: _extreme(elementwise.maximum),
    builtins.sum: _sum,
    builtins.int: operator.methodcaller("to", int64),
    builtins.float: operator.methodcaller("to", float32),
    builtins.bool: operator.methodcaller("to", bool_),
}


class Expressions:
    def __init__(self, source: Source, scope: Scope) -> None:
        self.source = source
        self.scope = scope

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        active = builder.current()
        outer, active.line = active.line, Line(self.source.file, node.lineno)
        try:
            with blame(active.line):
                yield
        finally:
            active.line = outer

    def evaluate(self, node: ast.expr) -> Any:
        with self.at(node):
            visit = getattr(self, f"_{type(node).__name__}", None)
            if visit is None:
                raise UnsupportedSyntaxError(f"a kernel cannot contain `{ast.unparse(node)}`; compute it on the host")
            return control.ConstExpr.unwrap(visit(node))

    def operate(self, symbol: ast.AST, *values: Any) -> Any:
        return _OPERATORS[type(symbol)](*values)

    def bind(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            if isinstance(value, PlainValue | LocalTensor) and not value.value.name:
                value.value.name = target.id
            self.scope[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            values = tuple(value)
            if len(values) != len(target.elts):
                raise ValueError(f"{len(values)} values are unpacked into {len(target.elts)} names")
            for part, each in zip(target.elts, values, strict=True):
                self.bind(part, each)
        else:
            raise UnsupportedSyntaxError(
                f"a kernel assigns only to names, not to `{ast.unparse(target)}`; store with copy_out"
            )

    def choose(self, condition: Any, if_true: Callable[[], Any], if_false: Callable[[], Any]) -> Any:
        """Evaluates only the side that is taken, also at run time."""
        if not isinstance(condition, PlainValue):
            return if_true() if condition else if_false()
        with unchanged(self.scope):
            value = branch(condition, lambda: {"the value": if_true()}, lambda: {"the value": if_false()})["the value"]
        if isinstance(value, Undefined):
            raise TypeError(value.reason)
        return value

    def _all(self, nodes: list[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            values += self.evaluate(node.value) if isinstance(node, ast.Starred) else [self.evaluate(node)]
        return values

    def _Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _Name(self, node: ast.Name) -> Any:
        if node.id in self.scope:
            value = self.scope[node.id]
            if isinstance(value, Undefined):
                raise NameError(value.reason)
            return value
        return self.source.outer(node.id, builder.current().builtins)

    def _Attribute(self, node: ast.Attribute) -> Any:
        return getattr(self.evaluate(node.value), node.attr)

    def _Subscript(self, node: ast.Subscript) -> Any:
        return self.evaluate(node.value)[self.evaluate(node.slice)]

    def _Slice(self, node: ast.Slice) -> slice:
        return slice(*(part and self.evaluate(part) for part in (node.lower, node.upper, node.step)))

    def _Tuple(self, node: ast.Tuple) -> tuple[Any, ...]:
        return tuple(self._all(node.elts))

    def _List(self, node: ast.List) -> list[Any]:
        return self._all(node.elts)

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> list[Any]:
        def expand(clauses: list[ast.comprehension]) -> Iterator[Any]:
            if not clauses:
                yield self.evaluate(node.elt)
                return
            for item in self.evaluate(clauses[0].iter):
                self.bind(clauses[0].target, item)
                if all(self.evaluate(test) for test in clauses[0].ifs):
                    yield from expand(clauses[1:])

        outer, self.scope = self.scope, dict(self.scope)
        values = list(expand(node.generators))
        self.scope = outer
        return values

    _GeneratorExp = _ListComp

    def _JoinedStr(self, node: ast.JoinedStr) -> str:
        return "".join(self._all(node.values))

    def _FormattedValue(self, node: ast.FormattedValue) -> str:
        value = self.evaluate(node.value)
        if isinstance(value, PlainValue):
            raise TypeError("an f-string is made while compiling; pass run-time values to device_print one by one")
        shown = value if node.conversion < 0 else repr(value) if node.conversion == ord("r") else str(value)
        return format(shown, self.evaluate(node.format_spec) if node.format_spec else "")

    def _BinOp(self, node: ast.BinOp) -> Any:
        return self.operate(node.op, self.evaluate(node.left), self.evaluate(node.right))

    def _UnaryOp(self, node: ast.UnaryOp) -> Any:
        return self.operate(node.op, self.evaluate(node.operand))

    def _IfExp(self, node: ast.IfExp) -> Any:
        return self.choose(
            self.evaluate(node.test), lambda: self.evaluate(node.body), lambda: self.evaluate(node.orelse)
        )

    def _BoolOp(self, node: ast.BoolOp, position: int = 0) -> Any:
        first = self.evaluate(node.values[position])
        if position + 1 == len(node.values):
            return first
        sides = (lambda: self._BoolOp(node, position + 1), lambda: first)
        return self.choose(first, *(sides if isinstance(node.op, ast.And) else sides[::-1]))

    def _Compare(self, node: ast.Compare) -> Any:
        def compare(left: Any, position: int) -> Any:
            right = self.evaluate(node.comparators[position])
            holds = self.operate(node.ops[position], left, right)
            if position + 1 == len(node.ops):
                return holds
            return self.choose(holds, lambda: compare(right, position + 1), lambda: False)

        return compare(self.evaluate(node.left), 0)

    def _Call(self, node: ast.Call) -> Any:
        function, args = self.evaluate(node.func), self._all(node.args)
        keywords: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            keywords.update(value if keyword.arg is None else {keyword.arg: value})
        if function is builtins.range:
            function = control.range
        elif function is builtins.print:
            function = control.device_print
        elif isinstance(function, Hashable) and function in _RUN_TIME_BUILTINS and _is_run_time(args):
            function = _RUN_TIME_BUILTINS[function]
        return function(*args, **keywords)
