"""A table of cases becomes one program. Each case reads inputs in UB, and writes a slot of its own there."""

import numpy as np

UNTOUCHED = 0x3C  # a finite number in every type
GROUP = 8

PROGRAM = """#include <fstream>
#include <iterator>
#include "c_api/asc_simd.h"
#include "host.h"
FUNCTIONS
__global__ __vector__ void Run(__gm__ uint8_t* image) {
    __ubuf__ uint8_t in[INPUTS], out[SLOTS];
    asc_init();
    asc_copy_gm2ub_sync(in, image, INPUTS);
    SETUP
    image += INPUTS;
#define RUN(group) asc_copy_gm2ub_sync(out, image, SLOTS); group(in, out); asc_sync(); \\
    asc_copy_ub2gm_sync(image, out, SLOTS); image += SLOTS;
CALLS
}

int main(int, char** argv) {
    std::ifstream in(argv[1], std::ios::binary);
    std::vector<uint8_t> image{std::istreambuf_iterator<char>(in), {}};
    test::Session session;
    test::Buffer<uint8_t> device(image);
    Run<<<1, nullptr, session.Stream()>>>(device.Data());
    image = device.Read();
    std::ofstream(argv[1], std::ios::binary).write((const char*)image.data(), image.size());
}
"""


class Table:
    def __init__(self, platform, qualifier, slot, setup="", ending=""):
        self.platform, self.qualifier, self.slot, self.setup, self.ending = platform, qualifier, slot, setup, ending
        self.inputs = b""
        self.cases = []

    def place(self, values, name):
        """Adds an input, and returns its pointer as C++."""
        pointer = f"((__ubuf__ {name}*)(in + {len(self.inputs)}))"
        self.inputs += values.tobytes() + bytes(-values.nbytes % 32)
        return pointer

    def blank(self, dtype):
        return np.full(self.slot, UNTOUCHED, np.uint8).view(dtype)

    def scattered(self, positions, values):
        """The slot, with `values` at these elements only."""
        result = self.blank(values.dtype)
        result[positions] = values
        return result

    def add(self, name, code, expected, tolerance=0):
        """`code` writes through `y`, which points to elements of the type `name`."""
        self.cases.append((name, code, np.ascontiguousarray(expected).ravel(), tolerance))

    def source(self):
        functions = []
        for first in range(0, len(self.cases), GROUP):
            blocks = [
                f"{{ auto* y = (__ubuf__ {name}*)(out + {i * self.slot}); {code} {self.ending} }}\n"
                for i, (name, code, _, _) in enumerate(self.cases[first : first + GROUP])
            ]
            head = f"{self.qualifier} inline void Group{len(functions)}(__ubuf__ uint8_t* in, __ubuf__ uint8_t* out)"
            functions.append(f"{head} {{\n{''.join(blocks)}}}\n")
        text = PROGRAM.replace("INPUTS", str(len(self.inputs))).replace("SLOTS", str(GROUP * self.slot))
        calls = "\n".join(f"RUN(Group{i})" for i in range(len(functions)))
        return text.replace("SETUP", self.setup).replace("CALLS", calls).replace("FUNCTIONS", "".join(functions))

    def check(self, sim):
        slots = -(-len(self.cases) // GROUP) * GROUP
        image = sim.folder / "image.bin"
        image.write_bytes(self.inputs + bytes([UNTOUCHED]) * self.slot * slots)
        result = sim.run(sim.write("cases.asc", self.source()), "-p", self.platform, "--", image)
        assert result.status == 0 and not result.faults, result.stderr
        outputs = np.fromfile(image, np.uint8, offset=len(self.inputs)).reshape(slots, self.slot)
        wrong = []
        for (_, code, expected, tolerance), output in zip(self.cases, outputs, strict=False):
            got = output[: expected.nbytes].view(expected.dtype)
            differs = ~np.isclose(got, expected, rtol=tolerance, atol=0) if tolerance else got != expected
            if differs.any() or (output[expected.nbytes :] != UNTOUCHED).any():
                at = np.flatnonzero(differs)[:6]
                wrong.append(f"{code}\n  at {at}: {got[at]}, not {expected[at]}")
        assert not wrong, "\n".join(wrong)
