"""What the compiler needs to know about a platform."""

from dataclasses import dataclass
from typing import Any

from ..enums import TensorLocation
from ..errors import UnsupportedError

_MEMORIES = ("UB", "L1", "L0A", "L0B", "L0C", "BT")


@dataclass(frozen=True)
class Target:
    name: str
    soc: str
    cores: int
    capacities: tuple[tuple[str, int], ...]
    paths: frozenset[str]
    vector_cores: int  # in a group
    cross_core_flags: int
    ordered_fractals: int  # from this size on, products into one accumulator need no barrier
    has_registers: bool
    description: str  # every value of the platform, so that an edited file is another target

    @staticmethod
    def from_platform(name: str, values: dict[str, Any]) -> "Target":
        """`values` is what `ascsim platforms --json` prints."""
        features = values.get("features", {})
        if not (features.get("copy_pad") and features.get("cross_core_flags")):
            raise UnsupportedError(
                f"asctile needs DataCopyPad and separate cube and vector cores, which {name} lacks; "
                "choose atlas-a2, atlas-a3, atlas-350 or one of their SoCs"
            )
        memories = {memory: values.get(memory.lower(), {}) for memory in _MEMORIES}
        return Target(
            name,
            values["chip"]["soc"],
            values["chip"]["cores"],
            tuple((key, m.get("size_bytes", 0) - m.get("reserved_bytes", 0)) for key, m in memories.items()),
            frozenset(values["paths"]),
            values["chip"]["vector_cores_per_core"],
            values["sync"]["cross_core_ids"],
            values["cube"]["ordered_fractals"],
            features.get("reg", False),
            repr(values),
        )

    def capacity(self, location: TensorLocation) -> int:
        return dict(self.capacities)[location.name]

    def has_path(self, source: TensorLocation, destination: TensorLocation) -> bool:
        return f"{source}_to_{destination}".lower() in self.paths
