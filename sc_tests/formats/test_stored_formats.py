"""What earlier releases stored still opens whole, and what is stored today keeps their fields.

Each folder here holds the files as that release wrote them. They are never regenerated.
"""

import csv
import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from capi import library
from capi.commands import names, names_in
from harness import CASES, ROOT
from sweep.sweeping import sweep, table

from platforms.sweep.journal import Journal

HERE = Path(__file__).parent


def samples(pattern):
    paths = sorted(HERE.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("sample", paths, ids=lambda path: str(path.relative_to(HERE)))


def leaves(value, path=""):
    """Each plain value with its path. All items of a list have the same path."""
    if isinstance(value, dict):
        return [leaf for key, child in value.items() for leaf in leaves(child, f"{path}.{key}")]
    if isinstance(value, list):
        return [leaf for child in value for leaf in leaves(child, f"{path}[]")]
    return [(path, value)]


def fields(report):
    """Paths and types, without the keys that depend on the timing of a run."""
    return {
        (re.sub(r"\.(attribution|limits)\..*", r".\1", path), "number" if type(value) in (int, float) else type(value))
        for path, value in leaves(report)
    }


@samples("*.toml")
def test_a_platform_file_keeps_every_value(sim, sample):
    done = sim.command("platforms", sample, "--toml")
    assert done.returncode == 0, done.stderr
    assert set(leaves(tomllib.loads(sample.read_text()))) <= set(leaves(tomllib.loads(done.stdout)))


@samples("atlas-a2.toml")
def test_a_platform_file_runs_a_kernel(sim, sample):
    sim.run(ROOT / "sc_tests/cosim/results.asc", "-p", sample).assert_passes()


@samples("report*.json")
def test_a_report_can_be_compared(sim, sample):
    report = json.loads(sample.read_text())
    (launch,) = report["launches"]
    before = launch["cycles"]
    line = next(line for line in launch["lines"] if line["pipe"] == "V" and line["busy_cycles"])
    launch["cycles"] += 100
    line["busy_cycles"] += 100
    output = sim.command("compare", sample, sim.write("later.json", json.dumps(report))).stdout
    assert f"{launch['kernel']}: cycles {before} -> {before + 100}" in output
    assert f"{line['file']}:{line['line']} on V" in output
    assert ("faults: 1 -> 1" in output) == bool(report["faults"])


@samples("report.json")
def test_a_report_keeps_its_fields(sim, sample):
    today = sim.run(ROOT / "sc_tests/cosim/mixed.asc", "-p", "atlas-350", "--record=vector", "--record=mte3")
    assert fields(json.loads(sample.read_text())) <= fields(today.report)


@samples("report-with-fault.json")
def test_a_fault_keeps_its_fields(sim, sample):
    today = sim.run(CASES / "race_mte2_to_vector.asc", "-DFAULT")
    assert fields(json.loads(sample.read_text())) <= fields(today.report)


@samples("sweep")
def test_sweep_results_open_and_keep_their_columns(tmp_path, sample):
    stored = shutil.copytree(sample, tmp_path / "stored")
    options = ["--vary", "hbm.latency_cycles=100,400", "--vary", "ub.size_bytes=192KiB,1000"]
    # Times of two versions are never mixed in one table, and the old ones stay.
    assert "before a change of the simulator" in sweep(stored, *options, status=2)
    assert all((stored / file.name).read_bytes() == file.read_bytes() for file in sample.iterdir())
    journal = Journal(stored, fresh=False)
    for entry in map(json.loads, (sample / "journal.jsonl").read_text().splitlines()):
        assert journal.look_up(entry["point"], entry["basis"]) == entry["result"]

    sweep(tmp_path / "today", *options)
    with (sample / "results.csv").open(newline="") as file:
        for old, new in zip(csv.DictReader(file), table(tmp_path / "today"), strict=True):
            assert old.keys() <= new.keys()
            for column in "ub.size_bytes", "status", "mte2_bytes", "v_operations", "format", "folder":
                assert old[column] == new[column]


@samples("recordings/*.rec")
def test_a_recording_gives_its_outputs(sample):
    count = int(sample.read_text().split()[-1])
    assert len(library.replay(library.load(), sample)) == count


@samples("command_format.txt")
def test_the_command_format_has_only_grown(sample):
    """This is why an old recording's fingerprint may be accepted."""
    released = names_in(sample)
    del released["FORMAT_FINGERPRINT"]
    assert {name: names().get(name) for name in released} == released
