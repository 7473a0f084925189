"""The language's enumerations."""

from enum import Enum


class _Named(Enum):
    def __str__(self) -> str:
        return self.name


class TensorLocation(_Named):
    Auto = "Auto"
    UB = "UB"
    L1 = "L1"
    L0A = "L0A"
    L0B = "L0B"
    L0C = "L0C"
    BT = "BT"
    FIX = "FIX"


class SplitMode(_Named):
    """How a copy from L0C reaches the two vector sub-blocks."""

    FullVec0 = "FullVec0"
    FullVec1 = "FullVec1"
    SplitByM = "SplitByM"
    SplitByN = "SplitByN"


class DistribMode(_Named):
    """SplitMode's later name, which also says how a copy to L1 leaves the two sub-blocks."""

    FullVec0 = "FullVec0"
    FullVec1 = "FullVec1"
    SplitByM = "SplitByM"
    SplitByN = "SplitByN"
    JoinByM = "JoinByM"
    JoinByN = "JoinByN"


class RoundMode(_Named):
    Default = "Default"
    NoRound = "CAST_NONE"
    Rint = "CAST_RINT"
    Floor = "CAST_FLOOR"
    Ceil = "CAST_CEIL"
    Round = "CAST_ROUND"
    Trunc = "CAST_TRUNC"
    Odd = "CAST_ODD"


class Backend(_Named):
    Model = "Model"
    NPU = "NPU"


class _SocNames(type):
    def __getattr__(cls, name: str) -> "Platform":
        if not name.startswith("Ascend"):
            raise AttributeError(f"Platform has no {name}; its members are SoC names, such as Ascend910B1")
        return Platform(name)


class Platform(str, metaclass=_SocNames):
    """An SoC, as in `Platform.Ascend910B1`. The platform files say which exist."""

    @property
    def value(self) -> str:
        return str(self)


def as_location(given: object) -> TensorLocation:
    if isinstance(given, TensorLocation):
        return given
    names = ", ".join(TensorLocation.__members__)
    if not isinstance(given, str):
        raise TypeError(f"location is {given!r}; give a TensorLocation or one of the strings {names}")
    for location in TensorLocation:
        if location.name.lower() == given.lower():
            return location
    raise ValueError(f"there is no location {given!r}; use one of {names}")
