"""Runs one point. Dask sends this module to its workers by value, so it uses the standard library only."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NotRequired, TypedDict

LOG_TAIL_BYTES = 1 << 16
MAX_MESSAGE = 400
MAX_RETURNED_BYTES = 256 << 20


class Job(TypedDict):
    program: str
    platform_name: str
    platform_toml: str
    options: list[str]
    arguments: list[str]
    timeout: int | None


class Outcome(TypedDict):
    status: str
    message: str
    report: dict[str, Any]
    files: NotRequired[list[str]]  # what the point wrote into its folder


# Content by relative path. None is a folder.
Files = dict[str, bytes | None]


def kill_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


def tail_of(path: Path) -> list[str]:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - LOG_TAIL_BYTES))
        return [line for line in file.read().decode(errors="replace").splitlines() if line.strip()]


def refusal(lines: list[str], status: int) -> Outcome:
    """The outcome of a point that the loader or the compiler turned down."""
    line = next((line for line in lines if "error" in line), lines[-1] if lines else f"exit status {status}")
    # The place of a platform value is in a scratch file, which differs from run to run.
    message = re.sub(r"^ascsim: error: (--set: |.*\.toml(:\d+)?: )?", "", line)[:MAX_MESSAGE]
    if line.startswith("ascsim: error: "):
        return {"status": "invalid", "message": message, "report": {}}
    kind = "no-fit" if "[capacity]" in line else "fault" if status == 3 else "compile-error"
    return {"status": kind, "message": message, "report": {}}


def judge(folder: Path, status: int) -> Outcome:
    try:
        report = json.loads((folder / "report.json").read_bytes())
    except (OSError, ValueError):
        report = {}

    def outcome(kind: str, message: str = "") -> Outcome:
        return {"status": kind, "message": message[:MAX_MESSAGE], "report": report}

    for fault in report.get("faults", []):
        # A point that fits only by taking the reserve does not fit.
        if fault["severity"] == "error" or fault["rule"] == "capacity":
            too_big = fault["rule"] == "capacity" or "but that memory ends at" in fault["message"]
            kind = "no-fit" if too_big else "timeout" if fault["rule"] == "limit" else "fault"
            return outcome(kind, f"{Path(fault['file']).name}:{fault['line']}: {fault['message']} [{fault['rule']}]")
    if status < 0:
        return outcome("crash", f"ended by signal {-status} ({signal.strsignal(-status)})")
    if refused := report.get("refused_launches"):
        reasons = (line for line in tail_of(folder / "stderr.txt") if line.startswith(f"ascsim: warning: {refused[0]}"))
        return outcome("failed", next(reasons, f"{refused[0]} was not launched").removeprefix("ascsim: warning: "))
    if report.get("interrupted"):
        return outcome("crash", "interrupted by a signal")
    # Without data the program's own check of its results means nothing.
    if report.get("launches") and (status == 0 or report.get("no_data")):
        return outcome("ok")
    errors = tail_of(folder / "stderr.txt")
    if report.get("compile_error"):
        return refusal(errors, status)
    if status == 2 and any(line.startswith("ascsim: error: ") for line in errors):
        return refusal([line for line in errors if line.startswith("ascsim: error: ")], status)
    own = [line for line in errors if not line.startswith("ascsim: ")] or tail_of(folder / "stdout.txt")
    cause = f"exit status {status}" if status != 0 else "the program launched no kernel"
    return outcome("failed", f"{cause}: {own[-1]}" if own else cause)


def place_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content)


def files_in(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def keep_outputs(directory: Path, inputs: Files, folder: Path) -> None:
    """Saves what a program has written in a scratch folder of its own."""
    for name in files_in(directory):
        if name not in inputs or (directory / name).read_bytes() != inputs[name]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(directory / name, folder / name)


def run_point(ascsim: Path, job: Job, folder: Path, inputs: Files | None, running: set[int]) -> Outcome:
    """Leaves the point's files in `folder`. With `inputs` it runs in a folder of its own that holds them."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.json").unlink(missing_ok=True)  # of a run that was stopped
    others = files_in(folder) - {f"{job['platform_name']}.toml", "stdout.txt", "stderr.txt"}
    outcome = run_program(ascsim, job, folder, inputs, running)
    outcome["files"] = sorted(files_in(folder) - others)
    return outcome


def run_program(ascsim: Path, job: Job, folder: Path, inputs: Files | None, running: set[int]) -> Outcome:
    platform = folder / f"{job['platform_name']}.toml"
    platform.write_text(job["platform_toml"], encoding="utf-8")
    environment = dict(os.environ)
    # A program that was built on another machine looks for libascsim where that machine has it.
    libraries = [str(ascsim.parent.parent / "lib"), environment.get("LD_LIBRARY_PATH")]
    environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, libraries))
    run = ["run", job["program"], f"--platform={platform}", f"--output={folder}", *job["options"]]
    with contextlib.ExitStack() as stack:
        directory = None
        if inputs is not None:
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ascsim-point-")))
            place_files(inputs, directory)
            stack.callback(keep_outputs, directory, inputs, folder / "files")
        process = subprocess.Popen(
            [str(ascsim), "sweep", "--child-of", str(os.getpid()), *run, "--", *job["arguments"]],
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stack.enter_context((folder / "stdout.txt").open("wb")),
            stderr=stack.enter_context((folder / "stderr.txt").open("wb")),
            start_new_session=True,
        )
        running.add(process.pid)
        try:
            return judge(folder, process.wait(job["timeout"]))
        except subprocess.TimeoutExpired:
            kill_group(process.pid)
            process.wait()
            return {"status": "timeout", "message": f"still running after {job['timeout']} s", "report": {}}
        finally:
            running.discard(process.pid)


def run_on_worker(job: Job, version: str, program: Files, inputs: Files) -> tuple[Outcome, Files]:
    """Runs a point with the worker's own ascsim, and returns its files too."""
    found = shutil.which("ascsim")
    if found is None:
        raise RuntimeError(f"worker {os.uname().nodename} has no ascsim on its PATH; install it there")
    ascsim = Path(found).resolve()
    own = subprocess.run([ascsim, "--version"], capture_output=True, text=True).stdout.strip()
    if own != f"ascsim {version}":
        raise RuntimeError(f"worker {os.uname().nodename} has {own or 'a broken ascsim'}; install {version} there")
    with tempfile.TemporaryDirectory(prefix="ascsim-worker-") as scratch:
        home, folder = Path(scratch, "program"), Path(scratch, "point")
        copy = home / Path(job["program"]).name
        # A Python program imports its modules from its own folder.
        place_files({**(inputs if copy.suffix.lower() == ".py" else {}), **program}, home)
        copy.chmod(0o700)
        local = job.copy()
        local["program"] = str(copy)
        outcome = run_point(ascsim, local, folder, inputs, set())
        large = [name for name in outcome["files"] if (folder / name).stat().st_size > MAX_RETURNED_BYTES]
        outcome["files"] = [name for name in outcome["files"] if name not in large]
        if large and not outcome["message"]:
            outcome["message"] = f"{', '.join(large)} did not come back from the worker, being over 256 MiB"
        return outcome, {name: (folder / name).read_bytes() for name in outcome["files"]}
