#include "models/numerics/matrix_simd.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numerics/matrix_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ascsim::numerics::simd {
namespace HWY_NAMESPACE {  // NOLINT(readability-identifier-naming): Highway names it
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_NATIVE_FMA && !HWY_HAVE_SCALABLE
// Keeps the sums of kRows rows of kPanels panels in registers for the whole depth.
template <std::size_t kRows, std::size_t kPanels>
HWY_INLINE void multiply_block(const Product& p, std::size_t row, std::size_t panel) {
    const hn::CappedTag<float, kPanelWidth> tag;
    constexpr std::size_t kLanes = hn::MaxLanes(tag);
    constexpr std::size_t kParts = kPanelWidth / kLanes;
    constexpr std::size_t kAcross = kPanels * kParts;
    float* const c = p.c + (panel * p.c_pitch + row) * kPanelWidth;
    const std::size_t c_pitch = p.c_pitch;
    const auto result = [&](std::size_t i) {
        return c + (i % kAcross / kParts * c_pitch + i / kAcross) * kPanelWidth + i % kParts * kLanes;
    };
    hn::Vec<decltype(tag)> sums[kRows * kAcross];
#pragma GCC unroll 32
    for (std::size_t i = 0; i < kRows * kAcross; ++i) {
        sums[i] = hn::LoadU(tag, result(i));
    }
    const PanelRow* a = p.a + row;
    const PanelRow* b = p.b + panel * p.b_pitch;
    for (std::size_t done = 0; done < p.depth; done += kPanelWidth, a += p.a_pitch) {
        const std::size_t steps = std::min(kPanelWidth, p.depth - done);
#pragma GCC unroll 2
        for (std::size_t k = 0; k < steps; ++k, ++b) {
#pragma GCC unroll 32
            for (std::size_t i = 0; i < kRows * kAcross; ++i) {
                const float* right = b[i % kAcross / kParts * p.b_pitch].values + i % kParts * kLanes;
                sums[i] = hn::MulAdd(hn::Set(tag, a[i / kAcross].values[k]), hn::Load(tag, right), sums[i]);
            }
        }
    }
#pragma GCC unroll 32
    for (std::size_t i = 0; i < kRows * kAcross; ++i) {
        hn::StoreU(hn::IfThenElse(hn::IsNaN(sums[i]), hn::Set(tag, NAN), sums[i]), tag, result(i));
    }
}

template <std::size_t kTall, std::size_t kPanels>
HWY_INLINE void multiply_panels(const Product& p, std::size_t panel) {
    std::size_t row = 0;
    for (; row + kTall <= p.rows && (kTall % 4 == 0 || p.rows - row != kTall + 2); row += kTall) {
        multiply_block<kTall, kPanels>(p, row, panel);
    }
    for (; row + 4 <= p.rows; row += 4) {
        multiply_block<4, kPanels>(p, row, panel);
    }
    for (; row < p.rows; ++row) {
        multiply_block<1, kPanels>(p, row, panel);
    }
}

void multiply_kernel(const Product& product) {
    constexpr bool kWide = hn::MaxLanes(hn::CappedTag<float, kPanelWidth>()) == kPanelWidth;
    std::size_t panel = 0;
    if constexpr (kWide) {
        for (; panel + kPanelsAtOnce <= product.panels; panel += kPanelsAtOnce) {
            multiply_panels<8, kPanelsAtOnce>(product, panel);
        }
    }
    for (; panel < product.panels; ++panel) {
        multiply_panels<(kWide ? 12 : 6), 1>(product, panel);
    }
}
#else
void multiply_kernel(const Product& p) {
    for (std::size_t panel = 0; panel < p.panels; ++panel) {
        for (std::size_t i = 0; i < p.rows * kPanelWidth; ++i) {
            float& result = p.c[panel * p.c_pitch * kPanelWidth + i];
            float sum = result;
            for (std::size_t k = 0; k < p.depth; ++k) {
                sum = std::fma(p.a[k / kPanelWidth * p.a_pitch + i / kPanelWidth].values[k % kPanelWidth],
                               p.b[panel * p.b_pitch + k].values[i % kPanelWidth], sum);
            }
            result = std::isnan(sum) ? NAN : sum;
        }
    }
}
#endif

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE
template <typename T>
void transpose_of(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from, std::size_t from_pitch,
                  std::size_t rows, std::size_t columns) {
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            std::memcpy(to + column * to_pitch + row * sizeof(T), from + row * from_pitch + column * sizeof(T),
                        sizeof(T));
        }
    }
}
#else
// Perfect shuffles transpose the square that each 16 bytes of these rows make.
template <std::size_t kSide, typename Tag>
HWY_INLINE void shuffle(Tag tag, hn::Vec<Tag>* rows) {
#pragma GCC unroll 4
    for (std::size_t done = 1; done < kSide; done *= 2) {
        hn::Vec<Tag> mixed[kSide];
#pragma GCC unroll 8
        for (std::size_t i = 0; i < kSide / 2; ++i) {
            mixed[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + kSide / 2]);
            mixed[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + kSide / 2]);
        }
