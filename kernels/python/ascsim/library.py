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


def ask_about(name: str, request: dict[str, Any], chip: Chip) -> dict[str, Any]:
    """A worker of its own loads the code, which leaves the running chip and the output folder alone."""
    with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
        answer = Path(scratch, "answer.json")
        options = as_options([*chip.options, f"--output={scratch}"])
        try:
            # The worker that launches loads it again, and prints the warnings then.
            run("ascsim-worker", "describe", json.dumps(request), answer, options=options, warns=False)
        except subprocess.CalledProcessError as failure:
            raise CompileError(f"{name}: {message_of(failure)}") from None
        if not answer.exists():
            raise CompileError(f"{name} ends the process while it is loaded; move that code into main")
        reply: dict[str, Any] = json.loads(answer.read_bytes())
        return reply


class Library:
    def __init__(self, source: str, recipe: Recipe) -> None:
        self.source, self.recipe = source, recipe
        self._file = self._build()
        self.exports: list[dict[str, Any]] = ask_about(source, {"library": str(self._file)}, recipe.chip)["exports"]

    @property
    def file(self) -> Path:
        """The build cache may have dropped it since."""
        if not self._file.exists() and self._build() != self._file:
            raise SetupError(f"{self.source} has changed, and its earlier build has left the cache; load it again")
        return self._file

    def _build(self) -> Path:
        options = [*self.recipe.options, "-X-includekernel_exports.h"]
        return build(self.source, self.recipe.chip, options, self.recipe.folder)
