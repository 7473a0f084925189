"""The state of this process: its platform, its worker and its output folder."""

import argparse
import atexit
import fcntl
import json
import os
import shlex
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..compiler.pipeline import Compiled
from ..compiler.target import Target
from ..enums import KernelType
from ..errors import SetupError
from .arguments import Arguments
from .installation import load_target
from .report import KernelFault, Report
from .worker import Worker

FAULT_STATUS = 3
USAGE_STATUS = 2


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("'", "\\'").replace("\n", "\\n") + '"'


def _absolute(platform: str) -> str:
    return os.path.abspath(platform) if os.path.isfile(platform) else platform


def _lock(folder: Path) -> int | None:
    """Takes the lock that each run holds on its output folder, and returns its descriptor. None if it is taken."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise SetupError(f"cannot use the output folder {folder}: {error.strerror}; choose another with -o") from None
    with suppress(OSError):  # some file systems have no locks
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
    return descriptor


class Session:
    """Each platform, and each launch after a fault, gets a new worker.

    The first worker writes into the output folder and later ones into run-2, run-3 and so on. The folder's report.json
    lists the launches and faults of all. The first worker clears and locks the folder; after it, this process holds the
    lock.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.last_report: Report | None = None
        self.has_errors = False
        self.device = 0
        self.tasks: list[tuple[str, KernelType, float]] = []  # each launch: its kernel, and its time in µs
        self._options = os.environ.get("ASCSIM_OPTIONS", "")
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
        parser.add_argument("-p", "--platform")
        parser.add_argument("-o", "--output")
        parser.add_argument("--set", action="append", default=[])
        try:
            self._given = parser.parse_known_args(shlex.split(self._options))[0]
        except (ValueError, argparse.ArgumentError) as error:
            raise SetupError(f"ASCSIM_OPTIONS: {error}") from None
        self._folder = Path(self._given.output or "ascsim-out").absolute()
        self.platform = _absolute(self._given.platform or "atlas-a2")
        self.settings: tuple[str, ...] = tuple(self._given.set)
        self._target: Target | None = None
        self._worker: Worker | None = None
        self._worker_folder = self._folder
        self._workers = 0
        self._fault_counts: list[int] = []
        self._whole_report: dict[str, Any] | None = None
        self._owner = os.getpid()

    @property
    def target(self) -> Target:
        if self._target is None:
            self._target = load_target(self.platform, self.settings)
        return self._target

    def choose(self, platform: str, settings: tuple[str, ...]) -> None:
        """The options of the run win over the program's choice."""
        if self._given.platform is not None and platform.lower() != self._given.platform.lower():
            print(f"ascsim: note: -p {self._given.platform} replaces the program's {platform}", file=sys.stderr)
        chosen = self.platform if self._given.platform else _absolute(platform), (*settings, *self._given.set)
        with self.lock:
            is_same = chosen == (self.platform, self.settings)
            # A file may have been edited since it was last chosen.
            target = self.target if is_same and not os.path.isfile(chosen[0]) else load_target(*chosen)
            if not is_same or target != self._target:
                self.close()
            (self.platform, self.settings), self._target = chosen, target

    def choose_device(self, device_id: int) -> None:
        if not isinstance(device_id, int) or device_id < 0:
            raise ValueError(f"device_id is {device_id!r}; give an integer, from 0")
        self.device = device_id

    def _find_free_folder(self) -> None:
        if (descriptor := _lock(self._folder)) is not None:
            os.close(descriptor)
        elif self._given.output is None:
            busy, self._folder = self._folder, self._folder / f"process-{os.getpid()}"
            print(
                f"ascsim: note: another run is writing to {busy}, so this one writes to {self._folder}", file=sys.stderr
            )
        else:
            raise SetupError(f"another run is writing to {self._folder}; wait for it, or choose another folder with -o")

    def _start_worker(self) -> Worker:
        if self._workers == 0:
            self._find_free_folder()
        self._workers += 1
        self._fault_counts = []
        self._worker_folder = self._folder if self._workers == 1 else self._folder / f"run-{self._workers}"
        own = [f"--platform={self.platform}", f"--output={self._worker_folder}"]
        own += [f"--set={setting}" for setting in self.settings if setting not in self._given.set]
        # The last platform and output count, and the last value of a key.
        settings, rest = " ".join(map(_quoted, own[2:])), " ".join(map(_quoted, own[:2]))
        return Worker(f"{settings} {self._options} {rest}")

    def launch(self, library: Path, blocks: int, arguments: Arguments, compiled: Compiled) -> Report:
        written, workspace = compiled.written_arrays, compiled.workspace_bytes
        arrays, words = list(arguments.arrays), list(arguments.words)
        if workspace:
            words.append({"array": len(arrays)})
            arrays.append(np.zeros(workspace * blocks, np.uint8))
        with self.lock:
            self._worker = self._worker or self._start_worker()
            try:
                reply = self._worker.launch(library, blocks, words, arrays, written)
            except BaseException:
                self.close(interrupt=True)
                raise
            status = 0
            if reply is None:
                status, reply = self.close()
            if reply is None or status not in (0, FAULT_STATUS):
                raise SetupError(f"the simulator has stopped with status {status}; its message is above")
            self.last_report = Report.from_json(reply, self._fault_counts)
            self._fault_counts = [fault["count"] for fault in reply["faults"]]
            self.has_errors |= any(fault.severity == "error" for fault in self.last_report.faults)
            if status == FAULT_STATUS:
                raise KernelFault(self.last_report)
            self.tasks.append((compiled.name, compiled.kernel_type, self.last_report.time_us))
            return self.last_report

    def close(self, interrupt: bool = False) -> tuple[int, dict[str, Any] | None]:
        """Ends the worker, and returns its exit status and its report."""
        worker, self._worker = self._worker, None
        if worker is None or os.getpid() != self._owner:
            return 0, None
        status = worker.close(interrupt)
        report_file = self._worker_folder / "report.json"
        if status == USAGE_STATUS or not report_file.exists():  # such a worker may never have got the folder
            if self._whole_report is None:
                self._workers = 0
            return status, None
        report = json.loads(report_file.read_bytes())
        if self._whole_report is None:
            _lock(self._folder)
            self._whole_report = report | {key: list(report[key]) for key in ("launches", "faults")}
        else:
            origin = {"platform": report["platform"], "folder": self._worker_folder.name}
            for key in ("launches", "faults"):
                self._whole_report[key] += [entry | origin for entry in report[key]]
            for key in self._whole_report.keys() & report.keys() & {"elapsed_cycles", "elapsed_us"}:
                self._whole_report[key] += report[key]
            self._write_report(self._whole_report)
        return status, report

    def finish(self, compile_error: bool = False) -> int:
        """Completes the output folder, even if nothing was launched. Returns the last worker's exit status."""
        if self._workers == 0:
            self._worker = self._start_worker()
        status, _ = self.close()
        if self._whole_report is not None and compile_error:
            self._write_report(self._whole_report | {"compile_error": True})
        return status

    def _write_report(self, report: dict[str, Any]) -> None:
        partial = self._folder / f"report.json.{os.getpid()}.partial"
        partial.write_text(json.dumps(report) + "\n")
        partial.replace(self._folder / "report.json")

    def after_fork(self) -> None:
        """A child process gets its own worker and its own folder."""
        self.lock = threading.RLock()
        self._owner, self._worker, self._workers, self._whole_report = os.getpid(), None, 0, None
        self._folder /= f"process-{self._owner}"


@cache
def session() -> Session:
    made = Session()
    atexit.register(made.close)
    os.register_at_fork(after_in_child=made.after_fork)
    return made


def last_report() -> Report | None:
    """The report of the last launch, also if it ended in a fault."""
    return session().last_report
