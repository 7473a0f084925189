"""Full-size kernels against the host's own limits. Checks are on, with one thread unless stated."""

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
    run,
    systemc_compile_seconds,
    timed,
)

MIB = 1 << 20


def gemm(size: int, *options: str) -> Run:
    shape = [f"-DGEMM_{side}={size}" for side in "MNK"]
    return run(CASES / "bench_gemm.asc", "-DVERIFY=0", *shape, "--threads", "1", *options)


def add(count: int, *options: str) -> Run:
    return run(CASES / "bench_add.asc", "-DVERIFY=0", f"-DCOUNT={count}", "--threads", "1", *options)


def instruction_seconds(blocks: int) -> float:
    result = add(4 * MIB, "-DTILE=64", f"-DBLOCKS={blocks}")
    return result.seconds / int(result.report["launches"][0]["instructions"])


def measure() -> list[Ratio]:
    small = best(lambda: gemm(1024).seconds)
    large = gemm(4096)
    tenth, whole = (add(count, "-DTILE=64", "-DBLOCKS=1") for count in (512 * 1024, 5 * MIB))
    compile_add = [str(ASCSIM) + "-cc", "-c", str(EXAMPLES / "add.asc"), "-o", str(Path(SCRATCH.name) / "add.o")]
    tiny = Path(SCRATCH.name) / "tiny.asc"
    tiny.write_text("__global__ __vector__ void k() {}\nint main() { k<<<1>>>(); }\n")
    demo = run(EXAMPLES / "fused_matmul.asc")
    rate = demo.report["launches"][0]["cycles"] / demo.process_seconds
    print(f"     the demo: {rate:.0f} cycles a second, whole process")
    return [
        Ratio("GEMM 1024^3 / sgemm", small, baseline("sgemm", 1024), 5),
        Ratio("GEMM 4096^3 / sgemm", large.seconds, baseline("sgemm", 4096), 3),
        Ratio("GEMM 8192^3 with --no-data / sgemm", gemm(8192, "--no-data").seconds, baseline("sgemm", 8192), 1),
        Ratio("add of 16 Mi / a native loop", best(lambda: add(16 * MIB).seconds), baseline("add", 16 * MIB), 10),
        Ratio(
            "an instruction on one core / an SC_THREAD wait", best(lambda: instruction_seconds(1)), baseline("wait"), 10
        ),
        Ratio(
            "an instruction on 48 cores / an SC_THREAD wait",
            best(lambda: instruction_seconds(48)),
            baseline("wait"),
            20,
        ),
        Ratio("GEMM 4096^3, two threads / one", gemm(4096, "--threads", "2").seconds, large.seconds, 0.7),
        Ratio("ten times the instructions / the smaller run", whole.seconds, tenth.seconds, 12),
        Ratio("GEMM 1024^3, checked / unchecked", small, best(lambda: gemm(1024, "--no-check").seconds), 2),
        Ratio(
            "small tiles, checked / unchecked",
            whole.seconds,
            add(5 * MIB, "-DTILE=64", "-DBLOCKS=1", "--no-check").seconds,
            2,
        ),
        Ratio(
            "peak memory less 300 MiB / the buffers of GEMM 4096^3",
            large.peak_bytes / MIB - 300,
            4096**2 * 8 / MIB,
            1.25,
            unit="MiB",
        ),
        Ratio(
            "a cached tiny run / compiling <systemc>",
            best(lambda: run(tiny).process_seconds),
            systemc_compile_seconds(),
            0.1,
        ),
        Ratio(
            "compiling add.asc / compiling <systemc>", best(lambda: timed(compile_add)), systemc_compile_seconds(), 2
        ),
    ]
