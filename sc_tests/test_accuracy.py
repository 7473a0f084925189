"""The microbenchmarks against the vendor's measurements, and the tool that compares them."""

import os
import subprocess
import sys

import pytest
from correlation.score import error, ordered_pairs
from correlation.times import Row, read_report, read_table
from harness import EXAMPLES, ROOT

MEASURED = {row.name: row for row in read_table(ROOT / "docs/data/silicon.csv")}
# Row: the arguments that reproduce it, and the error that it may have.
PATTERNS = {
    "add-a2-1": ("add 1 4096 1 0", 0.05),
    "add-a2-4": ("add 48 16384 2 0", 0.05),
    "add-a2-5": ("add 48 16384 2 1", 0.06),
    "add-350-1": ("add 1 4096 1 0", 0.05),
    "add-350-4": ("add 64 21760 2 0", 0.05),
    "bank-a2-1": ("bank 0x10100 0x20000", 0.05),
    "bank-a2-2": ("bank 0x4000 0x10000", 0.05),
    "bank-a2-5": ("bank 0x10100 0x4020", 0.05),
    "copyub-a2-3": ("copy ub 48 12288 64 1024 1 1", 0.05),
    "copyub-a2-6": ("copy ub 48 12288 64 1024 4 4", 0.05),
    "copyl1-a2-2": ("copy l1 24 12288 64 256 1 1", 0.05),
    "copyl1-a2-3": ("copy l1 24 12287 64 256 1 1", 0.05),
    "copyl1-a2-1": ("copy l1 24 12288 64 64 1 1", 0.14),
    "copyub-a2-4": ("copy ub 48 12287 64 1024 1 1", 0.07),
    "copyub-a2-7": ("shared 48 0", 0.22),
    "copyub-a2-8": ("shared 48 1", 0.05),
    "copyl1-350-1": ("copy l1 32 12288 64 64 1 1", 0.13),
    "copyub-350-3": ("copy ub 64 12288 64 1024 1 1", 0.05),
    "copyl1-350-2": ("copy l1 32 12288 64 256 1 1", 0.05),
}


def correlate(*arguments):
    command = [sys.executable, "-m", "correlation", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": f"{ROOT}:{ROOT}/scripts"}
    )


@pytest.mark.parametrize("name", PATTERNS)
def test_the_error_has_not_grown(sim, name):
    arguments, limit = PATTERNS[name]
    row = MEASURED[name]
    result = sim.run(
        EXAMPLES / "microbenchmarks.asc", "-p", row.platform, "--no-data", "--no-check", "--", *arguments.split()
    )
    row.simulated = read_report(result.folder / "report.json")
    assert abs(error(row)) <= limit


def test_a_profile_read_as_a_measurement_has_no_error(sim):
    sim.run(EXAMPLES / "add.asc", "--profile").assert_passes()
    done = correlate(sim.folder, "--measured", sim.folder, "--plot", sim.folder / "plot.png")
    assert "| Median error | 0.0% |" in done.stdout, done.stderr
    assert "| Median error of `aiv_mte2_us` | 0% |" in done.stdout
    assert (sim.folder / "plot.png").stat().st_size > 1000


def test_a_table_from_a_spreadsheet_and_a_row_that_did_not_run(sim):
    time = sim.run(EXAMPLES / "add.asc").report["launches"][0]["time_us"]
    table = sim.write("measured.csv", f"\ufeffID;Task_us\r\nout1;{time / 1.25}\r\n;\r\nabsent;5\r\n")
    assert "| Mean error | 62.5% |" in correlate(sim.folder, "--measured", table).stdout
    table.write_text("id;task_us\nout1;1,5\n")
    assert "measured.csv:2: task_us is '1,5'" in correlate(sim.folder, "--measured", table).stderr


def test_order_counts_only_clear_differences():
    rows = [
        Row("", {"task_us": a}, example="e", simulated={"task_us": b}) for a, b in ((100, 90), (105, 80), (200, 85))
    ]
    assert ordered_pairs(rows) == [False, True]
