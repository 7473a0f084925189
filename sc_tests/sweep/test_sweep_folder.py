"""A sweep replaces only what it wrote, and its folder holds one sweep."""

import json

import pytest
from sweeping import sweep, table

WAYS = ["--vary", "l2.ways=2,4"]
# It stands in for a kernel program, and fails if another point has replaced its file meanwhile.
WRITER = """#!/bin/sh
echo $$ > result.bin
sleep 0.3
[ "$(cat result.bin)" = $$ ] && exec "{}"
"""


@pytest.fixture
def program(sim):
    return sim.command("build", "sc_tests/sweep/tiles.asc", "-Isc_tests/cases").stdout.strip()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["results.csv", "best.csv", "journal.jsonl", "plots/heatmap.svg"])
def test_a_users_file_is_in_the_way(tmp_path, program, name):
    (tmp_path / "plots").mkdir()
    (tmp_path / name).write_text("mine")
    assert name in sweep(tmp_path, *WAYS, "--fresh", "--plots", "svg", program=program, status=2)
    assert (tmp_path / name).read_text() == "mine"


def test_a_sweep_leaves_the_users_files_and_edits(tmp_path, program):
    sweep(tmp_path, *WAYS, program=program)
    point = tmp_path / table(tmp_path)[0]["folder"]
    mine = [tmp_path / "plots/pareto.png", tmp_path / "sensitivity.csv", point / "card/OpBasicInfo.csv"]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    sweep(tmp_path, "--vary", "l2.ways=8", "--fresh", program=program)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert list(contents(point)) == mine[2:]
    assert len(list(tmp_path.glob("points/*"))) == 2

    best = tmp_path / "best.csv"
    best.write_text("l2.ways\n8\n")
    assert "both an input and an output" in sweep(tmp_path, "--points", best, "--fresh", program=program, status=2)
    assert "edited by someone else" in sweep(tmp_path, "--vary", "l2.ways=8", program=program, status=2)
    assert best.read_text() == "l2.ways\n8\n"


def test_a_folder_takes_a_wider_grid_but_no_other_sweep(tmp_path, program):
    sweep(tmp_path, *WAYS, program=program)
    before = contents(tmp_path)
    assert "another sweep" in sweep(tmp_path, "--vary", "hbm.latency_cycles=100", program=program, status=2)
    assert contents(tmp_path) == before
    assert "2 of 3 points are already done" in sweep(tmp_path, "--vary", "l2.ways=2,4,8", program=program)

    # As release 0.1 left it.
    (tmp_path / ".sweep-files.json").unlink()
    journal = tmp_path / "journal.jsonl"
    entries = [json.loads(line) for line in journal.read_text().splitlines()]
    journal.write_text("".join(json.dumps({k: v for k, v in e.items() if k != "files"}) + "\n" for e in entries))
    sweep(tmp_path, "--vary", "l2.ways=16", "--fresh", program=program)
    assert [row["l2.ways"] for row in table(tmp_path)] == ["16"]


def test_points_that_write_files_do_not_disturb_each_other(tmp_path, program):
    writer = tmp_path / "writer"
    writer.write_text(WRITER.format(program))
    writer.chmod(0o700)
    messages = sweep(tmp_path / "shared", *WAYS, "--jobs", 2, program=writer, cwd=tmp_path)
    assert "result.bin was written meanwhile" in messages
    assert [row["status"] for row in table(tmp_path / "shared")] == ["ok", "ok"]

    sweep(tmp_path / "own", *WAYS, "--jobs", 2, "--input", "writer", program=writer, cwd=tmp_path)
    kept = list(tmp_path.glob("own/points/*/files/*"))
    assert [path.name for path in kept] == ["result.bin"] * 2 and kept[0].read_text() != kept[1].read_text()


def test_a_longer_points_file_resumes_without_a_warning(tmp_path):
    (tmp_path / "main.py").write_text("")
    for text in "l2.ways\n2\n", "l2.ways\n2\n4\n":
        (tmp_path / "points.csv").write_text(text)
        said = sweep(tmp_path / "out", "--points", "points.csv", program="main.py", cwd=tmp_path, status=1)
    assert "resuming: 1 of 2" in said and "has changed" not in said


def test_resuming_notices_a_changed_module_or_data_file(tmp_path):
    (tmp_path / "main.py").write_text("import sizes\n")
    (tmp_path / "sizes.py").write_text("TILE = 1\n")

    def again(status):
        return sweep(tmp_path / "out", "--vary", "l2.ways=2", program="main.py", cwd=tmp_path, status=status)

    again(1)
    assert "has changed" not in again(1)
    (tmp_path / "x.bin").write_text("1")
    assert "warning: x.bin has changed" in again(1)
    (tmp_path / "sizes.py").write_text("TILE = 2\n")
    assert "change of the program" in again(2)
