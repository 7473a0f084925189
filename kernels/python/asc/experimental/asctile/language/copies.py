"""Copies between local memories."""

from collections.abc import Iterable
from math import prod
from typing import Any

from ..compiler import builder
from ..dtypes import bool_
from ..enums import DistribMode, SplitMode, TensorLocation, as_location
from ..errors import RankError
from .scalars import PlainValue
from .shapes import reshape
from .tensors import LocalTensor, indices, method, produce, require_tile, static_shape


def _distribution(split: object, distrib: object) -> DistribMode | None:
    if split is not None and not isinstance(split, SplitMode | DistribMode):
        raise TypeError(f"split is {split!r}; give None or a SplitMode: {', '.join(SplitMode.__members__)}")
    if distrib is not None and not isinstance(distrib, DistribMode):
        raise TypeError(f"distrib is {distrib!r}; give None or a DistribMode: {', '.join(DistribMode.__members__)}")
    if split is not None and distrib is not None:
        raise TypeError("split and distrib are two names for one thing; give only one")
    return distrib if split is None else DistribMode[split.name]


def _distributed_shape(mode: DistribMode, src: LocalTensor, shape: tuple[int, ...]) -> tuple[int, ...]:
    if mode != DistribMode.FullVec0 and builder.current().cv_ratio != 2:
        raise RuntimeError(f"{mode} needs both vector sub-blocks, but cv_ratio is 1; use @asctile.jit(cv_ratio=2)")
    if mode in (DistribMode.FullVec0, DistribMode.FullVec1):
        return shape
    if src.rank != 2:
        raise RuntimeError(f"{mode} needs a source of rank 2, but it is {src!r}")
    if shape != src.shape:
        raise RuntimeError(f"{mode} takes the whole source: shape is {list(shape)}; omit it or give {list(src.shape)}")
    m, n = shape
    if mode == DistribMode.SplitByM and m % 2 != 0:
        raise RuntimeError(f"SplitByM needs an M that is a multiple of 2, but M is {m}")
    if mode == DistribMode.SplitByN and n % 32 != 0:
        raise RuntimeError(f"SplitByN needs an N that is a multiple of 32, but N is {n}")
    return {"SplitByM": (m // 2, n), "SplitByN": (m, n // 2), "JoinByM": (2 * m, n), "JoinByN": (m, 2 * n)}[mode.name]


def copy(
    src: LocalTensor,
    offsets: Iterable[PlainValue | int] | None = None,
    shape: Iterable[int] | None = None,
    location: TensorLocation | str | None = None,
    split: SplitMode | DistribMode | None = None,
    *,
    distrib: DistribMode | None = None,
) -> LocalTensor:
    """A new tile that holds the window of `src` at `offsets` with the given `shape`.

    The routes are UB to UB or L1, L1 to L0A, L0B or BT, and L0C to L1 or UB. From L0C to UB, `split` gives the whole
    tile to one vector sub-block, or half of it to each.
    """
    require_tile(src, "src")
    mode = _distribution(split, distrib)
    wanted = TensorLocation.Auto if location is None else as_location(location)
    window = src.shape if shape is None else static_shape(shape)
    is_distrib = mode is not None and not isinstance(split, SplitMode)
    if mode is not None and is_distrib and window == _distributed_shape(mode, src, src.shape):
        window = src.shape  # a DistribMode goes with the shape of the result, and a SplitMode with the source's
    corner = (0,) * src.rank if offsets is None else indices(offsets, src.rank, "offsets")
    if src.dtype == bool_:
        raise TypeError("a mask holds bits, which copy cannot address; cast it first")
    result = window if mode is None else _distributed_shape(mode, src, window)
    if len(window) != src.rank:
        if prod(window) != src.size or any(offset != 0 for offset in corner):
            raise RankError(f"shape {list(window)} has neither the rank nor the size of the source, {src!r}")
        src, corner = reshape(src, window), (0,) * len(window)
    for axis, (offset, size, extent) in enumerate(zip(corner, window, src.shape, strict=True)):
        start = offset if isinstance(offset, int) else 0
        if start < 0 or start + size > extent:
            raise RuntimeError(
                f"the window covers {start} to {start + size - 1} on axis {axis}, but the source has 0 to {extent - 1}"
            )
    if mode is not None and wanted == TensorLocation.Auto:
        joins = is_distrib and src.location != TensorLocation.L0C and "Split" not in mode.name
        wanted = TensorLocation.L1 if joins else TensorLocation.UB
    elif location is None and src.location == TensorLocation.UB:
        wanted = TensorLocation.UB
    args = {"x": src.value, "offsets": corner, "window": window, "mode": mode, "only_to_ub": not is_distrib}
    return produce("copy", result, src.dtype, wanted, **args)


def relocate(tile: LocalTensor, location: Any) -> LocalTensor:
    wanted = as_location(location)
    if wanted in (TensorLocation.Auto, tile.location):
        return tile
    if tile.location == TensorLocation.Auto:
        return produce("move", tile.shape, tile.dtype, wanted, x=tile.value)
    return copy(tile, location=wanted)


method(copy)
method(relocate)
