// Matrices on the host, laid out by plain formulas, for comparison with what the Tensor API moves.
#pragma once

#include <cstring>
#include <functional>
#include <random>

#include "host.h"
#include "tensor_api/tensor.h"

using namespace AscendC::Te;
using Values = std::function<float(int, int)>;

inline int Up(int value, int unit) { return (value + unit - 1) / unit * unit; }

template <typename Pattern, typename... Choices>
constexpr bool kIs = (std::is_same_v<Pattern, Choices> || ...);
template <typename T>
constexpr bool kNibbles = kIs<T, fp4x2_e2m1_t>;
template <typename T>
constexpr int kC0 = kNibbles<T> ? 64 : 32 / sizeof(T);

template <typename Pattern>
int IndexOf(int rows, int columns, int c0, int r, int c) {
    if (kIs<Pattern, NDLayoutPtn, NDExtLayoutPtn, ScaleANDLayoutPtn>) {
        return r * columns + c;
    }
    if (kIs<Pattern, DNLayoutPtn, DNExtLayoutPtn, ScaleBDNLayoutPtn>) {
        return c * rows + r;
    }
    return kIs<Pattern, NZLayoutPtn>         ? (c / c0 * Up(rows, 16) + r) * c0 + c % c0
           : kIs<Pattern, ZNLayoutPtn>       ? (r / c0 * Up(columns, 16) + c) * c0 + r % c0
           : kIs<Pattern, ZZLayoutPtn>       ? r / 16 * 16 * columns + c / 2 * 32 + r % 16 * 2 + c % 2
           : kIs<Pattern, NNLayoutPtn>       ? c / 16 * 16 * rows + r / 2 * 32 + c % 16 * 2 + r % 2
           : kIs<Pattern, ScaleADNLayoutPtn> ? (c / 2 * rows + r) * 2 + c % 2
                                             : (r / 2 * columns + c) * 2 + r % 2;
}

// Whole numbers from -3 to 3, which every element type holds.
inline Values Small(int seed) {
    return [=](int r, int c) { return static_cast<float>((r * 37 + c * 11 + r * c * seed + seed) % 7 - 3); };
}

inline Values ProductOf(const Values& a, const Values& b, int k) {
    return [=](int r, int c) {
        float sum = 0;
        for (int i = 0; i < k; ++i) {
            sum += a(r, i) * b(i, c);
        }
        return sum;
    };
}

template <typename T>
struct OnDevice : test::Buffer<uint8_t> {
    using Buffer::Buffer;
    T* Pointer() const { return reinterpret_cast<T*>(Data()); }
};

template <typename T, typename Pattern = NDLayoutPtn>
OnDevice<T> Stored(int rows, int columns, const Values& values) {
    std::vector<uint8_t> bytes(Up(rows, 64) * Up(columns, 64) * sizeof(T));
    for (int i = 0; i < rows * columns; ++i) {
        const int at = IndexOf<Pattern>(rows, columns, kC0<T>, i / columns, i % columns);
        const float value = values(i / columns, i % columns);
        if constexpr (kNibbles<T>) {
            constexpr uint8_t kCodes[] = {0xd, 0xc, 0xa, 0, 2, 4, 5};  // E2M1 of -3 to 3
            bytes[at / 2] |= kCodes[static_cast<int>(value) + 3] << at % 2 * 4;
        } else {
            const auto element = static_cast<T>(value);
            std::memcpy(&bytes[at * sizeof(T)], &element, sizeof(T));
        }
    }
    return OnDevice<T>(bytes);
}

template <typename T>
OnDevice<T> Blank(int rows, int columns) {
    return Stored<T>(rows, columns, [](int, int) { return 99; });
}

inline int failures = 0;

template <typename Pattern = NDLayoutPtn, typename T>
void Expect(const char* scene, const OnDevice<T>& result, int rows, int columns, const Values& wanted, int c0 = 16) {
    const std::vector<uint8_t> bytes = result.Read();
    for (int i = 0; i < rows * columns; ++i) {
        T got;
        std::memcpy(&got, &bytes.at(IndexOf<Pattern>(rows, columns, c0, i / columns, i % columns) * sizeof(T)),
                    sizeof(T));
        const auto want = static_cast<float>(static_cast<T>(wanted(i / columns, i % columns)));
        if (static_cast<float>(got) != want) {
            std::printf("%s, %d x %d: (%d, %d) is %g, not %g\n", scene, rows, columns, i / columns, i % columns,
                        static_cast<float>(got), want);
            ++failures;
            return;
        }
    }
}

inline int Verdict() {
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures;
}

inline int Draw(int least, int most) {
    static std::mt19937 numbers(28);
    return least + static_cast<int>(numbers() % (most - least + 1));
}

__aicore__ inline void Drain() { AscendC::PipeBarrier<PIPE_ALL>(); }

template <typename Pattern, typename T, typename... Sizes>
__aicore__ inline auto InGm(T* pointer, Sizes... sizes) {
    return MakeTensor(MakeMemPtr(pointer), MakeFrameLayout<Pattern, T>(sizes...));
}

template <typename Where, typename Pattern, typename T, typename... Sizes>
__aicore__ inline auto At(uint32_t address, Sizes... sizes) {
    using Trait = std::conditional_t<kIs<Where, Location::L0C>, _16, T>;
    return MakeTensor(MakeMemPtr<Where, T>(address), MakeFrameLayout<Pattern, Trait>(sizes...));
}

// Copies, and waits for the copy.
template <typename Operation, typename... Tensors>
__aicore__ inline void Move(const Tensors&... tensors) {
    Copy(MakeCopy(Operation{}), tensors...);
    Drain();
}

constexpr uint32_t kSecond = 0x20000, kThird = 0x40000, kFourth = 0x60000;  // in L1
