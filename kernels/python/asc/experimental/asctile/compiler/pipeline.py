"""The passes, in order."""

from dataclasses import dataclass
from typing import Any

from ..errors import UnsupportedError
from . import lower_copy, lower_cube, lower_scalar, lower_vector  # noqa: F401 (they register their rules)
from .allocate import allocate
from .coalesce import coalesce
from .emit import emit
from .frontend import build_ir
from .handover import insert_handovers
from .locate import locate
from .lowering import Lowering
from .machine import Core
from .order import order_global_memory, written_arrays
from .partition import program_of
from .prune import prune
from .source import Source
from .synchronize import synchronize
from .target import Target
from .unroll import unroll


@dataclass(frozen=True)
class Options:
    """What @asctile.jit takes. A launch takes the same keywords."""

    cv_ratio: int = 1
    reuse_alloc: int | None = None
    static_alloc: bool | None = None
    insert_sync: bool = True
    vf_fusion: bool = False
    debug: bool = False
    always_compile: bool = False
    capture_exceptions: bool = True

    def __post_init__(self) -> None:
        if self.cv_ratio not in (1, 2):
            raise ValueError(f"cv_ratio is {self.cv_ratio!r}; use 1 or 2")
        if self.reuse_alloc not in (None, 0, 1, 2):
            raise ValueError(f"reuse_alloc is {self.reuse_alloc!r}; use 0, 1, 2 or None")


@dataclass
class Compiled:
    source: str
    readable_source: str
    written_arrays: set[int]
    workspace_bytes: int  # per block
    captured: dict[tuple[Source, str], Any]


def compile_kernel(source: Source, arguments: dict[str, Any], target: Target, options: Options) -> Compiled:
    if options.cv_ratio == 2 and target.vector_cores != 2:
        raise UnsupportedError(
            f"cv_ratio=2 needs two vector cores in a group, but {target.name} has {target.vector_cores}"
        )
    captured: dict[tuple[Source, str], Any] = {}
    kernel = build_ir(source, arguments, options.cv_ratio, captured)
    prune(kernel)
    locate(kernel, target)
    prune(kernel)
    coalesce(kernel)
    order_global_memory(kernel)
    unroll(kernel)

    lowering = Lowering(kernel, target)
    body = lowering.lower(kernel.body)
    insert_handovers(body, target.cross_core_flags, options.cv_ratio)
    cores = list(Core) if lowering.is_mixed else [Core.CUBE if lowering.has_cube else Core.VECTOR]
    programs = {core: program_of(body, core) for core in cores}
    workspace_bytes = allocate(list(programs.values()), target, options.reuse_alloc)
    if options.insert_sync:
        programs = {core: synchronize(program) for core, program in programs.items()}
    with_lines, readable = (emit(lowering, programs, workspace_bytes, lines) for lines in (True, False))
    return Compiled(with_lines, readable, written_arrays(kernel), workspace_bytes, captured)
