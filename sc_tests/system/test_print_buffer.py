"""A dump that a card would drop draws a warning, unless aclInit's file makes room for it."""

import pytest

PROGRAM = """#include <cstdlib>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Dump(uint32_t count) {
    LocalTensor<int32_t> x(TPosition::VECIN, 0, count);
    Duplicate(x, 5, count);
    DumpTensor(x, 0, count);
}
int main(int argc, char** argv) {
    if (aclInit(argc > 2 ? argv[2] : nullptr) != ACL_SUCCESS) return 1;
    Dump<<<1>>>(std::atoi(argv[1]) / 4);
}
"""
KEY = '"simd_printf_fifo_size_per_core"'


def dump(sim, size, *configuration):
    result = sim.run(sim.write("dump.asc", PROGRAM), "--", size, *configuration)
    assert result.status == 0, result.stderr
    assert result.stdout.splitlines()[1] == str([5] * (size // 4))
    return result


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        (None, 30 * 1024),
        ('{"dump": {}}', 30 * 1024),
        (f"\ufeff{{\r\n{KEY}: 40000\r\n}}\r\n", 40000),
        (f"{{{KEY}: 1024}}", 1024),
    ],
)
def test_a_dump_beyond_the_buffer_is_a_warning(sim, settings, limit):
    configuration = [sim.write("配置 acl.json", settings)] if settings else []
    fitting = dump(sim, limit, *configuration)
    assert fitting.faults == [] and "warning" not in fitting.stderr
    (fault,) = dump(sim, limit + 4, *configuration).faults
    assert (fault["rule"], fault["severity"]) == ("capacity", "warning")
    assert fault["line"] == PROGRAM.splitlines().index("    DumpTensor(x, 0, count);") + 1
    assert f"{limit + 4} bytes" in fault["message"] and f"holds {limit}" in fault["message"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (None, "not a readable file"),
        (" " * (2**20 + 1), "at most 1 MiB"),
        ("{", "not a JSON object"),
        ("[" * 5000, "not a JSON object"),
        (f"{{{KEY}: 1023}}", "is 1023; give 1024..67108864"),
        (f'{{{KEY}: "big"}}', 'is "big"'),
    ],
    ids=["missing", "long", "cut off", "deep", "too small", "text"],
)
def test_an_unusable_file_is_named_and_leaves_the_default(sim, tmp_path, settings, reason):
    path = sim.write("acl.json", settings) if settings else tmp_path / "missing.json"
    result = dump(sim, 32 * 1024, path)
    assert f"aclInit ignores {path}: " in result.stderr and reason in result.stderr
    assert "holds 30720" in result.faults[0]["message"]
