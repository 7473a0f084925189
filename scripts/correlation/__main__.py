"""Prints the error of simulated times per row, per pipe and in summary, as Markdown."""

import argparse
import sys
from pathlib import Path

from platforms.sweep.errors import UsageError

from .score import error, scored_column, summary
from .times import PIPES, Row, read_measurements, read_msprof, read_report

SHIPPED_TABLE = Path(__file__).resolve().parents[2] / "docs" / "data" / "silicon.csv"


def print_table(lines: list[list[str]]) -> None:
    for cells in [lines[0], ["---"] * len(lines[0]), *lines[1:]]:
        print("| " + " | ".join(cell.replace("|", "\\|").replace("<", "&lt;") for cell in cells) + " |")
    print()


def describe(row: Row) -> list[str]:
    column = scored_column(row)
    if not row.simulated:
        return [row.name, row.role, f"{row.measured[column]:.5g}", "did not run", "", ""]
    pipes = ", ".join(f"{name.removesuffix('_us')} {error(row, name):+.0%}" for name in PIPES if name in row.measured)
    return [
        row.name,
        row.role,
        f"{row.measured[column]:.5g}",
        f"{row.simulated[column]:.5g}",
        f"{error(row):+.1%}",
        pipes,
    ]


def plot(groups: dict[str, list[Row]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5 * len(groups), 4.6), layout="constrained")
    for index, (platform, rows) in enumerate(groups.items(), 1):
        axes = figure.add_subplot(1, len(groups), index)
        for role, marker in ("fitted", "o"), ("predicted", "^"):
            chosen = [
                (row, scored_column(row))
                for row in rows
                if row.simulated and (row.role == "fitted") == (role == "fitted")
            ]
            axes.loglog(
                [row.measured[c] for row, c in chosen],
                [row.simulated[c] for row, c in chosen],
                marker,
                label=role,
                alpha=0.7,
            )
        axes.axline((1, 1), (10, 10), color="grey", linewidth=0.8)
        axes.set(title=platform.replace("$", r"\$"), xlabel="measured, µs", ylabel="simulated, µs")
        axes.legend()
    figure.savefig(path, dpi=90)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/correlate", description=__doc__, epilog="example: scripts/correlate runs --plot error.png"
    )
    parser.add_argument("folders", nargs="+", type=Path, help="folders that hold ID/report.json for the rows")
    parser.add_argument(
        "--measured",
        type=Path,
        default=SHIPPED_TABLE,
        help="a table like docs/data/silicon.csv, or a folder with an msprof output folder per ID",
    )
    parser.add_argument("--only-present", action="store_true", help="leave out rows that have no report")
    parser.add_argument("--plot", type=Path, help="draw simulated against measured into this image")
    options = parser.parse_args()
    if options.plot and options.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        parser.error(f"--plot {options.plot}: name a .png, .svg or .pdf file")
    try:
        groups: dict[str, list[Row]] = {}
        for row in read_msprof(options.measured) if options.measured.is_dir() else read_measurements(options.measured):
            report = next(
                (path for folder in options.folders if (path := folder / row.name / "report.json").is_file()), None
            )
            row.simulated = read_report(report) if report else {}
            if report or not options.only_present:
                groups.setdefault(row.platform or "all", []).append(row)
        rows = [row for group in groups.values() for row in group]
        if not any(row.simulated for row in rows):
            raise UsageError(f"no row of {options.measured} has a report; write each to FOLDER/ID with `ascsim run -o`")
        summaries = [summary(group) for group in groups.values()]
        print_table([["", *groups], *([name, *(figures[name] for figures in summaries)] for name in summaries[0])])
        print_table([["Row", "Role", "Measured µs", "Simulated µs", "Error", "Pipes"], *map(describe, rows)])
        if options.plot:
            plot(groups, options.plot)
    except (UsageError, OSError) as problem:
        print(f"correlate: error: {problem}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
