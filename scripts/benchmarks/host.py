"""The host's calls cost the same however many came before."""

from pathlib import Path

from .common import SCRATCH, Ratio, best, run

PROGRAM = """#include "host.h"
#include "kernel_operator.h"
__global__ __vector__ void Touch(__gm__ int32_t* word) { *word += 1; }
int main(int, char** argv) {
    test::Session session;
    aclrtStream streams[2] = {session.Stream(), nullptr};
    for (int i = 0; i < std::atoi(argv[1]); ++i) {
        void* block = nullptr;
        test::Require(aclrtMalloc(&block, 256, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
        if (argv[2] != nullptr) {
            aclrtMemsetAsync(block, 256, 0, 256, streams[i % 2]);
            Touch<<<1, nullptr, streams[i % 2]>>>(static_cast<int32_t*>(block));
        }
    }
}
"""


def seconds(count: int, *words: str) -> float:
    program = Path(SCRATCH.name) / "calls.asc"
    program.write_text(PROGRAM)
    return best(lambda: run(program, "--brief", "--", str(count), *words).process_seconds)


def measure() -> list[Ratio]:
    return [
        Ratio("25,000 calls of aclrtMalloc / 2,500", seconds(25000), seconds(2500), 15),
        Ratio("10,000 launches on two streams, never awaited / 1,000", seconds(10000, "go"), seconds(1000, "go"), 15),
    ]
