"""Recordings against the RTL: through the pin adapters, and in the SystemVerilog bench."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from capi.commands import fixpipe_case, random_cases, recording
from harness import BUILD

FAULTY = BUILD / "sc_tests" / "cosim" / "libfaulty_fixpipe.so"
FAULTY_BENCH = FAULTY.with_name("faulty_fixpipe_bench")


def bench(program, path, *plusargs):
    done = subprocess.run([program, f"+recording={path}", *plusargs], capture_output=True, text=True, cwd=path.parent)
    return done.returncode, done.stdout


def sample_bench(unit):
    return BUILD / "bin" / f"ascsim-{unit}-bench"


@pytest.fixture
def halves(sim):
    rng = np.random.default_rng(3)
    return sim.write(
        "halves.rec", recording("fixpipe", [fixpipe_case(rng, (np.float32, np.float16)) for _ in range(4)])
    )


@pytest.mark.parametrize("unit", ["fixpipe", "vector"])
def test_the_samples_equal_numpy_on_random_commands(sim, unit):
    cases = random_cases(unit, seed=4, rounds=20)
    path = sim.write("random.rec", recording(unit, cases))
    for stall in (0, 60):
        done = sim.command("replay", path, f"--rtl-stall={stall}")
        assert done.stdout.startswith(f"PASS: {len(cases)} commands"), done.stdout + done.stderr


@pytest.mark.parametrize(
    ("unit", "program", "verdict"),
    [
        ("fixpipe", "results.asc", "PASS: 3 commands replayed, 1 unsupported"),
        ("vector", "mixed.asc", "PASS: 3 commands replayed, 1 unsupported"),
    ],
)
def test_the_bench_replays_a_kernel_and_random_commands(sim, unit, program, verdict):
    result = sim.run(Path(__file__).with_name(program), "--record", unit).assert_passes()
    status, output = bench(sample_bench(unit), result.folder / f"{unit}.rec")
    assert status == 0 and verdict in output, output
    cases = random_cases(unit, seed=5, rounds=1)
    status, output = bench(sample_bench(unit), sim.write("random.rec", recording(unit, cases)), "+stall=40")
    assert status == 0 and f"PASS: {len(cases)} commands" in output, output


@pytest.mark.parametrize("unit", ["mte2", "mte3"])
def test_the_bench_reads_and_writes_gm(sim, unit):
    path = sim.folder / "random.rec"
    sim.command("stimulus", unit, "--rtl=sample", "--count=20", "--field=MODE_ATOMIC=0", "-o", path)
    status, output = bench(sample_bench("mte"), path, "+stall=40")
    assert status == 0 and "PASS: 20 commands" in output, output


@pytest.mark.parametrize(
    ("bug", "message"),
    [
        ("rounding", "the RTL differs at"),
        ("last_beat", "the RTL never writes"),
        ("stray", "outside the command's footprint"),
        ("wlast", "WLAST"),
        ("hang", "hangs"),
    ],
)
def test_the_bench_fails_on_a_seeded_bug(halves, bug, message):
    status, output = bench(FAULTY_BENCH, halves, f"+bug={bug}", "+first=1", "+timeout=5000")
    assert status != 0 and "FAIL: case 1: " in output and message in output and "PASS" not in output, output


def test_the_bench_refuses_other_recordings(sim, halves):
    status, output = bench(sample_bench("vector"), halves)
    assert status != 0 and "holds fixpipe commands, but this bench is for vector" in output
    cut = sim.write("cut.rec", halves.read_text()[:-2000])
    status, output = bench(sample_bench("fixpipe"), cut)
    assert status != 0 and "the recording is truncated" in output
    done = sim.command("replay", cut)
    assert done.returncode == 2 and "the recording is truncated" in done.stderr


@pytest.mark.parametrize(
    ("bug", "message"),
    [
        ("none", "PASS: 4 commands"),
        ("page", "crosses a 4 KiB boundary"),
        ("burst_type", "has the reserved type 3"),
        ("beat_size", "has beats wider than the bus"),
        ("lanes", "m_axi_wstrb enables bytes outside the addressed lanes"),
        ("valid_drops", "lowers m_axi_awvalid before m_axi_awready"),
        ("data_changes", "changes m_axi_wdata while m_axi_wvalid waits"),
        ("unaligned_word", "on l0c_rd_addr, which is not a multiple of the port's 64 bytes"),
        ("wild_read", "L0C 0x40000000"),
        ("early_done", "raises done while a transfer on"),
        ("extra_done", "raises done"),
        ("endless", "hangs: it has made"),
        ("stops", "stops itself"),
    ],
)
def test_the_protocol_checkers(sim, halves, bug, message):
    done = sim.command(
        "replay", halves, "--rtl", FAULTY, f"--rtl-arg=+bug={bug}", "--rtl-stall=50", "--rtl-timeout=100"
    )
    assert done.returncode == (0 if bug == "none" else 3) and message in done.stdout, done.stdout + done.stderr
