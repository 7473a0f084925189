"""Co-simulation against the same Verilated unit in a bare C++ loop, and the cost of a unit that stays idle."""

import subprocess
from pathlib import Path

from .common import BUILD, CASES, ROOT, SCRATCH, Ratio, Run, best, run, timed

ADD = CASES / "bench_add.asc"
BUSY = Path(__file__).with_suffix(".asc")
UNITS = {"vector": [], "fixpipe": ["-DCUBE"]}


def bare_rate(loop: Path, unit: str) -> float:
    recording = Path(run(BUSY, *UNITS[unit], "-DROUNDS=1", f"--record={unit}").report["recordings"][unit]["file"])
    command = next(line.split()[1] for line in recording.read_text().splitlines() if line.startswith("command "))
    arguments = [str(loop), str(BUILD / "lib" / f"libascsim_rtl_{unit}.so"), command, "800"]
    return max(float(subprocess.check_output(arguments)) for _ in range(3))


def rate(result: Run, unit: str) -> float:
    """The RTL's cycles per second of the whole launch, with the checker on."""
    return float(result.report["rtl"][unit]["rtl_cycles"]) / result.seconds


def measure() -> list[Ratio]:
    loop = Path(SCRATCH.name) / "cosim_loop"
    timed(["clang++-19", "-std=c++17", "-O2", f"-I{ROOT}", Path(__file__).with_name("cosim_loop.cpp"), "-o", loop])
    ratios = []
    for unit, defines in UNITS.items():
        inside = max(rate(run(BUSY, *defines, "-DROUNDS=100", f"--rtl={unit}"), unit) for _ in range(3))
        bare = bare_rate(loop, unit)
        ratios.append(Ratio(f"{unit} RTL in a kernel / in a bare loop", inside, bare, 0.5, True, "cycles/s"))

    sizes = ["-DCOUNT=1048576", "-DTILE=64"]
    idle = best(lambda: run(ADD, *sizes, "--rtl=fixpipe").seconds, 5)
    return [*ratios, Ratio("idle RTL unit / no RTL unit", idle, best(lambda: run(ADD, *sizes).seconds, 5), 1.05)]
