"""A call, overload, type or mode that the reference does not list for a product is reported at the user's line."""

import pytest

PRODUCTS = ["atlas-training", "atlas-inference", "atlas-200i-a2", "atlas-a2", "atlas-350"]

# A letter per product, read from the call's page: E is an error, w a warning, a dot nothing, and a space is not tried.
CALLS = [
    ("E....", "SetMaskCount();"),
    ("w....", "SetMaskNorm();"),
    ("w....", "ResetMask();"),
    ("w.w..", "InitSocState();"),
    ("w.w..", "sink = GetTaskRatio();"),
    ("www..", "sink = GetSubBlockIdx();"),
    ("www..", "sink = GetSystemCycle();"),
    ("w.w..", "sink = GetBitCount<1>(sink);"),
    ("w.w..", "sink = Cast<float, int32_t, RoundMode::CAST_RINT>(sink);"),
    (".....", "sink = CeilDivision(sink, 3);"),
    ("wwww.", "sink = NumericLimits<int16_t>::Max();"),
    ("wwww.", "Gm<half>().ReinterpretCast<float>();"),
    (".....", "Ub<half>().ReinterpretCast<float>();"),
    ("www..", "Gm<half>().SetL2CacheHint(CacheMode::CACHE_MODE_NORMAL);"),
    ("..w..", "GetSysWorkSpacePtr();"),
    ("ww...", "DataSyncBarrier<MemDsbT::ALL>();"),
    ("w....", "DataCacheCleanAndInvalid<half, CacheLine::SINGLE_CACHE_LINE>(Gm<half>());"),
    ("EEE..", "sink = ReadGmByPassDCache((__gm__ int32_t*)memory);"),
    ("EE...", "SetStoreAtomicConfig<AtomicDtype::ATOMIC_F16, AtomicOp::ATOMIC_SUM>();"),
    ("..E  ", "SyncAll(Gm<int32_t>()[4096], Ub<int32_t>());"),
    ("..E..", "Ub<uint8_t>() = Ub<half>(1) < Ub<half>(2);"),
    (" E . ", "GetReduceRepeatMaxMinSpr(value, value);"),
    (" . E ", "GetReduceRepeatMaxMinSpr(value);"),
    ("E.EEE", "BroadCastVecToMM(At<float>(TPosition::CO1), Ub<float>(), 1, 1, 0, 0);"),
    ("EEEE.", "MmadBitModeParams packed;"),
]
FORMS = [
    ("EE...", "DataCopy(Ub<bfloat16_t>(), Gm<bfloat16_t>(), 16);"),
    ("EEEE.", "DataCopy(Ub<fp8_e5m2_t>(), Gm<fp8_e5m2_t>(), 32);"),
    (".....", "DataCopy(Ub<int64_t>(), Gm<int64_t>(), 4);"),
    ("EE...", "Holder{Ub<bfloat16_t>(), Gm<bfloat16_t>()}.Load();"),
    ("EEE..", "DataCopyPad(Gm<int64_t>(), Ub<int64_t>(), DataCopyExtParams(1, 8, 0, 0, 0));"),
    ("..w..", "DataCopy(Ub<half>(), Ub<half>(1), 16);"),
    ("..w..", "DataCopy(At<half>(TPosition::A1), Gm<half>(), 16);"),
    ("E.E..", "DataCopy(Ub<half>(), Gm<half>(), rows);"),
    ("EE ..", "DataCopy(At<int8_t>(TPosition::A1), Gm<int8_t>(), rows);"),
    ("EEEE.", "DataCopy<half, true>(At<half>(TPosition::A1), Gm<half>(), Nd2NzParams(1, 16, 4, 0, 4, 16, 1, 0));"),
    ("EEwww", "LoadDataWithTranspose(At<int16_t>(TPosition::B2), At<int16_t>(TPosition::B1), square);"),
    ("    .", "SetLoadDataRepeatWithStride({0, 1, 0, 2});"),
    ("    .", "LoadDataWithStride(Right<int8_t>(), At<int8_t>(TPosition::B1), windows);"),
    ("....w", "Cast(Ub<float>(), Ub<int32_t>(1), RoundMode::CAST_NONE, 64);"),
    ("EE...", "Cast(Ub<float>(), Ub<int32_t>(1), RoundMode::CAST_RINT, 64);"),
    (".....", "Cast(Ub<int8_t>(), Ub<half>(1), RoundMode::CAST_NONE, 64);"),
    ("EEEE.", "Exp<float, kExact>(Ub<float>(), Ub<float>(1), 64);"),
    (".....", "Exp(Ub<float>(), Ub<float>(1), 64);"),
    ("EE.EE", "Gather(Ub<int8_t>(), Ub<int8_t>(1), Zeros(), 0, uint64_t{8}, 1, 8);"),
    ("EE.E.", "Gather(Ub<int8_t>(), Ub<int8_t>(1), Zeros(), 0, 8);"),
    ("Ewww.", "Transpose(Ub<half>(), Ub<half>(1), Ub<uint8_t>(2), TransposeParamsExt());"),
    (".....", "Transpose(Ub<half>(), Ub<half>(1));"),
    ("wwwww", "Compare(Ub<uint16_t>(), Ub<half>(1), Ub<half>(2), CMPMODE::LT, 128);"),
    ("E.EEE", "Mmad(At<int32_t>(TPosition::CO1), Left<uint8_t>(), Right<uint8_t>(), product);"),
    (".EEEE", "Mmad(At<uint32_t>(TPosition::CO1), Left<uint8_t>(), Right<uint8_t>(), product);"),
    ("EE...", "Mmad(At<float>(TPosition::CO1), Left<half>(), Right<half>(), At<float>(TPosition::C2), product);"),
    ("EEE..", "Mmad(At<float>(TPosition::CO1), Left<half>(), Right<half>(), aligned);"),
]
# These are built on calls and modes that the tables above refuse.
LIBRARY = [
    (" ....", "Floor(Ub<float>(), Ub<float>(1), Ub<uint8_t>(2), 64);"),
    ("   ..", "Power(Ub<int32_t>(), Ub<int32_t>(1), 2, At<uint8_t>(TPosition::VECCALC, 16384, 32768), 8);"),
]
CASES = CALLS + FORMS + LIBRARY

