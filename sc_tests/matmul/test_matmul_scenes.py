"""Matmul's configurations move what the vendor's pages say, and what they rule out is reported."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
# The scenes' product: 2 x 4 tiles, with 3 steps along K.
ROWS, COLUMNS, STEPS = 2, 4, 3
BLOCK = 32 * 32 * 2
A, B = ROWS * STEPS * BLOCK, COLUMNS * STEPS * BLOCK


def play(sim, program, platform):
    # The scenes are compared, so none may gain by what an earlier one has left.
    result = sim.run(HERE / program, "-p", platform, "--l2=cold", "--set=tlb.miss_cycles=0").assert_passes()
    names = [line.removeprefix("scene: ") for line in result.stdout.splitlines() if line.startswith("scene: ")]
    launches = ({**launch["pipes"], "cycles": launch["cycles"]} for launch in result.report["launches"])
    return dict(zip(names, launches, strict=True))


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


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350"])
def test_options_on_the_cube(sim, platform):
    scenes = play(sim, "option_scenes.asc", platform)
    # For each of 3 tiles, a row of 608 halves takes 3 fractals instead of 38.
    assert scenes["one row"]["MTE1"]["bytes"] - scenes["GEMV"]["MTE1"]["bytes"] == 3 * (38 - 3) * 512
    assert scenes["partial output"]["FIX"]["bytes"] == STEPS * 64 * 128 * 4
    assert scenes["preload"]["cycles"] < scenes["no preload"]["cycles"]

    constant, variable = scenes["constant"], scenes["variable"]
    assert constant["S"]["busy_cycles"] < 0.8 * variable["S"]["busy_cycles"]
    assert all(constant[pipe]["instructions"] == variable[pipe]["instructions"] for pipe in ("MTE2", "MTE1", "M"))

    # With zeros, each of the 7 steps of a tile loads two whole blocks.
    assert scenes["tails"]["MTE1"]["bytes"] < scenes["padded tails"]["MTE1"]["bytes"] == ROWS * COLUMNS * 7 * 2 * BLOCK

    if platform == "atlas-350":
        both, one = scenes["both halves of L1"], scenes["one half of L1"]
        assert both["MTE1"]["bytes"] == one["MTE1"]["bytes"]
        assert both["MTE1"]["busy_cycles"] < one["MTE1"]["busy_cycles"]
        assert both["cycles"] < one["cycles"]


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350"])
def test_an_option_without_effect_draws_one_warning(sim, platform):
    (fault,) = sim.run(HERE / "idle_option.asc", "-p", platform).assert_passes().faults
    assert (fault["rule"], fault["severity"]) == ("unsupported", "warning")
    assert "enVecND2NZ" in fault["message"]


def test_matrices_that_pass_through_ub(sim):
    scenes = play(sim, "through_ub.asc", "atlas-inference")
    matrix = 128 * 96 * 2
    assert scenes["converted again"]["MTE2"]["bytes"] == COLUMNS * matrix + matrix
    assert scenes["converted once"]["MTE2"]["bytes"] == 2 * matrix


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


def test_the_server_works_at_the_line_of_each_call(sim):
    program = HERE / "served_lines.asc"
    lines = enumerate(program.read_text().splitlines(), 1)
    marked = {(number, pipe) for number, text in lines for pipe in text.partition("// <- ")[2].split()}
    (launch,) = sim.run(program).assert_passes().report["launches"]
    worked = {(line["line"], line["pipe"]) for line in launch["lines"] if line["busy_cycles"] and line["pipe"] != "S"}
    assert worked == marked
    (fault,) = sim.run(program, "--", "past").faults
    assert (fault["rule"], fault["line"]) == ("bounds", max(marked)[0])
