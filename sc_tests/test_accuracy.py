"""The microbenchmarks against the vendor's measurements, and the tool that compares them."""

import csv
import json
import math
import os
import statistics
import subprocess
import sys

import numpy as np
import pytest
from correlation.regression import Bounds, Sample, fit
from correlation.score import error, ordered_pairs
from correlation.times import Row, read_measurements, read_report
from harness import ASCSIM, EXAMPLES, ROOT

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
    "copyl1-a2-1": ("copy l1 24 12288 64 64 1 1", 0.06),
    "copyub-a2-4": ("copy ub 48 12287 64 1024 1 1", 0.21),
    "copyub-a2-7": ("shared 48 0", 0.06),
    "copyub-a2-8": ("shared 48 1", 0.05),
    "copyl1-350-1": ("copy l1 32 12288 64 64 1 1", 0.13),
    "copyub-350-3": ("copy ub 64 12288 64 1024 1 1", 0.05),
    "copyl1-350-2": ("copy l1 32 12288 64 256 1 1", 0.05),
    # These leave out the rest of their programs' work, which for the first two is some 4 us of product and epilogue.
    "ct-q12-a2-128x256x4096": ("stream 4096", 0.25),
    "ct-q12-a2-128x256x16384": ("stream 16384", 0.1),
    "vfgelu-350-0": ("chain", 0.08),
    "hist-350-0": ("histogram", 0.1),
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


def test_the_manual_leads_with_the_cross_validated_error():
    with (ROOT / "docs/data/errors.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if not MEASURED[row["id"]].example.startswith("asc-devkit")]
    errors = [abs(float(row["cross_validated_us"]) / float(row["measured_us"]) - 1) for row in rows]
    for page in "README.md", "docs/accuracy.md":
        text = " ".join((ROOT / page).read_text().split())
        assert f"median error of {statistics.median(errors):.0%} over {len(errors)} runs" in text


def test_a_fit_finds_the_values_behind_its_rows_despite_a_family_that_no_key_explains():
    random = np.random.default_rng(1)
    truth, start = np.array([300, 2.0]), np.array([100, 1.0])
    slopes = random.uniform(-1, 1, (40, 2)) * [1e-3, 0.3]
    samples = [Sample(f"f{i % 8}", 1, slope @ (start - truth), slope) for i, slope in enumerate(slopes)]
    samples += [Sample("odd", 1, -0.5, np.array([1e-3, 0.1]))] * 100
    assert fit(samples, start, [Bounds(0, 100, 500), Bounds(0, 1, 3)]) == pytest.approx(truth, rel=0.05)


def test_a_key_that_moves_no_row_keeps_its_prior_and_none_leaves_its_range():
    samples = [Sample("a", 1, -0.9, np.array([0.01, 0]))]
    assert fit(samples, np.zeros(2), [Bounds(0, 0, 10), Bounds(0, 7, 10)]).tolist() == [10, 7]


def test_a_family_is_predicted_by_the_others(sim):
    """Two families were `measured` with a start of 5000 cycles, and a third with 9000."""
    program = sim.command("build", EXAMPLES / "add.asc").stdout.strip()
    times = [
        sim.run(program, "--set", f"launch.startup_cycles={cycles}").report["launches"][0]["time_us"]
        for cycles in (5000, 9000)
    ]
    rows = "".join(f"{name},atlas-a2,{name},{times[name == 'c']}\n" for name in "abc")
    files = [
        sim.write("programs.csv", "id,command\n" + "".join(f"{name},{program}\n" for name in "abc")),
        *("--measured", sim.write("measured.csv", "id,platform,family,task_us\n" + rows)),
        *("--keys", sim.write("keys.toml", '[atlas-a2]\n"launch.startup_cycles" = [0, 900, 20000]\n')),
        *("-o", sim.folder / "errors.csv"),
    ]
    environment = os.environ | {"PYTHONPATH": f"{ROOT}:{ROOT}/scripts", "PATH": f"{ASCSIM.parent}:{os.environ['PATH']}"}
    subprocess.run([sys.executable, "-m", "correlation.fit", *files], env=environment, check=True)
    with (sim.folder / "errors.csv").open() as file:
        predicted = {row["id"]: float(row["cross_validated_us"]) for row in csv.DictReader(file)}
    assert predicted["c"] == pytest.approx(times[0], rel=0.01)


def test_order_counts_only_clear_differences():
    rows = [
        Row("", {"task_us": a}, example="e", simulated={"task_us": b}) for a, b in ((100, 90), (105, 80), (200, 85))
    ]
    assert ordered_pairs(rows) == [False, True]
