"""A run removes and replaces only what ascsim wrote, and no folder holds two runs."""

import json
import os
import subprocess
import time

import pytest
from harness import ASCSIM, CASES

LAUNCHES = CASES / "wrong-results/users-files/launches.asc"
EVERYTHING = "--vcd", "--timeline", "--profile", "--html"


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_a_run_leaves_nothing_of_the_one_before(sim):
    folder = sim.folder / "算子 out"
    for place in folder / "run-2", folder:
        assert sim.run(LAUNCHES, *EVERYTHING, "-o", place, "--", 2).status == 0
    assert "profile/Fill/1/Memory.csv" in files(folder)
    assert sim.run(LAUNCHES, "-o", folder, "--", 1).status == 0
    assert files(folder) == ["report.json"]

    sim.run(LAUNCHES, *EVERYTHING, "-o", folder, "--", 1)
    assert sim.run(sim.write("broken.asc", "int main( {"), "-o", folder).status == 2
    assert files(folder) == ["report.json"]


@pytest.mark.parametrize("name", ["report.json", "report.html", "trace.json", "trace.vcd", "profile/Memory.csv"])
def test_a_file_of_the_users_is_not_replaced(sim, name):
    folder = sim.run(LAUNCHES, *EVERYTHING, "--", 1).folder
    (folder / name).write_text("measured on a card\n")
    result = sim.run(LAUNCHES, *EVERYTHING, "-o", folder, "--", 1)
    assert result.status == 2 and f"would replace {folder / name}" in result.stderr
    assert (folder / name).read_text() == "measured on a card\n"


def test_a_saved_layout_stays_and_an_old_waveform_is_named(sim):
    folder = sim.run(LAUNCHES, "--vcd", "--", 1).folder
    (folder / "trace.gtkw").write_text("[*] GTKWave Analyzer\n")
    (folder / "core0_vector.vcd").write_text("$version Verilator $end\n")
    result = sim.run(LAUNCHES, "--vcd", "-o", folder, "--", 1)
    assert result.status == 0 and "not from this run: core0_vector.vcd\n" in result.stderr
    assert (folder / "trace.gtkw").read_text() == "[*] GTKWave Analyzer\n"


def test_runs_at_once_into_the_default_folder_get_one_each(sim):
    program = sim.command("build", LAUNCHES).stdout.strip()
    with subprocess.Popen([ASCSIM, "run", program, "--", "1", "pause"], cwd=sim.folder) as first:
        while not (sim.folder / "paused").exists():
            assert first.poll() is None
            time.sleep(0.01)
        with subprocess.Popen([ASCSIM, "run", program, "--", "3"], cwd=sim.folder, stderr=subprocess.PIPE) as second:
            note = second.communicate()[1].decode()
        (sim.folder / "go").touch()
    own = f"ascsim-out{os.sep}process-{second.pid}"
    assert (first.returncode, second.returncode, own in note) == (0, 0, True)
    reports = (json.loads((sim.folder / name / "report.json").read_text()) for name in ("ascsim-out", own))
    assert [len(report["launches"]) for report in reports] == [2, 3]
