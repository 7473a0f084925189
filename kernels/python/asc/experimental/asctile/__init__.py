"""asctile: kernels on tiles, written in Python, compiled to Ascend C and run on the simulated chip."""

from ascsim import Fault, KernelFault, Report, SetupError, last_report

from . import runtime
from .compiler.options import CompileOptions
from .dtypes import (
    DataType,
    bfloat16,
    bool_,
    float8_e4m3fn,
    float8_e5m2,
    float8_e8m0fnuz,
    float16,
    float32,
    float64,
    float_,
    int8,
    int16,
    int32,
    int64,
    int_,
    uint8,
    uint16,
    uint32,
    uint64,
)
from .enums import Backend, DistribMode, KernelType, RoundMode, SplitMode, TensorLocation
from .errors import CodegenError, UnsupportedError
from .language.contexts import cv_strategy, mask
from .language.control import ConstExpr, device_assert, device_print, range, static_assert, static_print, static_range
from .language.copies import copy
from .language.creation import cast, empty, empty_like, full, full_like, zeros, zeros_like
from .language.cube import matmul, matmul_acc, zeros_acc
from .language.elementwise import (
    abs,
    add,
    bitwise_and,
    bitwise_not,
    bitwise_or,
    bitwise_xor,
    ceil,
    cos,
    cosh,
    div,
    equal,
    erf,
    exp,
    exp2,
    floor,
    greater,
    greater_equal,
    left_shift,
    less,
    less_equal,
    log,
    log2,
    maximum,
    minimum,
    mul,
    negative,
    not_equal,
    pow,
    relu,
    right_shift,
    rsqrt,
    sin,
    sinh,
    sqrt,
    sub,
    tan,
    tanh,
    where,
)
from .language.low_level import buffer, from_asc, inline, inline_vf, to_asc
from .language.memory import atomic_add, atomic_max, atomic_min, copy_in, copy_out, gather, global_tensor, scatter
from .language.reductions import layer_norm, reduce_max, reduce_min, reduce_prod, reduce_sum, rms_norm, softmax
from .language.scalars import PlainValue, block_idx, block_num, ceildiv, sub_block_idx, sub_block_num
from .language.shapes import (
    broadcast_shapes,
    broadcast_tensors,
    broadcast_to,
    concat,
    expand_dims,
    ravel,
    reshape,
    squeeze,
    transpose,
)
from .language.tensors import GlobalAddress, GlobalTensor, LocalTensor
from .runtime import profiling
from .runtime.config import Platform, set_platform
from .runtime.jit import Kernel, jit

# fmt: off
__all__ = [
    "DataType", "bfloat16", "bool_", "float16", "float32", "int8", "int16", "int32", "int64", "uint8", "uint16",
    "uint32", "uint64", "float64", "float8_e4m3fn", "float8_e5m2", "float8_e8m0fnuz", "float_", "int_",
    "Backend", "DistribMode", "KernelType", "Platform", "RoundMode", "SplitMode", "TensorLocation",
    "CodegenError", "SetupError", "UnsupportedError",
    "ConstExpr", "buffer", "cv_strategy", "device_assert", "device_print", "from_asc", "inline", "inline_vf", "mask",
    "range", "static_assert", "static_print", "static_range", "to_asc",
    "copy",
    "cast", "empty", "empty_like", "full", "full_like", "zeros", "zeros_like",
    "matmul", "matmul_acc", "zeros_acc",
    "abs", "add", "bitwise_and", "bitwise_not", "bitwise_or", "bitwise_xor", "ceil", "cos", "cosh", "div", "equal",
    "erf", "exp", "exp2", "floor", "greater", "greater_equal", "left_shift", "less", "less_equal", "log", "log2",
    "maximum", "minimum", "mul", "negative", "not_equal", "pow", "relu", "right_shift", "rsqrt", "sin", "sinh",
    "sqrt", "sub", "tan", "tanh", "where",
    "atomic_add", "atomic_max", "atomic_min", "copy_in", "copy_out", "gather", "global_tensor", "scatter",
    "layer_norm", "reduce_max", "reduce_min", "reduce_prod", "reduce_sum", "rms_norm", "softmax",
    "PlainValue", "block_idx", "block_num", "ceildiv", "sub_block_idx", "sub_block_num",
    "broadcast_shapes", "broadcast_tensors", "broadcast_to", "concat", "expand_dims", "ravel", "reshape", "squeeze",
    "transpose",
    "GlobalAddress", "GlobalTensor", "LocalTensor",
    "CompileOptions", "Kernel", "jit",
    "Fault", "KernelFault", "Report",
    "last_report", "set_platform", "profiling", "runtime",
]
# fmt: on
