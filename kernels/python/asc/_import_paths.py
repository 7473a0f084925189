"""Gives asctile's names the import paths that they have in the vendor's package, whose files are cut differently.

The rest of that package is a second language, on the level of Ascend C. Its modules import, and each of their names is
refused. Nothing here imports numpy, so that `ascsim run` can say when it is missing.
"""

import importlib
import re
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_TILE = "asc.experimental.asctile"
# What both languages mean by these names is the same. Each is listed under the module of ours that has it.
_SHARED = {
    "dtypes": r"DataType|u?int(8|16|32|64)|b?float16|float(32|64|8_\w+)|bool_|int_|float_|half|double",
    "enums": "Backend|KernelType",
    "errors": "CodegenError|UnsupportedSyntaxError",
    "compiler.options": "CodegenOptions|CompileOptions|LaunchOptions",
    "language.control": "ConstExpr|range|static_range|static_assert",
    "language.low_level": "inline",
    "language.scalars": "PlainValue|Runtime(Bool|Int|Float|Numeric)|ceildiv|number",
    "language.tensors": "GlobalAddress",
    "runtime.config": "Platform|set_platform",
    "runtime.jit": "jit|JITFunction",
}
_OURS = {"asc.lib.runtime": f"{_TILE}.runtime.device", "asc.lib.profiling": f"{_TILE}.runtime.profiling"}
_VENDOR_MODULES = re.compile(
    r"asc\.(codegen(\.(errors|function|function_visitor))?"
    r"|runtime(\.(cache|compiler|config|jit|launcher|memory_handle|utils))?"
    r"|lib(\.host|\.runtime(\.(interface|support))?|\.profiling(\.(msprof|profiler|result))?)?"
    r"|language(\.(adv|basic|fwk|core(\.(constexpr|dtype|enums|ir_value|ops|range|tensor|types|utils))?))?"
    r"|experimental\.asctile\.(runtime\.compiler|language\.(global_tensor|local_tensor|range|tensor_location|utils"
    r"|(atomic|binary|creation|debug|indexing|low_level|memory|prog_model|reduction|shape|unary)_ops)))"
)


def shared_name(name: str, module: str = "asc") -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    if _VENDOR_MODULES.fullmatch(f"{module}.{name}") and name not in ("range", "jit"):
        return importlib.import_module(f"{module}.{name}")
    for theirs, ours in _OURS.items():
        if module.startswith(theirs):
            return getattr(importlib.import_module(ours), name)
    if module.startswith(_TILE) and name in importlib.import_module(_TILE).__all__:
        return getattr(importlib.import_module(_TILE), name)
    for ours, names in _SHARED.items():
        if re.fullmatch(names, name):
            return getattr(importlib.import_module(f"{_TILE}.{ours}"), name)
    # `from asc import experimental` tries the attribute before the import.
    if (module, name) == ("asc", "experimental"):
        return importlib.import_module("asc.experimental")
    errors = importlib.import_module(f"{_TILE}.errors")
    raise errors.not_implemented(f"{module}.{name}", f"of the vendor's package, ascsim has {_TILE}")


class VendorPaths(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _VENDOR_MODULES.fullmatch(name) else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(shared_name, module=module.__name__)
