"""Exceptions, and the Python line that each points at."""

import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    file: str
    number: int

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.number).strip()

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class CodegenError(RuntimeError):
    """A kernel cannot be compiled. `__cause__` is the original error."""


class UnsupportedError(RuntimeError):
    """The kernel uses what this compiler or the chosen product does not have."""


class RankError(RuntimeError, ValueError):
    """Offsets or a shape have the wrong number of dimensions."""


class UnsupportedSyntaxError(CodegenError, UnsupportedError):
    """A kernel holds Python that cannot be compiled."""


class MissingNameError(UnsupportedError, AttributeError):
    """The vendor's package may have this name, but ours does not."""


class ShapeError(RuntimeError, TypeError):
    """A tile's shape is not a list of constant integers."""


class LocationError(TypeError, ValueError):
    """A value names no memory."""


def not_implemented(name: str, advice: str) -> MissingNameError:
    return MissingNameError(f"{name} is not implemented; {advice}")


def line_of(error: BaseException) -> Line | None:
    return getattr(error, "asctile_line", None)


@contextmanager
def blame(line: Line) -> Iterator[None]:
    """Errors that leave the block belong to `line`, unless a line further in has claimed them."""
    try:
        yield
    except Exception as error:
        if line_of(error) is None:
            vars(error)["asctile_line"] = line
        raise


def describe(error: BaseException, kind: str = "") -> str:
    line = line_of(error)
    if line is None:
        return f"{kind}{error}"
    return f"{line}: {kind}{error}" + (f"\n    | {line.text}" if line.text else "")
