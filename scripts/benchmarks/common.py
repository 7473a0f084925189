"""What the benchmarks share. Each figure is a ratio of two measurements of one run."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASCSIM_BUILD", ROOT / "build"))
ASCSIM = BUILD / "bin" / "ascsim"
CASES = ROOT / "sc_tests" / "cases"
EXAMPLES = ROOT / "kernels" / "examples"
SCRATCH = tempfile.TemporaryDirectory(prefix="ascsim-bench-")


@dataclass
class Ratio:
    name: str
    measured: float
    baseline: float
    limit: float
    at_least: bool = False  # the limit is a floor, not a ceiling
    unit: str = "s"

    @property
    def value(self) -> float:
        return self.measured / self.baseline

    @property
    def holds(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit


@dataclass
class Run:
    seconds: float  # launch to synchronise if the program prints `seconds=`, else the whole process
    process_seconds: float
    peak_bytes: int
    report: dict[str, Any]
    stdout: str


def timed(command: Sequence[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT)
    return time.perf_counter() - start


def best(measure: Callable[[], float], repeats: int = 3) -> float:
    return min(measure() for _ in range(repeats))


def run(program: Path, *options: str) -> Run:
    """`ascsim run`, after building, so that the compiler's time and memory do not count."""
    arguments = [str(program), "-o", str(Path(SCRATCH.name) / "out"), *options]
    if program.suffix == ".asc":
        arguments.insert(1, f"-I{CASES}")
        timed([ASCSIM, "build", *arguments[: arguments.index("--") if "--" in arguments else None]])
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen([ASCSIM, "run", *arguments], stdout=out, stderr=errors, cwd=ROOT)
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        stdout = out.read()
        if status != 0:
            raise RuntimeError(f"ascsim run {' '.join(arguments)} failed:\n{stdout}{errors.read()}")
    printed = re.search(r"seconds=([0-9.]+)", stdout)
    report = json.loads((Path(SCRATCH.name) / "out" / "report.json").read_text())
    return Run(float(printed[1]) if printed else elapsed, elapsed, usage.ru_maxrss * 1024, report, stdout)


@cache
def _baselines() -> Path:
    program = Path(SCRATCH.name) / "baselines"
    source = Path(__file__).with_name("baselines.cpp")
    timed(["clang++-19", "-std=c++17", "-O3", "-march=native", source, "-lopenblas", "-lsystemc", "-o", program])
    return program


def one_thread() -> dict[str, str]:
    """The environment of a baseline."""
    # These two variables would make OpenBLAS run a slower kernel than the host's best.
    environment = {
        key: value for key, value in os.environ.items() if key not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    }
    return environment | {"OPENBLAS_NUM_THREADS": "1", "SYSTEMC_DISABLE_COPYRIGHT_MESSAGE": "1"}


def baseline(kind: str, size: int = 0) -> float:
    """Seconds for `sgemm N` on one thread, a native `add N`, or one bare SC_THREAD timed `wait`.

    It is measured anew beside each figure, since the speed of a shared host drifts within minutes.
    """
    return float(subprocess.check_output([_baselines(), kind, str(size)], env=one_thread(), text=True).split()[-1])


@cache
def systemc_compile_seconds() -> float:
    """Compiling a file that only includes <systemc> and <tlm>."""
    source = Path(SCRATCH.name) / "empty.cpp"
    source.write_text("#include <systemc>\n#include <tlm>\n")
    return best(lambda: timed(["clang++-19", "-std=c++17", "-O2", "-c", source, "-o", source.with_suffix(".o")]))
