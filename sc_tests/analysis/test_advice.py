"""Each kind of advice: the flaw is planted, found at its line, and fixed for fewer cycles and no fault."""

import random
import re
from pathlib import Path

import pytest
from harness import CASES, Runner
from trace_readers import Waves, line_marked

FLAWS = Path(__file__).with_name("flaws.asc")
FENCES = Path(__file__).with_name("fences.asc")
REMEDIES = Path(__file__).with_name("remedies.asc")
TUNED = 1


@pytest.fixture(scope="module")
def launches(tmp_path_factory):
    sim = Runner(tmp_path_factory.mktemp("flaws"))
    # With one group of cores two blocks fill the chip. A request of the link's width costs what its bytes do.
    result = sim.run(FLAWS, "--set", "chip.cores=1", "--set", "paths.gm_to_ub.segment_cycles=8").assert_passes()
    assert result.faults == []
    return result.report["launches"]


def assert_advice_helps(source, flawed, fixed, kind, fix, mark=None):
    [advice] = [item for item in flawed["advice"] if item["kind"] == kind]
    assert advice["line"] in line_marked(source, mark or kind)
    assert fix in advice["fix"]
    assert fixed["advice"] == []
    assert advice["cycles"] / 4 < flawed["cycles"] - fixed["cycles"] < 2 * advice["cycles"]


@pytest.mark.parametrize(
    ("flawed", "fixed", "kind", "fix"),
    [
        (2, TUNED, "needless-flag", "remove it, with its SetFlag"),
        (3, TUNED, "needless-barrier", "remove it"),
        (4, TUNED, "needless-barrier", "remove it"),
        (5, TUNED, "wide-barrier", "replace it with SetFlag and WaitFlag<HardEvent::MTE2_V>"),
        (6, TUNED, "no-overlap", "two buffers"),
        (7, TUNED, "uneven-blocks", "equal shares"),
        (8, TUNED, "idle-cores", "among 2 blocks"),
        (9, 10, "bank-conflict", "256 bytes later"),
        (11, 13, "short-transfer", "more per call"),
        (12, 13, "misaligned-transfer", "multiples of 512 bytes"),
    ],
)
def test_advice_finds_the_flaw_and_helps(launches, flawed, fixed, kind, fix):
    assert_advice_helps(FLAWS, launches[flawed], launches[fixed], kind, fix)


@pytest.fixture(scope="module", params=["atlas-a2", "atlas-350"])
def remedies(request, tmp_path_factory):
    # The kernels repeat a call to make it count. Fusion, or a slow loop, would hide what its banks cost.
    options = ["-p", request.param, "--set=chip.cores=1", "--set=vector.fuses_calls=false"]
    options += ["--set=vector.loop_cycles_per_repeat=1"]
    result = Runner(tmp_path_factory.mktemp("remedies")).run(REMEDIES, *options)
    assert result.assert_passes().faults == []
    launches = result.report["launches"]
    for launch in launches:
        launch["advice"] = [advice for advice in launch["advice"] if advice["kind"] != "idle-cores"]
    return request.param, launches


@pytest.mark.parametrize(
    ("flawed", "fixed", "mark", "kind", "fix"),
    [
        (2, TUNED, "one-input", "no-overlap", "two buffers"),
        (3, TUNED, "one-output", "no-overlap", "two buffers"),
        (4, TUNED, "reads-result", "scalar-wait", "leave the value in UB"),
        (5, TUNED, "drains-for-result", "scalar-wait", "leave the value in UB"),
        (6, 13, "reads-input", "scalar-wait", "before the loop"),
        (7, 14, "writes-output", "scalar-wait", "once after the loop"),
        (8, 15, "short-runs", "short-transfer", "contiguous runs"),
        (9, 16, "even-stride", "bank-conflict", "block stride is 17"),
        (10, 17, "shifted-result", "bank-conflict", "32 bytes later"),
        (12, 19, "odd-blocks", "uneven-blocks", "a multiple of 2 blocks"),
    ],
)
def test_each_remedy_helps(remedies, flawed, fixed, mark, kind, fix):
    _, launches = remedies
    assert_advice_helps(REMEDIES, launches[flawed], launches[fixed], kind, fix, mark)
    assert kind == "no-overlap" or "no-overlap" not in [advice["kind"] for advice in launches[flawed]["advice"]]


def test_a_bank_conflict_gets_advice_only_where_a_layout_avoids_it(remedies):
    platform, launches = remedies
    if platform == "atlas-350":
        assert launches[11]["advice"] == []
        assert launches[11]["cycles"] == launches[18]["cycles"]
    else:
        fix = "UB 0x0 256 bytes later, and move the destination into another bank, to UB 0x1a000"
        assert_advice_helps(REMEDIES, launches[11], launches[18], "bank-conflict", fix, "three-operands")


def test_needed_flags_beside_a_flaw_are_left_alone(launches):
    for launch in launches[2:9]:
        for advice in launch["advice"]:
            if advice["kind"].startswith(("needless", "wide")):
                assert advice["line"] in line_marked(FLAWS, advice["kind"])


