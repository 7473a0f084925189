"""What a launch reports."""

from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any


@dataclass(frozen=True)
class Fault:
    rule: str
    severity: str
    file: str
    line: int
    message: str
    fix: str
    text: str  # as on the terminal


@dataclass(frozen=True)
class Report:
    """One launch. `details` is its whole entry in report.json."""

    kernel: str
    platform: str
    blocks: int
    cycles: int
    time_us: float
    instructions: int
    busy_cycles: dict[str, int]
    faults: tuple[Fault, ...]
    details: dict[str, Any]

    @staticmethod
    def from_json(report: dict[str, Any], known_counts: list[int]) -> "Report":
        """The last launch of a report, with the faults that have occurred since they had the known counts."""
        counts = zip(report["faults"], chain(known_counts, repeat(0)), strict=False)
        faults = [fault for fault, known in counts if fault["count"] > known]
        launch = report["launches"][-1] if report["launches"] else {}
        return Report(
            launch.get("kernel", ""),
            report["platform"],
            launch.get("blocks", 0),
            launch.get("cycles", 0),
            launch.get("time_us", 0.0),
            launch.get("instructions", 0),
            {pipe: figures["busy_cycles"] for pipe, figures in launch.get("pipes", {}).items()},
            tuple(Fault(*(fault[key] for key in Fault.__annotations__)) for fault in faults),
            launch,
        )


class KernelFault(RuntimeError):
    """The kernel broke a rule of the chip. Its arrays are left as they were before the launch."""

    def __init__(self, report: Report) -> None:
        super().__init__("".join(fault.text for fault in report.faults).rstrip())
        self.report = report
        self.fault = next(fault for fault in report.faults if fault.severity == "error")

    def __reduce__(self) -> tuple[Any, ...]:
        return KernelFault, (self.report,)
