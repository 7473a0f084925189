"""ascsim.load: what a cached launch from Python costs."""

import importlib
import os
import sys
import time
from pathlib import Path

import numpy as np

from .common import BUILD, CASES, SCRATCH, Ratio, best, run

SOURCE = CASES / "operators" / "from-python" / "scale.asc"
BLOCKS, REPEATS = 8, 20
SHAPES = [(1 << 16, 256), (1 << 20, 256), (1 << 22, 8192)]  # elements, and those of a tile

# Does what a launch from Python does: copies the arrays in, runs the kernel and copies the result out.
HOST = """
#include <algorithm>
#include <chrono>
#include <vector>

#include "acl/acl.h"

int main() {
    aclInit(nullptr);
    aclrtSetDevice(0);
    const size_t bytes = COUNT * sizeof(float);
    std::vector<float> x(COUNT, 1.5f), y(COUNT);
    float* arrays[2];
    double seconds = 1e9;
    for (float*& array : arrays) {
        aclrtMalloc(reinterpret_cast<void**>(&array), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    for (int repeat = 0; repeat < REPEATS; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        aclrtMemcpy(arrays[0], bytes, x.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
        aclrtMemcpy(arrays[1], bytes, y.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
        Scale<<<BLOCKS, nullptr, nullptr>>>(arrays[0], arrays[1], 2.0f, COUNT);
        aclrtSynchronizeStream(nullptr);
        aclrtMemcpy(y.data(), bytes, arrays[1], bytes, ACL_MEMCPY_DEVICE_TO_HOST);
        seconds = std::min(seconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::printf("seconds=%.6f\\n", seconds);
}
"""


def _ratio(count: int, tile: int) -> Ratio:
    os.environ["ASCSIM_OPTIONS"] = f"--brief -o '{SCRATCH.name}/python'"
    kernel = importlib.import_module("ascsim").load(SOURCE, defines={"TILE": tile}).Scale
    del os.environ["ASCSIM_OPTIONS"]
    x, y = np.full(count, 1.5, np.float32), np.zeros(count, np.float32)

    def launch() -> float:
        start = time.perf_counter()
        kernel[BLOCKS](x, y, 2.0, count)
        return time.perf_counter() - start

    program = Path(SCRATCH.name) / "scale.asc"
    program.write_text(SOURCE.read_text() + HOST)
    macros = f"-DTILE={tile}", f"-DCOUNT={count}", f"-DBLOCKS={BLOCKS}", f"-DREPEATS={REPEATS}"
    from_cpp, from_python = run(program, "--brief", *macros).seconds, best(launch, REPEATS)
    return Ratio(f"ascsim.load: launch / C++, {count} floats in tiles of {tile}", from_python, from_cpp, 1.2)


def measure() -> list[Ratio]:
    sys.path.insert(0, str(BUILD / "share" / "ascsim" / "python"))
    ratios = [_ratio(count, tile) for count, tile in SHAPES]
    importlib.import_module("ascsim.session").session().close()
    return ratios
