"""RTL units inside running kernels."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, CASES, EXAMPLES, ROOT
from vcdvcd import VCDVCD

RESULTS = Path(__file__).with_name("results.asc")
MIXED = Path(__file__).with_name("mixed.asc")
BANKS = Path(__file__).with_name("banks.asc")
FAULTY = f"--rtl=fixpipe={BUILD / 'sc_tests' / 'cosim' / 'libfaulty_fixpipe.so'}"
SECOND_LINE = 1 + next(i for i, line in enumerate(RESULTS.read_text().splitlines()) if "<- second" in line)


def counts(result, unit):
    return result.report["rtl"][unit]["by_rtl"], result.report["rtl"][unit]["by_model"]


def test_gemm_in_lockstep(sim):
    sizes = ["-DGEMM_M=256", "-DGEMM_N=256", "-DGEMM_K=256"]
    result = sim.run(CASES / "bench_gemm.asc", *sizes, "--rtl", "fixpipe", "--lockstep").assert_passes()
    assert counts(result, "fixpipe") == ({"Fixpipe": 2}, {})


def test_add_in_lockstep_on_all_cores_or_some(sim):
    arguments = [CASES / "bench_add.asc", "-DCOUNT=65536", "--rtl", "vector", "--lockstep"]
    assert counts(sim.run(*arguments).assert_passes(), "vector") == ({"Add": 16}, {})
    # Every third block has a tile: blocks 2 and 5 lie in groups 1 and 2.
    assert counts(sim.run(*arguments, "--rtl-cores=0-2").assert_passes(), "vector") == ({"Add": 2}, {})


def test_the_demo_with_every_kind_of_block_under_back_pressure(sim):
    blocks = ["ub", "mte2", "mte3", "cube", "vector", "fixpipe"]
    options = [*(f"--rtl={block}" for block in blocks), "--lockstep", "--rtl-stall=30", "--rtl-reorder"]
    result = sim.run(EXAMPLES / "fused_matmul.asc", "-DSIZE_M=128", "-DSIZE_N=256", "-DSIZE_K=128", *options)
    result.assert_passes()
    assert all(counts(result, block)[0] for block in blocks)
    assert not any(counts(result, block)[1] for block in blocks if block != "mte2")


def test_units_wait_for_the_conflicts_of_an_rtl_memory(sim):
    def vector_cycles(*options):
        return sim.run(BANKS, *options).assert_passes().report["launches"][0]["pipes"]["V"]["busy_cycles"]

    # At a stride of 16 blocks, the eight blocks of each of the 16 repeats lie in one bank group.
    assert vector_cycles("--rtl=ub", "-DSTRIDE=16") - vector_cycles("--rtl=ub") == pytest.approx(16 * 7, abs=16)
    assert vector_cycles("--rtl=ub", "--rtl-stall=80") > vector_cycles("--rtl=ub") + 16


def test_the_bytes_of_an_rtl_memory_are_what_units_read(sim):
    faulty = f"--rtl=ub={BUILD / 'sc_tests/cosim/libforgetful_ub.so'}"
    assert sim.run(MIXED, faulty).stdout == "FAIL\n"
    result = sim.run(MIXED, faulty, "--lockstep")
    [fault] = result.faults
    assert "the ub RTL differs from the model at UB 0x43" in fault["message"] and fault["file"] == str(MIXED)
    assert "repeat these 2 commands" in fault["fix"]
    assert sim.command(*shlex.split(fault["fix"].split("with: ascsim ")[1])).returncode == 3


def test_micro_operations_reach_the_rtl_inside_a_kernel(sim):
    arguments = [MIXED.with_name("functions.asc"), "-p", "atlas-350"]
    result = sim.run(*arguments, "--rtl=vector", "--lockstep", "--rtl-stall=30").assert_passes()
    assert counts(result, "vector")[0] == {"Add": 4, "Muls": 4}
    assert result.cycles > sim.run(*arguments).cycles
    xor = f"--rtl=vector={BUILD / 'sc_tests/cosim/libregister_xor.so'}"
    assert counts(sim.run(*arguments, xor).assert_passes(), "vector")[0] == {"Xor": 4}
    assert sim.run(*arguments, xor, "--rtl-arg=+bug").stdout == "FAIL\n"
    [fault] = sim.run(*arguments, xor, "--rtl-arg=+bug", "--lockstep").faults
    assert "Reg::Xor" in Path(fault["file"]).read_text().splitlines()[fault["line"] - 1]
    assert sim.command(*shlex.split(fault["fix"].split("with: ascsim ")[1])).returncode == 3


def test_undeclared_commands_go_to_the_model_in_order(sim):
    result = sim.run(MIXED, "--rtl=Vector", "--lockstep", "--monitor").assert_passes()
    assert counts(result, "vector") == ({"Mul": 1, "Muls": 1, "Add": 1}, {"Sqrt": 1})


def test_done_before_the_write_responses_is_caught_beside_another_command(sim):
    arguments = [MIXED.with_name("copies.asc"), f"--rtl=mte3={BUILD / 'sc_tests/cosim/libearly_mte3.so'}"]
    assert counts(sim.run(*arguments, "--lockstep", "--rtl-stall=40").assert_passes(), "mte3") == ({"DataCopy": 6}, {})
    early = sim.run(*arguments, "--rtl-arg=+early_done")
    assert (early.status, early.report["rtl"]["mte3"]["failure"]["kind"]) == (3, "protocol")


def test_atomics_and_unit_flags_work_through_the_pins(sim):
    result = sim.run(RESULTS, "--rtl=fixpipe", "--lockstep", "--no-dmi", "--rtl-stall=50").assert_passes()
    assert counts(result, "fixpipe") == ({"Fixpipe": 4}, {})


def test_back_pressure_is_seeded_and_comparing_costs_no_cycle(sim):
    def cycles(*options):
        return sim.run(MIXED, "--rtl=vector", *options).assert_passes().cycles

    stalled = cycles("--rtl-stall=90")
    assert cycles() < stalled == cycles("--rtl-stall=90", "--lockstep", "--vcd", "--record=vector")
    assert stalled != cycles("--rtl-stall=90", "--rtl-seed=2")


def test_an_idle_unit_is_never_clocked(sim):
    result = sim.run(MIXED, "--rtl=fixpipe").assert_passes()
    assert result.report["rtl"]["fixpipe"]["rtl_cycles"] == 0 and result.cycles == sim.run(MIXED).cycles
    assert "warning: fixpipe RTL: 0 commands" in result.stderr


@pytest.mark.parametrize(
    ("bug", "kind", "message"),
    [
        ("rounding", "mismatch", r"at GM 0x[0-9a-f]+: expected 0x[0-9a-f]{4}, actual 0x[0-9a-f]{4}$"),
        ("last_beat", "mismatch", "raises done without having written GM 0x"),
        ("stride", "mismatch", "differs from the model at GM 0x"),
        ("wlast", "protocol", "breaks AXI4: m_axi_wlast is low on beat 3 of the burst of 3 x 32 bytes"),
        ("hang", "hang", "no port has moved for 1000 cycles"),
        ("stray", "footprint", "writes GM 0x[0-9a-f]+, which lies outside the command's footprint"),
    ],
)
def test_a_seeded_bug_is_caught_at_its_first_command_and_reproduced(sim, bug, kind, message):
    result = sim.run(RESULTS, FAULTY, "--lockstep", f"--rtl-arg=+bug={bug}", "--rtl-arg=+first=1", "--rtl-timeout=1000")
    [fault] = result.faults
    unit = result.report["rtl"]["fixpipe"]
    assert (result.status, fault["line"], unit["rtl_commands"], unit["failure"]["kind"]) == (3, SECOND_LINE, 1, kind)
    assert re.search(message, fault["message"]) and f"in cycle {unit['failure']['cycle']}," in fault["message"]

    # The bug needs one command before it.
    again = sim.command(*shlex.split(fault["fix"].split("with: ascsim ")[1]))
    assert again.returncode == 3 and fault["message"].split("RTL ")[1] in again.stdout
    assert sim.command("replay", unit["failure"]["reproducer"]).stdout.startswith("PASS: 2 commands")


@pytest.mark.parametrize("bug", ["rounding", "last_beat", "stride"])
def test_without_lockstep_a_data_bug_reaches_the_output(sim, bug):
    result = sim.run(RESULTS, FAULTY, f"--rtl-arg=+bug={bug}")
    assert (result.status, result.stdout, result.faults) == (1, "FAIL\n", [])


def test_the_kernel_waits_for_a_slower_unit(sim):
    quick, slow = (sim.run(RESULTS, FAULTY, f"--rtl-arg=+bug={bug}").assert_passes() for bug in ("none", "slow"))
    extra = slow.report["rtl"]["fixpipe"]["rtl_cycles"] - quick.report["rtl"]["fixpipe"]["rtl_cycles"]
    assert extra > 2000 and slow.cycles - quick.cycles == pytest.approx(extra, rel=0.02)


def test_rtl_and_model_signals_share_one_time_axis(sim):
    result = sim.run(MIXED, "--rtl=vector", "--vcd").assert_passes()
    assert sorted(path.name for path in result.folder.glob("*.vcd*")) == ["trace.vcd"]
    stamps = [int(line[1:]) for line in (result.folder / "trace.vcd").read_text().splitlines() if line[:1] == "#"]
    assert stamps == sorted(set(stamps))
    trace = VCDVCD(str(result.folder / "trace.vcd"))

    def edges(name, level):
        return [time for time, value in trace[name].tv if value == level]

    pins = "rtl.core0_vector0_vector.pins."
    state = trace["chip.core0_vector0.vector.state[4:0]"].tv
    work = [i for i, (_, value) in enumerate(state) if int(value, 2) == 2]
    assert edges(pins + "cmd_valid", "1")[0] == state[work[0]][0]
    assert edges(pins + "done", "0")[-1] == state[work[-1] + 1][0]
    # The second command starts while the first is still in the pipeline.
    assert edges(pins + "cmd_valid", "0")[1] < edges(pins + "done", "1")[0]
    assert edges(pins + "sample_vector.walking", "1")


def test_an_fst_holds_what_the_vcd_does_and_marks_a_fault(sim):
    options = [RESULTS, FAULTY, "--lockstep", "--rtl-arg=+bug=rounding"]
    text, packed = sim.run(*options, "--vcd"), sim.run(*options, "--fst")
    assert sorted(path.name for path in packed.folder.glob("trace.*")) == ["trace.fst", "trace.gtkw", "trace.names"]
    unpacked = sim.write("unpacked.vcd", subprocess.check_output(["fst2vcd", packed.folder / "trace.fst"], text=True))
    first, second = VCDVCD(str(text.folder / "trace.vcd")), VCDVCD(str(unpacked))

    def values(trace):
        return {
            name: {time: int(value.replace("x", "0"), 2) for time, value in trace[name].tv} for name in trace.signals
        }

    def changes(signal):
        return [
            (time, value)
            for (time, value), before in zip(signal.items(), [0, *signal.values()], strict=False)
            if value != before
        ]

    assert {name: changes(signal) for name, signal in values(first).items()} == {
        name: changes(signal) for name, signal in values(second).items()
    }
    layout = (packed.folder / "trace.gtkw").read_text()
    assert "trace.fst" in layout and "rtl.core0_cube_fixpipe.pins.m_axi_wdata[511:0]" in layout
    marker = int(re.search(r"^\*\S+ (\d+)", layout, re.MULTILINE)[1])
    assert int(first["chip.cycle[47:0]"][marker], 2) == packed.report["rtl"]["fixpipe"]["failure"]["cycle"]


def test_a_project_outside_the_tree_replaces_an_mte(sim, tmp_path):
    project = tmp_path / "my 单元"
    shutil.copytree(ROOT / "models" / "cosim" / "example", project)
    configure = ["cmake", "-G", "Ninja", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={BUILD}"]
    subprocess.run([*configure, "-DCMAKE_CXX_COMPILER=clang++-19"], check=True)
    subprocess.run(["cmake", "--build", project / "build"], check=True)
    plugin = f"--rtl=mte2={project / 'build' / 'libcopy_engine.so'}"
    result = sim.run(CASES / "bench_add.asc", "-DCOUNT=65536", plugin, "--lockstep", "--rtl-stall=20").assert_passes()
    assert counts(result, "mte2") == ({"DataCopy": 32}, {})
    # It has no port for L1.
    assert counts(sim.run(RESULTS, plugin).assert_passes(), "mte2") == ({}, {"DataCopy": 2})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rtl=fixpip"], "choose one of vector, cube, mte1, mte2, mte3, fixpipe"),
        (["--record=scalar"], "no such unit"),
        (["--record=ub"], "a memory takes no commands"),
        (["--rtl=fixpipe", "--rtl-errors=5"], "needs an input m_axi_bresp"),
        (["--rtl=l1", "--set=l1.size_bytes=1MiB"], "holds 524288 bytes, but L1 has 1048576"),
        (["--rtl=cube=missing.so"], "cannot load the RTL plug-in"),
        ([f"--rtl=cube={BUILD / 'lib' / 'libascsim_c.so'}"], "is not an RTL plug-in"),
        (["--rtl=vector", "--rtl=vector"], "given twice"),
        (["--lockstep"], "add --rtl"),
        (["--rtl=vector", "--rtl-stall=100"], "from 0 to 99"),
        (["--rtl=vector", "--rtl-cores=99"], '--rtl-cores: "99" names no core'),
    ],
)
def test_bad_options_are_refused(sim, options, message):
    result = sim.run(MIXED, *options)
    assert result.status == 2 and message in result.stderr, result.stderr
