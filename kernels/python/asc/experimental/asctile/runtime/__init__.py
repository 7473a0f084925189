"""Compiles kernels, and launches them in the worker. As `asctile.runtime`, it also has the names of `device`."""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    return getattr(importlib.import_module(f"{__name__}.device"), name)
