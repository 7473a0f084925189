"""The rules of the library's reference pages: each broken one is reported at its line, and nothing else is."""

import re
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parent / "rules.asc"
PLATFORMS = ["atlas-a2", "atlas-350"]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_broken_rule_is_reported_at_its_line(sim, platform):
    lines = PROGRAM.read_text().splitlines()
    marked = set()
    for number, text in enumerate(lines, 1):
        found = re.search(r"// (error|warning) (\w+)(?: on (\S+))?$", text)
        if found and found[3] in (None, platform):
            marked.add((number, found[1], found[2]))
    result = sim.run(PROGRAM, "-p", platform, "--keep-going")
    assert result.status == 3, result.stderr
    # A call that goes on after its fault may draw more.
    first = {fault["line"]: fault for fault in reversed(result.faults)}
    assert {(line, fault["severity"], fault["rule"]) for line, fault in first.items()} == marked, result.stderr
    for line, fault in first.items():
        assert fault["message"].split()[0] in lines[line - 1], "the message names the user's own call"


def test_no_check_turns_the_rules_off(sim):
    assert sim.run(PROGRAM, "--no-check").assert_passes().faults == []
