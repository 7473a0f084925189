"""Loops, constants, printing and assertions, and the names that are not implemented."""

import builtins
import operator
from collections.abc import Callable
from typing import Any, Generic, NoReturn, TypeVar

from ..compiler import builder
from ..dtypes import bool_, uint8
from ..errors import UnsupportedError
from .creation import cast
from .scalars import PlainValue, index
from .tensors import LocalTensor

_T = TypeVar("_T")
_MAX_UNROLL = 64


class ConstExpr(Generic[_T]):
    """As an annotation or around an argument: the kernel is compiled for each value of this parameter."""

    def __init__(self, value: _T) -> None:
        self.value = value


class range:
    """A loop that stays in the kernel.

    Each of `unroll_factor` copies of the body has its own buffers, so 2 is double buffering. `gm_barrier` makes each
    iteration see what the earlier ones have stored.
    """

    def __init__(self, *bounds: Any, unroll_factor: int = 1, gm_barrier: bool = False) -> None:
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


def static_print(*values: Any, sep: str = " ") -> None:
    """Prints while the kernel is compiled."""
    builder.add("static_print", text=sep.join(map(str, values)))


def static_assert(condition: Any, message: str = "") -> None:
    if not condition:
        raise AssertionError(f"static_assert fails: {message}" if message else "static_assert fails")


def device_print(*values: Any, sep: str = " ", end: str = "\n") -> None:
    """Prints text, scalars and tiles while the kernel runs."""
    parts: list[Any] = []
    for value in values:
        if isinstance(value, LocalTensor) and value.dtype == bool_:
            value = cast(value, uint8)
        parts += [sep] * bool(parts) + [value.value if isinstance(value, PlainValue | LocalTensor) else str(value)]
    builder.add("print", parts=(*parts, end))


def device_assert(condition: Any, message: str = "") -> None:
    """Stops the launch with a fault if a scalar condition is false."""
    holds = condition.value if isinstance(condition, PlainValue) else bool(condition)
    builder.add("assert", condition=holds, message=str(message) or builder.current().line.text)


def _left_out(name: str, advice: str) -> Callable[..., NoReturn]:
    def function(*_args: Any, **_keywords: Any) -> NoReturn:
        raise UnsupportedError(f"asctile.{name} is not implemented; {advice}")

    return function


mask = _left_out("mask", "choose elements with where()")
cv_strategy = _left_out("cv_strategy", "halve the work with copy(..., split=) and sub_block_idx()")
inline = _left_out("inline", "write the kernel in Ascend C; Kernel.source() gives a start")
inline_vf = _left_out("inline_vf", "write the kernel in Ascend C; Kernel.source() gives a start")
to_asc = _left_out("to_asc", "only the tile language is available from Python")
from_asc = _left_out("from_asc", "only the tile language is available from Python")
buffer = _left_out("buffer", "let the compiler place tiles, with unroll_factor and reuse_alloc")