#pragma GCC unroll 16
        for (std::size_t i = 0; i < kSide; ++i) {
            rows[i] = mixed[i];
        }
    }
}

template <typename T>
void transpose_of(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from, std::size_t from_pitch,
                  std::size_t rows, std::size_t columns) {
    const hn::Full128<T> tag;
    constexpr std::size_t kSide = hn::MaxLanes(tag);
    for (std::size_t column = 0; column < columns; column += kSide) {
        for (std::size_t row = 0; row < rows; row += kSide) {
            hn::Vec<decltype(tag)> square[kSide];
#pragma GCC unroll 16
            for (std::size_t i = 0; i < kSide; ++i) {
                square[i] = hn::LoadU(tag, reinterpret_cast<const T*>(from + (row + i) * from_pitch) + column);
            }
            shuffle<kSide>(tag, square);
#pragma GCC unroll 16
            for (std::size_t i = 0; i < kSide; ++i) {
                hn::StoreU(square[i], tag, reinterpret_cast<T*>(to + (column + i) * to_pitch) + row);
            }
        }
    }
}
#endif

void transpose_kernel(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from, std::size_t from_pitch,
                      std::size_t rows, std::size_t columns, std::size_t width) {
    (width == 1 ? transpose_of<std::uint8_t> : transpose_of<std::uint32_t>)(to, to_pitch, from, from_pitch, rows,
                                                                            columns);
}

void transpose_fractal_kernel(std::uint8_t* to, const std::uint8_t* from) {
    constexpr std::size_t kSide = 16;
    constexpr std::size_t kRowBytes = 2 * kSide;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    // A vector holds a row of two quarters.
    const hn::FixedTag<std::uint16_t, kSide> tag;
    constexpr std::size_t kHalf = kSide / 2;
    hn::Vec<decltype(tag)> rows[kSide];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kSide; ++i) {
        rows[i] = hn::LoadU(tag, reinterpret_cast<const std::uint16_t*>(from + i * kRowBytes));
    }
    shuffle<kHalf>(tag, rows);
    shuffle<kHalf>(tag, rows + kHalf);
    auto* const result = reinterpret_cast<std::uint16_t*>(to);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kHalf; ++i) {
        hn::StoreU(hn::ConcatLowerLower(tag, rows[kHalf + i], rows[i]), tag, result + i * kSide);
        hn::StoreU(hn::ConcatUpperUpper(tag, rows[kHalf + i], rows[i]), tag, result + (kHalf + i) * kSide);
    }
#else
    transpose_of<std::uint16_t>(to, kRowBytes, from, kRowBytes, kSide, kSide);
#endif
}

}  // namespace HWY_NAMESPACE
}  // namespace ascsim::numerics::simd
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::numerics::simd {

HWY_EXPORT(multiply_kernel);
HWY_EXPORT(transpose_kernel);
HWY_EXPORT(transpose_fractal_kernel);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply_kernel)(product); }

void transpose(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t rows,
               std::size_t columns, std::size_t width) {
    HWY_DYNAMIC_DISPATCH(transpose_kernel)(static_cast<std::uint8_t*>(to), to_pitch,
                                           static_cast<const std::uint8_t*>(from), from_pitch, rows, columns, width);
}

void transpose_fractal16(void* to, const void* from) {
    HWY_DYNAMIC_DISPATCH(transpose_fractal_kernel)(static_cast<std::uint8_t*>(to),
                                                   static_cast<const std::uint8_t*>(from));
}

}  // namespace ascsim::numerics::simd
#endif
