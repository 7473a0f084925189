"""The source of a decorated function."""

import ast
import builtins
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import Line, UnsupportedError


class Source:
    """Read when the function is defined, so that later edits of its file do not change it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not inspect.isfunction(function) or function.__name__ == "<lambda>":
            raise TypeError(f"@asctile.jit takes a function made with def, but it is given {function!r}")
        self.function = function
        self.name = function.__name__
        file = function.__code__.co_filename
        self.file = os.path.abspath(file) if os.path.exists(file) else file
        try:
            lines, first = inspect.getsourcelines(function.__code__)
        except OSError:
            raise UnsupportedError(f"the source of {self.name} cannot be read; define the kernel in a file") from None
        # An indented definition parses as the body of a statement, whatever its strings and comments look like.
        indented = lines[0][:1].isspace()
        module = ast.parse("if 1:\n" * indented + "".join(lines))
        ast.increment_lineno(module, first - 1 - indented)
        definition = next(node for node in ast.walk(module) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
        self.line = Line(self.file, definition.lineno)
        if isinstance(definition, ast.AsyncFunctionDef):
            raise UnsupportedError(f"{self.line}: a kernel cannot be async")
        self.body = definition.body

    @property
    def signature(self) -> inspect.Signature:
        """With the defaults as they are now."""
        return inspect.signature(self.function, follow_wrapped=False)

    def outer(self, name: str, own_builtins: Mapping[str, Any]) -> Any:
        """A variable of the closure, of the module, or a builtin."""
        code = self.function.__code__
        if name in code.co_freevars and self.function.__closure__:
            return self.function.__closure__[code.co_freevars.index(name)].cell_contents
        for namespace in (self.function.__globals__, own_builtins, vars(builtins)):
            if name in namespace and name not in code.co_varnames:
                return namespace[name]
        raise NameError(f"{name} is not defined here")


class Function:
    """A decorated function. A kernel that calls one inlines it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.definition = Source(function)
