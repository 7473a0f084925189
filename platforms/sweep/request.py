"""What the user asked for. platforms/cli/sweep.cpp checks the options and passes them on as NAME=VALUE words."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    ascsim: Path
    version: str
    program: Path
    output: Path
    platform: str | None
    settings: list[str]
    build_options: list[str]
    run_options: list[str]
    arguments: list[str]
    vary: list[str]
    points_file: Path | None
    inputs: list[Path]
    jobs: int
    scheduler: str | None
    timeout: int | None
    plots: str
    sensitivity: bool
    fresh: bool
    retry: bool

    @property
    def compiles(self) -> bool:
        return self.program.suffix.lower() in (".asc", ".cpp", ".cc")

    @property
    def is_project(self) -> bool:
        return self.program.is_dir()


def parse_request(words: list[str]) -> Request:
    given: dict[str, list[str]] = defaultdict(list)
    for word in words:
        name, _, value = word.partition("=")
        given[name].append(value)
    last = {name: values[-1] for name, values in given.items()}
    return Request(
        ascsim=Path(last["ascsim"]),
        version=last["version"],
        program=Path(last["program"]).resolve(),
        output=Path(last["output"]),
        platform=last.get("platform"),
        settings=given["set"],
        build_options=given["build"],
        run_options=given["run"],
        arguments=given["argument"],
        vary=given["vary"],
        points_file=Path(last["points"]) if "points" in last else None,
        inputs=[Path(path) for path in given["input"]],
        jobs=int(last["jobs"]),
        scheduler=last.get("scheduler"),
        timeout=int(last["timeout"]) if "timeout" in last else None,
        plots=last.get("plots", "svg").lower(),
        sensitivity="sensitivity" in last,
        fresh="fresh" in last,
        retry="retry" in last,
    )
