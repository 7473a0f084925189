"""What the compiler reads from a program's meaning: its two sides, the limits of device code, and a kernel's type."""

import re
import subprocess

import pytest
from harness import BUILD

MAIN = """#include <cstdio>
#include "acl/acl.h"
int main() {
    int* out;
    int got;
    aclrtMalloc((void**)&out, 64, ACL_MEM_MALLOC_HUGE_FIRST);
    %s;
    aclrtSynchronizeDevice();
    aclrtMemcpy(&got, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%%d", got);
}
"""


def compile_text(sim, text, *flags):
    command = [BUILD / "bin" / "ascsim-cc", sim.write("source.asc", text), *flags]
    return subprocess.run(command, cwd=sim.folder, capture_output=True, text=True)


def marked_lines(text):
    return [number for number, line in enumerate(text.splitlines(), 1) if "// <-" in line]


def reported_lines(output, kind):
    return sorted(int(number) for number in re.findall(rf"source\.asc:(\d+): {kind}", output))


LIMITS = """#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <tuple>
#include <typeinfo>
#include "acl/acl.h"
int set_by_host, only_the_devices, table[2] = {1, 2};
extern int elsewhere;
extern __gm__ int in_gm;
int Host(int x) { return x; }
const int kLate = Host(1);  // <-
constexpr int Constant(int x) { return x + 1; }
struct Base { __aicore__ virtual int Get() { return 1; } };
struct Heir : virtual std::true_type {};
struct Hosted { Hosted() { puts(""); } };
struct Plain { int a = 1; };
template <typename T> struct Late { int Get(); };
template <typename T> __aicore__ int Late<T>::Get() { return 1; }
template <typename T> __aicore__ int Calls(T x) { return Host(x); }  // <-
__aicore__ inline int NeverUsed() { return Host(1); }
__host__ __aicore__ inline int Both() { return Host(2); }  // <-
__aicore__ inline int Device() { return 3; }
__global__ __vector__ void WithText(std::string text) {}  // <-
__global__ __vector__ void Kernel(__gm__ int* out) {
    *out = Constant(*out) + std::min(*out, 2) + abs(*out) + sizeof(Host(1)) + Plain().a + Late<int>().Get();
    *out = Calls(1) + Both() + kLate + in_gm + table[1] + ++only_the_devices + [] { return Device(); }();
    if constexpr (false) { Host(1); }
    new (out) int(printf("x"));
    Base base;  // <-
    Heir heir;  // <-
    Hosted hosted;  // <-
    out = new int;  // <-
    out = (int*)malloc(4);  // <-
    *out = *typeid(*out).name();  // <-
    fopen("x", "r");  // <-
    std::tuple<int> one(*out);  // <-
    std::sort(out, out + 2);  // <-
    *out = std::exp(1.0 * *out);  // <-
    aclrtFree(out);  // <-
    *out = set_by_host;  // <-
    *out = elsewhere;  // <-
}
int main() {
    set_by_host = table[0] + Both();
    Kernel(nullptr);  // <-
    return Device();  // <-
}
"""


def test_each_limit_of_device_code_is_refused_at_its_line_and_nothing_else_is(sim):
    done = compile_text(sim, LIMITS, "-fsyntax-only")
    assert done.returncode == 3, done.stderr
    assert reported_lines(done.stderr, r"error: .* \[unsupported\]") == marked_lines(LIMITS), done.stderr


def test_the_cpu_mode_has_no_such_limits(sim):
    done = compile_text(sim, LIMITS, "-fsyntax-only", "-DASCENDC_CPU_DEBUG")
    assert done.returncode == 0, done.stderr


def test_recursion_that_remains_is_refused_and_a_large_frame_draws_a_warning(sim):
    text = """__aicore__ inline int Gcd(int a, int b) { return b == 0 ? a : Gcd(b, a % b); }
__aicore__ inline int Tree(int n) { return n < 2 ? n : Tree(n - 1) * 3 + Tree(n - 2); }  // <-
__global__ __vector__ void Kernel(__gm__ int* out) { *out = Gcd(out[0], out[1]) + Tree(out[2]); }
"""
    done = compile_text(sim, text, "-c")
    assert (done.returncode, reported_lines(done.stderr, "error")) == (3, marked_lines(text)), done.stderr
    text = """__aicore__ void Fill(int* array);
__aicore__ void Fits() { { int a[6000]; Fill(a); } { int b[6000]; Fill(b); } }
__aicore__ void Large() { int a[8200]; Fill(a); }  // <-
"""
    done = compile_text(sim, text, "-c")
    assert (done.returncode, reported_lines(done.stderr, "warning")) == (0, marked_lines(text)), done.stderr


