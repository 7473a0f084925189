"""The vector programs that need more than test_programs.py gives them."""

import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350", "atlas-inference"])
@pytest.mark.parametrize("program", ["library_shapes.asc", "library_values.asc"])
def test_library_is_right_without_automatic_synchronisation(sim, program, platform):
    sim.run(HERE / program, "-p", platform, "--cce-auto-sync=off").assert_passes()


@pytest.mark.parametrize(("name", "platform"), [("faults.asc", "atlas-a2"), ("faults_350.asc", "atlas-350")])
def test_each_broken_rule_is_reported_at_its_line(sim, name, platform):
    program = HERE / name
    lines = enumerate(program.read_text().splitlines(), 1)
    marked = {(number, found[1]) for number, text in lines if (found := re.search(r";\s+// (\w+)$", text))}
    result = sim.run(program, "-p", platform, "--keep-going")
    assert result.status == 3, result.stderr
    assert {(fault["line"], fault["rule"]) for fault in result.faults} == marked, result.stderr
