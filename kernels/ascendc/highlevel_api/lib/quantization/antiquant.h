// Expands quantised weights: dst = (src + offset) * scale.
#pragma once

#include "lib/quantization/affine.h"

#pragma ascsim on_demand AscendAntiQuant* AntiQuant*

namespace AscendC {

struct AntiQuantShapeInfo {
    std::uint32_t offsetHeight = 0;
    std::uint32_t offsetWidth = 0;
    std::uint32_t scaleHeight = 0;
    std::uint32_t scaleWidth = 0;
};

enum class AscendAntiQuantPolicy : std::uint8_t {
    PER_TENSOR,
    PER_CHANNEL,
    PER_TOKEN,
    PER_GROUP,
    PER_CHANNEL_PER_GROUP,
    PER_TOKEN_PER_GROUP
};

struct AscendAntiQuantConfig {
    bool hasOffset;
    bool isTranspose;
    std::int32_t kDim = 1;
};

struct AscendAntiQuantParam {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t calCount;
    std::uint32_t groupSize = 0;
};

enum class AntiQuantizePolicy : std::uint8_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    std::int32_t kDim = 1;
};

struct AntiQuantizeParams {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t groupSize = 0;
};

}  // namespace AscendC

namespace ascsim::vector_data {

// The source is [K, N], or [N, K] if transposed. The parameters' shape says how K is grouped.
template <bool kTransposed, typename To, typename From, typename Scale, typename Offset>
void expand_weights(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Offset& offset, const Scale& scale,
                    const Bytes& memory, std::uint32_t k, const AscendC::AntiQuantShapeInfo& info) {
    AffineShape shape{1, src.GetSize()};
    if constexpr (api::kIsLocalTensor<Scale>) {
        require(k != 0, "AscendAntiQuant", "has k = 0", "pass the length of the source's K axis");
        if constexpr (kTransposed) {
            check_limits("AscendAntiQuant", {{"k of a transposed source", k, 256 / api::kBits<From>}});
        }
        std::uint32_t height = larger(info.scaleHeight, info.offsetHeight);
        std::uint32_t width = larger(info.scaleWidth, info.offsetWidth);
        const auto learn = [&](const AscendC::ShapeInfo& known) {
            if (height * width == 0 && known.shapeDim == 2) {
                height = known.shape[0];
                width = known.shape[1];
            }
        };
        learn(scale.GetShapeInfo());
        if constexpr (api::kIsLocalTensor<Offset>) {
            learn(offset.GetShapeInfo());
        }
        const bool known = height * width != 0;
        const std::uint32_t n = !known ? src.GetSize() / k : kTransposed ? height : width;
        const std::uint32_t groups = !known ? larger(1, scale.GetSize() / larger(1, n)) : kTransposed ? width : height;
        const std::uint32_t group = api::kBits<typename Scale::PrimType> == 8 ? 32 : divide_up(k, groups);
        shape = kTransposed ? AffineShape{n, k, 1, group} : AffineShape{k, n, group};
    }
    check_affine("AscendAntiQuant", kOperandsApart, shape, dst, src, scale, memory);
    using Work = std::conditional_t<std::is_same_v<To, half> && !kRegisterBased, half, float>;
    const bool in_place = std::is_same_v<Work, half> && shape.group_columns == 1;
    (in_place ? AffineMap<Work>(shape) : AffineMap<Work>("AscendAntiQuant", memory, shape))
        .shift_then_scale(dst, src, scale, offset);
}

}  // namespace ascsim::vector_data

namespace AscendC {

#define ASCSIM_ANTIQUANT_FORMS(Parameter)                                                                             \
    template <typename From, typename To, bool kTransposed>                                                           \
    void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Parameter& offset,           \
                         const Parameter& scale, const LocalTensor<std::uint8_t>& scratch, std::uint32_t k,           \
                         const AntiQuantShapeInfo& info = {}) {                                                       \
        ascsim::vector_data::expand_weights<kTransposed>(dst, src, offset, scale, scratch, k, info);                  \
    }                                                                                                                 \
    template <typename From, typename To, bool kTransposed>                                                           \
    void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Parameter& offset,           \
                         const Parameter& scale, std::uint32_t k, const AntiQuantShapeInfo& info = {}) {              \
        ascsim::vector_data::expand_weights<kTransposed>(dst, src, offset, scale, ascsim::vector_data::stack_bytes(), \
                                                         k, info);                                                    \
    }                                                                                                                 \
    ASCSIM_ANTIQUANT_SCALE_ONLY(Parameter)
