"""The rules of the copies and the cube."""

import re
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parent / "faults.asc"


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350"])
def test_each_broken_rule_is_reported_at_its_line(sim, platform):
    marked = set()
    compiled = True
    for number, text in enumerate(PROGRAM.read_text().splitlines(), 1):
        if text.startswith(("#if", "#else")):
            compiled = text.startswith("#if") == (platform == "atlas-350")
        elif compiled and (found := re.search(r";\s+// (\w+)$", text)):
            marked.add((number, found[1]))
    result = sim.run(PROGRAM, "-p", platform, "--keep-going")
    assert result.status == 3, result.stderr
    assert {(fault["line"], fault["rule"]) for fault in result.faults} == marked, result.stderr
