"""@asctile.jit: compiles a function for each set of constants, and launches it."""

import dataclasses
import functools
import numbers
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, overload

from ascsim import Report
from ascsim.kernels import block_count
from ascsim.session import session

from ..compiler import builder
from ..compiler.frontend import build_ir, inline_call
from ..compiler.identity import identity
from ..compiler.options import IDLE_OPTIONS, OPTION_NAMES, Options
from ..compiler.pipeline import Compiled, compile_kernel
from ..compiler.source import Function
from ..errors import CodegenError, UnsupportedSyntaxError, blame, describe
from .arguments import Arguments
from .state import state


@dataclasses.dataclass
class _Variant:
    compiled: Compiled
    library: Path | None = None


def _with_options(options: Options, changes: dict[str, Any]) -> Options:
    for name, value in changes.items():
        if name not in OPTION_NAMES:
            raise TypeError(f"there is no option {name}; the options are {', '.join(OPTION_NAMES)}")
        if value not in IDLE_OPTIONS.get(name, [value]):
            warnings.warn(f"{name}={value!r} is not implemented and changes nothing", stacklevel=4)
    return dataclasses.replace(options, **changes) if changes else options


class Kernel(Function):
    """`kernel[blocks](arguments)` launches it and returns a Report. Another kernel may call it as a function."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        functools.update_wrapper(self, function)
        super().__init__(function)
        self._options = _with_options(Options(), options)
        self._variants: dict[Hashable, _Variant] = {}

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if builder.is_active():
            return inline_call(self, args, keywords)
        if self._options.core_num is None and "core_num" not in keywords:
            raise TypeError(f"launch a kernel with its number of blocks: {self.definition.name}[blocks](...)")
        return self._launch(None, *args, **keywords)

    def __getitem__(self, blocks: int | tuple[int] | tuple[int, object] | None) -> Callable[..., Report]:
        """A stream may follow the number of blocks. None means a block for each AI Core."""
        has_stream = isinstance(blocks, tuple) and len(blocks) == 2 and not isinstance(blocks[1], numbers.Number)
        count = blocks[0] if isinstance(blocks, tuple) and (len(blocks) == 1 or has_stream) else blocks
        return functools.partial(self._launch, None if count is None else block_count(count))

    def source(self, /, *args: Any, **keywords: Any) -> str:
        """The Ascend C that a launch with these arguments runs on the current platform."""
        return self._prepare(args, keywords)[0].compiled.readable_source

    def _launch(self, blocks: int | None, /, *args: Any, **keywords: Any) -> Report:
        current = state()
        with session().lock:
            variant, arguments, options = self._prepare(args, keywords)
            blocks = blocks or block_count(current.target.cores if options.core_num is None else options.core_num)
            compiled = variant.compiled
            arguments.check_outputs(compiled.written_arrays)
            if variant.library is None or not variant.library.exists():
                variant.library = current.build(compiled.source, options.debug, options.always_compile)
            return current.launch(variant.library, blocks, arguments, compiled)

    def _prepare(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[_Variant, Arguments, Options]:
        """The front end runs for every launch, so that it sees each constant as it is now."""
        signature, target = self.definition.signature, state().target
        changes = {n: keywords.pop(n) for n in OPTION_NAMES if n in keywords and n not in signature.parameters}
        options = _with_options(self._options, changes)
        try:
            bound = signature.bind(*args, **keywords)
            bound.apply_defaults()
            arguments = Arguments(signature, bound.arguments)
        except TypeError as error:
            raise TypeError(f"{self.definition.line}: {self.definition.name}: {error}") from None
        with self._compiling(options):
            kernel = build_ir(self.definition, arguments.parameters, options)
            key = identity(kernel), options.identity, target
            if key not in self._variants or options.always_compile:
                self._variants[key] = _Variant(compile_kernel(kernel, target, options))
        return self._variants[key], arguments, options

    @contextmanager
    def _compiling(self, options: Options) -> Iterator[None]:
        try:
            with blame(self.definition.line):
                yield
        except Exception as error:
            if options.capture_exceptions and not isinstance(error, UnsupportedSyntaxError):
                kind = "TypeError" if isinstance(error, TypeError) else type(error).__name__
                raise CodegenError(describe(error, f"{kind}: ")) from error.with_traceback(None)
            error.args = (describe(error),)
            raise


@overload
def jit(fn: Callable[..., Any], **options: Any) -> Kernel: ...
@overload
def jit(**options: Any) -> Callable[[Callable[..., Any]], Kernel]: ...
def jit(fn: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Makes a kernel of a function, as `@jit` or `@jit(cv_ratio=2, ...)`."""
    return functools.partial(Kernel, **options) if fn is None else Kernel(fn, **options)


JITFunction = Kernel
