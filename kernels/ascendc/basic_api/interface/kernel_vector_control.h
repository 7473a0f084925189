// The control register, as the rest of the API sees it.
#pragma once

#include <cstdint>

namespace ascsim::api {

enum ControlBit : std::uint8_t {
    kHiFloatMmad = 45,
    kKeepInfinities = 48,
    kKeepFloat8NaN = 50,
    kSaturateIntegers = 53,
    kWrapIntegerCasts = 59,
    kGlobalSaturation = 60,  // if clear, each Reg::Cast chooses for itself
};

// Most bits live in port::mode().
std::uint64_t control_register();
inline bool control_bit(ControlBit bit) { return ((control_register() >> bit) & 1U) != 0; }
// Writes bits first..last.
void set_control_bits(int first, int last, std::uint64_t value);
void reset_control_bits(int first, int last);

}  // namespace ascsim::api
