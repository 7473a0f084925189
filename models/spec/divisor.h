// Division by a number that stays the same for a whole run, such as a clock period. The host multiplies many times
// faster than it divides.
#pragma once

#include <cstdint>

namespace ascsim {

class Divisor {
public:
    explicit Divisor(std::uint64_t value) : value_(value), reciprocal_(UINT64_MAX / value) {}

    std::uint64_t value() const { return value_; }
    std::uint64_t quotient(std::uint64_t number) const {
        // The estimate is exact, or one too small.
        const auto estimate = static_cast<std::uint64_t>(static_cast<__uint128_t>(number) * reciprocal_ >> 64U);
        return estimate + (number - estimate * value_ >= value_ ? 1 : 0);
    }
    std::uint64_t quotient_up(std::uint64_t number) const { return quotient(number + value_ - 1); }
    std::uint64_t remainder(std::uint64_t number) const { return number - quotient(number) * value_; }

private:
    std::uint64_t value_;
    std::uint64_t reciprocal_;
};

}  // namespace ascsim
