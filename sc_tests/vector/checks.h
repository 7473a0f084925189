// Lets a kernel make tensors from formulas and compare results with formulas, on the scalar unit.
// The formulas use the host's mathematical library, which only the CPU mode allows.
#pragma once

#include "host.h"
#include "kernel_cpu_debug.h"
#include "kernel_operator.h"

using namespace AscendC;

// What a tensor holds before a call writes it. No check expects a call to compute this.
constexpr int kUntouched = 99;

// The relative error of Rsqrt and Reciprocal.
constexpr double kEstimateError = ASCSIM_ARCH == 3510 ? 2e-7 : 0x1p-8;

// Repeatable whole numbers in [-15, 16].
__aicore__ inline int Noise(uint32_t index, uint32_t seed = 1) {
    uint32_t bits = (index + 977 * seed) * 2654435761U;
    bits = (bits ^ bits >> 15) * 2246822519U;
    return static_cast<int>(bits >> 27) - 15;
}

class Checks {
public:
    // Tensors made after this call reuse the memory of those before it.
    __aicore__ void Reset() { used_ = 0; }

    template <typename T>
    __aicore__ LocalTensor<T> Unwritten(uint32_t count) {
        PipeBarrier<PIPE_ALL>();
        const LocalTensor<T> tensor(TPosition::VECCALC, used_, count);
        used_ += (tensor.GetLength() + 31) / 32 * 32;
        return tensor;
    }
    template <typename T, typename Formula>
    __aicore__ LocalTensor<T> Make(uint32_t count, Formula formula) {
        const LocalTensor<T> tensor = Unwritten<T>(count);
        for (uint32_t i = 0; i < count; ++i) {
            tensor.SetValue(i, static_cast<T>(formula(static_cast<int>(i))));
        }
        PipeBarrier<PIPE_ALL>();
        return tensor;
    }
    template <typename T>
    __aicore__ LocalTensor<T> Random(uint32_t count, uint32_t seed = 1) {
        return Make<T>(count, [seed](int i) { return Noise(i, seed); });
    }
    template <typename T>
    __aicore__ LocalTensor<T> Blank(uint32_t count) {
        return Make<T>(count, [](int) { return kUntouched; });
    }

    // Every element must be the formula's value, as a T, within a relative error.
    template <typename T, typename Formula>
    __aicore__ void Expect(const char* name, const LocalTensor<T>& tensor, Formula formula, double error = 0) {
        PipeBarrier<PIPE_ALL>();
        for (uint32_t i = 0; i < tensor.GetSize(); ++i) {
            const auto got = static_cast<double>(tensor.GetValue(i));
            const auto want = static_cast<double>(static_cast<T>(formula(static_cast<int>(i))));
            if (got != want && !(__builtin_fabs(got - want) <= error * __builtin_fabs(want))) {
                AscendC::printf("%s: element %u is %f, not %f\n", name, i, static_cast<float>(got),
                                static_cast<float>(want));
                ++failures_;
                break;
            }
        }
        PipeBarrier<PIPE_ALL>();
    }
    __aicore__ void Expect(const char* name, bool holds) {
        if (!holds) {
            AscendC::printf("%s: does not hold\n", name);
            ++failures_;
        }
    }

    __aicore__ int Failures() const { return failures_; }

private:
    uint32_t used_ = 0;
    int failures_ = 0;
};

// Runs `call` with a blank `out` of `count` elements of `type`, and expects element i to be `formula`.
#define CHECK(type, count, call, formula, ...)                                    \
    {                                                                             \
        const LocalTensor<type> out = checks.Blank<type>(count);                  \
        call;                                                                     \
        checks.Expect(#call, out, [&](int i) { return formula; }, ##__VA_ARGS__); \
    }

__aicore__ inline void RunChecks(Checks& checks);

__global__ __vector__ void CheckAll(GM_ADDR failures) {
    Checks checks;
    RunChecks(checks);
    GlobalTensor<int32_t> result;
    result.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(failures));
    result.SetValue(0, checks.Failures());
}

inline int Verdict() {
    const test::Session session;
    const test::Buffer<int32_t> failures(1);
    CheckAll<<<1, nullptr, session.Stream()>>>(failures.Bytes());
    session.Wait();
    return test::Verdict(failures, [](size_t) { return 0; });
}
