"""The rows of results.csv, the best tiling of each architecture, and the Pareto fronts."""

import csv
import io
import operator
import re
from typing import Any

from .point import Outcome
from .space import is_macro

FORMAT = 1
PIPES = ("S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX")
SHARED = (("l2", "hits"), ("l2", "misses"), ("l2", "bytes"), ("hbm", "read_bytes"), ("hbm", "write_bytes"))
PIPE_COUNTS = ("instructions", "bytes", "operations")
COSTS = ("time_us", "energy_j", "area_mm2")
COLUMNS = [
    *("status", "cycles", "time_us", "bound", "bound_fraction", "best", "pareto", "on_chip_bytes"),
    *("energy_j", "area_mm2", "efficient", "inversion", "launches", "instructions"),
    *(f"{pipe.lower()}_{figure}" for figure in ("utilisation", *PIPE_COUNTS) for pipe in PIPES),
    *(f"{part}_{figure}" for part, figure in SHARED),
    *("message", "program", "base_platform", "options", "version", "format", "folder"),
]

Row = dict[str, Any]


def summarise(outcome: Outcome) -> Row:
    """Sums a run's launches. Only a run that is ok gets figures, so that no other can pass for the fastest."""
    row: Row = {"status": outcome["status"], "message": outcome["message"]}
    if outcome["status"] != "ok":
        return row
    report = outcome["report"]
    launches = report["launches"]

    def total(*path: str) -> Any:
        # A workload's launch stands for `count` equal layers.
        values = [(launch.get("count", 1), launch) for launch in launches]
        for name in path:
            values = [(count, value[name]) for count, value in values if name in value]
        return sum(count * value for count, value in values)

    bound = max(launches, key=lambda launch: launch.get("count", 1) * launch["cycles"]).get("bound", {})
    row |= {
        # Where streams overlap, the sum would count their common time twice.
        "cycles": report.get("elapsed_cycles", total("cycles")),
        "time_us": round(report.get("elapsed_us", total("time_us")), 6),
        "bound": bound.get("name", ""),
        "bound_fraction": round(bound.get("fraction", 0), 4),
        "on_chip_bytes": report["on_chip_bytes"],
        "energy_j": float(f"{total('energy_j'):.6g}"),
        "area_mm2": round(report["area_mm2"], 2),
        "launches": sum(launch.get("count", 1) for launch in launches),
        "instructions": total("instructions"),
        "unused_settings": {entry["key"]: entry["reason"] for entry in report.get("unused_settings", [])},
    }
    for pipe in PIPES:
        row[f"{pipe.lower()}_utilisation"] = round(total("pipes", pipe, "busy_cycles") / max(1, row["cycles"]), 4)
        row |= {f"{pipe.lower()}_{figure}": total("pipes", pipe, figure) for figure in PIPE_COUNTS}
    return row | {f"{part}_{figure}": total(part, figure) for part, figure in SHARED}


def fastest_by(rows: list[Row], keys: list[str]) -> dict[tuple[str, ...], Row]:
    """The fastest row for each combination of these keys' values. A tie goes to the earlier row."""
    fastest: dict[tuple[str, ...], Row] = {}
    for row in rows:
        group = tuple(row[key] for key in keys)
        if row["status"] == "ok" and (group not in fastest or row["time_us"] < fastest[group]["time_us"]):
            fastest[group] = row
    return fastest


def mark_best(rows: list[Row], keys: list[str]) -> None:
    """`best` is the fastest choice of macros for its architecture; `pareto` is beaten by nothing as small."""
    for row in rows:
        row["best"] = row["pareto"] = 0
    best = fastest_by(rows, [key for key in keys if not is_macro(key)]).values()
    record: tuple[int, float] | None = None
    for row in sorted(best, key=lambda row: (row["on_chip_bytes"], row["time_us"])):
        row["best"] = 1
        here = (row["on_chip_bytes"], row["time_us"])
        if record is None or here == record or here[1] < record[1]:
            row["pareto"] = 1
            record = here


def mark_efficient(rows: list[Row]) -> None:
    """`efficient` is beaten by no other row in all of time, energy and area."""
    front: list[tuple[float, ...]] = []
    for row in rows:
        row["efficient"] = 0
    costs = [(tuple(row[name] for name in COSTS), row) for row in rows if row["status"] == "ok"]
    for own, row in sorted(costs, key=lambda entry: entry[0]):
        if not any(other != own and all(map(operator.le, other, own)) for other in front):
            row["efficient"] = 1
            front.append(own)


def as_text(value: object) -> object:
    """Keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, str) and re.match(r"[-=+@\t\r]", value) and not re.fullmatch(r"[-+][\d.]+|-D\w+", value):
        return "'" + value
    return value


def as_csv(columns: list[str], rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([as_text((row | {"format": FORMAT}).get(column, "")) for column in columns] for row in rows)
    return text.getvalue().encode(errors="replace")
