"""The contexts of `with`, which change the meaning of the operations inside them."""

from contextlib import AbstractContextManager
from typing import Any

from ..compiler import builder
from ..dtypes import bool_, float32
from ..enums import DistribMode, SplitMode
from ..errors import UnsupportedError
from .creation import cast
from .elementwise import where
from .scalars import index, operand
from .shapes import broadcast_to
from .tensors import LocalTensor, produce


def cv_strategy(split: DistribMode | SplitMode) -> AbstractContextManager[None]:
    """With cv_ratio=2, each sub-block gets half of a tile that leaves L0C, and does half of the work that follows."""
    if not isinstance(split, DistribMode | SplitMode):
        raise TypeError(f"split is {split!r}; give DistribMode.SplitByM or DistribMode.SplitByN")
    if not split.name.startswith("Split"):
        raise ValueError(f"split is {split}, which names no axis; give SplitByM or SplitByN")
    return builder.current().setting(split=DistribMode[split.name])


def mask(*, count: Any = None, bits: Any = None, other: Any = None) -> AbstractContextManager[None]:
    """Element-wise operations compute the first `count` elements of each row, and give `other`, or 0, in the rest."""
    if (count is None) == (bits is None):
        raise ValueError("mask takes either count or bits")
    if bits is not None:
        raise UnsupportedError("asctile.mask(bits=) is not implemented; use count, or choose elements with where()")
    rest = 0 if other is None else other
    index(count, "count")
    operand(rest)

    def apply(tile: LocalTensor) -> Any:
        columns = produce("positions", tile.shape[-1:], float32)
        is_active = broadcast_to(columns, tile.shape) < count
        if tile.dtype == bool_:
            return where(is_active, cast(tile, float32), rest) != 0
        return cast(where(is_active, tile, rest), tile.dtype)

    return builder.current().setting(mask=apply)
