"""The first pass: runs through a function's statements and builds its IR."""

import ast
from contextlib import ExitStack
from enum import Enum
from typing import Any

from ..errors import UnsupportedSyntaxError
from ..language import control
from ..language.scalars import PlainValue
from ..language.tensors import GlobalAddress
from . import flow, ir
from .builder import Builder
from .expressions import Expressions
from .options import Options
from .source import Function, Source

_RESULT = "the result"
_ADVICE = {
    "While": "use `for` with a bound, and an `if` inside",
    "FunctionDef": "define it outside, with @asctile.jit",
    "Raise": "use static_assert or device_assert",
}


class _Exit(Enum):
    RETURN = "return"
    BREAK = "break"
    CONTINUE = "continue"


def _returns(node: ast.stmt) -> bool:
    return any(isinstance(inner, ast.Return) for inner in ast.walk(node))


class _Interpreter(Expressions):
    def run(self, statements: list[ast.stmt], is_tail: bool = False) -> _Exit | None:
        """`is_tail` says that nothing of the function follows these statements."""
        for position, node in enumerate(statements):
            with self.at(node):
                if isinstance(node, ast.If) and is_tail and _returns(node):
                    # An early return is an `if` whose other side holds the rest of the function.
                    return self._If(node, statements[position + 1 :])
                visit = getattr(self, f"_{type(node).__name__}", None)
                if visit is None:
                    advice = _ADVICE.get(type(node).__name__, "do it on the host")
                    raise UnsupportedSyntaxError(f"a kernel cannot contain `{ast.unparse(node).split()[0]}`; {advice}")
                leaving: _Exit | None = visit(node)
            if leaving is not None:
                return leaving
        return None

    def call(self) -> Any:
        self.scope[_RESULT] = None
        self.run(self.source.body, is_tail=True)
        if isinstance(self.scope[_RESULT], flow.Undefined):
            raise TypeError(self.scope[_RESULT].reason)
        return self.scope[_RESULT]

    def _nested(self, statements: list[ast.stmt], scope: flow.Scope, is_tail: bool = False) -> flow.Scope:
        """Runs statements under a run-time condition or loop."""
        inner = _Interpreter(self.source, dict(scope))
        with flow.unchanged(scope):
            leaving = inner.run(statements, is_tail)
        if leaving is not None and not is_tail:
            raise UnsupportedSyntaxError(
                f"`{leaving.value}` cannot leave a loop at run time; put the rest of the body under an `if`"
            )
        return inner.scope

    def _If(self, node: ast.If, rest: list[ast.stmt] | None = None) -> _Exit | None:
        condition = self.evaluate(node.test)
        is_tail = rest is not None
        then, otherwise = node.body + (rest or []), node.orelse + (rest or [])
        if not isinstance(condition, PlainValue):
            return self.run(then if condition else otherwise, is_tail)
        self.scope = flow.branch(
            condition,
            lambda: self._nested(then, self.scope, is_tail),
            lambda: self._nested(otherwise, self.scope, is_tail),
        )
        return None

    def _For(self, node: ast.For) -> _Exit | None:
        items = self.evaluate(node.iter)
        if isinstance(items, control.range):
            if not isinstance(node.target, ast.Name):
                raise TypeError("a range gives one integer at a time; loop with one name")
            names = (n for statement in node.body for n in ast.walk(statement) if isinstance(n, ast.Name))
            assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            self.scope = flow.loop(items, node.target.id, self.scope, assigned, lambda s: self._nested(node.body, s))
            return self.run(node.orelse)
        for item in items:
            self.bind(node.target, item)
            leaving = self.run(node.body)
            if leaving in (_Exit.RETURN, _Exit.BREAK):
                return leaving if leaving == _Exit.RETURN else None
        return self.run(node.orelse)

    def _Assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self.bind(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self.bind(node.target, self.evaluate(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        self.bind(node.target, self.operate(node.op, self.evaluate(node.target), self.evaluate(node.value)))

    def _Expr(self, node: ast.Expr) -> None:
        self.evaluate(node.value)

    def _Assert(self, node: ast.Assert) -> None:
        condition = self.evaluate(node.test)
        check = control.device_assert if isinstance(condition, PlainValue) else control.static_assert
        check(condition, self.evaluate(node.msg) if node.msg else "")

    def _With(self, node: ast.With) -> _Exit | None:
        with ExitStack() as contexts:
            for item in node.items:
                value = contexts.enter_context(self.evaluate(item.context_expr))
                if item.optional_vars is not None:
                    self.bind(item.optional_vars, value)
            return self.run(node.body)

    def _Return(self, node: ast.Return) -> _Exit:
        self.scope[_RESULT] = node.value and self.evaluate(node.value)
        return _Exit.RETURN

    def _Break(self, _node: ast.Break) -> _Exit:
        return _Exit.BREAK

    def _Continue(self, _node: ast.Continue) -> _Exit:
        return _Exit.CONTINUE

    def _Pass(self, _node: ast.Pass) -> None:
        pass


def inline_call(function: Function, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    bound = function.definition.signature.bind(*args, **keywords)
    bound.apply_defaults()
    return _Interpreter(function.definition, dict(bound.arguments)).call()


def build_ir(source: Source, arguments: dict[str, Any], options: Options) -> ir.Kernel:
    """`arguments` holds an ir.Pointer, an ir.Scalar or a constant for each parameter."""
    scope = {
        name: GlobalAddress(v) if isinstance(v, ir.Pointer) else PlainValue(v) if isinstance(v, ir.Scalar) else v
        for name, v in arguments.items()
    }
    builder = Builder(source.line, options.cv_ratio, options.custom_builtins)
    with builder.active():
        if _Interpreter(source, scope).call() is not None:
            raise TypeError("a kernel returns nothing; store its results with copy_out")
    parameters = [value for value in arguments.values() if isinstance(value, ir.Pointer | ir.Scalar)]
    return ir.Kernel(source.name, source.line, parameters, builder.block, options.cv_ratio)
