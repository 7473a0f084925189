"""Ascend C inside a kernel."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from ..compiler import builder
from ..dtypes import as_dtype
from ..errors import UnsupportedError
from .scalars import index, operand
from .tensors import GlobalAddress, LocalTensor, produce, require_tile, static_shape


def _substitute(code: object, values: list[tuple[Any, ...]]) -> tuple[Any, ...]:
    """The code as a series of text and values, with those of `values[N]` for `$N`."""
    if not isinstance(code, str):
        raise TypeError(f"code must be a string of Ascend C, but it is {code!r}")
    parts: list[Any] = []
    for position, piece in enumerate(re.split(r"\$(\d+)", code)):
        if position % 2 and int(piece) >= len(values):
            raise RuntimeError(f"the code names ${piece}, but it is given {len(values)} values, counted from $0")
        parts += values[int(piece)] if position % 2 else [piece]
    return tuple(parts)


def _parts_of(value: Any) -> tuple[Any, ...]:
    if isinstance(value, GlobalAddress):
        return "(", value.pointer, " + ", index(value.offset, "a pointer's offset"), ")"
    return (value.value if isinstance(value, LocalTensor) else operand(value),)


def inline(code: str, args: Iterable[Any] | None = None, before_function: bool = False) -> None:
    """Puts code into the kernel, or before it. `$0`, `$1` and so on are the scalars, pointers and tiles of `args`."""
    values = list(args or ())
    if before_function and values:
        raise RuntimeError("code before the function cannot use its values; leave out args")
    pointers = tuple(value.pointer for value in values if isinstance(value, GlobalAddress))
    parts = _substitute(code, list(map(_parts_of, values)))
    builder.add("inline", parts=parts, pointers=pointers, before_function=bool(before_function))


def inline_vf(code: str, shape: Any, dtype: Any, inputs: Iterable[LocalTensor] | None = None) -> LocalTensor:
    """Runs code as a vector function. `$0` is the tile that it makes; `$1`, `$2` and so on are the inputs."""
    tiles = [(require_tile(tile, "each input").value,) for tile in inputs or ()]
    return produce("inline_vf", static_shape(shape), as_dtype(dtype), parts=_substitute(code, [(None,), *tiles]))


def _left_out(name: str, advice: str) -> Callable[..., NoReturn]:
    def function(*_args: Any, **_keywords: Any) -> NoReturn:
        raise UnsupportedError(f"asctile.{name} is not implemented; {advice}")

    return function


to_asc = _left_out("to_asc", "call Ascend C through inline or inline_vf")
from_asc = _left_out("from_asc", "call Ascend C through inline or inline_vf")
buffer = _left_out("buffer", "let the compiler place tiles, with unroll_factor and reuse_alloc")
