// Runs library calls on tensors that the host fills, in exactly the temporary space given, and compares the results.
#pragma once

#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "host.h"
#include "kernel_operator.h"
#include "tiling/tiling_api.h"

// Rows of 75 elements, padded to 80.
constexpr uint32_t kRows = 19, kWidth = 75, kPitch = 80, kCount = kRows * kPitch, kSlot = 1536, kSlots = 8;

template <typename T>
struct Tensors {
    AscendC::LocalTensor<T> t[kSlots];
    AscendC::LocalTensor<float> f[kSlots];
    AscendC::LocalTensor<uint8_t> tmp;
};

template <typename T, typename Body>
__global__ __vector__ void Apply(__gm__ T* data, __gm__ float* floats, uint32_t tmp_bytes, Body body) {
    using namespace AscendC;
    GlobalTensor<T> gm;
    GlobalTensor<float> gm_floats;
    gm.SetGlobalBuffer(data);
    gm_floats.SetGlobalBuffer(floats);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[3];
    pipe.InitBuffer(buffers[0], kSlots * kSlot * sizeof(T));
    pipe.InitBuffer(buffers[1], kSlots * kSlot * sizeof(float));
    pipe.InitBuffer(buffers[2], tmp_bytes);
    Tensors<T> k;
    for (uint32_t i = 0; i < kSlots; ++i) {
        k.t[i] = buffers[0].Get<T>()[i * kSlot];
        k.f[i] = buffers[1].Get<float>()[i * kSlot];
    }
    k.tmp = buffers[2].Get<uint8_t>();
    DataCopy(k.t[0], gm, kSlots * kSlot);
    DataCopy(k.f[0], gm_floats, kSlots * kSlot);
    PipeBarrier<PIPE_ALL>();
    body(k);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, k.t[0], kSlots * kSlot);
    DataCopy(gm_floats, k.f[0], kSlots * kSlot);
}

inline int failures = 0;

inline void Expect(const char* name, bool holds) {
    if (!holds) {
        std::printf("%s is wrong\n", name);
        ++failures;
    }
}

// Sets `most` and `least` for a `shape` of T. The factors must promise the most. Leading arguments follow, with commas.
#define CHECK_SIZES(Name, ...)                                                                           \
    {                                                                                                    \
        uint32_t tensors = 0, extra = 0;                                                                 \
        Get##Name##MaxMinTmpSize(__VA_ARGS__ shape, sizeof(T), false, most, least);                      \
        Get##Name##TmpBufferFactorSize(__VA_ARGS__ sizeof(T), tensors, extra);                           \
        Expect(#Name "'s sizes", least < most && most <= tensors * shape.GetDim(0) * sizeof(T) + extra); \
    }

inline int Verdict() {
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures == 0 ? 0 : 1;
}

template <typename T>
class Bench {
public:
    explicit Bench(const test::Session& session) : session_(session) {}

    // Seeded values in all tensors.
    void fill(float low, float high) {
        for (uint32_t i = 0; i < kSlots * kSlot; ++i) {
            data_[i] = static_cast<T>(low + (high - low) * static_cast<float>(random_() % 65536) / 65536);
            floats_[i] = low + (high - low) * static_cast<float>(random_() % 65536) / 65536;
        }
    }
    void set(uint32_t slot, uint32_t i, float value) { data_[slot * kSlot + i] = static_cast<T>(value); }
    void set_float(uint32_t slot, uint32_t i, float value) { floats_[slot * kSlot + i] = value; }
    void lead(uint32_t slot, const std::vector<float>& values) {
        for (uint32_t i = 0; i < values.size(); ++i) {
            set(slot, i, values[i]);
        }
    }

    template <typename Body>
    void run(uint32_t tmp_bytes, Body body) {
        const test::Buffer<T> data(data_);
        const test::Buffer<float> floats(floats_);
        Apply<T, Body><<<1, nullptr, session_.Stream()>>>(data.Data(), floats.Data(), tmp_bytes, body);
        session_.Wait();
        data_after_ = data.Read();
        floats_after_ = floats.Read();
    }

    double in(uint32_t slot, uint32_t i) const { return static_cast<float>(data_[slot * kSlot + i]); }
    double in_float(uint32_t slot, uint32_t i) const { return floats_[slot * kSlot + i]; }
    double out(uint32_t slot, uint32_t i) const { return static_cast<float>(data_after_[slot * kSlot + i]); }
    double out_float(uint32_t slot, uint32_t i) const { return floats_after_[slot * kSlot + i]; }
    uint8_t out_byte(uint32_t slot, uint32_t i) const {
        return reinterpret_cast<const uint8_t*>(&data_after_[slot * kSlot])[i];
    }

    // The error allowed is relative to |want| + floor. Each name is reported once.
    void near(const char* name, uint32_t i, double got, double want, double floor = 0.1) {
        const double rounded = static_cast<float>(static_cast<T>(static_cast<float>(want)));
        const double tolerance = sizeof(T) == 2 ? 3e-3 : 2e-5;
        const bool close = std::isfinite(want) && std::fabs(got - want) <= tolerance * (std::fabs(want) + floor);
        if (!close && got != rounded && !(std::isnan(got) && std::isnan(want)) && name != reported_) {
            std::printf("%s, %zu-byte elements, at %u: got %.9g, expected %.9g\n", name, sizeof(T), i, got, want);
            reported_ = name;
            ++failures;
        }
    }

    // t[2] = f(t[0], t[1]) on `count` elements, and nothing after them.
    template <typename Formula>
    void elementwise(const char* name, uint32_t count, Formula f, double floor = 1e-30) {
        for (uint32_t i = 0; i < kSlot; ++i) {
            near(name, i, out(2, i), i < count ? f(in(0, i), in(1, i)) : in(2, i), floor);
        }
    }

private:
    const test::Session& session_;
    std::mt19937 random_{7};
    std::vector<T> data_ = std::vector<T>(kSlots * kSlot), data_after_;
    std::vector<float> floats_ = std::vector<float>(kSlots * kSlot), floats_after_;
    const char* reported_ = nullptr;
};
