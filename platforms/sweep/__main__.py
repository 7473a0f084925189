"""The course of a sweep: plan, run, tabulate, draw."""

import shlex
import signal
import sys
from collections import Counter

from . import sensitivity
from .errors import UsageError
from .folder import Folder
from .inversions import inversions
from .platforms import Platforms
from .progress import say
from .request import Request, parse_request
from .results import COLUMNS, Row, as_csv, mark_best, mark_efficient
from .session import Session
from .space import Space, cross, is_argument, is_macro, parse_vary, read_points

SHOWN_ROWS = 10


def rows_of(request: Request, platforms: Platforms, session: Session, space: Space) -> list[Row]:
    fixed = [*(f"--set={s}" for s in request.settings), *request.build_options]
    fixed += [option for option in request.run_options if not option.startswith("--threads=")]
    common = {
        "program": request.program.name,
        "options": "run " + shlex.join(fixed + (["--", *request.arguments] if request.arguments else [])),
        "version": request.version,
    }
    settings = {platforms.key(k.strip()).name: v for k, _, v in (s.partition("=") for s in request.settings)}
    rows = []
    for point in space.points:
        platform = platforms.load(point.get("platform", platforms.base))
        own = {key: platform.keys[key].value if key in platform.keys else "" for key in space.keys}
        values = own | settings | {"platform": platforms.base, "base_platform": platform.name} | point
        rows.append(common | values | session.result_of(point))
    mark_best(rows, space.keys)
    mark_efficient(rows)
    return rows


def print_table(columns: list[str], rows: list[Row]) -> None:
    lines = [columns, *([str(row.get(column, "")) for column in columns] for row in rows[:SHOWN_ROWS])]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  " + "  ".join(map(str.ljust, line, widths)).rstrip(), file=sys.stderr)


def explain(request: Request, rows: list[Row], keys: list[str]) -> None:
    """Says how the points ended, and which varied keys could not have mattered to any of them."""
    counts = Counter(row["status"] for row in rows)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items())
    say(f"{len(rows)} points ({tally}): {request.output / 'results.csv'}")
    for status in (status for status in counts if status not in ("ok", "pending")):
        say(f"first {status}: {next(row['message'] for row in rows if row['status'] == status)}")
    good = [row for row in rows if row["status"] == "ok"]
    for message in dict.fromkeys(row["message"] for row in good if row["message"]):
        say(f"note: {message}")
    if "--no-data" in request.run_options and len({row["launches"] for row in good}) > 1:
        say("warning: the points differ in their number of launches; without data, a program may have stopped early")
    unused = [row["unused_settings"] for row in good]
    for key in keys:
        if unused and all(key in reasons for reasons in unused):
            say(f"note: {key} could not have mattered at any point: {unused[0][key]}")


def draw(request: Request, folder: Folder, rows: list[Row], keys: list[str], ranking: list[Row]) -> None:
    if request.plots == "none" or not any(row["status"] == "ok" for row in rows):
        return
    try:
        from . import plots
    except ImportError:
        say(f"no plots, because {sys.executable} lacks matplotlib; install it and run the same command again")
        return
    plots.draw(folder, request.plots, request.program.name, rows, keys, ranking)


def sweep(request: Request) -> int:
    platforms = Platforms(request.ascsim, request.platform)
    settings = (setting.partition("=") for setting in request.settings)
    platforms.check_values({f"{platforms.key(key.strip()).name}={value}": "--set" for key, _, value in settings})
    named = [text for text in request.vary if request.sensitivity and "=" not in text]
    parts = [read_points(request.points_file, platforms)] if request.points_file else []
    space = cross(parts + [parse_vary(text, platforms) for text in request.vary if text not in named])
    for key in space.keys:
        if is_argument(key) and not request.is_project:
            raise UsageError(f"{key} needs an operator project, but the program is {request.program.name}")
        if is_macro(key) and not request.compiles and not request.is_project:
            raise UsageError(f"{key} needs an .asc or .cpp source, but the program is {request.program.name}")
        if request.sensitivity and is_argument(key):
            raise UsageError(f"--sensitivity studies one call; give {key[4:]} after --, and do not vary it")
        if request.sensitivity and not is_macro(key):
            raise UsageError(f"--sensitivity chooses the values of {key} itself; write --vary {key}, or use --set")
    chosen = [platforms.key(name.strip(), "--vary") for text in named for name in text.split(",")]

    session = Session(request, platforms)
    study = None
    status = 0
    try:
        for key in session.idle_macros(space) if request.compiles else []:
            say(f"note: {key} changes nothing in {request.program.name}; does the program name {key[2:]}, and use it?")
        if request.sensitivity:
            study = sensitivity.plan(request, platforms, session, chosen, space)
            space = study.space
        session.run(space.points)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        say("interrupted; the same command resumes")
        status = 130

    rows = rows_of(request, platforms, session, space)
    best = [row for row in rows if row["best"]]
    inverted = inversions(rows, space.keys) if not study else []
    session.folder.clear()
    session.folder.write("results.csv", as_csv(space.keys + COLUMNS, rows))
    session.folder.write("best.csv", as_csv(space.keys + COLUMNS, best))
    explain(request, rows, space.keys)
    for line in inverted[:SHOWN_ROWS]:
        say(f"note: {line}")
    if status != 0:
        return status
    ranking = sensitivity.rank(study, session) if study else []
    if study:
        session.folder.write("sensitivity.csv", as_csv(sensitivity.COLUMNS, ranking))
        say(f"change of time from 0.8 to 1.2 times each value: {request.output / 'sensitivity.csv'}")
        print_table(sensitivity.COLUMNS[:5], ranking)
    elif best:
        say("fastest architectures, each with its best macros:" if any(map(is_macro, space.keys)) else "fastest:")
        print_table(
            [*space.keys, "time_us", "energy_j", "area_mm2", "bound"], sorted(best, key=lambda row: row["time_us"])
        )
    draw(request, session.folder, rows, space.keys, ranking)
    return 0 if best else 1


def main() -> int:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        return sweep(parse_request(sys.argv[1:]))
    except UsageError as error:
        say(f"error: {error}")
    except OSError as error:
        say(f"error: {error.filename or 'sweep'}: {error.strerror}; finished points are kept")
    except KeyboardInterrupt:
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main())
