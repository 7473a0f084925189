// The estimates equal the integer recurrences of Arm's FRECPE and FRSQRTE, which give the vendor's printed values.
#include "models/numerics/estimate.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "models/numerics/formats.h"

namespace ascsim::numerics {
namespace {

float estimated(LaneOp op, float x) {
    estimate(op, DataType::Float, &x, &x, 1);
    return x;
}

float arm_reciprocal(float x) {
    int exponent = 0;
    const int a = static_cast<int>(std::frexp(x, &exponent) * 512) * 2 + 1;
    const int entry = ((1 << 19) / a + 1) / 2;
    return std::ldexp(static_cast<float>(entry), -8 - exponent);
}

float arm_inverse_root(float x) {
    int exponent = 0;
    float scaled = std::frexp(x, &exponent);
    if (exponent % 2 != 0) {
        scaled /= 2;
        ++exponent;
    }
    int a = static_cast<int>(scaled * 512);
    a = a < 256 ? a * 2 + 1 : (a / 2 * 2 + 1) * 2;
    int b = 512;
    while (a * (b + 1) * (b + 1) < 1 << 28) {
        ++b;
    }
    const int entry = (b + 1) / 2;
    return std::ldexp(static_cast<float>(entry), -8 - exponent / 2);
}

TEST(Estimate, EqualsArmsTablesAcrossTheRangeOfFloat) {
    std::mt19937 random(1);
    for (int i = 0; i < 20000; ++i) {
        const auto x = static_cast<float>(to_double(1 + random() % 0x7f7fffff, DataType::Float));
        ASSERT_EQ(estimated(LaneOp::Reciprocal, x), arm_reciprocal(x)) << x;
        ASSERT_EQ(estimated(LaneOp::Reciprocal, -x), -arm_reciprocal(x)) << x;
        ASSERT_EQ(estimated(LaneOp::Rsqrt, x), arm_inverse_root(x)) << x;
    }
}

TEST(Estimate, GivesTheDocumentedValuesAtTheEndsOfTheRange) {
    EXPECT_EQ(estimated(LaneOp::Reciprocal, FLT_MAX), 2.938736e-39F);
    EXPECT_EQ(estimated(LaneOp::Rsqrt, FLT_MAX), 5.421011e-20F);
    EXPECT_EQ(estimated(LaneOp::Rsqrt, -0.0F), -INFINITY);
    EXPECT_EQ(estimated(LaneOp::Rsqrt, INFINITY), 0);
    EXPECT_TRUE(std::signbit(estimated(LaneOp::Reciprocal, -INFINITY)));
    EXPECT_TRUE(std::isnan(estimated(LaneOp::Rsqrt, -INFINITY)));

    std::uint16_t halves[] = {0x0000, 0x7e00, 0x7bff};  // 0, NaN and 65504
    estimate(LaneOp::Rsqrt, DataType::Half, halves, halves, 3, true);
    EXPECT_EQ(to_double(halves[0], DataType::Half), 65504);
    EXPECT_EQ(to_double(halves[1], DataType::Half), 0);
    EXPECT_EQ(to_double(halves[2], DataType::Half), 0x1p-8);
}

}  // namespace
}  // namespace ascsim::numerics
