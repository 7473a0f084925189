"""What a sweep adds to its points' own time, and what a second job gains. The sweep draws its plots."""

import os
import sys
import tempfile

from .common import ASCSIM, CASES, SCRATCH, Ratio, timed

PROGRAM = [str(CASES / "bench_add.asc"), f"-I{CASES}", "-DCOUNT=4194304"]
LATENCIES = [str(100 + 20 * i) for i in range(20)]
WIDTHS = [str(32 + 16 * i) for i in range(10)]


def sweep(jobs: int) -> float:
    grid = [
        f"--vary=hbm.latency_cycles={','.join(LATENCIES)}",
        f"--vary=paths.gm_to_ub.bytes_per_cycle={','.join(WIDTHS)}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        return timed([ASCSIM, "sweep", *PROGRAM, *grid, f"--jobs={jobs}", "-o", folder])


def measure() -> list[Ratio]:
    os.environ.setdefault("ASCSIM_PYTHON", sys.executable)
    timed([ASCSIM, "build", *PROGRAM])
    run = [str(ASCSIM), "run", *PROGRAM, "--threads=1", "-o", f"{SCRATCH.name}/point"]
    own = sum(
        timed([*run, f"--set=hbm.latency_cycles={latency}", f"--set=paths.gm_to_ub.bytes_per_cycle={width}"])
        for latency in LATENCIES
        for width in WIDTHS
    )
    one, two = sweep(1), sweep(2)
    return [
        Ratio("sweep of 200 points / the same runs one by one", one, own, 1.1),
        Ratio("sweep with one job / with two", one, two, 1.7, at_least=True),
    ]
