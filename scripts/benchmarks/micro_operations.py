"""One micro-operation of a vector function, checked and timed, against a bare SystemC thread switch."""

from functools import partial
from pathlib import Path

from benchmarks.common import Ratio, baseline, best, run

PROGRAM = Path(__file__).with_suffix(".asc")


def seconds_each(kind: int) -> float:
    done = run(PROGRAM, "-p", "atlas-350", "--", str(kind))
    return done.seconds / int(done.stdout.split("operations=")[1].split()[0])


def measure() -> list[Ratio]:
    ratios = []
    for kind, name in enumerate(("add", "GELU")):
        each = best(partial(seconds_each, kind))
        label = f"micro-operation of {name} ({1e-6 / each:.1f} million/s) / thread switch"
        ratios.append(Ratio(label, each * 1e9, baseline("wait") * 1e9, 2, unit="ns"))
    return ratios
