// Limits on values.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Clamp* DEFAULT_CLAMP_CONFIG

namespace ascsim::lib {

// `limit` is a tensor or a scalar.
template <bool kUpper, typename T, typename Limit>
void limit_by(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const Limit& limit,
              std::uint32_t count) {
    const auto all = static_cast<std::int32_t>(count);
    if constexpr (api::kIsLocalTensor<Limit>) {
        kUpper ? AscendC::Min(dst, src, limit, all) : AscendC::Max(dst, src, limit, all);
        vector_fence();
    } else if constexpr (std::is_same_v<T, std::uint16_t> || std::is_same_v<T, std::uint32_t>) {
        // Mins and Maxs lack these types.
        Scratch scratch("Clamp", reserve_bytes());
        const std::uint32_t step = smaller(count, scratch.fit(sizeof(T), 32));
        const AscendC::LocalTensor<T> limits = scratch.take<T>(step);
        AscendC::Duplicate(limits, static_cast<T>(limit), static_cast<std::int32_t>(step));
        for (std::uint32_t done = 0; done < count; done += step) {
            limit_by<kUpper>(dst[done], src[done], limits, smaller(step, count - done));
        }
    } else {
        kUpper ? AscendC::Mins(dst, src, static_cast<T>(limit), all)
               : AscendC::Maxs(dst, src, static_cast<T>(limit), all);
        vector_fence();
    }
}

}  // namespace ascsim::lib

namespace AscendC {

#define ASCSIM_ONE_LIMIT(Name, kUpper)                                                                    \
    template <typename T, bool isReuseSource = false>                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp, \
              ascsim::api::ScalarOf<T> limit, std::uint32_t count) {                                      \
        ascsim::lib::check_lanewise(#Name, ascsim::api::kAllApart, tmp, count, dst, src);                 \
        ascsim::lib::limit_by<kUpper>(dst, src, limit, count);                                            \
    }                                                                                                     \
    template <typename T, bool isReuseSource = false>                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::api::ScalarOf<T> limit,       \
              std::uint32_t count) {                                                                      \
        Name(dst, src, LocalTensor<std::uint8_t>(), limit, count);                                        \
    }
ASCSIM_ONE_LIMIT(ClampMax, true)
ASCSIM_ONE_LIMIT(ClampMin, false)
#undef ASCSIM_ONE_LIMIT

ASCSIM_REUSE_CONFIG(ClampConfig, DEFAULT_CLAMP_CONFIG)

// Each limit is a tensor or a scalar. Where they cross, the upper one wins.
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, typename T, typename U, typename S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& low, const S& high, std::uint32_t count) {
    ascsim::lib::check_lanewise("Clamp", ascsim::api::kOperandsApart, {}, count, dst, src, low, high);
    ascsim::lib::limit_by<false>(dst, src, low, count);
    ascsim::lib::limit_by<true>(dst, dst, high, count);
}

}  // namespace AscendC
