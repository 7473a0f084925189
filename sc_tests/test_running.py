"""Whole runs: what their cycles must obey, and what must not change them."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import ASCSIM, BUILD, CASES, EXAMPLES, ROOT

ADD = CASES / "bench_add.asc"
GEMM = CASES / "bench_gemm.asc"
FUSED = EXAMPLES / "fused_matmul.asc"
TINY = r"""#include "kernel_operator.h"
__global__ __vector__ void k() { AscendC::printf("%d %f\n", VALUE, half(1.5)); }
int main() { k<<<1>>>(); }
"""


def platform(sim):
    return json.loads(sim.command("platforms", "atlas-a2", "--json").stdout)


def test_two_buffers_beat_one_and_hbm_bounds_many_blocks(sim):
    count = 1 << 22
    single, double, many = (
        sim.run(ADD, f"-DCOUNT={count}", f"-DBLOCKS={blocks}", f"-DBUFFERS={buffers}").assert_passes()
        for blocks, buffers in ((1, 1), (1, 2), (48, 2))
    )
    assert double.cycles < single.cycles
    assert many.cycles > double.cycles / 48 * 2
    assert many.report["launches"][0]["time_us"] >= 8 * count / platform(sim)["hbm"]["bandwidth_gb_per_s"] / 1000


def test_no_gemm_beats_the_cube(sim):
    assert sim.run(GEMM).assert_passes().cycles > (1024 // 16) ** 3 / platform(sim)["chip"]["cores"]


def test_threads_observers_and_no_data_change_no_cycle(sim):
    cycles = sim.run(FUSED, "--threads", 1).assert_passes().cycles
    for options in ["--threads", 2], ["--threads", 5], ["--no-check"], ["--vcd", "--profile"]:
        assert sim.run(FUSED, *options).assert_passes().cycles == cycles
    skipped = sim.run(FUSED, "--no-data")
    assert (skipped.cycles, skipped.report["no_data"], skipped.faults) == (cycles, True, [])
    assert skipped.stdout.endswith("FAIL\n")


def test_no_data_stops_at_an_unknown_scalar_but_keeps_small_copies(sim):
    rules = ROOT / "sc_tests/check/rules.asc"
    sim.run(rules, "--no-data", "--", "raw_read").assert_passes()
    stopped = sim.run(rules, "--no-data", "--", "scalar_garbage")
    assert stopped.status == 3
    assert "--no-data has not computed" in stopped.faults[0]["message"]


def test_sources_as_people_save_them_and_changed_headers(sim):
    folder = sim.folder / "算子 one"
    folder.mkdir()
    source = folder / "my kernel.ASC"
    source.write_bytes(b"\xef\xbb\xbf" + ('// 注释\n#include "value.h"\n' + TINY).replace("\n", "\r\n").encode("gbk"))
    for value in 1, 2:
        (folder / "value.h").write_text(f"#define VALUE {value}\n")
        assert sim.run(source).stdout == f"[AIV Block 0/1] {value} 1.500000\n"


def test_a_compile_error_points_into_the_users_file(sim):
    result = sim.run(sim.write("broken.asc", TINY))
    assert result.status == 2
    assert "broken.asc:2:" in result.stderr


def test_a_cmake_project_builds_unchanged(sim):
    sim.write("k.asc", TINY)
    sim.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nfind_package(ASC REQUIRED)\n"
        "project(p LANGUAGES ASC)\nadd_executable(demo k.asc)\n"
        "target_compile_options(demo PRIVATE --npu-arch=dav-3510 -DVALUE=__NPU_ARCH__)\n"
        "target_link_libraries(demo PRIVATE tiling_api)\n",
    )
    for command in ["cmake", ".", f"-DCMAKE_PREFIX_PATH={BUILD}"], ["cmake", "--build", "."]:
        subprocess.run(command, cwd=sim.folder, check=True, capture_output=True)
    result = sim.run(sim.folder / "demo")
    assert ("3510" in result.stdout, result.report["platform"]) == (True, "atlas-350")
    assert "built for dav-3510" in sim.run(sim.folder / "demo", "-p", "atlas-a2").stderr


def catches_interrupts(process):
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) & 2


def test_ctrl_c_leaves_a_report_with_the_line_of_an_endless_loop(sim):
    program = sim.command("build", ROOT / "sc_tests/check/rules.asc", f"-I{CASES}").stdout.strip()
    output = sim.folder / "out"
    child = subprocess.Popen(
        [ASCSIM, "run", program, "-o", output, "--", "endless", "fault"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # The handler is in place once the process catches the signal.
    while not catches_interrupts(child.pid):
        assert child.poll() is None
        time.sleep(0.02)
    time.sleep(0.3)
    os.kill(child.pid, signal.SIGINT)
    assert child.wait(30) == -signal.SIGINT
    report = json.loads((output / "report.json").read_text())
    assert report["interrupted"]
    (where,) = report["faults"]
    assert (where["severity"], where["block"]) == ("warning", 0)
    assert "fault && i != 0" in where["excerpt"] or "endless" in where["excerpt"]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--vdc"], "did you mean --vcd"), (["--threads", "0"], "from 1 to"), (["-o", "/proc/none"], "output folder")],
)
def test_bad_options_name_the_remedy(sim, options, message):
    result = sim.run(EXAMPLES / "add.asc", *options)
    assert result.status == 2
    assert message in result.stderr
