"""asctile's choice of chip and device, and its launches in the session that it shares with ascsim.load."""

import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from ascsim import CompileError, Report
from ascsim.installation import Chip, build, store
from ascsim.memory import Allocation, Part
from ascsim.session import session

from ..compiler.pipeline import Compiled
from ..compiler.target import Target
from ..enums import KernelType
from ..errors import CodegenError
from .arguments import Arguments


class State:
    def __init__(self) -> None:
        self.device = 0
        self.tasks: list[tuple[str, KernelType, float]] = []  # each launch: its kernel, and its time in µs
        self._choice: tuple[Chip, Target] | None = None

    @property
    def chip(self) -> Chip:
        return (self._choice or self.choose(None))[0]

    @property
    def target(self) -> Target:
        return (self._choice or self.choose(None))[1]

    def choose(
        self, platform: str | os.PathLike[str] | None, settings: Mapping[str, object] | None = None
    ) -> tuple[Chip, Target]:
        with session().lock:
            chip = session().choose(platform, settings)
            self._choice = chip, Target.from_platform(chip.name, json.loads(chip.values))
            return self._choice

    def choose_device(self, device_id: int) -> None:
        if not isinstance(device_id, int) or device_id < 0:
            raise ValueError(f"device_id is {device_id!r}; give an integer, from 0")
        self.device = device_id

    def build(self, source: str, debug: bool, afresh: bool) -> Path:
        file = store(source)
        recipe = file.name, self.chip, ["-X-g"] * debug, file.parent
        try:
            if afresh:
                build(*recipe).unlink()
            return build(*recipe)
        except CompileError as error:
            raise CodegenError(f"the generated Ascend C does not compile:\n{error}") from None

    def launch(self, library: Path, blocks: int, arguments: Arguments, compiled: Compiled) -> Report:
        parts = [Part(array, number in compiled.written_arrays) for number, array in enumerate(arguments.arrays)]
        words = list(arguments.words)
        if compiled.workspace_bytes:
            words.append({"array": len(parts), "offset": 0})
            parts.append(Part(np.zeros(compiled.workspace_bytes * blocks, np.uint8), False))
        request = {"library": str(library), "blocks": blocks, "arguments": words}
        report = session().launch(self.chip, request, [Allocation([part]) for part in parts])
        self.tasks.append((compiled.name, compiled.kernel_type, report.time_us))
        return report


@cache
def state() -> State:
    return State()
