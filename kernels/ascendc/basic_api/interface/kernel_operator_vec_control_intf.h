// The control register and other special registers.
#pragma once

#include "kernel_vector_control.h"
#include "kernel_vector_issue.h"

#pragma ascsim on_demand SetCtrlSpr GetCtrlSpr ResetCtrlSpr SaturationMode

namespace AscendC {

template <std::int8_t kFirst, std::int8_t kLast>
std::int64_t GetCtrlSpr() {
    static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64,
                  "[parameter] CTRL has no such bits; use 0 <= startBit <= endBit <= 63");
    ascsim::port::require("GetCtrlSpr");
    return static_cast<std::int64_t>(ascsim::api::control_register() << (63 - kLast) >> (63 - kLast + kFirst));
}

template <std::int8_t kFirst, std::int8_t kLast>
void SetCtrlSpr(std::int64_t value) {
    static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64,
                  "[parameter] CTRL has no such bits; use 0 <= startBit <= endBit <= 63");
    ascsim::port::require("SetCtrlSpr");
    ascsim::api::set_control_bits(kFirst, kLast, value);
}

template <std::int8_t kFirst, std::int8_t kLast>
void ResetCtrlSpr() {
    static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64,
                  "[parameter] CTRL has no such bits; use 0 <= startBit <= endBit <= 63");
    ascsim::port::require("ResetCtrlSpr");
    ascsim::api::reset_control_bits(kFirst, kLast);
}

enum class SaturationMode : std::uint8_t { FLOAT, CAST };

template <SaturationMode kMode>
void SetSaturationFlag(bool saturate) {
    ascsim::port::require("SetSaturationFlag");
    ascsim::port::spend(ascsim::port::Cost::RegisterWrite);
    if (kMode == SaturationMode::FLOAT) {
        ascsim::port::mode().saturate_floats = saturate;
    } else {
        ascsim::port::mode().wrap_integer_casts = !saturate;
    }
}

template <SaturationMode kMode>
bool GetSaturationFlag() {
    ascsim::port::require("GetSaturationFlag");
    return kMode == SaturationMode::FLOAT ? ascsim::port::mode().saturate_floats
                                          : !ascsim::port::mode().wrap_integer_casts;
}

}  // namespace AscendC
