"""Pointers, global tensors and tiles, with the checks that their operations share."""

import functools
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec

from ..compiler import builder, ir
from ..dtypes import DataType
from ..enums import RoundMode, TensorLocation
from ..errors import RankError, ShapeError
from .scalars import PlainValue, index, is_scalar

_FUNCTIONS: dict[str, Callable[..., Any]] = {}
_P = ParamSpec("_P")


def method(function: Callable[..., Any]) -> None:
    """Makes a function of the language callable as a method of its first tile."""
    _FUNCTIONS[function.__name__] = function


def maskable(function: Callable[_P, Any]) -> Callable[_P, Any]:
    """Inside `with mask(...)`, the function's result is masked, but not the steps that lead to it."""

    @functools.wraps(function)
    def masked(*args: _P.args, **keywords: _P.kwargs) -> Any:
        mask = builder.current().mask if builder.is_active() else None
        if mask is None:
            return function(*args, **keywords)
        with builder.current().setting(mask=None):
            result = function(*args, **keywords)
            return mask(result) if isinstance(result, LocalTensor) else result

    return masked


def _operator(name: str, reflected: bool = False) -> Callable[["LocalTensor", Any], Any]:
    return lambda self, other: _FUNCTIONS[name](other, self) if reflected else _FUNCTIONS[name](self, other)


class GlobalAddress:
    """An array that the host has passed. Adding an integer moves it by that many elements."""

    def __init__(self, pointer: ir.Pointer, offset: Any = 0) -> None:
        self.pointer = pointer
        self.offset = offset

    @property
    def dtype(self) -> DataType:
        return self.pointer.dtype

    def __add__(self, elements: Any) -> "GlobalAddress":
        index(elements, "the offset of a pointer")
        return GlobalAddress(self.pointer, self.offset + elements)

    __radd__ = __add__

    def __repr__(self) -> str:
        return f"the pointer {self.pointer.name}"


class RuntimeShape(tuple[Any, ...]):
    def is_dynamic_dim(self, index: int) -> bool:
        return isinstance(self[index], PlainValue)

    def is_static(self) -> bool:
        return not any(isinstance(size, PlainValue) for size in self)


class GlobalTensor:
    """A row-major tensor in global memory. Its shape may be known only at run time."""

    def __init__(self, address: GlobalAddress, shape: tuple[Any, ...], l2_cache: bool) -> None:
        self.address = address
        self.shape = RuntimeShape(shape)
        self.l2_cache = l2_cache

    @property
    def dtype(self) -> DataType:
        return self.address.dtype

    @property
    def rank(self) -> int:
        return len(self.shape)

    def __repr__(self) -> str:
        return f"a global tensor of {self.dtype}"


