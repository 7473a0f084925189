"""Collects the operations of the kernel that is being compiled."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ..errors import Line
from .ir import Block, Op

_current: ContextVar["Builder"] = ContextVar("asctile_builder")


class Builder:
    def __init__(self, line: Line, cv_ratio: int) -> None:
        self.line = line
        self.cv_ratio = cv_ratio
        self.block: Block = []

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        outer, self.block = self.block, block
        try:
            yield
        finally:
            self.block = outer


def current() -> Builder:
    builder = _current.get(None)
    if builder is None:
        raise RuntimeError("this works only inside a kernel; decorate the function with @asctile.jit")
    return builder


def add(kind: str, *results: Any, target: Any = None, **args: Any) -> Op:
    builder = current()
    op = Op(kind, builder.line, args, list(results), target)
    builder.block.append(op)
    return op
