"""The C API: its tables of cases, its faults, and that it costs what the basic API costs."""

import re
from pathlib import Path

import pytest
from c_api import register_cases, vector_cases

HERE = Path(__file__).parent
FAULTS = [
    (mistake, f"atlas-{product}", rule, number)
    for number, line in enumerate((HERE / "faults.asc").read_text().splitlines(), 1)
    for mistake, products, rule in re.findall(r"// (\d+) on (.*): (\S+)$", line)
    for product in products.split()
]


@pytest.mark.parametrize(
    "table", [vector_cases.TABLE, vector_cases.NEWEST, register_cases.TABLE], ids=["ub-a2", "ub-350", "registers"]
)
def test_every_call_agrees_with_numpy(sim, table):
    table.check(sim)


@pytest.mark.parametrize(("mistake", "platform", "rule", "line"), FAULTS)
def test_a_mistake_is_reported_at_its_line(sim, mistake, platform, rule, line):
    result = sim.run(HERE / "faults.asc", "-p", platform, "--", mistake)
    assert result.status == 3, result.stderr
    first = result.faults[0]
    assert (first["rule"], Path(first["file"]).name, first["line"]) == (rule, "faults.asc", line), result.stderr
    assert first["fix"]


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350"])
def test_a_matmul_takes_as_long_as_in_the_basic_api(sim, platform):
    # Only the first launch would meet the matrices' pages for the first time.
    result = sim.run(HERE / "matmul.asc", "-p", platform, "--set=tlb.miss_cycles=0").assert_passes()
    basic, in_c = (launch["cycles"] for launch in result.report["launches"])
    assert not result.faults and in_c == pytest.approx(basic, rel=0.03)
