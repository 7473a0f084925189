"""Random stimulus, functional coverage, and reproducers of failures that it finds."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ascsim.rtl import Command, Model, ModelError, Recording, constants
from harness import BUILD, ROOT

FAULTY = BUILD / "sc_tests" / "cosim" / "libfaulty_fixpipe.so"
EXAMPLE = ROOT / "models" / "cosim" / "example"


def draw(sim, unit, *options, name="random.rec", count=150):
    done = sim.command("stimulus", unit, "--count", count, "-o", sim.folder / name, *options)
    assert done.returncode == 0, done.stderr
    return sim.folder / name


def commands_in(path):
    return [Command(bytes.fromhex(line[8:])) for line in path.read_text().splitlines() if line.startswith("command ")]


@pytest.mark.parametrize(
    ("unit", "platform", "options"),
    [
        ("vector", "atlas-a2", []),
        ("fixpipe", "atlas-350", []),
        ("cube", "atlas-a2", []),
        ("cube", "atlas-350", []),
        ("mte2", "atlas-350", ["--rtl-reorder", "--latency=20"]),
        ("mte2", "atlas-a2", ["--rtl-errors=5"]),
        ("mte3", "atlas-a2", ["--rtl-reorder", "--rtl-errors=20"]),
        ("ub", "atlas-a2", []),
    ],
)
def test_the_samples_pass_random_commands(sim, unit, platform, options):
    path = draw(sim, unit, "-p", platform, "--rtl=sample")
    done = sim.command("replay", path, "--rtl-stall=30", *options)
    assert re.match(r"PASS: 150 commands .* 0 unsupported", done.stdout), done.stdout + done.stderr


@pytest.mark.parametrize("unit", ["vector", "cube", "mte1", "mte2", "mte3", "fixpipe"])
def test_every_unit_gets_commands_that_the_library_takes(sim, unit):
    with Recording(draw(sim, unit, count=40)) as recording:
        matches = [recording.model.execute(record.command) == record.outputs for record in recording]
    assert (recording.unit, matches) == (unit, [True] * 40)


def test_a_seed_gives_one_file_and_constraints_hold(sim):
    options = ["--opcode=OP_VECTOR_MA*", "--field=OPERAND0_TYPE=TYPE_HALF", "--field=vector_repeats=3..5"]
    first, again = (draw(sim, "vector", *options, name=name, count=60) for name in ("a.rec", "b.rec"))
    assert first.read_bytes() == again.read_bytes() != draw(sim, "vector", *options, "--seed=2", count=60).read_bytes()
    commands = commands_in(first)
    assert {command["OPCODE"] for command in commands} == {constants()[f"OP_VECTOR_MAX{end}"] for end in ("", "S")}
    assert {command["OPERAND0_TYPE"] for command in commands} == {constants()["TYPE_HALF"]}
    assert {command["VECTOR_REPEATS"] for command in commands} == {3, 4, 5}


def test_coverage_lists_holes_and_merges_recordings(sim):
    def count(*paths):
        done = sim.command("coverage", *paths, "--opcode=OP_VECTOR_ADD,OP_VECTOR_MUL", "--at-least=99")
        return done.returncode, re.findall(r"hole  (OP_\w+: \w+)", done.stdout)

    adds = draw(sim, "vector", "--opcode=OP_VECTOR_ADD", name="add.rec")
    products = draw(sim, "vector", "--opcode=OP_VECTOR_MUL", "--field=OPERAND0_TYPE=TYPE_FLOAT", name="mul.rec")
    lacking = {f"OP_VECTOR_MUL: {name}" for name in ("half", "int16_t", "int32_t")}
    assert (count(adds)[0], set(count(adds)[1])) == (1, lacking | {"OP_VECTOR_MUL: float"})
    assert set(count(adds, products)[1]) == lacking


def test_a_failure_that_needs_earlier_commands_is_shrunk_to_them(sim):
    path = draw(sim, "fixpipe", "--rtl=sample", count=40)
    bug = ["--rtl", FAULTY, "--rtl-arg=+bug=last_beat", "--rtl-arg=+first=5"]
    done = sim.command("replay", path, *bug, "--shrink", sim.folder / "short.rec")
    assert done.returncode == 3 and "repeat these 6 commands with: ascsim " in done.stdout, done.stdout
    assert sim.command(*shlex.split(done.stdout.split("with: ascsim ")[1])).returncode == 3


def test_a_reproducer_repeats_the_failure_that_was_reported(sim):
    path = draw(sim, "fixpipe", "--rtl=sample", count=40)
    first = sim.command("replay", path, "--rtl", FAULTY, "--rtl-arg=+bug=last_beat", "--shrink", sim.folder / "one.rec")
    again = sim.command(*shlex.split(first.stdout.split("with: ascsim ")[1]))
    reported, repeated = (re.search(r"FAIL: (.*): in cycle \d+ (.*)", done.stdout).groups() for done in (first, again))
    assert repeated == reported


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["stimulus", "scalar"], "no such unit"),
        (["stimulus", "vector", "--opcode=OP_VECTOR_AD"], "did you mean OP_VECTOR_ADD"),
        (["stimulus", "vector", "--field=VECTOR_REPEAT=1"], "VECTOR_REPEATS"),
        (["stimulus", "cube", "--field=MMAD_M=5000"], "found no legal command"),
    ],
)
def test_bad_requests_are_refused(sim, words, message):
    done = sim.command(*words, "-o", sim.folder / "x.rec")
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_stimulus_replaces_only_a_recording(sim):
    notes = sim.write("notes.rec", "mine")
    assert sim.command("stimulus", "cube", "-o", notes).returncode == 2 and notes.read_text() == "mine"


def test_the_python_binding_computes_and_refuses_like_a_run():
    operands = {
        f"OPERAND{i}_{key}": value for i in range(3) for key, value in (("SPACE", "SPACE_UB"), ("TYPE", "TYPE_FLOAT"))
    }
    add = Command(
        OPCODE="OP_VECTOR_ADD",
        OPERAND1_ADDRESS=256,
        OPERAND2_ADDRESS=512,
        VECTOR_MASK=255,
        VECTOR_REPEATS=1,
        **operands,
    )
    values = np.arange(8, dtype=np.float32)
    with Model("atlas-a2") as model:
        model.write("ub", 256, values.tobytes())
        model.write("ub", 512, (values * 10).tobytes())
        assert [segment.data for segment in model.execute(add)] == [(values * 11).tobytes()]
        add["OPERAND1_ADDRESS"] = 260
        with pytest.raises(ModelError, match="multiple of 32"):
            model.execute(add)
    with pytest.raises(ModelError, match="closed"):
        model.read("ub", 0, 4)


def test_the_cocotb_example_passes_and_finds_a_bug(sim):
    result = sim.run(Path(__file__).with_name("mixed.asc"), "--record=mte2").assert_passes()
    wrong = sim.write("wrong.sv", (EXAMPLE / "copy_engine.sv").read_text().replace("= m_axi_rdata", "= ~m_axi_rdata"))
    for sources, status in ([], 0), ([wrong], 1):
        command = [
            BUILD / "bin" / "ascsim",
            "run",
            EXAMPLE / "cocotb_bench.py",
            "--",
            result.folder / "mte2.rec",
            *sources,
        ]
        done = subprocess.run(command, capture_output=True, text=True, cwd=sim.folder, env=python_environment())
        assert (done.returncode, "PASS: " in done.stdout) == (status, status == 0), done.stdout + done.stderr


def python_environment():
    return os.environ | {"ASCSIM_PYTHON": sys.executable}