HEAD = """#include "host.h"
#include "kernel_operator.h"
using namespace AscendC;
__gm__ uint8_t* memory;
volatile int64_t sink = 1;
constexpr ExpConfig kExact{ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
template <typename T> __aicore__ LocalTensor<T> At(TPosition position, uint32_t address = 0, uint32_t bytes = 1024) {
    return LocalTensor<T>(position, address, bytes / sizeof(T));  // placed
}
template <typename T> __aicore__ LocalTensor<T> Ub(int slot = 0) { return At<T>(TPosition::VECIN, 4096 * slot, 4096); }
template <typename T> __aicore__ LocalTensor<T> Left() { return At<T>(TPosition::A2); }
template <typename T> __aicore__ LocalTensor<T> Right() { return At<T>(TPosition::B2); }
template <typename T> __aicore__ GlobalTensor<T> Gm() {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)memory);
    return tensor;
}
__aicore__ LocalTensor<uint32_t> Zeros() {
    Duplicate(Ub<uint32_t>(3), 0, 256);
    PipeBarrier<PIPE_ALL>();
    return Ub<uint32_t>(3);
}
// The call reads its tensors through a pointer, which makes instrumented loads inside it.
struct Holder {
    LocalTensor<bfloat16_t> to;
    GlobalTensor<bfloat16_t> from;
    __aicore__ void Load();
};
__global__ __mix__(1, 1) void Kernel(__gm__ uint8_t* start) {
    memory = start;
    half value;
    const Nd2NzParams rows(1, 16, 32, 0, 32, 16, 1, 0);
    const LoadData2dTransposeParams square(0, 1, 1, 0, 0);
    const uint8_t pads[4] = {};
    const LoadData3DParamsV2<int8_t> windows(pads, 1, 32, 32, 32, 32, 0, 0, 1, 1, 1, 1, 1, 1, false, false, 0);
    MmadParams product(16, 16, 32, 0, false, false), aligned = product;
    aligned.kDirectionAlign = true;
"""
TAIL = """}
int main() {
    void* start = nullptr;
    aclrtMalloc(&start, 65536, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(start, 65536, 0, 65536);
    Kernel<<<1>>>((uint8_t*)start);
}
"""
LOAD = "__attribute__((noinline)) __aicore__ void Holder::Load() { DataCopy(to, from, 16); }"


