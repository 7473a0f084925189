"""Global memory: tensors, loads and stores, atomics, gather and scatter."""

from math import prod
from typing import Any

from ..compiler import builder, ir
from ..dtypes import bool_, scalar_type, uint8
from ..enums import TensorLocation, as_location
from ..errors import RankError
from .creation import cast, element, full
from .scalars import PlainValue, is_scalar
from .scalars import index as integer
from .shapes import rearrange, reshape
from .tensors import (
    GlobalAddress,
    GlobalTensor,
    LocalTensor,
    axis_of,
    indices,
    produce,
    require_tile,
    sequence,
    static_shape,
)


def global_tensor(base: GlobalAddress, shape: Any, l2_cache: bool = True) -> GlobalTensor:
    """Without `l2_cache`, its loads and stores bypass L2."""
    if not isinstance(base, GlobalAddress):
        raise TypeError(f"base must be an array that the launch has passed, but it is {base!r}")
    sizes = sequence(shape, "shape")
    if not sizes or any(isinstance(size, int) and size < 0 for size in indices(sizes, len(sizes), "shape")):
        raise RuntimeError(f"shape is {list(sizes)}; a tensor has at least one dimension, and none is negative")
    return GlobalTensor(base, sizes, bool(l2_cache))


def _require_global(value: object, role: str) -> GlobalTensor:
    if not isinstance(value, GlobalTensor):
        raise TypeError(f"{role} must come from global_tensor(pointer, shape), but it is {value!r}")
    return value


def _address(tensor: GlobalTensor) -> dict[str, Any]:
    shift = integer(tensor.address.offset, "a pointer's offset")
    return {"pointer": tensor.address.pointer, "shift": shift, "l2_cache": tensor.l2_cache}


def _window(tensor: GlobalTensor, offsets: Any, shape: tuple[int, ...], real_shape: Any) -> dict[str, Any]:
    """A tile of lower rank than its tensor lies along the last axes."""
    if len(shape) > tensor.rank:
        raise RankError(f"a tile of the shape {list(shape)} does not fit in a tensor of rank {tensor.rank}")
    corner = indices(offsets, tensor.rank, "offsets")
    if any(isinstance(offset, int) and offset < 0 for offset in corner):
        raise RuntimeError("an offset is negative; offsets start at 0")
    limits = None if real_shape is None else indices(real_shape, len(shape), "real_shape")
    if any(isinstance(limit, int) and limit > size for limit, size in zip(limits or (), shape, strict=False)):
        raise RuntimeError(f"real_shape is {list(real_shape)}, which exceeds the tile's shape, {list(shape)}")
    ones = (1,) * (tensor.rank - len(shape))
    return {
        **_address(tensor),
        "extents": indices(tensor.shape, tensor.rank, "shape"),
        "offsets": corner,
        "window": ones + shape,
        "limits": None if limits is None else ones + limits,
    }


def copy_in(
    src: GlobalTensor,
    offsets: Any,
    shape: Any = None,
    location: TensorLocation | str | None = TensorLocation.Auto,
    *,
    real_shape: Any = None,
    pad_value: Any = None,
) -> Any:
    """Loads a tile, or one scalar if there is no shape.

    What lies beyond the tensor's edge or `real_shape` reads as `pad_value`, which is 0 if only `real_shape` is given.
    With neither, that part of a tile is undefined in UB, and 0 in the cube's memories.
    """
    tensor = _require_global(src, "src")
    wanted = TensorLocation.Auto if location is None else as_location(location)
    pad = element(pad_value, tensor.dtype) if pad_value is not None else None if real_shape is None else 0
    if shape is None:
        result = ir.Scalar(scalar_type(tensor.dtype))
        builder.add("load_scalar", result, pad=pad, **_window(tensor, offsets, (1,), None))
        return PlainValue(result, tensor.dtype)
    if wanted in (TensorLocation.L0C, TensorLocation.FIX):
        raise RuntimeError(f"copy_in cannot reach {wanted}; it loads into UB, L1, L0A, L0B or BT")
    if pad not in (None, 0):
        if wanted not in (TensorLocation.Auto, TensorLocation.UB):
            raise RuntimeError(f"pad_value works only in UB, but the location is {wanted}, which is padded with 0")
        wanted = TensorLocation.UB
    sizes = static_shape(shape)
    return produce("load", sizes, tensor.dtype, wanted, pad=pad, **_window(tensor, offsets, sizes, real_shape))


def _stored(src: Any, tensor: GlobalTensor) -> Any:
    tile = full([1], src, tensor.dtype) if is_scalar(src) else require_tile(src, "src")
    if tile.dtype == bool_:
        with builder.current().setting(mask=None):
            return cast(tile, tensor.dtype)
    if tile.dtype != tensor.dtype:
        shown = "uint8 or bool" if tensor.dtype == uint8 else tensor.dtype
        raise TypeError(
            f"the tile is {tile.dtype}, but {tensor.address.pointer.name} is {shown}; "
            f"cast it with .to(asctile.{tensor.dtype}), or pass an array of {tile.dtype}"
        )
    return tile


