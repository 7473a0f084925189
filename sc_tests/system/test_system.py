"""What kernels print, the limits that they may break, and the APIs that are refused."""

import re
import struct
from pathlib import Path

import pytest

PRINTER = r"""
#include "kernel_operator.h"
#include "utils/debug/asc_dump.h"
using namespace AscendC;
__global__ __vector__ void Print() {
    LocalTensor<int16_t> x(TPosition::VECIN, 256, 16);
    for (int i = 0; i < 16; ++i) x.SetValue(i, i - 2);
    LocalTensor<half> y(TPosition::VECIN, 0, 16);
    y.SetValue(0, 1.5);
    AscendC::printf("%d %x %5.2f %s %u%% %d\n", int64_t{1} << 40, 255, y(0), "text", true);
    DumpTensor(y, 7, 1);
    const uint32_t shape[] = {2, 3};
    DumpTensor(x, 8, 5, ShapeInfo(2, shape));
    DumpAccChkPoint(x, 9, 0, 2);
    asc_dump((__ubuf__ int16_t*)x.GetPhyAddr(), 10, 1);
    x.Print(3);
    x.ToFile(FILE_NAME);
    PrintTimeStamp(65536);
    MetricsProfStart();
    MarkStamp<PIPE_V, 1>();
    MetricsProfStop();
    Trap();
}
int main() { Print<<<1>>>(); }
"""


def test_a_kernel_prints_and_traps(sim, tmp_path):
    saved = tmp_path / "x.bin"
    result = sim.run(sim.write("print.asc", PRINTER), f'-DFILE_NAME="{saved}"', "-DASCENDC_TIME_STAMP_ON")
    *lines, stamp = result.stdout.splitlines()
    assert lines == [
        "[AIV Block 0/1] 1099511627776 ff  1.50 text 1% %d",
        "DumpTensor: desc=7, addr=0, data_type=float16, position=UB, dump_size=1",
        "[1.500000]",
        "DumpTensor: desc=8, addr=100, data_type=int16, position=UB, dump_size=5",
        "[[-2,-1,0],",
        "[1,2,-]]",
        "DumpTensor: desc=9, addr=100, data_type=int16, position=UB, dump_size=2",
        "[-2, -1]",
        "DumpTensor: desc=10, addr=100, data_type=int16, position=UB, dump_size=1",
        "[-2]",
        "0000 : -2 -1 0",
    ]
    assert stamp.startswith("descId is 65536, rsv is 0, timeStamp is ")
    assert struct.unpack("16h", saved.read_bytes()) == tuple(range(-2, 14))
    assert [(fault["rule"], fault["line"]) for fault in result.faults] == [
        ("unsupported", PRINTER.splitlines().index("    MarkStamp<PIPE_V, 1>();") + 1),  # a warning on atlas-a2
        ("trap", PRINTER.splitlines().index("    Trap();") + 1),
    ]


def test_a_time_stamp_names_the_start_of_its_own_launch(sim):
    source = """#include "kernel_operator.h"
__global__ __vector__ void Stamp() {
    const int64_t first = AscendC::GetSystemCycle();
    while (AscendC::GetSystemCycle() < first + 100) AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::PrintTimeStamp(first);
}
int main() { Stamp<<<1>>>(); Stamp<<<1>>>(); }
"""
    result = sim.run(sim.write("stamps.asc", source), "-DASCENDC_TIME_STAMP_ON")
    stamps = [
        {name: int(value) for name, value in re.findall(r"(\w+) is (\d+)", line)} for line in result.stdout.splitlines()
    ]
    assert len(stamps) == 2 and stamps[0]["timeStamp"] < stamps[1]["entry"]
    for stamp in stamps:
        assert 0 < stamp["entry"] <= stamp["descId"] <= stamp["timeStamp"] - 100


def test_ascendc_dump_mutes_the_device_alone(sim):
    source = """#include "kernel_operator.h"
__global__ __vector__ void Print() { printf("bare %d", 1); AscendC::printf("qualified"); }
int main() { Print<<<1>>>(); printf("host"); }
"""
    assert sim.run(sim.write("muted.asc", source), "-DASCENDC_DUMP=0").stdout == "host"