#define ASCSIM_ANTIQUANT_SCALE_ONLY(Parameter)                                                                         \
    template <typename From, typename To, bool kTransposed>                                                            \
    void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Parameter& scale,             \
                         const LocalTensor<std::uint8_t>& scratch, std::uint32_t k,                                    \
                         const AntiQuantShapeInfo& info = {}) {                                                        \
        ascsim::vector_data::expand_weights<kTransposed>(dst, src, ascsim::vector_data::NoOffset{}, scale, scratch, k, \
                                                         info);                                                        \
    }
ASCSIM_ANTIQUANT_FORMS(LocalTensor<To>)
ASCSIM_ANTIQUANT_FORMS(ascsim::api::ScalarOf<To>)
ASCSIM_ANTIQUANT_SCALE_ONLY(LocalTensor<fp8_e8m0_t>)
#undef ASCSIM_ANTIQUANT_SCALE_ONLY
#undef ASCSIM_ANTIQUANT_FORMS

template <typename From, typename To, bool kTransposed>
void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<fp8_e8m0_t>& scale,
                     std::uint32_t k, const AntiQuantShapeInfo& info = {}) {
    AscendAntiQuant<From, To, kTransposed>(dst, src, scale, ascsim::vector_data::stack_bytes(), k, info);
}

template <typename To, typename From, typename Scale, const AscendAntiQuantConfig& kConfig,
          const AscendAntiQuantPolicy& kPolicy>
void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<Scale>& scale,
                     const LocalTensor<Scale>& offset, const LocalTensor<std::uint8_t>& scratch,
                     const AscendAntiQuantParam& params) {
    namespace data = ascsim::vector_data;
    ascsim::port::require("AscendAntiQuant with a policy");
    // Transposed tokens are columns.
    constexpr auto kSeen = kConfig.isTranspose && kPolicy == AscendAntiQuantPolicy::PER_TOKEN
                               ? AscendAntiQuantPolicy::PER_CHANNEL
                               : kPolicy;
    const auto shape = data::AffineShape::of("AscendAntiQuant", kSeen, params.calCount / data::larger(1, params.n),
                                             params.n, params.groupSize, (kConfig.kDim == 1) != kConfig.isTranspose);
    data::check_policy_rows<To, From>("AscendAntiQuant", params.n, params.calCount);
    data::check_affine("AscendAntiQuant", data::kOperandsApart, shape, dst, src, scale, scratch);
    data::AffineMap<float>("AscendAntiQuant", scratch, shape)
        .shift_then_scale(dst, src, scale,
                          data::offset_if < kConfig.hasOffset && ascsim::api::kBits<From> != 4 > (offset));
}

template <typename To, typename From, typename Scale, const AscendAntiQuantConfig& kConfig,
          const AscendAntiQuantPolicy& kPolicy>
void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<Scale>& scale,
                     const LocalTensor<Scale>& offset, const AscendAntiQuantParam& params) {
    AscendAntiQuant<To, From, Scale, kConfig, kPolicy>(dst, src, scale, offset, ascsim::vector_data::stack_bytes(),
                                                       params);
}

template <const AntiQuantizeConfig& kConfig, typename To, typename From, typename Scale, typename Offset>
void AntiQuantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale, const Offset& offset,
                  const LocalTensor<std::uint8_t>& scratch, const AntiQuantizeParams& params) {
    namespace data = ascsim::vector_data;
    static_assert(ascsim::api::kIsLocalTensor<Scale> != (kConfig.policy == AntiQuantizePolicy::PER_TENSOR),
                  "[parameter] the scale does not fit the policy; pass a scalar for PER_TENSOR and a tensor otherwise");
    ascsim::port::require("AntiQuantize");
    const auto shape =
        data::AffineShape::of("AntiQuantize", kConfig.policy, params.m, params.n, params.groupSize, kConfig.kDim == 1);
    data::check_policy_rows<To, From>("AntiQuantize", params.n);
    data::check_affine("AntiQuantize", data::kOperandsApart, shape, dst, src, scale, scratch);
    data::AffineMap<float>("AntiQuantize", scratch, shape)
        .shift_then_scale(dst, src, scale, data::offset_if<kConfig.hasOffset>(offset));
}

template <const AntiQuantizeConfig& kConfig, typename To, typename From, typename Scale, typename Offset>
void AntiQuantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale, const Offset& offset,
                  const AntiQuantizeParams& params) {
    AntiQuantize<kConfig>(dst, src, scale, offset, ascsim::vector_data::stack_bytes(), params);
}

}  // namespace AscendC
