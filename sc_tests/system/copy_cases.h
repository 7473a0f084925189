// Runs one copy at a time from known bytes, and compares the whole destination with what a plain loop makes of them.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <random>

#include "host.h"
#include "kernel_operator.h"

constexpr uint32_t kBytes = 8192;
constexpr uint8_t kUntouched = 0xee;

template <typename T>
__aicore__ AscendC::GlobalTensor<T> Global(GM_ADDR address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

template <typename T>
__aicore__ AscendC::LocalTensor<T> Local(AscendC::TPosition position, uint32_t address = 0) {
    return {position, address, kBytes / sizeof(T)};
}

// `copy(local, global)` writes the local tensor if kInward, and otherwise the global one.
template <typename T, bool kInward, typename Copy>
__global__ __vector__ void ThroughUb(GM_ADDR in, GM_ADDR out, Copy copy) {
    using namespace AscendC;
    InitSocState();
    DataCopy(Local<uint8_t>(TPosition::VECIN), Global<uint8_t>(kInward ? out : in), kBytes);
    PipeBarrier<PIPE_ALL>();
    copy(Local<T>(TPosition::VECIN), Global<T>(kInward ? in : out));
    PipeBarrier<PIPE_ALL>();
    if (kInward) {
        DataCopy(Global<uint8_t>(out), Local<uint8_t>(TPosition::VECIN), kBytes);
    }
}

inline std::mt19937 generator(7);
inline uint32_t Pick(uint32_t low, uint32_t high) { return low + generator() % (high - low + 1); }

// `model(to, from)` is the reference, and `run(in, out)` launches the kernel.
template <typename T, typename Model, typename Run>
void Expect(const char* name, Model model, Run run) {
    std::vector<uint8_t> input(kBytes), expected(kBytes, kUntouched);
    for (uint8_t& byte : input) {
        byte = Pick(1, 100);
    }
    test::Buffer<uint8_t> in(input), out(expected);
    run(in.Bytes(), out.Bytes());
    model(reinterpret_cast<T*>(expected.data()), reinterpret_cast<const T*>(input.data()));
    const std::vector<uint8_t> got = out.Read();
    for (uint32_t i = 0; i < kBytes; ++i) {
        if (got[i] != expected[i]) {
            std::printf("%s: byte %u is %d, not %d\nFAIL\n", name, i, got[i], expected[i]);
            std::exit(1);
        }
    }
}

template <typename T, bool kInward, typename Copy, typename Model>
void ExpectInUb(const char* name, Copy copy, Model model) {
    Expect<T>(name, model, [&](uint8_t* in, uint8_t* out) { ThroughUb<T, kInward><<<1>>>(in, out, copy); });
}

// The reference for ND to NZ. With `transposed`, the source holds columns.
template <typename T>
void ToNz(T* to, const T* from, const AscendC::Nd2NzParams& p, bool transposed = false, bool small = false) {
    const uint32_t c0 = small ? 4 : 32 / sizeof(T);
    for (uint32_t m = 0; m < p.ndNum; ++m) {
        for (uint32_t n = 0; n < (small ? (p.nValue * c0 * sizeof(T) + 31) / 32 * 32 / c0 / sizeof(T) : p.nValue);
             ++n) {
            for (uint32_t d = 0; d < (p.dValue + c0 - 1) / c0 * c0; ++d) {
                const uint32_t row = small ? n : d / c0 * p.dstNzC0Stride + n * p.dstNzNStride;
                const uint32_t at = m * p.srcNdMatrixStride + (transposed ? d * p.srcDValue + n : n * p.srcDValue + d);
                to[m * p.dstNzMatrixStride + row * c0 + d % c0] = d < p.dValue && n < p.nValue ? from[at] : T(0);
            }
        }
    }
}
