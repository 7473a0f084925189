"""A SIMT gather by random indices, checked and timed, against a native loop and against a tenth of its size."""

from pathlib import Path

from benchmarks.common import Ratio, run

PROGRAM = Path(__file__).with_suffix(".asc")
ELEMENTS = 16 << 20


def measure() -> list[Ratio]:
    whole, tenth = (
        run(PROGRAM, "-p", "atlas-350", "-X--enable-simt", "--", str(count)) for count in (ELEMENTS, ELEMENTS // 10)
    )
    native = float(whole.stdout.split("native=")[1].split()[0])
    return [
        Ratio("SIMT gather of 16 Mi elements / native loop", whole.seconds, native, 30),
        Ratio("SIMT gather, ten times the threads", whole.seconds, tenth.seconds, 12),
    ]
