"""@asctile.jit: compiles a function for each set of constants, and launches it."""

import dataclasses
import functools
import numbers
import warnings
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, overload

from ..compiler.pipeline import Compiled, Options, compile_kernel
from ..compiler.source import Function
from ..errors import CodegenError, blame, describe
from .arguments import Arguments, fingerprint
from .installation import build
from .report import Report
from .session import session

_MAX_BLOCKS = 65535
_OPTION_NAMES = tuple(field.name for field in dataclasses.fields(Options))


@dataclasses.dataclass
class _Variant:
    compiled: Compiled
    outer_values: list[Hashable]  # of the outer variables that it was compiled with
    library: Path | None = None


def _outer_values(compiled: Compiled) -> list[Hashable]:
    return [fingerprint(source.outer(name)) for source, name in compiled.captured]


def _with_options(options: Options, changes: dict[str, Any]) -> Options:
    for name in changes.keys() - _OPTION_NAMES:
        raise TypeError(f"there is no option {name}; the options are {', '.join(_OPTION_NAMES)}")
    for name, idle in (("static_alloc", False), ("vf_fusion", True)):
        if changes.get(name) is idle:
            warnings.warn(f"{name}={idle} is not implemented and changes nothing", stacklevel=4)
    return dataclasses.replace(options, **changes) if changes else options


class Kernel(Function):
    """`kernel[blocks](arguments)` launches it and returns a Report. Another kernel may call it as a function."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function)
        functools.update_wrapper(self, function)
        self._options = _with_options(Options(), options)
        self._variants: dict[Hashable, _Variant] = {}

    def __call__(self, *_args: Any, **_keywords: Any) -> Any:
        raise TypeError(f"launch a kernel with its number of blocks: {self.definition.name}[blocks](...)")

    def __getitem__(self, blocks: int | tuple[int]) -> Callable[..., Report]:
        count = blocks[0] if isinstance(blocks, tuple) and len(blocks) == 1 else blocks
        if not isinstance(count, numbers.Integral) or not 1 <= int(count) <= _MAX_BLOCKS:
            raise ValueError(f"the number of blocks is {blocks!r}; give one integer from 1 to {_MAX_BLOCKS}")
        return functools.partial(self._launch, int(count))

    def source(self, /, *args: Any, **keywords: Any) -> str:
        """The Ascend C that a launch with these arguments runs on the current platform."""
        return self._prepare(args, keywords)[0].compiled.readable_source

    def _launch(self, blocks: int, /, *args: Any, **keywords: Any) -> Report:
        current = session()
        with current.lock:
            variant, arguments, options = self._prepare(args, keywords)
            compiled = variant.compiled
            arguments.check_outputs(compiled.written_arrays)
            if variant.library is None or not variant.library.exists():
                place = current.platform, current.settings
                variant.library = build(compiled.source, *place, options.debug, options.always_compile)
            return current.launch(variant.library, blocks, arguments, compiled.written_arrays, compiled.workspace_bytes)

    def _prepare(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[_Variant, Arguments, Options]:
        signature, current = self.definition.signature, session()
        changes = {n: keywords.pop(n) for n in _OPTION_NAMES if n in keywords and n not in signature.parameters}
        options = _with_options(self._options, changes)
        try:
            bound = signature.bind(*args, **keywords)
            bound.apply_defaults()
            arguments = Arguments(self.definition, bound.arguments)
        except TypeError as error:
            raise TypeError(f"{self.definition.line}: {self.definition.name}: {error}") from None
        key = arguments.key, options, current.platform, current.settings, current.target
        variant = self._variants.get(key)
        if variant is None or options.always_compile or variant.outer_values != _outer_values(variant.compiled):
            compiled = self._compile(arguments, options)
            variant = self._variants[key] = _Variant(compiled, _outer_values(compiled))
        return variant, arguments, options

    def _compile(self, arguments: Arguments, options: Options) -> Compiled:
        try:
            with blame(self.definition.line):
                return compile_kernel(self.definition, arguments.parameters, session().target, options)
        except Exception as error:
            if options.capture_exceptions:
                raise CodegenError(describe(error, f"{type(error).__name__}: ")) from error.with_traceback(None)
            error.args = (describe(error),)
            raise


@overload
def jit(function: Callable[..., Any], /) -> Kernel: ...
@overload
def jit(**options: Any) -> Callable[[Callable[..., Any]], Kernel]: ...
def jit(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Makes a kernel of a function, as `@jit` or `@jit(cv_ratio=2, ...)`."""
    return functools.partial(Kernel, **options) if function is None else Kernel(function, **options)
