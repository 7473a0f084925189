"""`asc.lib.profiling`: the simulated times of the launches in a stretch of the program."""

import statistics
import uuid
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from ..enums import KernelType
from ..errors import not_implemented
from .state import state

AicoreMetrics = Enum(
    "AicoreMetrics",
    "ARITHMETIC_UTILIZATION PIPE_UTILIZATION MEMORY_BANDWIDTH L0B_AND_WIDTH RESOURCE_CONFLICT_RATIO MEMORY_UB L2_CACHE "
    "PIPE_EXECUTE_UTILIZATION MEMORY_ACCESS NONE",
)
ProfileType = Enum(
    "ProfileType",
    "ACL_API TASK_TIME AICORE_METRICS AICPU L2CACHE HCCL_TRACE TRAINING_TRACE MSPROFTX RUNTIME_API TASK_TIME_L0 "
    "TASK_MEMORY OP_ATTR",
)
_TASK_TYPES = {KernelType.AIV_ONLY: "AI_VECTOR_CORE", KernelType.AIC_ONLY: "AI_CORE"}


@dataclass(frozen=True)
class ProfilingTask:
    id: int
    name: str
    type: str
    duration: float  # µs


@dataclass(frozen=True)
class ProfilingResult:
    tasks: tuple[ProfilingTask, ...]
    run_id: str
    stored_at: datetime


class Profiler:
    """A task has only its duration, whichever metrics are asked for; `ascsim run --profile` writes the rest."""

    def __init__(self, result_path: str | None = None) -> None:
        if result_path is not None:
            warnings.warn("result_path is not implemented; `ascsim run --profile` writes the tables", stacklevel=2)
        self._first: int | None = None
        self._result: ProfilingResult | None = None

    @property
    def last_result(self) -> ProfilingResult:
        if self._result is None:
            raise RuntimeError("nothing has been profiled yet; launch kernels inside `with profiler.profile():`")
        return self._result

    def start(
        self,
        device_id: int | None = None,
        metrics: AicoreMetrics = AicoreMetrics.PIPE_UTILIZATION,
        profile_types: Iterable[ProfileType] | None = None,
    ) -> None:
        self._first = len(state().tasks)

    def stop(self) -> None:
        if self._first is None:
            raise RuntimeError("the profiler is not running; call start first")
        tasks = tuple(
            ProfilingTask(number, name, _TASK_TYPES.get(kind, "MIX_AIC"), time_us)
            for number, (name, kind, time_us) in enumerate(state().tasks[self._first :], self._first)
        )
        self._first, self._result = None, ProfilingResult(tasks, uuid.uuid4().hex, datetime.now())

    def store_last_result(self) -> ProfilingResult:
        return self.last_result

    def export(self) -> None:
        """`stop` has made the result, and there are no files to convert or to remove."""

    cleanup = export

    @contextmanager
    def profile(
        self,
        device_id: int | None = None,
        cleanup: bool = True,
        metrics: AicoreMetrics = AicoreMetrics.PIPE_UTILIZATION,
        profile_types: Iterable[ProfileType] | None = None,
    ) -> Iterator[None]:
        self.start(device_id, metrics, profile_types)
        try:
            yield
        finally:
            self.stop()

    def __getattr__(self, name: str) -> Any:
        raise not_implemented(f"Profiler.{name}", "read last_result")


def task_time_median(tasks: Iterable[ProfilingTask], name: str | None = None, skip: int = 0) -> float:
    """Of the tasks with this name, or else with the first one's, after the first `skip` of them."""
    given = list(tasks)
    durations = [task.duration for task in given if task.name == (name or given[0].name)][skip:]
    if not durations:
        raise RuntimeError(f"no task is left of {len(given)}, with name={name!r} and skip={skip}")
    return statistics.median(durations)


def __getattr__(name: str) -> Any:
    raise not_implemented(f"asc.lib.profiling.{name}", "use Profiler, or `ascsim run --profile`")
