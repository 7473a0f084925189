"""New tiles, and conversions between element types."""

from typing import Any

from ..dtypes import (
    DataType,
    as_dtype,
    bfloat16,
    bool_,
    float16,
    float32,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ..enums import RoundMode, TensorLocation, as_location
from ..errors import UnsupportedError
from .scalars import PlainValue, is_scalar, number, operand, type_of
from .tensors import LocalTensor, maskable, method, produce, require_tile, static_shape

# What one Cast does on every product.
_DIRECT = {
    float32: (float16, bfloat16, int16, int32, int64),
    float16: (float32, int8, uint8, int16, int32),
    bfloat16: (float32, int32),
    int8: (float16,),
    uint8: (float16,),
    int16: (float32, float16),
    int32: (float32, int16, int64),
    int64: (int32, float32),
}
_SIGNED = {uint16: int16, uint32: int32, uint64: int64}


def element(value: Any, dtype: DataType) -> Any:
    """A scalar that is to become an element of `dtype`."""
    held = operand(value)
    if isinstance(held, int | float) and not dtype.is_float():
        low = -(2 ** (dtype.bits - 1)) if dtype.is_signed() else 0
        if not low <= held < low + 2**dtype.bits:
            raise OverflowError(f"{held} is outside the range of {dtype}; cast the tile to a wider type")
        return int(held)
    return held


def full(shape: Any, value: Any, dtype: Any = None) -> LocalTensor:
    own = value.dtype if isinstance(value, PlainValue) else type_of(value)
    wanted = as_dtype(dtype) if dtype is not None else int32 if own in (bool_, int64) else own
    if wanted == bool_:
        return produce("compare", static_shape(shape), bool_, mode="NE", a=full(shape, value, float16).value, b=0.0)
    return produce("fill", static_shape(shape), wanted, value=element(value, wanted))


def zeros(shape: Any, dtype: Any = int32) -> LocalTensor:
    return full(shape, 0, dtype)


def empty(shape: Any, dtype: Any, location: TensorLocation | str = TensorLocation.Auto) -> LocalTensor:
    return produce("empty", static_shape(shape), as_dtype(dtype), as_location(location))


def full_like(input: LocalTensor, value: Any) -> LocalTensor:
    return full(require_tile(input, "input").shape, value, input.dtype)


def zeros_like(input: LocalTensor) -> LocalTensor:
    return full_like(input, 0)


def empty_like(tensor: LocalTensor, location: TensorLocation | str | None = None) -> LocalTensor:
    return empty(require_tile(tensor, "tensor").shape, tensor.dtype, tensor.location if location is None else location)


def _route(source: DataType, wanted: DataType) -> list[DataType]:
    routes = [[source]]
    for route in routes:
        if route[-1] == wanted:
            return route[1:]
        routes += [[*route, step] for step in _DIRECT.get(route[-1], ()) if step not in route]
    raise UnsupportedError(f"there is no cast from {source} to {wanted}; {', '.join(map(str, _DIRECT))} convert freely")


def _mode(source: DataType, wanted: DataType, asked: RoundMode) -> RoundMode:
    exact = wanted.is_float() and wanted.bits > source.bits
    if exact or not (source.is_float() or wanted.is_float()):
        return RoundMode.NoRound
    if asked not in (RoundMode.Default, RoundMode.NoRound):
        return asked
    return RoundMode.Rint if wanted.is_float() else RoundMode.Trunc


@maskable
def cast(input: Any, dtype: Any, round_mode: RoundMode = RoundMode.Default) -> Any:
    """By default floats round to nearest, and truncate when they become integers."""
    wanted = as_dtype(dtype)
    if not isinstance(round_mode, RoundMode):
        raise TypeError(f"round_mode is {round_mode!r}; give a RoundMode")
    if is_scalar(input) and round_mode == RoundMode.Default:
        return number(input, wanted)
    tile = require_tile(input, "the source of a cast")
    if tile.dtype == wanted:
        return tile
    if wanted == bool_:
        return tile != 0
    if tile.dtype == bool_:
        carrier = float16 if wanted.bits == 8 else wanted if wanted.bits < 64 else int32
        one, zero = full(tile.shape, 1, carrier), full(tile.shape, 0, carrier)
        return cast(produce("select", tile.shape, carrier, mask=tile.value, a=one.value, b=zero.value), wanted)
    if _SIGNED.get(tile.dtype) == wanted or _SIGNED.get(wanted) == tile.dtype:
        return produce("view", tile.shape, wanted, x=tile.value)
    if tile.dtype == float32 and wanted.bits == 8:
        tile = cast(tile, int16, round_mode)  # going straight to float16 would round twice
    for step in _route(tile.dtype, wanted):
        mode = _mode(tile.dtype, step, round_mode)
        # The FixPipe narrows a sum on its way out of L0C.
        folds = (
            tile.location == TensorLocation.L0C and tile.dtype == float32 and step.is_float() and mode == RoundMode.Rint
        )
        if mode == RoundMode.Rint and step == float16:
            mode = RoundMode.NoRound  # the same rounding, in the spelling that every product takes
        location = TensorLocation.L0C if folds else TensorLocation.UB
        tile = produce("cast", tile.shape, step, location, x=tile.value, mode=mode)
    return tile


method(cast)
