// Every SIMD target that the host can run gives the bytes of a plain loop.
#include "models/numerics/simd.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "models/numerics/formats.h"
#include "models/numerics/matrix_simd.h"
#include "models/spec/names.h"

namespace ascsim::numerics {
namespace {

std::uint64_t bits_in(float value) { return load_element(&value, DataType::Float, 0); }

template <typename Check>
void on_each_target(Check check) {
    for (const std::int64_t target : simd::targets()) {
        SCOPED_TRACE(target);
        simd::force_target(target);
        check(std::mt19937(5));
    }
    simd::force_target(0);
}

TEST(Simd, AProductAccumulatesInAscendingFusedSteps) {
    on_each_target([](std::mt19937 random) {
        for (std::size_t rows = 1; rows <= 32; ++rows) {
            const std::size_t depth = 1 + random() % 40, panels = 1 + random() % 5;
            const std::size_t a_pitch = rows + 1, b_pitch = depth + 2, c_pitch = rows + 3;
            std::vector<simd::PanelRow> a(3 * a_pitch), b(panels * b_pitch);
            std::vector<float> c(panels * c_pitch * 16);
            const auto draw = [&] { return std::normal_distribution<float>()(random); };
            std::generate(c.begin(), c.end(), draw);
            for (auto* matrix : {&a, &b}) {
                for (simd::PanelRow& row : *matrix) {
                    std::generate_n(row.values, 16, draw);
                }
            }
            std::vector<float> expected = c;
            for (std::size_t i = 0; i < rows * panels * 16; ++i) {
                const std::size_t m = i % rows, n = i / rows;
                float& sum = expected[(n / 16 * c_pitch + m) * 16 + n % 16];
                for (std::size_t k = 0; k < depth; ++k) {
                    sum = std::fma(a[k / 16 * a_pitch + m].values[k % 16], b[n / 16 * b_pitch + k].values[n % 16], sum);
                }
            }
            simd::multiply({c.data(), c_pitch, a.data(), a_pitch, b.data(), b_pitch, rows, depth, panels});
            ASSERT_EQ(c, expected) << rows << " rows";
        }
    });
}

TEST(Simd, ConversionsEqualTheScalarOnes) {
    on_each_target([](std::mt19937 random) {
        for (const DataType narrow : {DataType::Half, DataType::BFloat16}) {
            std::vector<std::uint16_t> small(65536);
            std::vector<std::uint32_t> wide(small.size());
            for (std::size_t i = 0; i < small.size(); ++i) {
                small[i] = static_cast<std::uint16_t>(i);
            }
            convert(wide.data(), DataType::Float, small.data(), narrow, small.size());
            for (std::size_t i = 0; i < small.size(); ++i) {
                ASSERT_EQ(wide[i], convert_bits(i, narrow, DataType::Float, Rounding::NearestEven, false)) << i;
                // Ties and their neighbours.
                wide[i] += (narrow == DataType::Half ? 0xfffU : 0x7fffU) + random() % 3;
            }
            for (const bool saturate : {false, true}) {
                convert(small.data(), narrow, wide.data(), DataType::Float, small.size(), Rounding::NearestEven,
                        saturate);
                for (std::size_t i = 0; i < small.size(); ++i) {
                    ASSERT_EQ(small[i], convert_bits(wide[i], DataType::Float, narrow, Rounding::NearestEven, saturate))
                        << wide[i];
                }
            }
        }
    });
}

TEST(Simd, BulkConversionsEqualTheScalarOnes) {
    std::mt19937 random(7);
    constexpr std::size_t kCount = 601;
    for (auto from = DataType::Int4; from < DataType::Complex32; from = DataType(index_of(from) + 1)) {
        std::vector<std::uint64_t> source(kCount), result(kCount);
        for (std::size_t i = 0; i < kCount; ++i) {
            // Ties, the ends of each integer type, and any bits at all.
            const double value = std::ldexp(random() % 2 == 0 ? 1 : -1, random() % 33) + (random() % 9) / 4.0 - 1;
            store_element(source.data(), from, i, i % 2 == 0 ? from_double(value, from) : random());
        }
        for (auto to = DataType::Int4; to < DataType::Complex32; to = DataType(index_of(to) + 1)) {
            for (unsigned mode = 0; mode < 12 && to != from; ++mode) {
                const auto rounding = static_cast<Rounding>(mode / 2);
                convert(result.data(), to, source.data(), from, kCount, rounding, mode % 2 != 0);
                for (std::size_t i = 0; i < kCount; ++i) {
                    const std::uint64_t bits = load_element(source.data(), from, i);
                    ASSERT_EQ(load_element(result.data(), to, i), convert_bits(bits, from, to, rounding, mode % 2 != 0))
                        << bits << " of " << name_of(from) << " to " << name_of(to) << ", mode " << mode;
                }
            }
        }
    }
}

TEST(Simd, AFoldAddsNeighboursLevelByLevel) {
    on_each_target([](std::mt19937 random) {
        for (const std::size_t results : {1, 8, 32}) {
            std::vector<float> values(128);
            std::generate(values.begin(), values.end(), [&] { return std::normal_distribution<float>()(random); });
            std::vector<float> expected = values;
            for (; expected.size() > results; expected.resize(expected.size() / 2)) {
                for (std::size_t i = 0; i < expected.size() / 2; ++i) {
                    expected[i] = expected[2 * i] + expected[2 * i + 1];
                }
            }
            simd::fold(simd::Arithmetic::Add, values.data(), values.size(), results);
            values.resize(results);
            ASSERT_EQ(values, expected);
        }
    });
}

TEST(Simd, ArithmeticEqualsAPlainLoop) {
    on_each_target([](std::mt19937 random) {
        std::vector<float> a{0, INFINITY, -NAN, 1, 0, -0.0F, -0.0F}, b{0, INFINITY, 1, NAN, -0.0F, 0, -0.0F};
        while (a.size() < 1003) {
            for (auto* values : {&a, &b}) {
                const auto bits = static_cast<std::uint32_t>(random());
                std::memcpy(&values->emplace_back(), &bits, sizeof bits);
            }
        }
        std::vector<float> result(a.size());
        for (unsigned operation = 0; operation < 6; ++operation) {
            simd::arithmetic(static_cast<simd::Arithmetic>(operation), result.data(), a.data(), b.data(), a.size());
            for (std::size_t i = 0; i < a.size(); ++i) {
                const bool less = a[i] < b[i] || (a[i] == b[i] && std::signbit(a[i]));
                const bool unordered = std::isunordered(a[i], b[i]);
                const float plain[] = {a[i] + b[i],
                                       a[i] - b[i],
                                       a[i] * b[i],
                                       a[i] / b[i],
                                       unordered ? NAN
                                       : less    ? b[i]
                                                 : a[i],
                                       unordered ? NAN
                                       : less    ? a[i]
                                                 : b[i]};
                ASSERT_EQ(bits_in(result[i]), bits_in(std::isnan(plain[operation]) ? NAN : plain[operation])) << i;
            }
        }
    });
}

TEST(Simd, ExpAndFlushingEqualAPlainLoop) {
    on_each_target([](std::mt19937 random) {
        std::vector<float> x{0, -0.0F, NAN, -NAN, INFINITY, -INFINITY, 88.7228F, 88.7229F, -103.97F, -103.98F, 1e-40F};
        while (x.size() < 400003) {
            const auto bits = static_cast<std::uint32_t>(random());
            std::memcpy(&x.emplace_back(), &bits, sizeof bits);
            x.push_back(std::uniform_real_distribution<float>(-105, 90)(random));
        }
        std::vector<float> powers = x, flushed = x;
        simd::exponential(powers.data(), powers.data(), x.size());
        simd::flush_subnormals(flushed.data(), flushed.data(), x.size());
        for (std::size_t i = 0; i < x.size(); ++i) {
            ASSERT_EQ(bits_in(powers[i]), bits_in(std::isnan(x[i]) ? NAN : static_cast<float>(std::exp(double{x[i]}))))
                << i;
            ASSERT_EQ(bits_in(flushed[i]), bits_in(std::fpclassify(x[i]) == FP_SUBNORMAL ? x[i] * 0 : x[i])) << i;
        }
    });
}

TEST(Simd, AMatrixIsTransposed) {
    on_each_target([](std::mt19937 random) {
        for (const std::size_t width : {1, 4}) {
            constexpr std::size_t kRows = 32, kColumns = 48, kPitch = 200;
            std::vector<std::uint8_t> from(kRows * kPitch), to(kColumns * kPitch), expected(to.size());
            std::generate(from.begin(), from.end(), std::ref(random));
            for (std::size_t i = 0; i < kRows * kColumns; ++i) {
                std::memcpy(&expected[i % kColumns * kPitch + i / kColumns * width],
                            &from[i / kColumns * kPitch + i % kColumns * width], width);
            }
            simd::transpose(to.data(), kPitch, from.data(), kPitch, kRows, kColumns, width);
            ASSERT_EQ(to, expected) << width;
        }
    });
}

TEST(Simd, AFractalIsTransposed) {
    on_each_target([](std::mt19937 random) {
        std::vector<std::uint16_t> from(256), to(256);
        for (std::uint16_t& value : from) {
            value = static_cast<std::uint16_t>(random());
        }
        simd::transpose_fractal16(to.data(), from.data());
        for (std::size_t i = 0; i < 256; ++i) {
            ASSERT_EQ(to[i], from[i % 16 * 16 + i / 16]);
        }
    });
}

}  // namespace
}  // namespace ascsim::numerics
