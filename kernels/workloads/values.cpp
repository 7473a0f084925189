#include "kernels/workloads/values.h"

#include <cmath>
#include <cstring>

namespace ascsim::workloads {

void encode(float value, Type type, std::uint8_t* to) {
    if (type == Type::Int8) {
        *to = static_cast<std::uint8_t>(static_cast<std::int8_t>(value * kInt8Steps));
        return;
    }
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const std::uint32_t half = value == 0 ? 0 : (bits >> 31U << 15U) | (((bits & 0x7fffffffU) >> 13U) - (112U << 10U));
    const auto narrow = static_cast<std::uint16_t>(type == Type::Half ? half : bits >> 16U);
    std::memcpy(to, &narrow, sizeof narrow);
}

double decode(const std::uint8_t* from, Type type) {
    if (type == Type::Int8) {
        return static_cast<std::int8_t>(*from) / double{kInt8Steps};
    }
    std::uint16_t bits = 0;
    std::memcpy(&bits, from, sizeof bits);
    const unsigned places = type == Type::Half ? 10 : 7;
    const unsigned top = 0x7fffU >> places;
    const unsigned exponent = (bits & 0x7fffU) >> places;
    const unsigned digits = (bits & ((1U << places) - 1)) | (exponent != 0 ? 1U << places : 0);
    const int power = static_cast<int>(exponent != 0 ? exponent : 1) - static_cast<int>(top / 2 + places);
    return exponent == top ? NAN : std::ldexp(bits >> 15U != 0 ? -1.0 * digits : digits, power);
}

}  // namespace ascsim::workloads
