"""Reductions, softmax and the norms."""

from math import prod
from typing import Any

from ..compiler import builder, ir
from ..dtypes import bfloat16, float32, int32, scalar_type
from ..enums import TensorLocation
from ..errors import UnsupportedError
from .creation import cast
from .elementwise import real
from .scalars import PlainValue, operand
from .shapes import reshape
from .tensors import LocalTensor, axis_of, method, produce, require_tile, spread


def first_element(tile: LocalTensor) -> PlainValue:
    result = ir.Scalar(scalar_type(tile.dtype))
    builder.add("element", result, x=tile.value)
    return PlainValue(result)


def _unmasked(name: str, tile: LocalTensor) -> LocalTensor:
    if builder.current().mask is not None:
        raise UnsupportedError(f"{name} under a mask is not implemented; move it after the `with`")
    return tile


def _reduce_axis(call: str, tile: LocalTensor, outer: int, size: int, inner: int) -> LocalTensor:
    if size == 1:
        return tile
    return produce("reduce", [outer * inner], tile.dtype, call=call, x=tile.value, axes=(outer, size, inner))


def _reduce(call: str, tensor: LocalTensor, dims: tuple[Any, ...], keep_dims: bool) -> Any:
    tile = _unmasked("a reduction", require_tile(tensor, "input"))
    axes = {axis_of(dim, tile.rank) for dim in spread(dims)}
    work = cast(tile, float32 if tile.dtype.is_float() else int32 if tile.dtype.bits < 32 else tile.dtype)
    dtype = tile.dtype if tile.dtype.is_float() or (call in ("Max", "Min") and tile.dtype.bits > 1) else work.dtype
    if not axes or len(axes) == tile.rank:
        size = tile.size
        # Without an instruction for it, fold the tile in whole blocks for as long as that works.
        while (call == "Mul" or work.dtype != float32) and size % 16 == 0:
            size //= 2
            work = _reduce_axis(call, work, 1, 2, size)
        work = _reduce_axis(call, work, 1, size, 1)
        if not axes and not keep_dims:
            return first_element(work)
        return cast(reshape(work, [1] * (tile.rank if keep_dims else 1)), dtype)
    shape = list(tile.shape)
    for axis in sorted(axes, reverse=True):
        work = _reduce_axis(call, work, prod(shape[:axis]), shape[axis], prod(shape[axis + 1 :]))
        shape[axis] = 1
    return cast(reshape(work, [size for axis, size in enumerate(shape) if keep_dims or axis not in axes]), dtype)


def reduce_sum(input: LocalTensor, *dims: Any, keep_dims: bool = False) -> Any:
    """With no dims, the result is a scalar. Floats add in float32, narrow integers in int32."""
    return _reduce("Add", input, dims, keep_dims)


def reduce_max(input: LocalTensor, *dims: Any, keep_dims: bool = False) -> Any:
    return _reduce("Max", input, dims, keep_dims)


def reduce_min(input: LocalTensor, *dims: Any, keep_dims: bool = False) -> Any:
    return _reduce("Min", input, dims, keep_dims)


def reduce_prod(input: LocalTensor, *dims: Any, keep_dims: bool = False) -> Any:
    return _reduce("Mul", input, dims, keep_dims)


def _rows(name: str, tensor: Any) -> Any:
    tile = _unmasked(name, real(name, tensor))
    if tile.size > tile.shape[-1] and tile.shape[-1] * tile.dtype.sizeof() % 32 != 0:
        raise RuntimeError(f"{name} needs rows of a multiple of 32 bytes, but it is given {tile!r}")
    return cast(tile, float32) if tile.dtype == bfloat16 else tile


def _weights(role: str, given: Any, tile: LocalTensor) -> Any:
    weights = require_tile(given, role)
    if weights.size != tile.shape[-1] or weights.shape[-1] != weights.size:
        raise RuntimeError(f"{role} must have the shape [{tile.shape[-1]}], but it is {weights!r}")
    return cast(weights, tile.dtype).value


def softmax(input: LocalTensor) -> Any:
    """Along the last axis."""
    tile = _rows("softmax", input)
    return cast(produce("softmax", tile.shape, tile.dtype, x=tile.value), input.dtype)


def rms_norm(input: LocalTensor, gamma: LocalTensor, epsilon: Any) -> Any:
    tile = _rows("rms_norm", input)
    args = {"x": tile.value, "gamma": _weights("gamma", gamma, tile), "epsilon": operand(epsilon)}
    return cast(produce("rms_norm", tile.shape, tile.dtype, **args), input.dtype)


def layer_norm(
    input: LocalTensor, gamma: LocalTensor, beta: LocalTensor, epsilon: Any, output_rstd: bool = True
) -> tuple[LocalTensor, LocalTensor, LocalTensor]:
    """Gives the result and, per row in float32, the mean and 1 / sqrt(variance + epsilon), or else the variance."""
    tile = _rows("layer_norm", input)
    result = ir.Tile(tile.shape, tile.dtype, TensorLocation.UB)
    mean, deviation = (ir.Tile(tile.shape[:-1] or (1,), float32, TensorLocation.UB) for _ in range(2))
    weights = {"gamma": _weights("gamma", gamma, tile), "beta": _weights("beta", beta, tile)}
    args = {"x": tile.value, "epsilon": operand(epsilon), "rstd": bool(output_rstd), **weights}
    builder.add("layer_norm", result, mean, deviation, **args)
    return cast(LocalTensor(result), input.dtype), LocalTensor(mean), LocalTensor(deviation)


for _function in (reduce_sum, reduce_max, reduce_min, reduce_prod, softmax, rms_norm, layer_norm):
    method(_function)
