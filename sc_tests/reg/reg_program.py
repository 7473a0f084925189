"""Builds a program whose kernel copies an image into UB, runs some vector functions, and copies the image back."""

import numpy as np

PROLOGUE = """#include <fstream>
#include <iterator>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "host.h"
using namespace AscendC;
using namespace AscendC::Reg;
"""

EPILOGUE = """
__global__ __vector__ void Run(__gm__ uint8_t* image, uint32_t bytes) {
    GlobalTensor<uint8_t> gm;
    gm.SetGlobalBuffer(image, bytes);
    LocalTensor<uint8_t> local(TPosition::VECCALC, 0, bytes);
    __ubuf__ uint8_t* ub = (__ubuf__ uint8_t*)local.GetPhyAddr();
    DataCopy(local, gm, bytes);
    PipeBarrier<PIPE_ALL>();
    CALLS
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, local, bytes);
}

int main(int, char** argv) {
    std::ifstream in(argv[1], std::ios::binary);
    std::vector<uint8_t> image{std::istreambuf_iterator<char>(in), {}};
    test::Session session;
    test::Buffer<uint8_t> device(image);
    Run<<<1, nullptr, session.Stream()>>>(device.Data(), image.size());
    session.Wait();
    image = device.Read();
    std::ofstream(argv[2], std::ios::binary).write((const char*)image.data(), image.size());
}
"""


class Program:
    def __init__(self):
        self.lines = PROLOGUE.splitlines()
        self.calls = []

    def add(self, text):
        """Adds one line, and returns its number."""
        self.lines.append(text)
        return len(self.lines)

    def function(self, statements, offset=0):
        """Adds and calls a vector function of `ub`, a statement per line. Returns their line numbers."""
        name = f"Function{len(self.lines)}"
        self.add(f"__simd_vf__ void {name}(__ubuf__ uint8_t* ub) {{")
        numbers = [self.add(statement) for statement in statements]
        self.add("}")
        self.calls.append(f"asc_vf_call<{name}>(ub + {offset});")
        return numbers

    def run(self, sim, image, *options, platform="atlas-350"):
        """Returns the result, and the image afterwards if the program got that far."""
        source = sim.write("program.asc", "\n".join(self.lines) + EPILOGUE.replace("CALLS", " ".join(self.calls)))
        before, after = sim.folder / "before.bin", sim.folder / f"after{sim.runs}.bin"
        image.tofile(before)
        result = sim.run(source, "-p", platform, *options, "--", before, after)
        return result, np.fromfile(after, image.dtype) if after.exists() else None
