"""The passes that follow the front end, in order."""

import sys
from copy import deepcopy
from dataclasses import dataclass

from ..enums import KernelType
from ..errors import UnsupportedError
from . import ir, lower_copy, lower_cube, lower_inline, lower_scalar, lower_vector  # noqa: F401 (they register rules)
from .allocate import allocate
from .coalesce import coalesce
from .emit import emit
from .halve import halve
from .handover import insert_handovers
from .locate import locate
from .lowering import Lowering
from .machine import Core
from .options import CompileOptions
from .order import order_global_memory, written_arrays
from .partition import program_of
from .prune import prune
from .synchronize import synchronize
from .target import Target
from .unroll import unroll

_COPIES = ("copy", "move")


@dataclass
class Compiled:
    name: str
    source: str
    readable_source: str
    written_arrays: set[int]
    workspace_bytes: int  # per block
    kernel_type: KernelType


def _check_unused_copies(kernel: ir.Kernel, target: Target) -> None:
    """Routes and alignment are checked late, so a trial run keeps the copies that pruning would drop."""
    used = deepcopy(kernel)
    prune(used)
    if len({sum(op.kind in _COPIES for op in ir.walk(each.body)) for each in (kernel, used)}) > 1:
        trial = deepcopy(kernel)
        prune(trial, keep=_COPIES)
        locate(trial, target)
        Lowering(trial, target).lower(trial.body)


def _kernel_type(lowering: Lowering, wanted: KernelType | None) -> KernelType:
    if lowering.is_mixed:
        found = KernelType.MIX_AIC_1_2 if lowering.kernel.cv_ratio == 2 else KernelType.MIX_AIC_1_1
    else:
        found = KernelType.AIC_ONLY if lowering.has_cube else KernelType.AIV_ONLY
    if wanted not in (None, found):
        raise UnsupportedError(
            f"kernel_type={wanted} is not implemented for this kernel, which its operations and cv_ratio make {found}; "
            "leave the option out"
        )
    return found


def compile_kernel(kernel: ir.Kernel, target: Target, options: CompileOptions) -> Compiled:
    if options.cv_ratio == 2 and target.vector_cores != 2:
        raise UnsupportedError(
            f"cv_ratio=2 needs two vector cores in a group, but {target.name} has {target.vector_cores}"
        )
    for op in ir.walk(kernel.body):
        if op.kind == "static_print":
            print(op.args["text"], end="", file=sys.stderr if op.args["to_stderr"] else sys.stdout)
    _check_unused_copies(kernel, target)
    prune(kernel)
    locate(kernel, target)
    halve(kernel)
    prune(kernel)
    coalesce(kernel)
    order_global_memory(kernel)
    unroll(kernel)

    lowering = Lowering(kernel, target)
    kernel_type = _kernel_type(lowering, options.kernel_type)
    body = lowering.lower(kernel.body)
    insert_handovers(body, target.cross_core_flags, options.cv_ratio)
    cores = list(Core) if lowering.is_mixed else [Core.CUBE if lowering.has_cube else Core.VECTOR]
    programs = {core: program_of(body, core) for core in cores}
    workspace_bytes = allocate(list(programs.values()), target, options.reuse_alloc)
    if options.insert_sync in (None, True):
        programs = {core: synchronize(program) for core, program in programs.items()}
    with_lines, readable = (emit(lowering, programs, workspace_bytes, lines) for lines in (True, False))
    return Compiled(kernel.name, with_lines, readable, written_arrays(kernel), workspace_bytes, kernel_type)
