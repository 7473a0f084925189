#include "models/spec/divisor.h"

#include <gtest/gtest.h>

#include <random>

namespace ascsim {
namespace {

TEST(Divisor, AgreesWithTheHostsDivision) {
    std::mt19937_64 random(1);
    const auto of_any_length = [&] { return random() >> random() % 64; };
    for (int i = 0; i < 20000; ++i) {
        const std::uint64_t value = i == 0 ? UINT64_MAX : std::max<std::uint64_t>(1, of_any_length());
        const Divisor divisor(value);
        const std::uint64_t multiple = of_any_length() / value * value;
        for (const std::uint64_t number : {of_any_length(), multiple - 1, multiple, std::uint64_t{0}, UINT64_MAX}) {
            ASSERT_EQ(divisor.quotient(number), number / value) << number << " / " << value;
            ASSERT_EQ(divisor.remainder(number), number % value) << number << " % " << value;
        }
    }
}

}  // namespace
}  // namespace ascsim
