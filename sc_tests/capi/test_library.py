"""The C library against numpy, and recordings from real kernels against the C library."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from capi.commands import command, names, random_cases, recording
from capi.library import LIBRARY, execute, load, numbered, replay
from harness import BUILD, ROOT


@pytest.fixture(scope="module")
def c():
    return load()


def test_a_c_program_links_it_without_systemc(tmp_path):
    program = tmp_path / "add"
    flags = ["-std=c99", "-Wall", "-Werror", "-pedantic", f"-I{BUILD / 'include'}", f"-Wl,-rpath,{LIBRARY.parent}"]
    subprocess.run(["clang-19", *flags, Path(__file__).with_name("add.c"), LIBRARY, "-o", program], check=True)
    assert subprocess.check_output([program], text=True) == "3.5 -1.75 1e+30 0\n"
    assert "systemc" not in subprocess.check_output(["ldd", LIBRARY], text=True)
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True).split()
    assert exported and all(name.startswith("ascsim_") for name in exported)


@pytest.mark.parametrize("unit", ["fixpipe", "vector"])
def test_results_equal_numpy(c, unit):
    model = c.ascsim_open(b"Atlas-A2")
    for number, case in enumerate(random_cases(unit, seed=1, rounds=4)):
        for space, address, data in numbered(case.inputs):
            assert c.ascsim_write(model, space, address, data, len(data)) == 0
        assert execute(c, model, case.command) == numbered(case.outputs), number
    c.ascsim_close(model)


def test_bad_calls_fail_with_a_reason(c):
    assert not c.ascsim_open(b"atlas-9") and b"atlas-a2" in c.ascsim_error()
    assert not c.ascsim_open(b"atlas-a2 ub.size_bytes=lots") and b"ub.size_bytes=lots" in c.ascsim_error()
    model = c.ascsim_open(b"atlas-a2 ub.size_bytes=65536")
    fill = command("OP_VECTOR_DUPLICATE", [("ub", 65536, np.float32)], VECTOR_MASK=1, VECTOR_REPEATS=1)
    for call, reason in [
        (lambda: c.ascsim_write(model, names()["SPACE_UB"], 65535, b"ab", 2), b"65536 bytes"),
        (lambda: c.ascsim_write(model, 99, 0, b"ab", 2), b"not a memory"),
        (lambda: c.ascsim_execute(model, fill), b"Duplicate writes UB 0x10000"),
        (lambda: c.ascsim_execute(model, b"\xff" * len(fill)), b"unknown opcode 0xffff"),
        (lambda: c.ascsim_execute(model, bytes(len(fill))), b"not a command of a unit"),
        (lambda: c.ascsim_execute(None, fill), b"null"),
        (lambda: c.ascsim_written(model, 0, None, None, None), b"index 0"),
    ]:
        assert call() == -1 and reason in c.ascsim_error(), c.ascsim_error()
    c.ascsim_close(model)


def test_every_unit_is_recorded_without_changing_a_cycle(c, sim):
    recorded = {}
    for name, counts in [
        ("results.asc", {"mte2": 2, "mte1": 2, "cube": 2, "fixpipe": 4}),
        ("mixed.asc", {"vector": 4, "mte3": 1}),
    ]:
        program = ROOT / "sc_tests" / "cosim" / name
        result = sim.run(program, *(f"--record={unit}" for unit in counts)).assert_passes()
        assert result.cycles == sim.run(program).cycles
        for unit, count in counts.items():
            recorded[unit] = replay(c, result.folder / f"{unit}.rec")
            assert len(recorded[unit]) == result.report["recordings"][unit]["commands"] == count
            assert all(f"{name}:" in origin for origin, _ in recorded[unit])

    # The inputs are the kernel's own, also for an atomic command and for one that follows unit flags.
    product, _, added, doubled = (np.frombuffer(data, np.float32) for _, data in recorded["fixpipe"])
    assert product.any() and (added == product - 30000).all() and (doubled == 2 * product).all()
    assert recorded["vector"][-1][1] == recorded["mte3"][0][1]


def test_a_recording_cut_anywhere_is_refused(c, tmp_path):
    text = recording("fixpipe", random_cases("fixpipe", seed=2, rounds=1)[:2])
    line_ends = [i + 1 for i, letter in enumerate(text[:-1]) if letter == "\n"]
    path = tmp_path / "录制 1.rec"
    for length in [*line_ends, *range(20, len(text), 997), len(text) - 1]:
        path.write_text(text[:length])
        assert not c.ascsim_recording_open(bytes(path)) and b"truncated" in c.ascsim_error(), length
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert len(replay(c, path)) == 2


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("ascsim-recording 2", "$version a waveform", "is not an ascsim recording"),
        ("ascsim-recording 2", "ascsim-recording 3", ":1: the recording has version 3"),
        ("format 1 0x", "format 1 0x1", ":2: the recording has command format"),
        ("end 2", "end 3", "should hold 3 commands"),
        ("end 2", "end 2\nmore", "text follows the end"),
        ("output gm 0x", "output gm 0xffff", "do not lie in GM"),
        ("input l0c", "input l0d", "a memory, an address and bytes"),
        ("\norigin", "0z\norigin", "hexadecimal"),
        ("\norigin", "00\norigin", "a command has"),
        ("chip.arch", "chip.bow", "chip.bow"),
    ],
)
def test_a_foreign_or_damaged_recording_is_refused(c, tmp_path, old, new, reason):
    path = tmp_path / "bad.rec"
    path.write_text(recording("fixpipe", random_cases("fixpipe", seed=2, rounds=1)[:2]).replace(old, new, 1))
    assert not c.ascsim_recording_open(bytes(path))
    assert str(path) in c.ascsim_error().decode() and reason in c.ascsim_error().decode()
