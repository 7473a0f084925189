"""The Vector Cores of atlas-inference. The program itself checks which block runs where."""

from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("standalone_cores.asc")
PRODUCT = ("-p", "atlas-inference")


def test_they_spare_a_second_wave(sim):
    result = sim.run(PROGRAM, *PRODUCT, "--vcd", "--timeline", "--profile", "--html").assert_passes()
    on_all, on_ai_cores, *_ = result.report["launches"]
    assert (on_all["pipes"]["V"]["cores"], on_all["pipes"]["M"]["cores"]) == (15, 8)
    assert on_ai_cores["pipes"]["V"]["cores"] == 8
    assert on_all["cycles"] < on_ai_cores["cycles"]
    assert "core14_vector" in (result.folder / "trace.vcd").read_text()


@pytest.mark.parametrize(("mistake", "rule"), [("raw", "race"), ("cube", "unsupported"), ("barrier", "unsupported")])
def test_what_they_cannot_do_is_reported(sim, mistake, rule):
    fault = sim.run(PROGRAM, *PRODUCT, "--", mistake).faults[0]
    assert fault["rule"] == rule
    assert PROGRAM.read_text().splitlines()[fault["line"] - 1].endswith(f"// <- {mistake}")