def test_each_side_sees_its_own_macros_functions_and_declarations(sim):
    text = """#ifdef __NPU_DEVICE__
constexpr int kSide = 1;
const bfloat16_t kMadeAtStart = 5.0f;
#else
constexpr int kSide = 2;
inline int OnlyOnHost() { return 3; }
#endif
#if !defined(__CCE__) || defined(__NPU_HOST__) == defined(__NPU_ARCH__)
#error a view is one side's
#endif
struct Pair {
    __aicore__ Pair() : value{4} {}
    Pair() : value{6} {}
    int value;
};
template <typename T> inline [aicore] T Widen(T x) { return 7; }
long Widen(long x) { return 8; }
namespace {
template <int kBase> __global__ __vector__ void Kernel(__gm__ int* out, int host) {
    *out = host * kBase + kSide * 1000 + Pair().value * 100 + Widen(0L) * 10 + int(kMadeAtStart);
}
}
void Launch(int* out, int host) { Kernel<10000><<<1>>>(out, host); }
"""
    launch = "Launch(out, kSide * 1000 + OnlyOnHost() * 100 + Pair().value * 10 + Widen(0L))"
    result = sim.run(sim.write("sides.asc", text + MAIN % launch))
    assert (result.status, result.stdout) == (0, "23681475"), result.stderr


def test_a_source_of_kernels_alone_may_refuse_the_hosts_macros(sim):
    kernel = """#if __NPU_ARCH__ == 2201
__global__ __vector__ void Kernel(__gm__ int* out) { *out = 1; }
#else
#  error no such architecture
#endif
"""
    done = compile_text(sim, kernel, "-c")
    assert done.returncode == 0, done.stderr
    for text in kernel + "int main() {}\n", kernel.replace("2201", "3510"):
        done = compile_text(sim, text, "-c")
        assert done.returncode != 0 and "no such architecture" in done.stderr


def test_a_device_function_wins_a_tie_with_one_for_both_sides(sim):
    text = """__aicore__ inline int Pick(uint64_t x);
__host_aicore__ inline int Pick(int64_t x) { return 2; }
__aicore__ inline int Pick(uint64_t x) { return 1; }
__global__ __vector__ void Kernel(__gm__ int* out, int host) { *out = 100 * host + 10 * Pick(0) + Pick(0L); }
"""
    result = sim.run(sim.write("tie.asc", text + MAIN % "Kernel<<<1>>>(out, Pick(0))"))
    assert (result.status, result.stdout) == (0, "212"), result.stderr


def test_host_code_names_its_template_beside_the_launch_of_a_kernel_template(sim):
    text = """template <typename T> T Pick(T x) { return 2; }
__aicore__ inline int Pick(long x) { return 1; }
template <int kBase> __global__ __vector__ void Kernel(__gm__ int* out, int host) { *out = kBase * host + Pick(0); }
"""
    result = sim.run(sim.write("template.asc", text + MAIN % "Kernel<10><<<1>>>(out, Pick<int>(0))"))
    assert (result.status, result.stdout) == (0, "21"), result.stderr


def test_only_a_variable_in_gm_is_one_for_all_files(sim):
    kernel = """int scale = 1;
extern __gm__ int counted;
__aicore__ void Count();
__global__ __vector__ void Kernel(__gm__ int* out) { Count(); *out = 10 * counted + scale; }
void Launch(int* out) { Kernel<<<1>>>(out); }
"""
    count = sim.write("count.asc", "__gm__ int counted = 4;\n__aicore__ void Count() { counted += __NPU_ARCH__; }\n")
    main = sim.write("main.asc", "extern int scale;\nvoid Launch(int*);\n" + MAIN % "scale = 7; Launch(out)")
    done = compile_text(sim, kernel, count, main, "-std=c++11", "-o", "program")
    assert done.returncode == 0, done.stderr
    assert sim.command("run", sim.folder / "program", "-o", sim.folder / "out").stdout == "22051"


def test_a_templates_own_constant_may_be_a_template_argument(sim):
    text = """struct Trait { int value; };
__aicore__ __attribute__((noinline)) int Read(const Trait& trait) { return trait.value; }
template <const Trait& kTrait> __aicore__ int Use() { return 10 * kTrait.value + Read(kTrait); }
template <typename T> __aicore__ int Pass(T) { static constexpr Trait kOwn{3}; return Use<kOwn>(); }
__global__ __vector__ void Kernel(__gm__ int* out) { *out = 100 * Pass(1) + Pass(1.0f); }
"""
    result = sim.run(sim.write("constant.asc", text + MAIN % "Kernel<<<1>>>(out)"))
    assert (result.status, result.stdout) == (0, "3333"), result.stderr


def test_a_kernel_that_the_device_never_sees_is_refused(sim):
    text = (
        "template <int> __global__ __vector__ void K() {}\n#ifdef __NPU_HOST__\nvoid f() { K<1><<<1>>>(); }\n#endif\n"
    )
    done = compile_text(sim, text, "-c")
    assert (done.returncode, reported_lines(done.stderr, "error")) == (3, [1]), done.stderr


