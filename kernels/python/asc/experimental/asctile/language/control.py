"""Loops, constants, printing and assertions."""

import builtins
import operator
import sys
from typing import Any, Generic, TypeVar

from ..compiler import builder
from ..dtypes import bool_, uint8
from .creation import cast
from .scalars import PlainValue, index
from .tensors import LocalTensor

_T = TypeVar("_T")
_MAX_UNROLL = 64


class ConstExpr(Generic[_T]):
    """As an annotation or around an argument: the kernel is compiled for each value of this parameter."""

    def __init__(self, value: _T) -> None:
        self.value: _T = ConstExpr.unwrap(value)

    @staticmethod
    def unwrap(obj: Any) -> Any:
        return obj.value if isinstance(obj, ConstExpr) else obj

    def __repr__(self) -> str:
        return f"ConstExpr({self.value!r})"

    def __format__(self, format_spec: str) -> str:
        return format(self.value, format_spec)


class range:
    """A loop that stays in the kernel.

    Each of `unroll_factor` copies of the body has its own buffers, so 2 is double buffering. `gm_barrier` makes each
    iteration see what the earlier ones have stored.
    """

    def __init__(self, *bounds: Any, step: Any = None, unroll_factor: int = 1, gm_barrier: bool = False) -> None:
        if step is not None:
            bounds = (*[0] * (len(bounds) == 1), *bounds, step)
        if not 1 <= len(bounds) <= 3:
            raise TypeError(f"range takes [start,] stop[, step], but it is given {len(bounds)} values")
        start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
        self.start, self.stop, self.step = (index(value, "each bound of a range") for value in (start, stop, step))
        self.unroll_factor = operator.index(unroll_factor)
        self.gm_barrier = bool(gm_barrier)
        if self.step == 0:
            raise ValueError("the step of a range must not be 0")
        if not 1 <= self.unroll_factor <= _MAX_UNROLL:
            raise ValueError(f"unroll_factor is {unroll_factor}; use 1 to {_MAX_UNROLL}")

    def __iter__(self) -> Any:
        return iter(static_range(self.start, self.stop, self.step))


def static_range(*bounds: Any) -> builtins.range:
    """A loop that is unrolled while compiling, so its variable is a constant."""
    if not all(hasattr(bound, "__index__") and not isinstance(bound, PlainValue) for bound in bounds):
        raise TypeError(
            "this range takes only constant integers; annotate parameters with ConstExpr, or use a for loop"
        )
    return builtins.range(*bounds)


def static_print(
    *values: Any, sep: str | None = None, end: str | None = None, file: Any = None, flush: bool = False
) -> None:
    """Prints when the kernel is compiled, to stdout or to stderr."""
    if file not in (None, sys.stdout, sys.stderr) or not builder.is_active():
        print(*values, sep=sep, end=end, file=file, flush=flush)
        return
    text = (" " if sep is None else sep).join(map(str, values)) + ("\n" if end is None else end)
    builder.add("static_print", text=text, to_stderr=file is sys.stderr)


def static_assert(test: Any, message: str | None = None) -> None:
    if not test:
        raise AssertionError(f"static_assert fails: {message}" if message else "static_assert fails")


def device_print(*values: Any, sep: str | None = None, end: str | None = None, flush: bool = False) -> None:
    """Prints text, scalars and tiles while the kernel runs."""
    sep, end = " " if sep is None else sep, "\n" if end is None else end
    parts: list[Any] = []
    for value in values:
        if isinstance(value, LocalTensor) and value.dtype == bool_:
            value = cast(value, uint8)
        parts += [sep] * bool(parts) + [value.value if isinstance(value, PlainValue | LocalTensor) else str(value)]
    builder.add("print", parts=(*parts, end))


def device_assert(test: Any, message: str | None = None) -> None:
    """Stops the launch with a fault if a scalar condition is false."""
    holds = test.value if isinstance(test, PlainValue) else bool(test)
    builder.add("assert", condition=holds, message=str(message or builder.current().line.text))
