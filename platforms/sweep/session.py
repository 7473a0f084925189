"""Takes points to their results: builds what they need, skips what the journal has, and runs the rest."""

import contextlib
import hashlib
import os
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .errors import UsageError
from .folder import PLOTS, TABLES, Folder
from .inputs import file_changed_since, own_modules, project_files, read_inputs
from .journal import Journal
from .platforms import Platforms
from .point import Job, Outcome, refusal
from .progress import Progress, say
from .request import Request
from .results import Row, summarise
from .runners import run_locally, run_on_cluster
from .space import Point, Space, architecture_of, identify, is_argument, is_macro

RETRIED = ("crash", "timeout")


def digest(*parts: object) -> str:
    state = hashlib.sha256()
    for part in parts:
        state.update(hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest())
    return state.hexdigest()[:16]


class Session:
    def __init__(self, request: Request, platforms: Platforms) -> None:
        self._request = request
        self._platforms = platforms
        self._inputs = read_inputs(request.inputs)
        self._journal = Journal(request.output, request.fresh)
        self.folder = Folder(request.output, holds_results=bool(self._journal.names))
        self._claim_folder()
        self._stamp = self._program_stamp()
        self._programs: dict[tuple[str, ...], Path | Outcome] = {}
        self._results: dict[str, Row] = {}
        modules = own_modules(request.program) if request.program.suffix.lower() == ".py" else []
        sources = project_files(request.program) if request.is_project else [request.program, *modules]
        self._program_digest = digest(*(path.read_bytes() for path in sources))
        self._common_basis = {
            "simulator": digest((request.ascsim.parent.parent / "lib" / "libascsim.so").read_bytes()),
            "--set values": digest(request.settings),
            "options": digest([option for option in request.run_options if not option.startswith("--threads=")]),
            "arguments": digest(request.arguments),
            **({"compiler options": digest(request.build_options)} if request.is_project else {}),
            "input files": digest(list(self._inputs), *self._inputs.values()),
        }

    def _claim_folder(self) -> None:
        request = self._request
        outputs = [name for name in TABLES if request.sensitivity or name != "sensitivity.csv"]
        outputs += [f"{plot}.{request.plots}" for plot in PLOTS]
        self.folder.claim(outputs, [request.program, *request.inputs, *filter(None, [request.points_file])])
        if request.fresh:
            self.folder.clear()
            self._journal.clear()

    @staticmethod
    def name_of(point: Point) -> str:
        return digest(identify(point))

    def result_of(self, point: Point) -> Row:
        return self._results.get(self.name_of(point), {"status": "pending"})

    def _platform_of(self, point: Point) -> str:
        return point.get("platform", self._platforms.base)

    def _settings_of(self, point: Point) -> list[str]:
        own = [f"{key}={value}" for key, value in architecture_of(point).items() if key != "platform"]
        return [*self._request.settings, *own]

    def _build_options(self, point: Point) -> tuple[str, ...]:
        """Points that differ only in rates and latencies get the same options."""
        shape = [s for s in self._settings_of(point) if not self._platforms.key(s.partition("=")[0].strip()).timing]
        macros = [f"{key}={value}" for key, value in point.items() if is_macro(key)]
        varied = {macro.partition("=")[0] for macro in macros}
        fixed = [option for option in self._request.build_options if option.partition("=")[0] not in varied]
        return (f"--platform={self._platform_of(point)}", *(f"--set={s}" for s in shape), *fixed, *macros)

    def _build(self, options: tuple[str, ...]) -> Path | Outcome:
        done = subprocess.run([self._request.ascsim, "build", self._request.program, *options], capture_output=True)
        if done.returncode == 0:
            return Path(os.fsdecode(done.stdout.rstrip(b"\n")))
        return refusal(done.stderr.decode(errors="replace").splitlines(), done.returncode)

    def _build_all(self, points: list[Point]) -> None:
        # The build cache compiles sources that translate to the same text once, whatever their options.
        wanted = [
            options for options in dict.fromkeys(map(self._build_options, points)) if options not in self._programs
        ]
        pool = ThreadPoolExecutor(self._request.jobs)
        try:
            with Progress("builds", len(wanted)) as progress:
                for options, program in zip(wanted, pool.map(self._build, wanted), strict=True):
                    self._programs[options] = program
                    progress.advance(isinstance(program, Path))
        finally:
            pool.shutdown(cancel_futures=True)
        self._refuse_edited_program()

    def _program_stamp(self) -> list[int]:
        program = self._request.program
        return [path.stat().st_mtime_ns for path in (project_files(program) if self._request.is_project else [program])]

    def _refuse_edited_program(self) -> None:
        if self._program_stamp() != self._stamp:
            raise UsageError(f"{self._request.program} changed during the sweep; run the command again")

    def idle_macros(self, space: Space) -> list[str]:
        """The varied macros whose values all give the same program as each other, or a lone value as none."""
        idle = []
        for key in filter(is_macro, space.keys):
            points = space.points
            if len({point.get(key) for point in points}) == 1:
                points = [points[0], {name: value for name, value in points[0].items() if name != key}]
            self._build_all(points)
            programs: dict[object, list[Path | Outcome]] = defaultdict(list)
            for point in points:
                programs[identify(point | {key: ""})].append(self._programs[self._build_options(point)])
            rivals = [group for group in programs.values() if len(group) > 1]
            is_built = any(isinstance(group[0], Path) for group in rivals)
            if is_built and all(program == group[0] for group in rivals for program in group):
                idle.append(key)
        return idle

    def _job_for(self, point: Point, program: Path) -> Job:
        platform = self._platforms.load(self._platform_of(point))
        # A project is built by its run, since the tiling chooses the kernel's variant.
        building = self._build_options(point) if self._request.is_project else ()
        compiler_options = [option for option in building if not option.startswith(("--platform=", "--set="))]
        varied = {key.removeprefix("arg."): value for key, value in point.items() if is_argument(key)}
        fixed = [word for word in self._request.arguments if word.partition("=")[0] not in varied]
        return {
            "program": str(program),
            "platform_name": platform.name,
            "platform_toml": platform.toml,
            "options": [
                *self._request.run_options,
                *(f"--set={s}" for s in self._settings_of(point)),
                *compiler_options,
            ],
            "arguments": [*fixed, *(f"{name}={value}" for name, value in varied.items())],
            "timeout": self._request.timeout,
        }

    def run(self, points: list[Point]) -> None:
        request = self._request
        earlier = self._journal.names
        if earlier and earlier.isdisjoint(map(self.name_of, points)):
            raise self._journal.refusal("the results of another sweep, which has no point in common with this one")
        if request.compiles:
            self._build_all(points)
        jobs: dict[Path, Job] = {}
        bases: dict[str, dict[str, str]] = {}
        kept: dict[str, Row] = {}
        for point in points:
            name = self.name_of(point)
            program = self._programs[self._build_options(point)] if request.compiles else request.program
            if not isinstance(program, Path):
                self._results[name] = summarise(program)
                continue
            job = self._job_for(point, program)
            # A cached program's name is the digest of all that went into it, headers included.
            bases[name] = self._common_basis | {
                "program": program.name if request.compiles else self._program_digest,
                "platform": digest(job["platform_toml"]),
            }
            result = self._journal.look_up(name, bases[name])
            if result is None or (request.retry and result["status"] in RETRIED):
                jobs[request.output.absolute() / "points" / name] = job
            else:
                kept[name] = result
        if kept.keys() - self._results.keys():
            say(f"resuming: {len(kept)} of {len(points)} points are already done")
            if changed := file_changed_since(self._journal.last_written_ns, request):
                say(f"warning: {changed} has changed since then; if the program reads it, start again with --fresh")
        self._results |= kept
        if jobs:
            self._run_jobs(jobs, bases)

    def _run_jobs(self, jobs: dict[Path, Job], bases: dict[str, dict[str, str]]) -> None:
        for folder in jobs:
            self._journal.remove_files(folder.name)
        runner = run_on_cluster if self._request.scheduler else run_locally
        finished = runner(self._request, jobs, self._inputs)
        with contextlib.closing(finished), Progress("points", len(jobs)) as progress:
            for folder, outcome in finished:
                if not self._request.compiles:
                    self._refuse_edited_program()
                result = summarise(outcome) | {"folder": f"points/{folder.name}"}
                self._journal.record(folder.name, bases[folder.name], result, outcome.get("files", []))
                self._results[folder.name] = result
                progress.advance(result["status"] == "ok")
