import re
import subprocess
from pathlib import Path

import pytest
from harness import CASES, EXAMPLES, ROOT

PROGRAM = Path(__file__).with_name("rules.asc")
RULES = {
    "raw_read": "race",
    "same_pipe": "race",
    "masked_lanes": "race",
    "left_set": "event",
    "set_twice": "event",
    "event_id": "event",
    "after_free": "queue",
    "empty_queue": "queue",
    "dirty_line": "cache",
    "stale_line": "cache",
    "shared_line": "cache",
    "polling": "deadlock",
    "scalar_garbage": "uninitialized",
    "odd_length": "parameter",
    "beyond_tensor": "bounds",
    "beyond_memory": "bounds",
    "missing_type": "unsupported",
    "endless": "limit",
    "wild": "trap",
    "divide": "trap",
    "stack": "trap",
}


def marked_lines(name):
    """The marked line, and the one before, since a formatter may put the mark inside a loop's braces."""
    line = next(
        number for number, text in enumerate(PROGRAM.read_text().splitlines(), 1) if text.endswith(f"// {name}")
    )
    return {line, line - 1} if name in ("polling", "endless") else {line}


@pytest.mark.parametrize("name", RULES)
def test_rule_from_both_sides(sim, name):
    assert sim.run(PROGRAM, "--", name).assert_passes().faults == []
    result = sim.run(PROGRAM, "--max-cycles", 10**7, "--", name, "fault")
    assert result.status == 3, result.stderr
    assert result.faults[0]["rule"] == RULES[name], result.stderr
    assert result.faults[0]["line"] in marked_lines(name), result.stderr
    assert f"rules.asc:{result.faults[0]['line']}: error: " in result.stderr


def test_unsupported_names_where_it_is_available(sim):
    message = sim.run(PROGRAM, "--", "missing_type", "fault").faults[0]["message"]
    assert "atlas-a2" in message
    assert message.endswith("available on atlas-350")


def test_repeats_become_a_count(sim):
    result = sim.run(PROGRAM, "--keep-going", "--", "odd_length", "fault")
    assert (result.status, result.stdout) == (3, "PASS\n")
    assert [fault["count"] for fault in result.faults] == [3]


def test_a_finding_is_silenced_by_rule_and_line(sim):
    (line,) = marked_lines("odd_length")
    for silence, status in (f"parameter:rules.asc:{line}", 0), (f"parameter:{line + 1}", 3), ("race", 3), ("rase", 2):
        assert sim.run(PROGRAM, "--silence", silence, "--", "odd_length", "fault").status == status


def test_physical_bounds_hold_without_the_checker(sim):
    assert sim.run(PROGRAM, "--no-check", "--", "beyond_memory", "fault").faults[0]["rule"] == "bounds"


def test_break_at_stops_on_the_kernels_own_stack(sim):
    serial = sim.run(PROGRAM, "--", "set_twice", "fault").faults[0]["serial"]
    program = sim.command("build", PROGRAM, f"-I{CASES}").stdout.strip()
    setting = f"set environment ASCSIM_OPTIONS=--break-at {serial} -o {sim.folder}"
    command = [
        "gdb",
        "-batch",
        "-nx",
        "-ex",
        setting,
        "-ex",
        "run",
        "-ex",
        "bt",
        "--args",
        program,
        "set_twice",
        "fault",
    ]
    (line,) = marked_lines("set_twice")
    assert f"rules.asc:{line}" in subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout


def test_a_missing_flag_gives_wrong_bytes(sim):
    result = sim.run(CASES / "race_mte2_to_vector.asc", "-DFAULT", "--no-check")
    assert (result.status, result.stdout) == (1, "FAIL\n")


def test_deleting_any_wait_of_the_demo_is_caught(sim):
    """One build skips the wait that an environment variable names."""
    lines = (EXAMPLES / "fused_matmul.asc").read_text().splitlines()
    waits = [number for number, text in enumerate(lines) if re.match(r"\s*(CrossCore)?WaitFlag<", text)]
    for number in waits:
        lines[number] = f"if (skipped != {number}) {lines[number]}"
    source = sim.write(
        "mutant.asc",
        "static int skipped;\n"
        + "\n".join(lines).replace("int main() {", "int main(int, char** argv) { skipped = std::atoi(argv[1]);"),
    )
    options = [f"-I{EXAMPLES}", "-DSIZE_M=256", "-DSIZE_N=384", "-DSIZE_K=192", "-DBLOCKS=1", "--"]
    sim.run(source, *options, -1).assert_passes()
    assert len(waits) >= 15
    for number in waits:
        result = sim.run(source, *options, number)
        assert result.status == 3, lines[number]
        assert result.faults[0]["rule"] in ("race", "event"), lines[number]
