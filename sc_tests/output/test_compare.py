"""ascsim compare."""

import json

import pytest
from trace_readers import SCENES, line_marked


def test_change_is_traced_to_its_launch_pipe_and_line(sim):
    before = sim.run(SCENES, "--", "relay")
    after = sim.run(SCENES, "--set", "vector.cycles_per_repeat.simple=3", "--", "relay")
    old, new = (result.report["launches"][1] for result in (before, after))
    relay = sim.command("compare", before.folder, after.folder / "report.json").stdout.partition("launch 1, ")[2]
    assert relay.startswith(f"Relay: cycles {old['cycles']} -> {new['cycles']} (+")
    assert f"V     busy {old['pipes']['V']['busy_cycles']} -> {new['pipes']['V']['busy_cycles']}" in relay
    assert relay.partition("lines:\n")[2].startswith(f"    scenes.asc:{line_marked(SCENES, 'slow producer')[0]} on V")
    assert f"total cycles: {before.cycles} -> {after.cycles}" in relay


def test_moved_lines_are_no_change_and_missing_launches_are_named(sim):
    before = sim.run(SCENES, "--", "relay")
    report = before.report
    del report["launches"][0]
    for entry in report["launches"][0]["lines"] + report["launches"][0]["critical_path"]:
        entry["line"] += 5 if entry["line"] else 0
    output = sim.command("compare", before.folder, sim.write("edited.json", "\ufeff" + json.dumps(report))).stdout
    first, second, _ = output.splitlines()
    assert first.startswith("launch 0, Relay: ")
    assert first.endswith("; no change")
    assert second.startswith("Twice: only in the first run")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        ('{"format": 1, "launches": [', "is not a whole report"),
        ('{"format": 1, "platform": "a", "faults": [], "launches": [{"kernel": 3}]}', "is not a whole report"),
        ('{"format": 2}', "is not in format 1"),
    ],
)
def test_bad_report_is_a_clear_error(sim, content, message):
    if content is not None:
        sim.write("report.json", content)
    done = sim.command("compare", sim.folder, sim.folder)
    assert done.returncode == 2
    assert message in done.stderr
    assert str(sim.folder / "report.json") in done.stderr
