"""The files around a program: those that --input names, the modules that it imports, and its current folder."""

import contextlib
import itertools
import modulefinder
import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from .errors import UsageError
from .folder import TABLES
from .point import Files
from .request import Request

MAX_INPUT_BYTES = 1 << 30
MAX_WATCHED_FILES = 2000


def read_inputs(paths: list[Path]) -> Files:
    found = []
    for path in paths:
        if path.is_absolute() or ".." in path.parts:
            raise UsageError(f"--input {path}: name it relative to the current folder, without ..")
        if not path.exists():
            raise UsageError(f"--input {path}: no such file or folder")
        found += [path, *sorted(path.rglob("*"))]
    if sum(path.stat().st_size for path in found) > MAX_INPUT_BYTES:
        raise UsageError("--input: the files may have 1 GiB in all; let the program make its data")
    return {str(path): path.read_bytes() if path.is_file() else None for path in found}


def project_files(project: Path) -> list[Path]:
    return sorted(path for part in ("op_host", "op_kernel") for path in (project / part).rglob("*") if path.is_file())


def own_modules(program: Path) -> list[Path]:
    """The modules that a Python program imports from its own folder and from PYTHONPATH, directly or not."""
    folders = [str(program.parent), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    finder = modulefinder.ModuleFinder(folders)
    # The points report a syntax error, and modulefinder cannot follow a package without an __init__.py.
    with contextlib.suppress(SyntaxError, ValueError, AttributeError):
        finder.run_script(str(program))
    files = (vars(module)["__file__"] for name, module in finder.modules.items() if name != "__main__")
    return sorted(Path(file) for file in files if file)


def _is_made_by_tools(folder: str) -> bool:
    marks = ("journal.jsonl", "report.json", "CMakeCache.txt", "pyvenv.cfg")
    is_cache = folder.endswith("__pycache__") or os.path.abspath(folder) == os.environ.get("ASCSIM_CACHE_DIR")
    return is_cache or any(os.path.exists(os.path.join(folder, mark)) for mark in marks)


def _nearby_files() -> Iterator[str]:
    """Those of the current folder, the nearest first."""
    folders = deque(["."])
    while folders:
        with contextlib.suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in (entry for entry in entries if not entry.name.startswith(".")):
                if not entry.is_dir(follow_symlinks=False):
                    yield entry.path
                elif not _is_made_by_tools(entry.path):
                    folders.append(entry.path)


def file_changed_since(time_ns: int, request: Request) -> Path | None:
    """A file in the current folder, or one that an argument names, that has been written since."""
    named = (argument.rpartition("=")[2] for argument in request.arguments)
    messages = [os.fstat(stream) for stream in (1, 2)]
    own = [request.output.resolve() / name for name in ("journal.jsonl", "points", "plots", *TABLES)]
    own += [request.points_file.resolve()] if request.points_file else []
    for path in map(Path, itertools.chain(named, itertools.islice(_nearby_files(), MAX_WATCHED_FILES))):
        with contextlib.suppress(OSError):
            status = path.stat()
            if status.st_mtime_ns <= time_ns or any(os.path.samestat(status, stream) for stream in messages):
                continue
            if path.is_file() and not any(map(path.resolve().is_relative_to, own)):
                return path
    return None
