"""Matrix products."""

from typing import Any

from ..compiler import builder, ir
from ..dtypes import as_dtype, float32
from ..enums import TensorLocation
from .tensors import LocalTensor, method, produce, require_tile, static_shape

_MAX_SIZE = 4095


def _result_shape(a: Any, b: Any, hf32: bool) -> tuple[int, int]:
    left, right = require_tile(a, "the left operand"), require_tile(b, "the right operand")
    if left.rank != 2 or right.rank != 2 or left.shape[1] != right.shape[0]:
        raise RuntimeError(f"matmul takes [M, K] and [K, N], but it is given {list(a.shape)} and {list(b.shape)}")
    if left.dtype != right.dtype or not left.dtype.is_float():
        raise TypeError(
            f"matmul takes two tiles of float16, of bfloat16 or of float32, but it is given {a.dtype} and {b.dtype}"
        )
    if hf32 and left.dtype != float32:
        raise TypeError(f"hf32 rounds float32 operands, but these are {a.dtype}")
    if max(*left.shape, *right.shape) > _MAX_SIZE:
        raise RuntimeError(f"M, N and K are at most {_MAX_SIZE}, but they are {list(a.shape)} and {list(b.shape)}")
    return left.shape[0], right.shape[1]


def _bias(bias: Any, columns: int) -> ir.Tile | None:
    if bias is None:
        return None
    tile = require_tile(bias, "bias")
    if tile.shape != (columns,) or not tile.dtype.is_float():
        raise RuntimeError(f"bias must be {columns} floats in rank 1, but it is {tile!r}")
    return tile.value


def matmul(input: LocalTensor, other: LocalTensor, bias: LocalTensor | None = None, hf32: bool = False) -> LocalTensor:
    """input @ other + bias, as float32 in L0C."""
    shape = _result_shape(input, other, hf32)
    args = {"a": input.value, "b": other.value, "bias": _bias(bias, shape[1]), "hf32": bool(hf32)}
    return produce("matmul", shape, float32, TensorLocation.L0C, **args)


def zeros_acc(shape: Any, dtype: Any = float32, *, bias: LocalTensor | None = None) -> LocalTensor:
    """An accumulator for matmul_acc, which starts as zeros or as `bias` in each row."""
    sizes = static_shape(shape)
    if len(sizes) != 2:
        raise RuntimeError(f"an accumulator has rank 2, but the shape is {list(sizes)}")
    if as_dtype(dtype) != float32:
        raise TypeError(f"an accumulator is float32, but {as_dtype(dtype)} is asked for; cast it when it is complete")
    return produce("accumulator", sizes, float32, TensorLocation.L0C, bias=_bias(bias, sizes[1]))


def matmul_acc(acc: LocalTensor, input: LocalTensor, other: LocalTensor, *, hf32: bool = False) -> LocalTensor:
    """acc += input @ other, in place."""
    shape = _result_shape(input, other, hf32)
    if require_tile(acc, "acc").location != TensorLocation.L0C or acc.dtype != float32:
        raise RuntimeError(f"acc must come from zeros_acc or matmul, but it is {acc!r} in {acc.location}")
    if acc.shape != shape:
        raise RuntimeError(f"the product has the shape {list(shape)}, but acc has {list(acc.shape)}")
    builder.add("matmul_acc", target=acc.value, a=input.value, b=other.value, hf32=bool(hf32))
    return acc


method(matmul)
