"""Input beyond a stated limit, and a missing tool, get one line with the remedy."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import EXAMPLES, ROOT


def assert_refused(done, message):
    assert done.returncode == 2, done.stderr
    (line,) = done.stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("key", "most", "more"),
    [("chip.cores", "256", "257"), ("ub.size_bytes", "64MiB", "65MiB"), ("hbm.size_bytes", "256GiB", "257GiB")],
)
def test_platform_limits_from_both_sides(sim, key, most, more):
    assert sim.command("platforms", f"--set={key}={most}").returncode == 0
    assert_refused(sim.command("platforms", f"--set={key}={more}"), f"{key} = {more} is not valid; the range is")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (1 << 20) + "\n", "1 MiB at most"),
        ("a." * 400_000 + "a = 1", "4096 dots at most"),
        ("a = " + ("{" + "a." * 2000 + "a = ") * 200 + "1" + "}" * 200, "4096 dots at most"),
        ("a = " + "[" * 400_000, "depth of 256"),
    ],
    ids=["size", "dotted key", "dotted keys in tables", "arrays"],
)
def test_a_huge_or_deep_platform_file(sim, text, message):
    assert_refused(sim.command("platforms", sim.write("chip.toml", text)), message)


def test_a_huge_or_deep_source(sim):
    deep = sim.write("deep.asc", "\nvoid f() {" + "__VEC_SCOPE__ {" * 30_000 + "}" * 30_001)
    assert_refused(sim.command("build", deep), "deep.asc:2: brackets may be nested 1024 deep at most")
    os.truncate(deep, (64 << 20) + 1)
    assert_refused(sim.command("build", deep), "64 MiB at most")


def test_a_deep_report(sim):
    report = sim.write("report.json", "[" * 1_000_000)
    assert_refused(sim.command("compare", report, report), "is not a whole report")


def test_too_many_sweep_points(sim):
    values = ",".join(map(str, range(317)))
    done = sim.command("sweep", EXAMPLES / "add.asc", f"--vary=-DA={values}", f"--vary=-DB={values}", "-o", sim.folder)
    assert_refused(done, "100489 points, and the limit is 100000")


def test_host_memory_given_to_a_kernel_as_gm(sim):
    result = sim.run(Path(__file__).with_name("runtime_calls.asc"), "--", "host")
    assert result.status == 3
    assert result.faults[0]["excerpt"].endswith("// <- here")
    assert "aclrtMalloc" in result.faults[0]["fix"]


def test_a_missing_python_or_numpy(sim, monkeypatch):
    bare = sim.folder / "bare"
    monkeypatch.setenv("ASCSIM_PYTHON", str(bare / "bin/python"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = ["run", EXAMPLES / "tile_softmax.py", "-o", sim.folder]
    assert_refused(sim.command(*command), "install Python 3.11")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    assert_refused(sim.command(*command), "lacks numpy: install it")


def test_a_missing_clang(sim, monkeypatch):
    monkeypatch.setenv("ASCSIM_CLANG", str(sim.folder / "clang++"))
    assert_refused(sim.command("build", EXAMPLES / "add.asc"), "apt install clang-19")


def test_a_missing_library(tmp_path):
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_tomlplusplus=ON"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    assert "toml++ is missing: install it (Debian: apt install libtomlplusplus-dev)" in done.stderr
