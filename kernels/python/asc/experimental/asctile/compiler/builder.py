"""Collects the operations of the kernel that is being compiled."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from ..enums import DistribMode
from ..errors import Line
from .ir import Block, Op

_current: ContextVar["Builder"] = ContextVar("asctile_builder")


class Builder:
    def __init__(self, line: Line, cv_ratio: int, builtins: Mapping[str, Any]) -> None:
        self.line = line
        self.cv_ratio = cv_ratio
        self.builtins = builtins  # names that every function of the kernel sees
        self.block: Block = []
        self.split: DistribMode | None = None
        self.mask: Callable[[Any], Any] | None = None  # what becomes of each element-wise result

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    @contextmanager
    def setting(self, **changes: Any) -> Iterator[None]:
        outer = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(outer)

    def inside(self, block: Block) -> AbstractContextManager[None]:
        return self.setting(block=block)


def is_active() -> bool:
    return _current.get(None) is not None


def current() -> Builder:
    builder = _current.get(None)
    if builder is None:
        raise RuntimeError("this works only inside a kernel; decorate the function with @asctile.jit")
    return builder


def add(kind: str, *results: Any, target: Any = None, **args: Any) -> Op:
    builder = current()
    op = Op(kind, builder.line, args, list(results), target, split=builder.split)
    builder.block.append(op)
    return op
