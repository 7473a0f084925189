"""Finds ascsim, and asks it for platforms and builds."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .errors import FAULT_STATUS, USAGE_STATUS, CompileError, SetupError

_MOST_SOURCES = 2000


@cache
def root() -> Path:
    """The folder that holds bin/ascsim: an installation, or a build folder."""
    package = Path(os.path.abspath(__file__)).parents[1]  # the folder that holds ascsim/
    on_path = shutil.which("ascsim")
    if chosen := os.environ.get("ASCSIM_ROOT"):
        candidates = [Path(chosen).absolute()]
    else:
        # The package lies in share/ascsim/python of an installation, or in kernels/python of a checkout.
        candidates = [package / "../../..", package / "../../build"]
        candidates += [Path(on_path).resolve().parents[1]] if on_path else []
    for folder in (Path(os.path.normpath(candidate)) for candidate in candidates):
        if (folder / "bin" / "ascsim-worker").is_file():
            return folder
    problem = f"ASCSIM_ROOT is {chosen}, which has no bin/ascsim-worker" if chosen else "ascsim cannot be found"
    raise SetupError(f"{problem}; put ascsim on PATH, or set ASCSIM_ROOT to its build folder or install prefix")


def run(program: str, *arguments: str | Path, folder: Path | None = None, options: str = "", warns: bool = True) -> str:
    """Runs one of ascsim's programs and returns its output. Raises CalledProcessError; warnings go to stderr."""
    done = subprocess.run(
        [root() / "bin" / program, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        cwd=folder,
        env=os.environ | {"ASCSIM_OPTIONS": options},
        check=True,
    )
    if warns:
        sys.stderr.write(done.stderr)
    return done.stdout


def message_of(failure: subprocess.CalledProcessError) -> str:
    return str(failure.stderr).strip().removeprefix("ascsim: error: ") or str(failure)


def as_options(words: Iterable[str]) -> str:
    """As ASCSIM_OPTIONS holds them."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "'": "\\'", "\n": "\\n"})
    return " ".join(f'"{word.translate(escapes)}"' for word in words)


@dataclass(frozen=True)
class Chip:
    """A platform with its settings. `values` is what `ascsim platforms --json` prints, so an edited file is another."""

    platform: str
    settings: tuple[str, ...]
    values: str

    @staticmethod
    def resolve(platform: str, settings: tuple[str, ...]) -> "Chip":
        try:
            values = run("ascsim", "platforms", platform, *(f"--set={setting}" for setting in settings), "--json")
        except subprocess.CalledProcessError as failure:
            raise SetupError(message_of(failure)) from None
        return Chip(platform, settings, values)

    @property
    def name(self) -> str:
        return str(json.loads(self.values)["name"])

    @property
    def options(self) -> list[str]:
        return [f"--platform={self.platform}", *(f"--set={setting}" for setting in self.settings)]


def cache_folder() -> Path:
    """Ours, beside ascsim's build cache."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("ASCSIM_CACHE_DIR") or caches / "ascsim").absolute() / "python"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
        if status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise PermissionError("others can write to it")
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def _unusable(folder: Path, error: OSError) -> SetupError:
    return SetupError(f"cannot use the cache {folder}: {error}; set ASCSIM_CACHE_DIR to a folder of your own")


def store(source: str) -> Path:
    """Keeps a generated source, so that the build cache recognises a file that has not changed."""
    folder, text = cache_folder(), source.encode(errors="surrogateescape")
    file = folder / (hashlib.sha256(text).hexdigest()[:32] + ".asc")
    try:
        if not file.exists():
            with suppress(FileNotFoundError):  # another process is trimming too
                for old in sorted(folder.glob("*.asc"), key=os.path.getmtime)[:-_MOST_SOURCES]:
                    old.unlink()
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_bytes(text)
            partial.replace(file)
    except OSError as error:
        raise _unusable(folder, error) from None
    return file


def build(source: str, chip: Chip, options: Iterable[str], folder: Path) -> Path:
    """The source as a shared library, from the build cache if it has been built before. Paths start at `folder`."""
    try:
        return Path(run("ascsim", "build", *chip.options, *options, "-X-shared", source, folder=folder).strip())
    except subprocess.CalledProcessError as failure:
        raise CompileError(
            message_of(failure), FAULT_STATUS if failure.returncode == FAULT_STATUS else USAGE_STATUS
        ) from None