def test_each_kernel_gets_the_type_of_what_it_reaches(sim):
    text = """#include "kernel_operator.h"
using namespace AscendC;
constexpr TPosition kNear = TPosition::A1;
template <TPosition kPlace> __aicore__ void Use() { LocalTensor<float> t(kPlace, 0, 8); }
__aicore__ inline void Say(const char* name) { AscendC::printf("%s ", name); }
__global__ __aicore__ void None() { Say("none"); }
__global__ __aicore__ void Cube() { Use<kNear>(); if constexpr (false) { Use<TPosition::VECIN>(); } Say("cube"); }
extern "C" { __global__ __aicore__ void exp() { LocalMemAllocator<> ub; Say("vector"); } }
__global__ __aicore__ void Mixed() { Use<kNear>(); Use<TPosition::VECOUT>(); Say("mixed"); }
"""
    result = sim.run(sim.write("types.asc", text + MAIN % "None<<<1>>>(); Cube<<<1>>>(); exp<<<1>>>(); Mixed<<<1>>>()"))
    assert result.status == 0, result.stderr
    assert re.findall("none|cube|vector|mixed", result.stdout) == ["none", "cube", "vector", *["mixed"] * 3]


RUN_TIME = """#include "kernel_operator.h"
using namespace AscendC;
using Slot = __ubuf__ int*;
struct Arguments { int unused; __gm__ int* pointers[2]; };
struct Split {
    __aicore__ __attribute__((noinline)) int Tail() const { return tail; }
    __aicore__ __attribute__((noinline)) int Whole() const { return whole; }
    int whole, tail;
};
__global__ __vector__ void Kernel(__gm__ int* out, Arguments arguments, int which, int zero, int64_t wide) {
    LocalTensor<uint8_t> bytes(TPosition::VECCALC, 0, 64);
    DataCopyParams copy;
    Split split{7, which % zero};
    *(Slot)0 = split.Whole();
    *reinterpret_cast<__ubuf__ int*>(32 + zero) = 2;
    bytes.SetValue(8, wide);
    copy.dstStride = wide - 1;
    *out = bytes.GetValue(0) + bytes.GetValue(32);
    switch (which) {
        case 1: copy.srcStride = wide; break;  // <- parameter
        case 2: copy = {1, 1, 0, static_cast<uint16_t>(wide)}; break;  // <- parameter
        case 3: copy = DataCopyParams(1, 1, zero - 8, 0); break;  // <- parameter
        case 4: bytes.SetValue(wide << 16, 1); break;  // <- parameter
        case 5: arguments.pointers[1][3] = 1; break;  // <- bounds
        case 6: *out = split.Tail(); break;
        case 7: *out = which / zero; break;  // <- trap
    }
}
static int host[4];
"""


@pytest.mark.parametrize("which", range(8))
def test_what_a_conversion_or_a_division_would_hide_is_seen_at_run_time(sim, tmp_path_factory, which):
    launch = "Kernel<<<1>>>(out, {0, {out, host}}, std::atoi(arguments[1]), 0, 65536)"
    text = "#include <cstdlib>\n" + RUN_TIME + (MAIN % launch).replace("main()", "main(int, char** arguments)")
    source = tmp_path_factory.getbasetemp() / "run_time.asc"
    source.write_text(text)
    result = sim.run(source, "--", which)
    if which == 0:
        assert (result.status, result.stdout, result.faults) == (0, "9", []), result.stderr
        return
    wanted = "Split split{" if which == 6 else f"case {which}:"
    number, line = next((number, line) for number, line in enumerate(text.splitlines(), 1) if wanted in line)
    rule = "trap" if which == 6 else line.split("// <- ")[1]
    assert (result.status, result.faults[0]["rule"], result.faults[0]["line"]) == (3, rule, number), result.stderr


READ_AHEAD = """#include <cstdlib>
#include "kernel_operator.h"
__global__ __vector__ void Kernel(__gm__ int* out, __gm__ int* indices, int used) {
    AscendC::GlobalTensor<int> table;
    table.SetGlobalBuffer(indices);
    int sum = 0;
    for (int i = 0; i < 4; ++i) {
        const int next = table.GetValue(i);  // <-
        sum += i < used ? next + 1 : 0;
    }
    *out = sum;
}
"""


@pytest.mark.parametrize("used", [3, 4])
def test_an_index_read_from_the_padding_of_an_allocation_is_a_fault_only_if_it_is_used(sim, used):
    launch = (
        "int* table; aclrtMalloc((void**)&table, 12, ACL_MEM_MALLOC_HUGE_FIRST); aclrtMemset(table, 12, 0, 12);"
        f"Kernel<<<1>>>(out, table, {used})"
    )
    result = sim.run(sim.write("ahead.asc", READ_AHEAD + MAIN % launch))
    if used == 3:
        assert (result.status, result.stdout, result.faults) == (0, "3", []), result.stderr
    else:
        assert [(f["rule"], f["line"]) for f in result.faults] == [("uninitialized", *marked_lines(READ_AHEAD))]


def test_a_kernel_without_host_code_need_not_compile_for_the_host(sim):
    text = """#include "kernel_operator.h"
#ifndef __CCE_AICORE__
#define __aicore__
#define __global__
namespace mock { struct half {}; }
using namespace mock;
#endif
extern "C" __global__ __aicore__ void fill(__gm__ half* out) { *out = 1; }
"""
    done = compile_text(sim, text, "-c", "-w")
    assert done.returncode == 0, done.stderr
