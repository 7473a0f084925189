"""The tables and plots in a sweep's folder. It replaces or removes one only while that is as the sweep left it."""

import hashlib
import json
import os
from fnmatch import fnmatchcase
from pathlib import Path

from .errors import UsageError

TABLES = ["results.csv", "best.csv", "sensitivity.csv"]
PLOTS = ["plots/time-vs-*", "plots/heatmap", "plots/pareto", "plots/time-energy-area", "plots/sensitivity"]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    partial.write_bytes(content)
    partial.replace(path)


class Folder:
    def __init__(self, path: Path, holds_results: bool) -> None:
        """Only the sweep that holds the journal's lock may make one."""
        self._path = path
        self._manifest = path / ".sweep-files.json"
        # By name, the digests that the file may have: a kill can come between noting a content and writing it.
        self._written: dict[str, list[str]] = {}
        try:
            self._written = dict(json.loads(self._manifest.read_bytes()))
        except FileNotFoundError:
            if holds_results:
                self._adopt()
        except (ValueError, TypeError):
            raise UsageError(f"{self._manifest} is damaged; choose another folder with -o") from None

    def _adopt(self) -> None:
        """Sweeps of release 0.1 kept no list of their files."""
        for name in self._matching(TABLES + [f"{plot}.*" for plot in PLOTS]):
            content = (self._path / name).read_bytes()
            if name not in TABLES or b"format" in content.partition(b"\n")[0].split(b","):
                self._written[name] = [_digest(content)]

    def _matching(self, patterns: list[str]) -> list[str]:
        return [str(path.relative_to(self._path)) for pattern in patterns for path in self._path.glob(pattern)]

    def _is_ours(self, name: str) -> bool:
        path = self._path / name
        return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in self._written.get(name, [])

    def _require_ours(self, name: str) -> None:
        if os.path.lexists(self._path / name) and not self._is_ours(name):
            raise UsageError(
                f"{self._path / name} was written or edited by someone else, and the sweep would replace it; "
                "move it, or choose another folder with -o"
            )

    def claim(self, patterns: list[str], sources: list[Path]) -> None:
        """Refuses, before any point runs, to go on where the outputs would replace a user's file or an input."""
        for name in {*self._matching(patterns), *self._written}:
            path = self._path / name
            if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
                raise UsageError(f"{path} is both an input and an output of this sweep; choose another folder with -o")
            if any(fnmatchcase(name, pattern) for pattern in patterns):
                self._require_ours(name)
        self._save()

    def _save(self) -> None:
        _replace(self._manifest, json.dumps(self._written).encode())

    def write(self, name: str, content: bytes) -> None:
        self._require_ours(name)
        self._written[name] = [*self._written.get(name, [])[-1:], _digest(content)]
        self._save()
        (self._path / name).parent.mkdir(exist_ok=True)
        _replace(self._path / name, content)

    def clear(self) -> None:
        for name in filter(self._is_ours, self._written):
            (self._path / name).unlink()
        self._written = {}
        self._save()
