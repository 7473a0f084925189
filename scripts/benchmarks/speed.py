"""Full-size kernels against the host's own limits. Checks are on, with one thread unless stated."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.common import (
    ASCSIM,
    CASES,
    EXAMPLES,
    SCRATCH,
    Ratio,
    Run,
    baseline,
    best,
    one_thread,
    run,
    systemc_compile_seconds,
    timed,
)

MIB = 1 << 20
SEQUENCE = 8192


def gemm(size: int, *options: str) -> Run:
    shape = [f"-DGEMM_{side}={size}" for side in "MNK"]
    return run(CASES / "bench_gemm.asc", "-DVERIFY=0", *shape, "--threads", "1", *options)


def add(count: int, *options: str) -> Run:
    return run(CASES / "bench_add.asc", "-DVERIFY=0", f"-DCOUNT={count}", "--threads", "1", *options)


def instruction_seconds(blocks: int) -> float:
    result = add(4 * MIB, "-DTILE=64", f"-DBLOCKS={blocks}")
    return result.seconds / int(result.report["launches"][0]["instructions"])


def small_tile_seconds(count: int, *options: str) -> float:
    return best(lambda: add(count, "-DTILE=64", "-DBLOCKS=1", *options).seconds, 5)


def gemm_ratios() -> Iterator[Ratio]:
    small = best(lambda: gemm(1024).seconds)
    yield Ratio("GEMM 1024^3 / sgemm", small, baseline("sgemm", 1024), 2.5)
    yield Ratio("GEMM 1024^3, checked / unchecked", small, best(lambda: gemm(1024, "--no-check").seconds), 1.5)
    large = min((gemm(4096) for _ in range(3)), key=lambda result: result.seconds)
    yield Ratio("GEMM 4096^3 / sgemm", large.seconds, baseline("sgemm", 4096), 2.5)
    yield Ratio(
        "GEMM 4096^3, two threads / one", best(lambda: gemm(4096, "--threads", "2").seconds), large.seconds, 0.6
    )
    buffers = 4096**2 * 8 / MIB
    yield Ratio(
        "peak memory less 300 MiB / the buffers of GEMM 4096^3", large.peak_bytes / MIB - 300, buffers, 1.25, unit="MiB"
    )
    yield Ratio("GEMM 8192^3 with --no-data / sgemm", gemm(8192, "--no-data").seconds, baseline("sgemm", 8192), 0.7)


def attention_ratios() -> Iterator[Ratio]:
    def seconds(*options: str) -> float:
        arguments = ["-p", "atlas-350", "-DVERIFY=0", f"-DSEQUENCE={SEQUENCE}", "--threads", "1", *options]
        return best(lambda: run(CASES / "bench_attention.asc", *arguments).seconds, 2)

    script = Path(__file__).with_name("numpy_attention.py")
    numpy = float(subprocess.check_output([sys.executable, script, str(SEQUENCE)], env=one_thread()))
    checked = seconds()
    yield Ratio(f"attention of {SEQUENCE} / numpy", checked, numpy, 4)
    yield Ratio(f"attention of {SEQUENCE} with --no-data / numpy", seconds("--no-data"), numpy, 1.5)
    yield Ratio("attention, checked / unchecked", checked, seconds("--no-check"), 1.5)


def workload_ratios() -> Iterator[Ratio]:
    for title, name in ("Llama-3-8B's prefill", "llama-3-8b.json"), ("ResNet-50", "resnet50.csv"):
        # The first run compiles the kernels.
        seconds = min(run(EXAMPLES / "workloads" / name, "--no-data").seconds for _ in range(2))
        yield Ratio(f"{title} with --no-data / sgemm 4096^3", seconds, baseline("sgemm", 4096), 10)


def add_ratios() -> Iterator[Ratio]:
    yield Ratio("add of 16 Mi / a native loop", best(lambda: add(16 * MIB).seconds, 5), baseline("add", 16 * MIB), 10)
    for cores, blocks, limit in (("one core", 1, 6), ("48 cores", 48, 6)):
        seconds = best(partial(instruction_seconds, blocks))
        yield Ratio(f"an instruction on {cores} / an SC_THREAD wait", seconds, baseline("wait"), limit)
    whole = small_tile_seconds(5 * MIB)
    yield Ratio("ten times the instructions / the smaller run", whole, small_tile_seconds(MIB // 2), 12)
    yield Ratio("small tiles, checked / unchecked", whole, small_tile_seconds(5 * MIB, "--no-check"), 1.5)


def start_up_ratios() -> Iterator[Ratio]:
    tiny = Path(SCRATCH.name) / "tiny.asc"
    tiny.write_text("__global__ __vector__ void k() {}\nint main() { k<<<1>>>(); }\n")
    seconds = best(lambda: run(tiny).process_seconds)
    yield Ratio("a cached tiny run / compiling <systemc>", seconds, systemc_compile_seconds(), 0.1)
    compile_add = [str(ASCSIM) + "-cc", "-c", str(EXAMPLES / "add.asc"), "-o", str(Path(SCRATCH.name) / "add.o")]
    yield Ratio(
        "compiling add.asc / compiling <systemc>", best(lambda: timed(compile_add)), systemc_compile_seconds(), 2
    )


def measure() -> Iterator[Ratio]:
    yield from gemm_ratios()
    yield from attention_ratios()
    yield from workload_ratios()
    yield from add_ratios()
    yield from start_up_ratios()
    demo = run(EXAMPLES / "fused_matmul.asc")
    rate = demo.report["launches"][0]["cycles"] / demo.process_seconds
    print(f"     the demo: {rate:.0f} cycles a second, whole process")