TABLES = """
#include "host.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __cube__ void Load(__gm__ int32_t* numbers) {
    GlobalTensor<int32_t> gm;
    gm.SetGlobalBuffer(numbers);
    LocalTensor<int32_t> l1(TPosition::C1, 0, 128), bias(TPosition::C2, 0, 64), scales(TPosition::C2PIPE2GM, 0, 64);
    DataCopy(l1, gm, 128);
    PipeBarrier<PIPE_ALL>();
    DataCopy(bias, l1, DataCopyParams(2, 1, 1, 0));
    DataCopy(scales, l1, DataCopyParams(2, 1, 8, 1));
    DumpTensor(bias, 0, 32);
    DumpTensor(scales.ReinterpretCast<uint64_t>(), 1, 32);
}
int main() {
    std::vector<int32_t> numbers(128);
    for (int i = 0; i < 128; ++i) numbers[i] = i;
    Load<<<1>>>(test::Buffer<int32_t>(numbers).Data());
}
"""


def test_bias_and_scales_load_in_their_own_units(sim):
    _, bias, _, scales = sim.run(sim.write("tables.asc", TABLES)).stdout.splitlines()
    assert bias == str([*range(16), *range(24, 40)])
    assert scales == str([(i + 1 & 0x7FE0) << 32 | i for i in [*range(0, 32, 2), *range(64, 96, 2)]])


@pytest.mark.parametrize(
    ("header", "use", "api"),
    [
        ("simt_api/asc_simt.h", "int i = 2 * threadIdx.x;", "SIMT API"),
        ("lib/conv/conv3d/conv3d_api.h", "Conv3dApi::Conv3D<int> conv;", "convolution"),
        ("kernel_operator.h", "AscendC::Hccl<> hccl;", "communication"),
        ("kernel_operator.h", "SK_BIND(k, 0, k);", "SuperKernel"),
        ("acl/acl.h", "aclrtBinHandle binary;", "device binaries"),
    ],
)
def test_an_api_that_is_not_modelled_gets_one_message(sim, header, use, api):
    own = "void asc_own() {} template <typename Te> Te f() { asc_own(); }"
    source = sim.write("other.asc", f'#include "{header}"\n{own}\n__global__ void k() {{ {use} }}\n')
    result = sim.run(source)
    assert result.status == 3
    assert [(fault["rule"], fault["line"]) for fault in result.faults] == [("unsupported", 3)]
    assert api in result.faults[0]["message"]
    assert result.stderr.count("error:") == 1


MISUSE = Path(__file__).with_name("misuse.asc")
LIMITS = {
    "second_pipe": "queue",
    "many_buffers": "queue",
    "odd_offset": "alignment",
    "foreign_pool": "queue",
    "pool_of_17": "queue",
    "large_part": "queue",
    "large_twin": "queue",
    "configured_count": "queue",
    "configured_bytes": "queue",
    "in_place": "queue",
    "foreign_position": "parameter",
    "element_bounds": "bounds",
    "freed_element": "queue",
    "watched_vector": "trap",
    "watched_scalar": "trap",
    "watched_copy": "trap",
    "used_cores": "parameter",
    "small_workspace": "bounds",
    "pair_block": "parameter",
    "group_workspace": "alignment",
    "scalar_signal": "parameter",
    "atomic_line": "unsupported",
    "two_tilings": "parameter",
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_from_both_sides(sim, name):
    assert sim.run(MISUSE, "--", name).assert_passes().faults == []
    line = next(number for number, text in enumerate(MISUSE.read_text().splitlines(), 1) if text.endswith(f"// {name}"))
    result = sim.run(MISUSE, "--", name, "broken")
    assert [(fault["rule"], fault["line"]) for fault in result.faults] == [(LIMITS[name], line)], result.stderr


@pytest.mark.parametrize(
    ("rule", "severity"), [("bounds", "error"), ("uninitialized", "error"), ("alignment", "warning")]
)
def test_the_limits_of_the_ssbuffer(sim, rule, severity):
    program = MISUSE.with_name("ssbuffer.asc")
    line = next(
        number for number, text in enumerate(program.read_text().splitlines(), 1) if text.endswith(f"// {rule}")
    )
    faults = sim.run(program, "-p", "atlas-350", "--", rule).faults
    assert {(fault["rule"], fault["severity"]) for fault in faults} == {(rule, severity)}
    assert faults[0]["line"] == line