def test_advice_on_the_banks_of_l1_helps(sim):
    def advice_of(result):
        return [each for each in result.report["launches"][0]["advice"] if each["kind"] == "bank-conflict"]

    options = ["-DGEMM_M=128", "-DGEMM_N=256", "-DGEMM_K=2048", "-DBLOCKS=1"]
    together = sim.run(CASES / "bench_gemm.asc", *options).assert_passes()
    assert "different banks of L1, which alternate every 262144 bytes" in advice_of(together)[0]["fix"]
    text = re.sub(r"\b([ab]1)\[[ab]Slot\]", r"\1[slot * 131072]", (CASES / "bench_gemm.asc").read_text())
    text = re.sub(r"(> [ab]1\(.*), 2 \* (kTile[AB])\)", r"\1, 131072 + \2)", text)
    apart = sim.run(sim.write("apart.asc", text), *options).assert_passes()
    assert apart.cycles < together.cycles
    assert not advice_of(apart)


def test_local_mem_bar_advice_helps(sim):
    result = sim.run(FENCES, "-p", "atlas-350", "--vcd", "--trace-cores", "0").assert_passes()
    assert result.faults == []
    _, needless, without, wide, narrow = result.report["launches"]
    assert_advice_helps(FENCES, needless, without, "needless-local-mem-bar", "remove it")
    assert_advice_helps(FENCES, wide, narrow, "wide-local-mem-bar", "<MemType::VEC_STORE, MemType::VEC_STORE>")

    waves = Waves(result.folder)
    names = waves.names("micro_operations")
    stores = waves.durations("chip.core0_vector0.vector.store0")
    assert {names[number]: cycles for number, cycles in stores.items() if number} == {"StoreAlign": 128 * (3 + 2 * 2)}
    assert {names[number] for number in waves.durations("chip.core0_vector0.vector.execute1")} >= {"-", "Muls"}


def random_kernel(generator, number):
    """Statements on four buffers. Every hazard has its own synchronisation, and more is strewn about."""
    pipes = ["MTE2", "V", "MTE3"]
    lines, uses = [], []

    def order(earlier, later):
        if generator.random() < 0.15:
            call = "PipeBarrier<PIPE_ALL>();"
        elif earlier == later:
            call = f"PipeBarrier<PIPE_{later}>();"
        else:
            call = f"SetFlag<HardEvent::{earlier}_{later}>(0); WaitFlag<HardEvent::{earlier}_{later}>(0);"
        lines.append(f"if (!gone[__LINE__]) {{ {call} }}")

    for step in range(20):
        a, b = generator.sample(range(4), 2)
        pipe, reads, writes, call = generator.choice(
            [
                ("MTE2", None, a, f"DataCopy(ub[{a} * N], gm, N);"),
                ("V", b, a, f"Abs(ub[{a} * N], ub[{b} * N], N);"),
                ("MTE3", b, None, f"DataCopy(gm[{step + 1} * N], ub[{b} * N], N);"),
            ]
        )
        if step < 4:
            pipe, reads, writes, call = "MTE2", None, step, f"DataCopy(ub[{step} * N], gm, N);"
        hazards = {p for p, r, w in uses if (w is not None and w in (reads, writes)) or (r is not None and r == writes)}
        for earlier in sorted(hazards):
            order(earlier, pipe)
        if generator.random() < 0.4:
            order(generator.choice(pipes), generator.choice(pipes))
        uses.append((pipe, reads, writes))
        lines.append(call)
    return [
        f"__global__ __vector__ void K{number}(__gm__ float* x, Lines lines) {{ const bool* gone = lines.gone;",
        "GlobalTensor<float> gm; gm.SetGlobalBuffer(x); LocalTensor<float> ub(TPosition::VECCALC, 0, 4 * N);",
        *lines,
        "}",
    ]


def test_removing_what_is_called_needless_never_makes_a_race(sim):
    generator = random.Random(6)
    count = 12
    text = [
        '#include "host.h"',
        '#include "kernel_operator.h"',
        "using namespace AscendC; constexpr int N = 8192; struct Lines { bool gone[1024]; };",
        *[line for number in range(count) for line in random_kernel(generator, number)],
        "int main(int argc, char** argv) { test::Session session; Lines lines{};",
        "for (int i = 1; i < argc; ++i) { lines.gone[std::atoi(argv[i])] = true; }",
        "test::Buffer<float> x(21 * N); aclrtStream stream = session.Stream();",
        *[f"K{number}<<<1, nullptr, stream>>>(x.Data(), lines);" for number in range(count)],
        'session.Wait(); std::puts("PASS"); }',
    ]
    program = sim.write("random.asc", "\n".join(text))
    gone, cycles = [], []
    for _ in range(4):
        result = sim.run(program, "--cce-auto-sync=off", "--", *gone).assert_passes()
        cycles.append(result.cycles)
        for launch in result.report["launches"]:
            gone += [advice["line"] for advice in launch["advice"] if advice["kind"].startswith("needless")]
    assert len(gone) >= count
    assert cycles[-1] < cycles[0]
    everything = [number for number, line in enumerate(text, 1) if line.startswith("if (!gone")]
    assert sim.run(program, "--cce-auto-sync=off", "--", *everything).faults[0]["rule"] == "race"
