"""Matmul's configurations move what the vendor's pages say, and what they rule out is reported."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
# The scenes' product: 2 x 4 tiles, with 3 steps along K.
ROWS, COLUMNS, STEPS = 2, 4, 3
BLOCK = 32 * 32 * 2
A, B = ROWS * STEPS * BLOCK, COLUMNS * STEPS * BLOCK


def play(sim, program, platform):
    result = sim.run(HERE / program, "-p", platform).assert_passes()
    names = [line.removeprefix("scene: ") for line in result.stdout.splitlines() if line.startswith("scene: ")]
    return dict(zip(names, (launch["pipes"] for launch in result.report["launches"]), strict=True))


def test_schedules_on_the_cube(sim):
    scenes = play(sim, "cube_scenes.asc", "atlas-a2")
    into_l1 = {name: pipes["MTE2"]["bytes"] for name, pipes in scenes.items()}
    assert into_l1["Norm, streamed"] == COLUMNS * A + ROWS * B
    assert into_l1["Norm, resident"] == into_l1["MDL"] == into_l1["NBuffer33"] == A + B
    assert into_l1["SpecialMDL"] == into_l1["outer product"] == COLUMNS // 2 * A + ROWS * B
    assert scenes["outer product"]["MTE1"]["bytes"] == COLUMNS // 2 * A + ROWS * B

    # A copy into L1 comes with one wait and one set.
    copies = {name: pipes["MTE2"]["instructions"] // 3 for name, pipes in scenes.items()}
    assert copies["Norm, resident"] == (ROWS + COLUMNS) * STEPS
    assert copies["MDL"] == 1 + COLUMNS
    assert copies["NBuffer33"] == ROWS + COLUMNS
    assert copies["batch in L1"] == 3
    assert copies["batch in halves"] == 6

    assert scenes["constant"]["S"]["busy_cycles"] < scenes["NBuffer33"]["S"]["busy_cycles"]
    assert scenes["turns in shared L0"]["MTE1"]["instructions"] < scenes["turns"]["MTE1"]["instructions"]


@pytest.mark.parametrize(("platform", "shared"), [("atlas-a2", "two shared Bs"), ("atlas-350", "shared B")])
def test_calls_in_mixed_kernels(sim, platform, shared):
    scenes = play(sim, "mixed_scenes.asc", platform)
    assert scenes[shared]["MTE2"]["bytes"] == 4 * COLUMNS * A + 2 * B


def test_what_a_configuration_rules_out_is_reported_at_its_call(sim):
    program = HERE / "misuse.asc"
    lines = enumerate(program.read_text().splitlines(), 1)
    marked = {number: text.split("// <- ")[1] for number, text in lines if "// <- " in text}
    faults = sim.run(program, "--keep-going").faults
    assert {fault["line"] for fault in faults} == set(marked)
    assert all(marked[fault["line"]] in fault["message"] for fault in faults)
