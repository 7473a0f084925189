"""asctile: what a launch from Python costs, and how good its generated matmul is."""

import importlib
import os
import runpy
import sys
import time
from pathlib import Path

import numpy as np

from .common import BUILD, CASES, EXAMPLES, SCRATCH, Ratio, best, run

SIZE, TILE, BLOCKS, REPEATS = 1024, (128, 256, 64), 24, 10

# Does what a launch from Python does: copies the arrays in, runs the kernel and copies the result out.
HOST = f"""
#include <algorithm>
#include <chrono>
#include <vector>

#include "acl/acl.h"

int main() {{
    aclInit(nullptr);
    aclrtSetDevice(0);
    const size_t bytes[] = {{2 * {SIZE * SIZE}, 2 * {SIZE * SIZE}, 4 * {SIZE * SIZE}}};
    std::vector<char> host(bytes[2]);
    void* arrays[3];
    uint64_t arguments[] = {{0, 0, 0, {SIZE}, {SIZE}, {SIZE}}};
    for (int i = 0; i < 3; ++i) {{
        aclrtMalloc(&arrays[i], bytes[i], ACL_MEM_MALLOC_HUGE_FIRST);
        arguments[i] = reinterpret_cast<uint64_t>(arrays[i]);
    }}
    double seconds = 1e9;
    for (int repeat = 0; repeat < {REPEATS}; ++repeat) {{
        std::fill(host.begin(), host.end(), 0x2c);
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < 3; ++i) {{
            aclrtMemcpy(arrays[i], bytes[i], host.data(), bytes[i], ACL_MEMCPY_HOST_TO_DEVICE);
        }}
        asctile_launch({BLOCKS}, arguments);
        aclrtSynchronizeStream(nullptr);
        aclrtMemcpy(host.data(), bytes[2], arrays[2], bytes[2], ACL_MEMCPY_DEVICE_TO_HOST);
        seconds = std::min(seconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }}
    std::printf("seconds=%.6f\\n", seconds);
}}
"""


def measure() -> list[Ratio]:
    sys.path.insert(0, str(BUILD / "share" / "ascsim" / "python"))
    asctile = importlib.import_module("asc.experimental.asctile")
    os.environ["ASCSIM_OPTIONS"] = f"--brief -o '{SCRATCH.name}/asctile'"
    asctile.set_platform("Model", "atlas-a2")
    del os.environ["ASCSIM_OPTIONS"]

    matmul = runpy.run_path(str(EXAMPLES / "tile_matmul.py"))["matmul"]
    a, b = (np.full((SIZE, SIZE), 0x2C2C, np.uint16).view(np.float16) for _ in range(2))
    arguments = (a, b, np.zeros((SIZE, SIZE), np.float32), SIZE, SIZE, SIZE, TILE)
    generated_us = matmul[BLOCKS](*arguments).time_us
    written_us = run(CASES / "bench_gemm.asc").report["launches"][0]["time_us"]

    def launch() -> float:
        start = time.perf_counter()
        matmul[BLOCKS](*arguments)
        return time.perf_counter() - start

    program = Path(SCRATCH.name) / "generated.asc"
    program.write_text(matmul.source(*arguments) + HOST)
    from_cpp, from_python = run(program, "--brief").seconds, best(launch, REPEATS)
    importlib.import_module("ascsim.session").session().close()
    return [
        Ratio("asctile: cached launch / the same kernel from C++", from_python, from_cpp, 1.2),
        Ratio("asctile: matmul's simulated time / hand-written", generated_us, written_us, 1.3, unit="us"),
    ]
