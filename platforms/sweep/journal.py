"""The record of finished points: a line each, appended as it ends, so that a kill loses none."""

import fcntl
import json
import shutil
from pathlib import Path
from typing import Any, TypedDict

from .request import UsageError

FORMAT = 1


class Entry(TypedDict):
    format: int
    point: str
    basis: dict[str, str]  # digests of everything besides the point that decides its result
    result: dict[str, Any]


class Journal:
    def __init__(self, folder: Path, fresh: bool) -> None:
        self._folder = folder
        self._path = folder / "journal.jsonl"
        self._file = self._path.open("a+b")
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another sweep is writing to {folder}; wait for it, or choose another -o") from None
        self._file.seek(0)
        data = self._file.read()
        if fresh:
            for name in self._names_in(data):
                shutil.rmtree(folder / "points" / name, ignore_errors=True)
            data = b""
        # A kill may have cut the last line short.
        self._file.truncate(data.rfind(b"\n") + 1)
        entries = [self._parse(line, number) for number, line in enumerate(data.split(b"\n")[:-1], 1)]
        self._entries = {entry["point"]: entry for entry in entries}

    def _names_in(self, data: bytes) -> list[str]:
        return [path.name for path in self._folder.glob("points/*") if f'"point": "{path.name}"'.encode() in data]

    def _parse(self, line: bytes, number: int) -> Entry:
        try:
            entry: Entry = json.loads(line)
            if entry["format"] == FORMAT and entry.keys() >= Entry.__required_keys__:
                return entry
        except (ValueError, KeyError, TypeError):
            pass
        raise UsageError(f"{self._path}:{number}: damaged, or written by another version; start again with --fresh")

    def look_up(self, name: str, basis: dict[str, str]) -> dict[str, Any] | None:
        """The point's result, if it has one. Refuses one that came from another program or platform."""
        entry = self._entries.get(name)
        if entry is None:
            return None
        for what, digest in basis.items():
            if entry["basis"].get(what) != digest:
                raise UsageError(
                    f"{self._folder} holds results from before a change of the {what}; "
                    "choose another folder with -o, or discard them with --fresh"
                )
        return entry["result"]

    def record(self, name: str, basis: dict[str, str], result: dict[str, Any]) -> None:
        entry: Entry = {"format": FORMAT, "point": name, "basis": basis, "result": result}
        self._file.write(json.dumps(entry).encode() + b"\n")
        self._file.flush()
        self._entries[name] = entry
