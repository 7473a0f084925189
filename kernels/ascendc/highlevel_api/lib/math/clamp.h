// Limits on values.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Clamp* DEFAULT_CLAMP_CONFIG

namespace AscendC {

#define ASCSIM_ONE_LIMIT(Name, Call)                                                                          \
    template <typename T, bool isReuseSource = false>                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::api::ScalarOf<T> limit,           \
              std::uint32_t count) {                                                                          \
        Call(dst, src, static_cast<T>(limit), static_cast<std::int32_t>(count));                              \
        ascsim::lib::vector_fence();                                                                          \
    }                                                                                                         \
    template <typename T, bool isReuseSource = false>                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& /*tmp*/, \
              ascsim::api::ScalarOf<T> limit, std::uint32_t count) {                                          \
        Name(dst, src, limit, count);                                                                         \
    }
ASCSIM_ONE_LIMIT(ClampMax, Mins)
ASCSIM_ONE_LIMIT(ClampMin, Maxs)
#undef ASCSIM_ONE_LIMIT

ASCSIM_REUSE_CONFIG(ClampConfig, DEFAULT_CLAMP_CONFIG)

// Each limit is a tensor or a scalar. Where they cross, the upper one wins.
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, typename T, typename U, typename S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& low, const S& high, std::uint32_t count) {
    if constexpr (ascsim::api::kIsLocalTensor<U>) {
        Max(dst, src, low, static_cast<std::int32_t>(count));
        ascsim::lib::vector_fence();
    } else {
        ClampMin(dst, src, static_cast<T>(low), count);
    }
    if constexpr (ascsim::api::kIsLocalTensor<S>) {
        Min(dst, dst, high, static_cast<std::int32_t>(count));
        ascsim::lib::vector_fence();
    } else {
        ClampMax(dst, dst, static_cast<T>(high), count);
    }
}

}  // namespace AscendC
