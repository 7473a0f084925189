"""The microbenchmarks against the vendor's measurements, and the tool that compares them."""

import csv
import json
import math
import os
import statistics
import subprocess
import sys

import pytest
from correlation.score import error, ordered_pairs
from correlation.times import Row, read_measurements, read_report
from harness import EXAMPLES, ROOT

from platforms.sweep.errors import UsageError

MEASURED = {row.name: row for row in read_measurements(ROOT / "docs/data/silicon.csv")}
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


def test_measurements_are_read_like_points(tmp_path):
    table = tmp_path / "m.csv"
    table.write_text("# a card\n\nId;Task_us;AIV_vec_us;role\na;1,5;0;Fitted\nb;2e3;n/a\nc;7;;Left out\n")
    assert [(row.name, row.measured, row.role) for row in read_measurements(table)] == [
        ("a", {"task_us": 1.5}, "fitted"),
        ("b", {"task_us": 2000}, "predicted"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        *((f"b;{time}", "write a positive number") for time in ("NaN", "inf", "-Infinity", "1e999", "-3", "0", "3 us")),
        ("b;1,530", "ambiguous; write 1530 or 1.5300"),
        ("b;1;5", "column 3 has no key"),
        ("a;2", "used before"),
    ],
)
def test_a_time_that_is_no_measurement_is_refused(tmp_path, row, message):
    (tmp_path / "m.csv").write_text(f"id;task_us\na;1\n{row}\n")
    with pytest.raises(UsageError, match=f"m.csv:3: .*{message}"):
        read_measurements(tmp_path / "m.csv")


def test_a_profile_or_a_report_with_nan_is_refused(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "OpBasicInfo.csv").write_text("Op Name,Task Duration(us),\nadd,nan,\n")
    assert "OpBasicInfo.csv:2: Task Duration(us)" in correlate(tmp_path, "--measured", tmp_path).stderr
    launch = {"time_us": math.nan, "cycles": 1, "core_cycles": {"vector": 1}, "pipes": {}}
    (tmp_path / "report.json").write_text(json.dumps({"launches": [launch], "faults": []}))
    with pytest.raises(UsageError, match="not finite"):
        read_report(tmp_path / "report.json")


def test_the_manual_leads_with_the_error_on_unseen_programs():
    with (ROOT / "docs/data/field.csv").open() as file:
        errors = [abs(float(row["simulated_us"]) / float(row["task_us"]) - 1) for row in csv.DictReader(file)]
    for page in "README.md", "docs/accuracy.md":
        text = " ".join((ROOT / page).read_text().split())
        assert f"median error of {statistics.median(errors):.0%} over {len(errors)} runs" in text


def test_order_counts_only_clear_differences():
    rows = [
        Row("", {"task_us": a}, example="e", simulated={"task_us": b}) for a, b in ((100, 90), (105, 80), (200, 85))
    ]
    assert ordered_pairs(rows) == [False, True]
