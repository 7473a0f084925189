import re
import subprocess
from pathlib import Path

import pytest
from harness import CASES, EXAMPLES, ROOT

PROGRAM = Path(__file__).with_name("rules.asc")
WAIT = re.compile(r"^\s*(CrossCore)?WaitFlag<", re.MULTILINE)
SHORT_RUNS = {
    "first.asc": "-DTILE=16384",
    "fused_matmul.asc": "-DSIZE_M=256 -DSIZE_N=384 -DSIZE_K=192 -DBLOCKS=1",
    "microbenchmarks.asc": "--no-data -- add 1 8192 2 0",
}
RULES = {
    "raw_read": "race",
    "same_pipe": "race",
    "masked_lanes": "race",
    "left_set": "event",
    "set_twice": "event",
    "event_id": "event",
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
    "thrown": "trap",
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
    assert f"on block {result.faults[0]['block']} " in result.stderr


def test_a_use_after_free_that_races_with_nothing_is_a_warning(sim):
    assert sim.run(PROGRAM, "--", "after_free").assert_passes().faults == []
    (fault,) = sim.run(PROGRAM, "--", "after_free", "fault").assert_passes().faults
    assert (fault["rule"], fault["line"]) == ("queue", *marked_lines("after_free"))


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


@pytest.mark.parametrize("example", [path for path in sorted(EXAMPLES.rglob("*.asc")) if WAIT.search(path.read_text())])
def test_deleting_any_wait_of_an_example_is_caught(sim, monkeypatch, example):
    """One build skips the wait that an environment variable names."""
    lines = example.read_text().splitlines()
    waits = [number for number, text in enumerate(lines) if WAIT.match(text)]
    for number in waits:
        lines[number] = f"if (skipped != {number}) {lines[number]}"
    prelude = '#include <cstdlib>\n#include "kernel_cpu_debug.h"\n'
    prelude += 'static const int skipped = std::atoi(std::getenv("SKIPPED"));\n'
    source = sim.write("mutant.asc", prelude + "\n".join(lines))

    def run_without(number):
        monkeypatch.setenv("SKIPPED", str(number))
        return sim.run(source, f"-I{EXAMPLES}", *SHORT_RUNS[example.name].split())

    whole = run_without(-1)
    assert (whole.status, whole.faults) == (0, [])
    for number in waits:
        result = run_without(number)
        assert result.status == 3, lines[number]
        assert result.faults[0]["rule"] in ("race", "event"), lines[number]


def test_a_tensor_of_fp4_may_be_counted_in_pairs(sim):
    source = sim.write(
        "pairs.asc",
        """#include <cstdlib>
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Clear(int bytes) {
    Duplicate(LocalTensor<fp4x2_e2m1_t>(TPosition::VECCALC, 0, 64).ReinterpretCast<int16_t>(), int16_t(0), bytes / 2);
}
int main(int, char** argv) { Clear<<<1>>>(std::atoi(argv[1])); }
""",
    )
    assert sim.run(source, "-p", "atlas-350", "--", 64).status == 0
    assert [fault["rule"] for fault in sim.run(source, "-p", "atlas-350", "--", 96).faults] == ["bounds"]


@pytest.mark.parametrize(
    ("writer", "row", "forgets", "severity"),
    [(1, 0, 1, "error"), (0, 0, 1, "warning"), (1, 0, 0, None), (1, 1, 1, None)],
)
def test_nddma_needs_its_cache_emptied_before_it_reads_changed_bytes(sim, writer, row, forgets, severity):
    program = Path(__file__).with_name("nd_cache.asc")
    faults = sim.run(program, "-p", "atlas-350", "--", writer, row, forgets).faults
    assert [(fault["rule"], fault["severity"]) for fault in faults] == ([("cache", severity)] if severity else [])
    lines = program.read_text().splitlines()
    for fault in faults:
        assert lines[fault["line"] - 1].endswith("// second read")
        assert lines[fault["related"][0]["line"] - 1].endswith("// write")
