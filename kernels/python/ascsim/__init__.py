"""Runs Ascend C kernels and operator projects on numpy arrays, on a simulated chip.

>>> module = ascsim.load("scale.asc", platform="atlas-a2", defines={"TILE": 256})
>>> report = module.Scale[8](x, y, 2.0, x.size)
>>> z = ascsim.load("my_op")(x=x, y=y, alpha=0.5)
"""

from .errors import CompileError, SetupError
from .kernels import Kernel, Module, Template
from .loading import load
from .projects import Operator, Project
from .report import Fault, KernelFault, Report
from .session import last_report

__all__ = [
    "CompileError",
    "Fault",
    "Kernel",
    "KernelFault",
    "Module",
    "Operator",
    "Project",
    "Report",
    "SetupError",
    "Template",
    "last_report",
    "load",
]