def _store(src: Any, dst: GlobalTensor, offsets: Any, real_shape: Any, atomic: str | None) -> None:
    tensor = _require_global(dst, "dst")
    if is_scalar(src) and real_shape is not None:
        raise ValueError("real_shape clips a tile, but src is a scalar; leave it out")
    tile = _stored(src, tensor).padded
    if tile.size == 1 and tile.location != TensorLocation.L0C and real_shape is None:
        tile = reshape(tile, 1)
    builder.add("store", x=tile.value, atomic=atomic, **_window(tensor, offsets, tile.shape, real_shape))


def copy_out(src: Any, dst: GlobalTensor, offsets: Any, *, real_shape: Any = None) -> None:
    """Stores a tile or a scalar, clipped at the tensor's edge and to `real_shape`."""
    _store(src, dst, offsets, real_shape, None)


def atomic_add(src: Any, dst: GlobalTensor, offsets: Any, *, real_shape: Any = None) -> None:
    _store(src, dst, offsets, real_shape, "Add")


def atomic_max(src: Any, dst: GlobalTensor, offsets: Any, *, real_shape: Any = None) -> None:
    _store(src, dst, offsets, real_shape, "Max")


def atomic_min(src: Any, dst: GlobalTensor, offsets: Any, *, real_shape: Any = None) -> None:
    _store(src, dst, offsets, real_shape, "Min")


def _indexed_rows(
    tensor: GlobalTensor, offsets: Any, dim: int, index: Any, check_bounds: bool, num_indices: Any
) -> tuple[tuple[int, ...], int, dict[str, Any]]:
    """The shape of the picked rows, their padded length in UB, and the operation's arguments."""
    axis = axis_of(dim, tensor.rank)
    if require_tile(index, "index").rank != 1 or index.dtype.is_float() or index.dtype == bool_:
        raise TypeError(f"index must be integers in rank 1, but it is {index!r}")
    corner = sequence(offsets, "offsets")
    if len(corner) == tensor.rank and all(type(offset) is int and offset == 0 for offset in corner[axis + 1 :]):
        corner = corner[: axis + 1]
    indices(corner, axis + 1, f"offsets up to dim {axis}")
    shape = static_shape([index.size, *tensor.shape[axis + 1 :]])
    first: Any = 0
    for offset, extent in zip(corner[:axis], tensor.shape[1:], strict=False):
        first = (first + offset) * extent
    count = index.size if num_indices is None else num_indices
    width = prod(shape[1:])
    rows = tuple(integer(value, "num_indices") for value in (first, corner[axis], tensor.shape[axis], width, count))
    block = 32 // tensor.dtype.sizeof()
    args = {**_address(tensor), "index": index.value, "rows": (*rows, bool(check_bounds))}
    return shape, -(-width // block) * block, args


def gather(
    src: GlobalTensor,
    offsets: Any,
    dim: int,
    index: LocalTensor,
    check_bounds: bool = True,
    num_indices: Any = None,
    pad_value: Any = None,
) -> LocalTensor:
    """result[i] = src[*offsets[:dim], offsets[dim] + index[i]]. Rows outside or past `num_indices` are padding."""
    tensor = _require_global(src, "src")
    shape, pitch, args = _indexed_rows(tensor, offsets, dim, index, check_bounds, num_indices)
    pad = 0 if pad_value is None else element(pad_value, tensor.dtype)
    rows = produce("gather", (shape[0], pitch), tensor.dtype, pad=pad, **args)
    width = prod(shape[1:])
    dense = reshape(rows if width == pitch else rearrange(rows, (shape[0], width), (pitch, 1)), shape)
    return LocalTensor(dense.value, padded=rows) if len(shape) == 2 else dense


def scatter(
    src: LocalTensor,
    dim: int,
    index: LocalTensor,
    dst: GlobalTensor,
    offsets: Any,
    check_bounds: bool = True,
    num_indices: Any = None,
) -> None:
    """dst[*offsets[:dim], offsets[dim] + index[i]] = src[i]. Rows out of bounds or past `num_indices` are skipped."""
    tensor = _require_global(dst, "dst")
    tile = _stored(require_tile(src, "src"), tensor)
    shape, pitch, args = _indexed_rows(tensor, offsets, dim, index, check_bounds, num_indices)
    is_padded = tile.padded.shape == (shape[0], pitch) and len(shape) == 2
    if tile.shape != shape and not is_padded:
        raise RankError(f"src must have the shape {list(shape)}, a row for each index, but it is {tile!r}")
    width = prod(shape[1:])
    if is_padded:
        tile = tile.padded
    elif width == 1:
        tile = rearrange(tile, (shape[0], pitch), (1, 0))
    elif width != pitch:
        raise RuntimeError(f"scatter needs rows of one element or a multiple of 32 bytes, but src is {tile!r}")
    builder.add("scatter", x=tile.value, atomic=None, **args)
