"""Runs Ascend C kernels on numpy arrays, on a simulated chip.

>>> module = ascsim.load("scale.asc", platform="atlas-a2", defines={"TILE": 256})
>>> report = module.Scale[8](x, y, 2.0, x.size)
"""

from .errors import CompileError, SetupError
from .kernels import Kernel, Module, Template
from .loading import load
from .report import Fault, KernelFault, Report
from .session import last_report

__all__ = [
    "CompileError",
    "Fault",
    "Kernel",
    "KernelFault",
    "Module",
    "Report",
    "SetupError",
    "Template",
    "last_report",
    "load",
]
