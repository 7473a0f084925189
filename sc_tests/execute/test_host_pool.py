import subprocess
from pathlib import Path

from harness import ROOT


def test_host_threads_are_clean_under_thread_sanitizer(tmp_path):
    sources = [Path(__file__).with_name("host_pool_race.cpp"), ROOT / "models/execute/host_pool.cpp"]
    subprocess.run(
        ["clang++-19", "-std=c++17", "-fsanitize=thread", f"-I{ROOT}", *sources, "-o", tmp_path / "race"], check=True
    )
    done = subprocess.run([tmp_path / "race"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "PASS\n"), done.stderr
