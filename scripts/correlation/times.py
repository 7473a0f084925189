"""Reads times, in microseconds under the table's column names, from tables, msprof folders and reports."""

import csv
import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

# Column: the kind of core and the pipe.
PIPES = {
    "aic_scalar_us": ("cube", "S"),
    "aic_mac_us": ("cube", "M"),
    "aic_mte1_us": ("cube", "MTE1"),
    "aic_mte2_us": ("cube", "MTE2"),
    "aic_fixpipe_us": ("cube", "FIX"),
    "aiv_scalar_us": ("vector", "S"),
    "aiv_vec_us": ("vector", "V"),
    "aiv_mte2_us": ("vector", "MTE2"),
    "aiv_mte3_us": ("vector", "MTE3"),
}
TOTALS = ("task_us", "region_us")


class BadInputError(Exception):
    pass


@dataclass
class Row:
    name: str
    measured: dict[str, float]
    platform: str = ""
    example: str = ""
    role: str = "predicted"
    simulated: dict[str, float] = field(default_factory=dict)


def read_csv(path: Path) -> list[dict[str, str]]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    records = csv.DictReader(io.StringIO(text), delimiter=delimiter)
    return [{key.strip().lower(): (value or "").strip() for key, value in record.items() if key} for record in records]


def number(path: Path, line: int, column: str, text: str) -> float | None:
    if text.upper() in ("", "NA", "N/A"):
        return None
    try:
        return float(text)
    except ValueError:
        raise BadInputError(f"{path}:{line}: {column} is {text!r}; write microseconds, with a decimal point") from None


def read_table(path: Path) -> list[Row]:
    rows = []
    for line, record in enumerate(read_csv(path), 2):
        if "id" not in record:
            raise BadInputError(f"{path}:1: there is no column id; it names each row's folder of results")
        times = {column: number(path, line, column, record.get(column, "")) for column in (*TOTALS, *PIPES)}
        measured = {column: time for column, time in times.items() if time}
        if measured and record.get("role") != "left out":
            example = f"{record.get('source', '')} {record['id'].rpartition('-')[0]}"
            rows.append(
                Row(record["id"], measured, record.get("platform", ""), example, record.get("role") or "predicted")
            )
    return rows


def read_msprof(folder: Path) -> list[Row]:
    """Each subfolder is a row, with the profiler's OpBasicInfo.csv and PipeUtilization.csv somewhere below it."""
    columns = {"task duration(us)": "task_us"}
    columns |= {name.replace("_mac_", "_cube_").removesuffix("_us") + "_time(us)": name for name in PIPES}
    rows = []
    for run in sorted(path for path in folder.iterdir() if path.is_dir()):
        samples: dict[str, list[float]] = {}
        for path in [*run.rglob("OpBasicInfo*.csv"), *run.rglob("PipeUtilization*.csv")]:
            for line, record in enumerate(read_csv(path), 2):
                for theirs, ours in columns.items():
                    if time := number(path, line, theirs, record.get(theirs, "")):
                        samples.setdefault(ours, []).append(time)
        if samples:
            rows.append(Row(run.name, {column: fmean(times) for column, times in samples.items()}))
    return rows


def read_report(path: Path) -> dict[str, float]:
    """The times of the last launch; none if the run did not get through."""
    try:
        report = json.loads(path.read_text())
        if (
            not report["launches"]
            or report.get("interrupted")
            or any(f["severity"] == "error" for f in report["faults"])
        ):
            return {}
        launch = report["launches"][-1]
        per_cycle = launch["time_us"] / launch["cycles"]
        times = {"task_us": launch["time_us"], "region_us": max(launch["core_cycles"].values()) * per_cycle}
        for column, (kind, pipe) in PIPES.items():
            kinds = launch["pipes"].get(pipe, {}).get("by_core_kind", {})
            cycles = kinds.get(kind, kinds.get("coupled", {}))
            # The vendor's profiler counts a wait for a unit flag as busy time.
            times[column] = (cycles.get("busy_cycles", 0) + cycles.get("unit_flag_cycles", 0)) * per_cycle
    except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise BadInputError(f"{path}: not a report of ascsim ({error!r}); run the program again") from None
    return times
