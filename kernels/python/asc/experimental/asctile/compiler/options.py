"""What @asctile.jit takes. A launch takes the same keywords."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ..enums import KernelType
from ..errors import UnsupportedError


@dataclass(frozen=True)
class CodegenOptions:
    capture_exceptions: bool = True
    ir_multithreading: bool = True
    custom_builtins: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LaunchOptions:
    core_num: int | None = None
    stream: object = None


@dataclass(frozen=True)
class CompileOptions:
    cv_ratio: int = 1
    reuse_alloc: int | None = None
    insert_sync: bool | None = True
    kernel_type: KernelType | None = None
    debug: bool = False
    always_compile: bool = False
    verify_sync: bool = False  # the checker does that in every run
    static_alloc: bool | None = None
    vf_fusion: bool = False
    opt_level: int = 3
    auto_sync: bool | None = True
    auto_sync_log: str | None = ""
    matmul_cube_only: bool = False
    bisheng_options: tuple[str, ...] | None = None
    strip_loc: bool = False
    print_ir_before_all: bool = False
    run_passes: bool = True
    vf_vec_len: int | None = None

    def __post_init__(self) -> None:
        choices = {"cv_ratio": (1, 2), "reuse_alloc": (0, 1, 2, None), "opt_level": (1, 2, 3)}
        for name, allowed in (*choices.items(), ("kernel_type", (None, *KernelType))):
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} is {getattr(self, name)!r}; use one of {', '.join(map(str, allowed))}")
        for name, allowed in ("run_passes", (True,)), ("vf_vec_len", (None, 256)):
            if getattr(self, name) not in allowed:
                raise UnsupportedError(f"{name}={getattr(self, name)} is not implemented; leave the option out")


@dataclass(frozen=True)
class Options(CompileOptions, CodegenOptions, LaunchOptions):
    @property
    def identity(self) -> tuple[object, ...]:
        """Those that decide which library is built."""
        return self.cv_ratio, self.reuse_alloc, self.insert_sync, self.kernel_type, self.debug


OPTION_NAMES = tuple(option.name for option in fields(Options))
# These tune or trace the vendor's compiler, and decide no value. Each has the settings that describe ours.
IDLE_OPTIONS: dict[str, tuple[object, ...]] = {
    "static_alloc": (None, True),
    "vf_fusion": (False,),
    "opt_level": (3,),
    "auto_sync": (None, True),
    "auto_sync_log": (None, ""),
    "matmul_cube_only": (False,),
    "bisheng_options": (None, (), []),
    "strip_loc": (False,),
    "print_ir_before_all": (False,),
}