class LocalTensor:
    """A tile in one of the core's memories. Operations on it give new tiles."""

    __array_ufunc__ = None

    def __init__(self, value: ir.Tile, padded: "LocalTensor | None" = None) -> None:
        self.value = value
        self.padded = self if padded is None else padded  # of gathered rows: the same with each padded to 32 bytes

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    @property
    def dtype(self) -> DataType:
        return self.value.dtype

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return self.value.size

    @property
    def location(self) -> TensorLocation:
        return self.value.location

    @property
    def T(self) -> Any:
        return _FUNCTIONS["transpose"](self)

    def to(self, dtype: Any = None, round_mode: RoundMode = RoundMode.Default, *, location: Any = None) -> Any:
        """The tile with another element type, or in another location, which may also be given first."""
        if isinstance(dtype, TensorLocation) or (isinstance(dtype, str) and not re.search("int|float|bool", dtype)):
            dtype, location = None, dtype
        if dtype is None and location is None:
            raise TypeError("to takes an element type or a location")
        tile = self if dtype is None else _FUNCTIONS["cast"](self, dtype, round_mode)
        return tile if location is None else _FUNCTIONS["relocate"](tile, location)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = _FUNCTIONS.get(name) or _FUNCTIONS.get(f"reduce_{name}")
        if function is None:
            raise AttributeError(f"a LocalTensor has no attribute {name}")
        return lambda *args, **keywords: function(self, *args, **keywords)

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        kept = [part for part in parts if part is not None]
        if len(kept) > self.rank or not all(isinstance(part, slice) and part == slice(None) for part in kept):
            raise TypeError("a tile's subscript takes only : and None; take a window with copy(tile, offsets, shape)")
        sizes = iter(self.shape)
        return _FUNCTIONS["reshape"](self, *[1 if part is None else next(sizes) for part in parts], *sizes)

    def __repr__(self) -> str:
        return f"a {self.value} tile"

    def __bool__(self) -> bool:
        raise TypeError("a tile is neither true nor false; use where(), or reduce it to a scalar")

    def __neg__(self) -> Any:
        return _FUNCTIONS["negative"](self)

    def __pos__(self) -> "LocalTensor":
        return self

    def __abs__(self) -> Any:
        return _FUNCTIONS["abs"](self)

    def __invert__(self) -> Any:
        return _FUNCTIONS["bitwise_not"](self)

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _operator("floor_divide", True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", True)
    __and__, __rand__ = _operator("bitwise_and"), _operator("bitwise_and", True)
    __or__, __ror__ = _operator("bitwise_or"), _operator("bitwise_or", True)
    __xor__, __rxor__ = _operator("bitwise_xor"), _operator("bitwise_xor", True)
    __lshift__, __rshift__ = _operator("left_shift"), _operator("right_shift")
    __matmul__, __rmatmul__ = _operator("matmul"), _operator("matmul", True)
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")


def produce(
    kind: str, shape: Iterable[int], dtype: DataType, location: TensorLocation = TensorLocation.UB, /, **args: Any
) -> LocalTensor:
    """Adds an operation whose one result is a new tile."""
    result = ir.Tile(tuple(shape), dtype, location)
    builder.add(kind, result, **args)
    return LocalTensor(result)


def require_tile(value: object, role: str) -> LocalTensor:
    if not isinstance(value, LocalTensor):
        advice = "; load it with copy_in first" if isinstance(value, GlobalTensor | GlobalAddress) else ""
        raise TypeError(f"{role} must be a LocalTensor, but it is {value!r}{advice}")
    return value


def sequence(values: Any, role: str) -> tuple[Any, ...]:
    if is_scalar(values) or isinstance(values, str | LocalTensor) or not isinstance(values, Iterable):
        raise TypeError(f"{role} must be a list of integers, one for each dimension, but it is {values!r}")
    return tuple(values)


def static_shape(values: Any) -> tuple[int, ...]:
    try:
        sizes = sequence(values, "shape")
        for size in sizes:
            if isinstance(size, PlainValue):
                raise TypeError(
                    "a tile's shape must be static, but it has a run-time size; annotate that with ConstExpr"
                )
            index(size, "each size of a shape")
    except TypeError as error:
        raise ShapeError(*error.args) from None
    shape = tuple(map(operator.index, sizes))
    if not shape or min(shape) <= 0:
        raise RuntimeError(f"shape is {list(shape)}; a tile has at least one dimension, and each is 1 or more")
    return shape


def indices(values: Any, rank: int, role: str) -> tuple[ir.Index, ...]:
    given = sequence(values, role)
    if len(given) != rank:
        raise RankError(f"{role} has {len(given)} entries, but {rank} are needed: one for each dimension")
    return tuple(index(value, f"each entry of {role}") for value in given)


def axis_of(given: Any, rank: int) -> int:
    axis = operator.index(given)
    if not -rank <= axis < rank:
        raise RankError(f"axis {axis} is outside a rank of {rank}; use {-rank} to {rank - 1}")
    return axis % rank


def spread(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """f(1, 2) and f([1, 2]) mean the same."""
    return tuple(values[0]) if len(values) == 1 and isinstance(values[0], list | tuple) else values
