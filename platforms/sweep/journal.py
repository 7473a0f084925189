"""The record of finished points: a line each, appended as it ends, so that a kill loses none."""

import contextlib
import fcntl
import json
import re
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from .errors import UsageError

FORMAT = 1
_LINE_START = b'{"format": '
_USUAL_FILES = ["report.json", "stdout.txt", "stderr.txt"]


class Entry(TypedDict):
    format: int
    point: str
    basis: dict[str, str]  # digests of everything besides the point that decides its result
    result: dict[str, Any]
    files: NotRequired[list[str]]  # what the point wrote into its folder


class Journal:
    def __init__(self, folder: Path, fresh: bool) -> None:
        """With `fresh`, a damaged line is no error, since `clear` is to follow."""
        self._folder = folder
        self._path = folder / "journal.jsonl"
        self._file = self._path.open("a+b")
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another sweep is writing to {folder}; wait for it, or choose another -o") from None
        self.last_written_ns = self._path.stat().st_mtime_ns
        self._file.seek(0)
        data = self._file.read()
        if not _LINE_START.startswith(data[: len(_LINE_START)]):
            raise UsageError(f"{self._path} is not a sweep's journal; move it, or choose another folder with -o")
        *lines, cut_short = data.split(b"\n")
        if cut_short:  # by a kill
            self._file.truncate(len(data) - len(cut_short))
        self._entries: dict[str, Entry] = {}
        for number, line in enumerate(lines, 1):
            if entry := _parse(line):
                self._entries[entry["point"]] = entry
            elif not fresh:
                raise UsageError(
                    f"{self._path}:{number}: damaged, or written by another version; start again with --fresh"
                )

    @property
    def names(self) -> set[str]:
        return set(self._entries)

    def refusal(self, what: str) -> UsageError:
        return UsageError(f"{self._folder} holds {what}; choose another folder with -o, or discard them with --fresh")

    def look_up(self, name: str, basis: dict[str, str]) -> dict[str, Any] | None:
        """The point's result, if it has one. Refuses one that came from another program or platform."""
        entry = self._entries.get(name)
        if entry is None:
            return None
        for what, digest in basis.items():
            if entry["basis"].get(what) != digest:
                raise self.refusal(f"results from before a change of the {what}")
        return entry["result"]

    def record(self, name: str, basis: dict[str, str], result: dict[str, Any], files: list[str]) -> None:
        entry: Entry = {"format": FORMAT, "point": name, "basis": basis, "result": result, "files": files}
        self._file.write(json.dumps(entry).encode() + b"\n")
        self._file.flush()
        self._entries[name] = entry

    def remove_files(self, name: str) -> None:
        """Removes what a finished point wrote, and leaves whatever the user has put beside it."""
        if name not in self._entries:
            return
        folder = self._folder / "points" / name
        for path in (folder / file for file in self._entries[name].get("files", _USUAL_FILES)):
            if path.parent.resolve().is_relative_to(folder.resolve()):
                path.unlink(missing_ok=True)
        for path in (*sorted(folder.rglob("*"), reverse=True), folder):
            with contextlib.suppress(OSError):  # it is a file, or still holds some
                path.rmdir()

    def clear(self) -> None:
        for name in self._entries:
            self.remove_files(name)
        self._entries = {}
        self._file.truncate(0)


def _parse(line: bytes) -> Entry | None:
    with contextlib.suppress(ValueError, KeyError, TypeError):
        entry: Entry = json.loads(line)
        is_whole = entry["format"] == FORMAT and entry.keys() >= Entry.__required_keys__
        if is_whole and re.fullmatch("[0-9a-f]+", entry["point"]):
            return entry
    return None
