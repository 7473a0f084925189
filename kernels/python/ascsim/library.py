"""A source that has been built as a shared library, and the kernels that it offers."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import CompileError, SetupError
from .installation import Chip, as_options, build, message_of, run


@dataclass(frozen=True)
class Recipe:
    """All that a build needs beside its source."""

    chip: Chip
    options: tuple[str, ...]  # of `ascsim build`
    folder: Path  # where relative paths start


class Library:
    def __init__(self, source: str, recipe: Recipe) -> None:
        self.source, self.recipe = source, recipe
        self._file = self._build()
        self.exports = self._describe()

    @property
    def file(self) -> Path:
        """The build cache may have dropped it since."""
        if not self._file.exists() and self._build() != self._file:
            raise SetupError(f"{self.source} has changed, and its earlier build has left the cache; load it again")
        return self._file

    def _build(self) -> Path:
        options = [*self.recipe.options, "-X-includekernel_exports.h"]
        return build(self.source, self.recipe.chip, options, self.recipe.folder)

    def _describe(self) -> list[dict[str, Any]]:
        """A process of its own loads it, so that loading leaves the running chip and the output folder alone."""
        with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
            answer = Path(scratch, "exports.json")
            options = as_options([*self.recipe.chip.options, f"--output={scratch}"])
            try:
                run("ascsim-worker", "describe", self._file, answer, options=options)
            except subprocess.CalledProcessError as failure:
                raise CompileError(f"{self.source}: {message_of(failure)}") from None
            if not answer.exists():
                raise CompileError(f"{self.source} ends the process while it is loaded; move that code into main")
            exports: list[dict[str, Any]] = json.loads(answer.read_bytes())
            return exports
