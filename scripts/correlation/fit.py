"""Fits the declared platform keys to measured times, and predicts each family from a fit that leaves it out."""

import argparse
import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np

from platforms.sweep.errors import UsageError
from platforms.sweep.tables import read_table

from .regression import Bounds, Sample, Vector, fit
from .score import error, scored_column
from .times import PIPES, Row, columns_of, read_measurements, read_report

HERE = Path(__file__).resolve().parent
STEP = 0.25  # of a key's range, over which its slope is taken
BUSY = 0.1  # of the whole time
PIPE_WEIGHT = 0.15


@dataclass(frozen=True)
class Program:
    command: str  # prints nothing that matters, and runs under $ASCSIM_OPTIONS
    fitted: bool  # a row that takes long to simulate can be left to prediction
    kernel: str


@cache
def simulate(program: Program, settings: tuple[str, ...]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        options = shlex.join(["-o", folder, "--brief", *(f"--set={setting}" for setting in settings)])
        done = subprocess.run(
            program.command, shell=True, env=os.environ | {"ASCSIM_OPTIONS": options}, capture_output=True
        )
        report = Path(folder, "report.json")
        if not report.is_file() or not (times := read_report(report, program.kernel)):
            raise UsageError(f"{program.command} gave no times:\n{done.stderr.decode(errors='replace')[-2000:]}")
        return times


def weights_of(row: Row) -> dict[str, float]:
    """The times of busy pipes count a little too. They tell apart keys that move the whole time alike."""
    scored = scored_column(row)
    busy = (column for column in PIPES if row.measured.get(column, 0) > BUSY * row.measured[scored])
    return dict.fromkeys(busy, PIPE_WEIGHT) | {scored: 1}


class Product:
    def __init__(self, name: str, keys: dict[str, Bounds], rows: list[Row], programs: dict[str, Program], jobs: int):
        self.keys, self.rows, self.programs, self.jobs = keys, rows, programs, jobs
        listed = json.loads(subprocess.check_output(["ascsim", "platforms", name, "--keys"]))["keys"]
        self.table = {entry["key"]: entry for entry in listed}
        if unknown := keys.keys() - self.table.keys():
            raise UsageError(f"{min(unknown)} is no platform key; see `ascsim platforms {name} --keys`")
        self.stock = np.array([float(self.table[key]["text"]) for key in keys])

    def settings(self, values: Vector) -> tuple[str, ...]:
        return tuple(
            f"{key}={round(value) if self.table[key]['type'] == 'whole' else round(value, 2)}"
            for key, value in zip(self.keys, values.tolist(), strict=True)
        )

    def run(self, rows: list[Row], values: Vector) -> list[Row]:
        with ThreadPoolExecutor(self.jobs) as pool:
            times = pool.map(lambda row: simulate(self.programs[row.name], self.settings(values)), rows)
            return [replace(row, simulated=each) for row, each in zip(rows, times, strict=True)]

    def samples(self) -> list[Sample]:
        """The rows' errors at the product's own values, and how each key moves them."""
        rows = [row for row in self.rows if self.programs[row.name].fitted]
        weights = [weights_of(row) for row in rows]

        def errors_at(values: Vector) -> Vector:
            done = zip(self.run(rows, values), weights, strict=True)
            return np.array([error(row, column) for row, columns in done for column in columns])

        errors = errors_at(self.stock)
        slopes = []
        for index, bounds in enumerate(self.keys.values()):
            step = STEP * (bounds.most - bounds.least)
            step *= 1 if self.stock[index] + step <= bounds.most else -1
            slopes.append((errors_at(self.stock + step * np.eye(len(self.keys))[index]) - errors) / step)
        votes = [
            (row.family, weight) for row, columns in zip(rows, weights, strict=True) for weight in columns.values()
        ]
        return [Sample(*vote, *each) for vote, *each in zip(votes, errors, np.transpose(slopes), strict=True)]


def read_programs(path: Path) -> dict[str, Program]:
    table = read_table(path)
    columns = columns_of(table)
    if not {"id", "command"} <= columns.keys():
        raise UsageError(f"{table.place}: the columns id and command are needed")
    cells = ({name: record.cells.get(column, "") for name, column in columns.items()} for record in table.records)
    return {
        row["id"]: Program(row["command"], row.get("role", "").lower() != "predicted", row.get("kernel", ""))
        for row in cells
    }


def study(product: Product) -> list[tuple[Row, Row]]:
    """Prints the fitted values. Returns each row under the product's own values, and under its family's fold."""
    samples, bounds = product.samples(), list(product.keys.values())
    print(*product.settings(fit(samples, product.stock, bounds)), sep="\n", flush=True)
    results: list[tuple[Row, Row]] = []
    for family in dict.fromkeys(row.family for row in product.rows):
        rows = [row for row in product.rows if row.family == family]
        others = [sample for sample in samples if sample.family != family]
        own = product.run(rows, product.stock)
        unseen = product.run(rows, fit(others, product.stock, bounds)) if len(others) < len(samples) else own
        results += zip(own, unseen, strict=True)
    for name, rows in zip(
        ("the product's values", "cross-validated"), map(list, zip(*results, strict=True)), strict=True
    ):
        print(f"median error, {name}: {median(abs(error(row)) for row in rows):.1%} over {len(rows)} rows")
    return results


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/fit", description=__doc__, epilog="example: scripts/fit programs.csv -o errors.csv"
    )
    parser.add_argument("programs", type=Path, help="a table with a row's id and the command that runs it")
    parser.add_argument("--measured", type=Path, default=HERE.parents[1] / "docs/data/silicon.csv")
    parser.add_argument("--keys", type=Path, default=HERE / "keys.toml", help="the keys to fit, with their ranges")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("-o", "--output", type=Path, help="write each row's times into this new table")
    options = parser.parse_args()
    try:
        if options.output and options.output.exists():
            raise UsageError(f"{options.output} exists; name a new file")
        programs = read_programs(options.programs)
        rows = [row for row in read_measurements(options.measured) if row.name in programs]
        results = []
        for name, keys in tomllib.loads(options.keys.read_text(encoding="utf-8-sig")).items():
            if chosen := [row for row in rows if row.platform == name]:
                print(f"[{name}]")
                bounds = {key: Bounds(*three) for key, three in keys.items()}
                results += study(Product(name, bounds, chosen, programs, options.jobs))
        if not results:
            raise UsageError(
                f"no id of {options.programs} is a row of {options.measured} on a product of {options.keys}"
            )
        if options.output:
            with options.output.open("w", newline="") as file:
                writer = csv.writer(file, lineterminator="\n")
                writer.writerow(["id", "platform", "family", "measured_us", "simulated_us", "cross_validated_us"])
                for own, unseen in results:
                    times = (each[scored_column(own)] for each in (own.measured, own.simulated, unseen.simulated))
                    writer.writerow([own.name, own.platform, own.family, *(f"{time:.6g}" for time in times)])
    except (UsageError, OSError, tomllib.TOMLDecodeError) as problem:
        print(f"fit: error: {problem}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
