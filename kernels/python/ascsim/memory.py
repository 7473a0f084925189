"""How a launch's arrays become allocations in GM."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass
class Part:
    """An array whose elements lie in an allocation in row-major order."""

    array: NDArray[Any]
    is_output: bool  # the kernel may write it
    name: str = ""
    offset: int = 0


@dataclass
class Allocation:
    parts: list[Part] = field(default_factory=list)
    is_fresh: bool = False  # as after aclrtMalloc: the kernel may not read it before it has written it

    @property
    def bytes(self) -> int:
        return max(part.offset + part.array.nbytes for part in self.parts)


def _start(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def _can_share(a: NDArray[Any], b: NDArray[Any]) -> bool:
    if all(array.flags.c_contiguous and array.dtype.isnative for array in (a, b)):
        return True
    return (_start(a), a.shape, a.strides, a.dtype) == (_start(b), b.shape, b.strides, b.dtype)


def allocate(parts: list[Part]) -> list[Allocation]:
    """Arrays that overlap on the host overlap alike in GM. This sets their offsets."""
    allocations: list[Allocation] = []
    for part in parts:
        joined = Allocation()
        for allocation in list(allocations):
            overlapping = [other for other in allocation.parts if np.shares_memory(part.array, other.array)]
            if overlapping and all(_can_share(part.array, other.array) for other in overlapping):
                joined.parts += allocation.parts
                allocations = [other for other in allocations if other is not allocation]
            elif overlapping and any(each.is_output for each in (part, *overlapping)):
                raise ValueError(
                    f"{part.name} overlaps {overlapping[0].name}, and they are not both contiguous; pass a copy of one"
                )
        joined.parts.append(part)
        allocations.append(joined)
    for allocation in (each for each in allocations if len(each.parts) > 1):
        first = min(_start(part.array) for part in allocation.parts)
        for part in allocation.parts:
            part.offset = _start(part.array) - first
    return allocations


def pointer_to(part: Part, allocations: list[Allocation]) -> dict[str, int]:
    """As the worker takes it."""
    number = next(i for i, each in enumerate(allocations) if any(other is part for other in each.parts))
    return {"array": number, "offset": part.offset}
