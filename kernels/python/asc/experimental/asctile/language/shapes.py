"""Operations that move elements without changing them."""

import operator
from math import prod
from typing import Any

import numpy as np

from ..compiler import builder
from ..dtypes import bool_, float16
from ..enums import TensorLocation
from .creation import cast
from .tensors import LocalTensor, axis_of, method, produce, require_tile, spread, static_shape


def strides_of(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def rearrange(tile: LocalTensor, shape: tuple[int, ...], strides: tuple[int, ...]) -> Any:
    if tile.dtype == bool_:
        with builder.current().setting(mask=None):
            return rearrange(cast(tile, float16), shape, strides) != 0
    return produce("rearrange", shape, tile.dtype, x=tile.value, strides=strides)


def reshape(input: LocalTensor, *shape: Any) -> LocalTensor:
    """Shares the tile's memory. One size may be -1."""
    tile = require_tile(input, "input")
    sizes = [operator.index(size) for size in spread(shape)]
    if sizes.count(-1) == 1 and prod(sizes) != 0:
        sizes[sizes.index(-1)] = max(tile.size // -prod(sizes), 1)
    wanted = static_shape(sizes)
    if prod(wanted) != tile.size:
        raise RuntimeError(f"{tile!r} has {tile.size} elements, so it cannot take the shape {list(spread(shape))}")
    return tile if wanted == tile.shape else produce("view", wanted, tile.dtype, x=tile.value)


def ravel(input: LocalTensor) -> LocalTensor:
    return reshape(input, -1)


def expand_dims(input: LocalTensor, *axis: Any) -> LocalTensor:
    shape = list(require_tile(input, "input").shape)
    axes = spread(axis)
    for position in sorted(axis_of(each, input.rank + len(axes)) for each in axes):
        shape.insert(position, 1)
    return reshape(input, shape)


def squeeze(input: LocalTensor, *axis: Any) -> LocalTensor:
    shape = require_tile(input, "input").shape
    axes = {axis_of(each, len(shape)) for each in spread(axis)} or {i for i, size in enumerate(shape) if size == 1}
    if any(shape[each] != 1 for each in axes):
        raise RuntimeError(f"squeeze removes axes of size 1, but it is given axes {sorted(axes)} of {list(shape)}")
    return reshape(input, [size for i, size in enumerate(shape) if i not in axes] or [1])


def transpose(input: LocalTensor, *axis: Any) -> Any:
    """Permutes the axes; by default it swaps the last two. On the way to a matmul it costs nothing."""
    tile = require_tile(input, "input")
    order = [axis_of(each, tile.rank) for each in spread(axis)]
    order = order or [*range(tile.rank - 2), *reversed(range(tile.rank)[-2:])]
    if sorted(order) != list(range(tile.rank)):
        raise RuntimeError(f"the axes {order} must name each of the {tile.rank} dimensions once")
    if order == sorted(order):
        return tile
    shape = tuple(tile.shape[each] for each in order)
    if tile.rank == 2 and tile.dtype != bool_:
        return produce("transpose", shape, tile.dtype, TensorLocation.Auto, x=tile.value)
    return rearrange(tile, shape, tuple(strides_of(tile.shape)[each] for each in order))


def broadcast_shapes(*shapes: Any) -> tuple[int, ...]:
    if not shapes:
        raise ValueError("broadcast_shapes needs at least one shape")
    given = [static_shape(shape) for shape in shapes]
    try:
        return tuple(np.broadcast_shapes(*given))
    except ValueError:
        listed = " and ".join(str(list(shape)) for shape in given)
        raise RuntimeError(f"the shapes {listed} do not broadcast: from the right, sizes must be equal or 1") from None


def broadcast_to(input: LocalTensor, *shape: Any) -> Any:
    tile = require_tile(input, "input")
    wanted = static_shape(spread(shape))
    if broadcast_shapes(tile.shape, wanted) != wanted:
        raise RuntimeError(f"{tile!r} cannot be broadcast to the smaller shape {list(wanted)}")
    if prod(wanted) == tile.size:
        return reshape(tile, wanted)
    padded = (1,) * (len(wanted) - tile.rank) + tile.shape
    return rearrange(tile, wanted, tuple(s if n > 1 else 0 for n, s in zip(padded, strides_of(padded), strict=True)))


def broadcast_tensors(*tensors: LocalTensor) -> tuple[LocalTensor, ...]:
    shape = broadcast_shapes(*(require_tile(tensor, "each operand").shape for tensor in tensors))
    return tuple(broadcast_to(tensor, shape) for tensor in tensors)


def concat(*inputs: Any) -> LocalTensor:
    """Joins tiles along their first axis."""
    tiles = [require_tile(tensor, "each operand of concat") for tensor in spread(inputs)]
    if not tiles or any((t.dtype, t.shape[1:]) != (tiles[0].dtype, tiles[0].shape[1:]) for t in tiles):
        raise RuntimeError(f"concat needs tiles that differ only in their first size, but it is given {tiles}")
    for tile in tiles[:-1]:
        if tile.size * tile.dtype.bits % 256 != 0:
            raise RuntimeError(f"each tile of concat but the last must be a multiple of 32 bytes, but one is {tile!r}")
    shape = (sum(tile.shape[0] for tile in tiles), *tiles[0].shape[1:])
    return produce("concat", shape, tiles[0].dtype, parts=tuple(tile.value for tile in tiles))


for _function in (reshape, ravel, expand_dims, squeeze, transpose, broadcast_to):
    method(_function)
