"""The state of this process: its worker and its output folder, which ascsim.load and asctile share."""

import argparse
import atexit
import fcntl
import json
import os
import shlex
import sys
import threading
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from .errors import FAULT_STATUS, USAGE_STATUS, SetupError
from .installation import Chip, as_options, cache_folder
from .memory import Allocation
from .report import KernelFault, Report
from .worker import Worker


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


def _claim(folder: Path) -> bool:
    """Whether no other Python process has claimed the folder. A claim lasts until the process ends.

    The folder's own lock passes between this process and its workers, and in those moments another process could take
    it. The processes of pytest-xdist start together.
    """
    claims = os.open(cache_folder() / "folders.lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.lockf(claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, zlib.crc32(os.fsencode(folder.resolve())))
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # some file systems have no locks
        pass
    return True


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
        self._given_platform = self._given.platform and _absolute(self._given.platform)
        self._chosen: Chip | None = None
        self._chip: Chip | None = None  # the worker's
        self._worker: Worker | None = None
        self._worker_folder = self._folder
        self._workers = 0
        self._fault_counts: list[int] = []
        self._whole_report: dict[str, Any] | None = None
        self._owner = os.getpid()

    @property
    def has_platform(self) -> bool:
        """Whether the options of the run name one."""
        return self._given.platform is not None

    def choose(self, platform: str | os.PathLike[str] | None, settings: Mapping[str, object] | None = None) -> Chip:
        """The options of the run win over the program's choice."""
        name, given = None if platform is None else str(os.fspath(platform)), self._given.platform
        if name is not None and given is not None and name.lower() != given.lower():
            print(f"ascsim: note: -p {given} replaces the program's {name}", file=sys.stderr)
        own = (f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in (settings or {}).items())
        wanted = self._given_platform or _absolute(name or "atlas-a2"), (*own, *self._given.set)
        chip = self._chosen
        # A file may have been edited since it was last chosen.
        if chip is None or wanted != (chip.platform, chip.settings) or os.path.isfile(chip.platform):
            chip = self._chosen = Chip.resolve(*wanted)
        return chip

    def _find_free_folder(self) -> None:
        if _claim(self._folder) and (descriptor := _lock(self._folder)) is not None:
            os.close(descriptor)
        elif self._given.output is None or "PYTEST_XDIST_WORKER" in os.environ:
            busy, self._folder = self._folder, self._folder / f"process-{os.getpid()}"
            print(
                f"ascsim: note: another run is writing to {busy}, so this one writes to {self._folder}", file=sys.stderr
            )
        else:
            raise SetupError(f"another run is writing to {self._folder}; wait for it, or choose another folder with -o")

    def _worker_for(self, chip: Chip) -> Worker:
        if chip != self._chip:
            self.close()
        if self._worker is not None:
            return self._worker
        if self._workers == 0:
            self._find_free_folder()
        self._workers += 1
        self._fault_counts = []
        self._worker_folder = self._folder if self._workers == 1 else self._folder / f"run-{self._workers}"
        # The last platform and output count, and the last value of a key.
        settings = as_options(f"--set={setting}" for setting in chip.settings if setting not in self._given.set)
        rest = as_options([f"--platform={chip.platform}", f"--output={self._worker_folder}"])
        self._chip, self._worker = chip, Worker(f"{settings} {self._options} {rest}")
        return self._worker

    def exchange(self, chip: Chip, request: dict[str, Any], allocations: list[Allocation]) -> dict[str, Any]:
        """The worker's reply. Raises KernelFault if a fault ends the worker instead."""
        with self.lock:
            worker = self._worker_for(chip)
            try:
                reply = worker.exchange(request, allocations)
            except BaseException:
                self.close(interrupt=True)
                raise
            if reply is not None:
                return reply
            status, report = self.close()
            if report is None or status != FAULT_STATUS:
                raise SetupError(f"the simulator has stopped with status {status}; its message is above")
            raise KernelFault(self.record(report))

    def record(self, report: dict[str, Any]) -> Report:
        """Makes the worker's report that of the last launch."""
        self.last_report = Report.from_json(report, self._fault_counts)
        self._fault_counts = [fault["count"] for fault in report["faults"]]
        self.has_errors |= any(fault.severity == "error" for fault in self.last_report.faults)
        return self.last_report

    def launch(self, chip: Chip, request: dict[str, Any], allocations: list[Allocation]) -> Report:
        with self.lock:
            return self.record(self.exchange(chip, request, allocations))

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
            for key in report.keys() & {"launches", "faults", "operators"}:
                self._whole_report.setdefault(key, []).extend(entry | origin for entry in report[key])
            for key in self._whole_report.keys() & report.keys() & {"elapsed_cycles", "elapsed_us"}:
                self._whole_report[key] += report[key]
            self._write_report(self._whole_report)
        return status, report

    def finish(self, compile_error: bool = False) -> int:
        """Completes the output folder, even if nothing was launched. Returns the last worker's exit status."""
        if self._workers == 0:
            self._worker_for(self._chosen or self.choose(None))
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
