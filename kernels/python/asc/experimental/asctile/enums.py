"""The language's enumerations."""

from enum import Enum

from .errors import LocationError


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


class KernelType(_Named):
    AIV_ONLY = 0
    AIC_ONLY = 1
    MIX_AIV_HARD_SYNC = 2
    MIX_AIC_HARD_SYNC = 3
    MIX_AIV_1_0 = 4
    MIX_AIC_1_0 = 5
    MIX_AIC_1_1 = 6
    MIX_AIC_1_2 = 7


def as_location(given: object) -> TensorLocation:
    if isinstance(given, TensorLocation):
        return given
    for location in TensorLocation:
        if isinstance(given, str) and location.name.lower() == given.lower():
            return location
    names = ", ".join(TensorLocation.__members__)
    raise LocationError(f"location is {given!r}; give a TensorLocation or one of the strings {names}")
