"""The commands of the wheel: each becomes the native program of the prefix that holds this file."""

import os
import sys
from pathlib import Path


def _become(name: str) -> None:
    program = Path(__file__).parents[3] / "bin" / name
    os.environ.setdefault("ASCSIM_PYTHON", sys.executable)
    os.execv(program, [str(program), *sys.argv[1:]])


def ascsim() -> None:
    _become("ascsim")


def compiler() -> None:
    _become("ascsim-cc")
