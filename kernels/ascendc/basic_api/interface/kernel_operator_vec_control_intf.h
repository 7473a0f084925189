// The control register and other special registers.
#pragma once

#include "kernel_vector_control.h"
#include "kernel_vector_issue.h"

#pragma ascsim on_demand SetCtrlSpr GetCtrlSpr ResetCtrlSpr SaturationMode OverrideStrategy GetSaturationStrategy
#pragma ascsim on_demand SetScalarCacheMode GetScalarCacheMode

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

enum class SaturationMode : std::uint8_t { FLOAT, FLOAT8, INT, CAST };

template <SaturationMode kMode>
void SetSaturationFlag(bool saturate) {
    static_assert(
        kMode == SaturationMode::FLOAT || kMode == SaturationMode::CAST,
        "[unsupported] SetSaturationFlag does not take FLOAT8 or INT; write CTRL[50] or CTRL[53] with SetCtrlSpr");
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
    static_assert(
        kMode == SaturationMode::FLOAT || kMode == SaturationMode::CAST,
        "[unsupported] GetSaturationFlag does not take FLOAT8 or INT; read CTRL[50] or CTRL[53] with GetCtrlSpr");
    ascsim::port::require("GetSaturationFlag");
    return kMode == SaturationMode::FLOAT ? ascsim::port::mode().saturate_floats
                                          : !ascsim::port::mode().wrap_integer_casts;
}

// Whether each Reg::Cast chooses its own saturation, or CTRL does for all.
enum class OverrideStrategy : std::uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy kStrategy>
void SetSaturationStrategy() {
    SetCtrlSpr<ascsim::api::kGlobalSaturation, ascsim::api::kGlobalSaturation>(static_cast<std::int64_t>(kStrategy));
}
inline OverrideStrategy GetSaturationStrategy() {
    return static_cast<OverrideStrategy>(GetCtrlSpr<ascsim::api::kGlobalSaturation, ascsim::api::kGlobalSaturation>());
}

template <CacheRwMode kAccess, CacheMode kMode>
void SetScalarCacheMode() {
    ascsim::port::not_modelled("SetScalarCacheMode");
}
template <CacheRwMode kAccess>
CacheMode GetScalarCacheMode() {
    ascsim::port::not_modelled("GetScalarCacheMode");
}

}  // namespace AscendC
