"""Reads times, in microseconds under the table's column names, from tables, msprof folders and reports."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from platforms.sweep.errors import UsageError
from platforms.sweep.tables import Record, Table, read_table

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


@dataclass
class Row:
    name: str
    measured: dict[str, float]
    platform: str = ""
    example: str = ""
    role: str = "predicted"
    family: str = ""  # rows that stand or fall together
    simulated: dict[str, float] = field(default_factory=dict)


def columns_of(table: Table) -> dict[str, str]:
    """The header's own spelling of each name, in whatever letter case."""
    columns = {name.lower(): name for name in table.columns}
    if len(columns) != len(table.columns):
        raise UsageError(f"{table.place}: two columns differ only in letter case; remove one")
    return columns


def times_in(table: Table, record: Record, columns: dict[str, str]) -> dict[str, float]:
    """`columns` has our name for each of the table's. The profiler gives an unused pipe 0 or NA."""
    times = {}
    for column, ours in columns.items():
        cell = record.cells.get(column, "NA")
        if cell.upper() in ("NA", "N/A"):
            continue
        try:
            time = float(table.with_decimal_point(record, column))
        except ValueError:
            time = math.nan
        if not 0 <= time < math.inf or (time == 0 and ours in TOTALS):
            raise UsageError(
                f'{record.place}: {column} is "{cell}"; write a positive number of microseconds, or leave it empty'
            )
        if time:
            times[ours] = time
    return times


def read_measurements(path: Path) -> list[Row]:
    table = read_table(path)
    columns = columns_of(table)
    timed = {columns[name]: name for name in (*TOTALS, *PIPES) if name in columns}
    if "id" not in columns:
        raise UsageError(f"{table.place}: there is no column id; it names each row's folder of results")
    if not timed:
        raise UsageError(f"{table.place}: there is no column of times; name one {TOTALS[0]}")
    rows: dict[str, Row] = {}
    for record in table.records:
        text = {
            name: record.cells.get(columns.get(name, ""), "") for name in ("id", "platform", "source", "role", "family")
        }
        name, role = text["id"], text["role"].lower() or "predicted"
        measured = times_in(table, record, timed)
        if not measured or role == "left out":
            continue
        if role not in ("fitted", "predicted"):
            raise UsageError(f'{record.place}: role is "{role}"; write fitted, predicted or left out')
        if not name or name in rows:
            raise UsageError(f'{record.place}: the id "{name}" is empty or used before; give each row its own')
        example = f"{text['source']} {name.rpartition('-')[0]}"
        rows[name] = Row(name, measured, text["platform"], example, role, text["family"] or text["source"] or name)
    return list(rows.values())


def read_msprof(folder: Path) -> list[Row]:
    """Each subfolder is a row, with the profiler's OpBasicInfo.csv and PipeUtilization.csv somewhere below it."""
    columns = {"task duration(us)": "task_us"}
    columns |= {name.replace("_mac_", "_cube_").removesuffix("_us") + "_time(us)": name for name in PIPES}
    rows = []
    for run in sorted(path for path in folder.iterdir() if path.is_dir()):
        samples: dict[str, list[float]] = {}
        for path in [*run.rglob("OpBasicInfo*.csv"), *run.rglob("PipeUtilization*.csv")]:
            table = read_table(path)
            timed = {spelt: columns[name] for name, spelt in columns_of(table).items() if name in columns}
            for record in table.records:
                for ours, time in times_in(table, record, timed).items():
                    samples.setdefault(ours, []).append(time)
        if samples:
            rows.append(Row(run.name, {column: fmean(times) for column, times in samples.items()}))
    return rows


def read_report(path: Path, kernel: str = "") -> dict[str, float]:
    """The times of the last launch whose kernel's name holds this text; none if the run did not get through."""
    try:
        report = json.loads(path.read_bytes())
        if (
            not report["launches"]
            or report.get("interrupted")
            or report.get("refused_launches")
            or any(f["severity"] == "error" for f in report["faults"])
        ):
            return {}
        *_, launch = (each for each in report["launches"] if kernel in each.get("kernel", ""))
        per_cycle = launch["time_us"] / launch["cycles"]
        times = {"task_us": launch["time_us"], "region_us": max(launch["core_cycles"].values()) * per_cycle}
        for column, (kind, pipe) in PIPES.items():
            kinds = launch["pipes"].get(pipe, {}).get("by_core_kind", {})
            cycles = kinds.get(kind, kinds.get("coupled", {}))
            # The vendor's profiler counts a wait for a unit flag as busy time.
            times[column] = (cycles.get("busy_cycles", 0) + cycles.get("unit_flag_cycles", 0)) * per_cycle
        if not all(map(math.isfinite, times.values())):
            raise ValueError("a time is not finite")
    except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise UsageError(f"{path}: not a report of ascsim ({error!r}); run the program again") from None
    return times
