"""Runs the commands of docs/timing-studies.md, and checks that each step follows advice that was given."""

import json
import re

from harness import ROOT


def test_each_step_follows_advice_and_ends_near_the_bound(sim):
    page = (ROOT / "docs" / "timing-studies.md").read_text()
    for command in re.findall(r"^ascsim ((?:run|compare) .*)$", page, re.MULTILINE):
        done = sim.command(*[sim.folder / word if word.startswith("step") else word for word in command.split()])
        assert done.returncode == 0, done.stderr
    assert "AllocTensor" in done.stdout
    assert "advice gone" in done.stdout
    assert "of 48 cores" not in done.stdout  # both steps leave cores idle

    table = re.findall(r"^\| (\d) \| (?:`(\S+)`)? ?\|.*\| ([\d.]+) \| (\w+)[^|]*\|$", page, re.MULTILINE)
    steps = [json.loads((sim.folder / f"step{row[0]}" / "report.json").read_text())["launches"][0] for row in table]
    assert len(steps) == 5
    assert [f"{step['time_us']:.2f}" for step in steps] == [row[2] for row in table], "the manual's table is stale"
    for (_, followed, _, _), before, after in zip(table[1:], steps, steps[1:], strict=False):
        assert followed in [advice["kind"] for advice in before["advice"]]
        assert after["cycles"] < before["cycles"]
    assert steps[-1]["bound"]["name"] == table[-1][3]
    assert steps[-1]["bound"]["fraction"] > 0.8
    assert steps[-1]["advice"] == []