def run(sim, platform, statements, *options):
    """Gives the result, and its faults with the statement that each is at."""
    text = HEAD + "".join(f"{statement}\n" for statement in statements) + TAIL + LOAD + "\n"
    result = sim.run(sim.write("products.asc", text), "-p", platform, "--keep-going", *options)
    assert result.status in (0, 3), result.stderr
    faults = [fault for fault in result.faults if fault["rule"] == "unsupported"]
    return result, [(text.splitlines()[fault["line"] - 1], fault) for fault in faults]


@pytest.mark.parametrize("platform", PRODUCTS)
def test_each_call_gets_the_verdict_of_its_page(sim, platform):
    verdicts = {statement: letters[PRODUCTS.index(platform)] for letters, statement in CASES}
    tried = [statement for statement, letter in verdicts.items() if letter != " "]
    _, faults = run(sim, platform, tried)
    found = dict.fromkeys(tried, ".")
    for statement, fault in faults:
        if not statement.endswith("// placed"):
            key = next(case for case in tried if "Holder" in case) if statement == LOAD else statement
            found[key] = "E" if fault["severity"] == "error" or found[key] == "E" else "w"
            assert platform in fault["message"]
            assert "; it is available on " in fault["message"] or "; no product has it" in fault["message"]
            assert fault["fix"]
    assert found == {statement: verdicts[statement] for statement in tried}


def test_a_warning_comes_once_and_the_run_passes(sim):
    result, faults = run(sim, "atlas-a2", ["sink = GetUBSizeInBytes();", "sink = 2 * GetUBSizeInBytes();"])
    assert result.status == 0
    assert [(statement, fault["message"]) for statement, fault in faults] == [
        (
            "sink = GetUBSizeInBytes();",
            "GetUBSizeInBytes runs here, but is not listed for atlas-a2; it is available on atlas-350",
        )
    ]


def test_a_function_of_the_users_may_share_a_name(sim):
    source = """#include "kernel_operator.h"
namespace AscendC { __aicore__ inline int Nop(int value) { return value; } }
__global__ __vector__ void Kernel() { AscendC::Nop(1); }
int main() { Kernel<<<1>>>(); }
"""
    result = sim.run(sim.write("own.asc", source), "-p", "atlas-a2")
    assert (result.status, result.faults) == (0, [])


@pytest.mark.parametrize(
    ("platform", "statement", "call", "products"),
    [
        ("atlas-350", "SetLoadDataBoundary(0);", "SetLoadDataBoundary", "atlas-a2, atlas-a3, atlas-inference"),
        ("atlas-a2", "SyncAll<true, kPipes>();", "SyncAll with a SyncAllConfig", "atlas-350"),
        ("atlas-inference", "SetAtomicMax<half>();", "SetAtomicMax", "atlas-350, atlas-a2, atlas-a3"),
    ],
)
def test_a_call_without_its_hardware_stops_the_kernel(sim, platform, statement, call, products):
    pipes = "static constexpr SyncAllConfig kPipes{PIPE_MTE3, PIPE_MTE2};"
    result, faults = run(sim, platform, [pipes, statement, 'AscendC::printf("went on");'])
    assert [(at, fault["message"]) for at, fault in faults] == [
        (statement, f"{call} does not exist on {platform}; it is available on {products}")
    ]
    assert "went on" not in result.stdout


@pytest.mark.parametrize(
    ("statement", "message", "fix"),
    [
        (
            "LoadData(Left<half>(), At<half>(TPosition::A1), LoadData2DParamsV2());",
            "LoadData with these parameters does not exist",
            "__NPU_ARCH__",
        ),
        (
            "DataCopy(At<half>(TPosition::A1), Ub<half>(), 16);",
            "DataCopy needs a path from UB to L1",
            "__kfc_workspace__",
        ),
    ],
)
def test_a_call_that_works_in_another_form_says_so(sim, statement, message, fix):
    _, faults = run(sim, "atlas-a2", [statement])
    at, fault = faults[0]
    assert at == statement and fault["message"].startswith(message) and fix in fault["fix"]


def test_silence_lets_an_unlisted_call_run(sim):
    result, faults = run(sim, "atlas-training", ["SetMaskCount();", "SetMaskNorm();"], "--silence", "unsupported")
    assert (result.status, faults) == (0, [])
