// Quantisation: dst = round(src * scale + offset).
#pragma once

#include "lib/quantization/affine.h"

#pragma ascsim on_demand AscendQuant* ASCEND_QUANT_DEFAULT_CFG Quantize QuantizeConfig QuantizeParams QuantizePolicy

namespace AscendC {

// Either sizes that are known when compiling, or the settings of a policy.
struct AscendQuantConfig {
    constexpr AscendQuantConfig(std::uint32_t count, std::uint32_t offsets, std::uint32_t scales, std::uint32_t scratch,
                                bool has_offset = false, std::int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : calcCount(count),
          offsetCount(offsets),
          scaleCount(scales),
          workLocalSize(scratch),
          hasOffset(has_offset),
          kDim(axis),
          roundMode(mode) {}
    constexpr AscendQuantConfig(bool has_offset, std::int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : hasOffset(has_offset), kDim(axis), roundMode(mode) {}

    std::uint32_t calcCount = 0;
    std::uint32_t offsetCount = 0;
    std::uint32_t scaleCount = 0;
    std::uint32_t workLocalSize = 0;
    bool hasOffset = false;
    std::int32_t kDim = 1;
    RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{0, 0, 0, 0};

enum class AscendQuantPolicy : std::uint8_t {
    PER_TENSOR,
    PER_CHANNEL,
    PER_TOKEN,
    PER_GROUP,
    PER_CHANNEL_PER_GROUP,
    PER_TOKEN_PER_GROUP
};

struct AscendQuantParam {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t calCount;
    std::uint32_t groupSize = 0;
};

enum class QuantizePolicy : std::uint8_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    std::int32_t kDim = 1;
};

struct QuantizeParams {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t groupSize = 0;
};

}  // namespace AscendC

namespace ascsim::vector_data {

// Older products quantise in half, whatever the source is.
using QuantMap = AffineMap<std::conditional_t<kRegisterBased, float, half>>;

// `counts` are those of the call's many forms: [scaleCount, [offsetCount,]] calCount, or none.
template <typename To, typename From, typename Scale, typename Offset, typename... Counts>
void quantize_counted(const AscendC::AscendQuantConfig& config, const LocalTensor<To>& dst,
                      const LocalTensor<From>& src, const Bytes& memory, const Scale& scale, const Offset& offset,
                      const Counts&... counts) {
    const std::uint32_t given[] = {src.GetSize(), static_cast<std::uint32_t>(counts)...};
    const std::uint32_t total = config.calcCount != 0 ? config.calcCount : given[sizeof...(counts)];
    AffineShape shape{1, total};
    if constexpr (api::kIsLocalTensor<Scale>) {
        const std::uint32_t channels = config.scaleCount != 0  ? config.scaleCount
                                       : sizeof...(counts) > 1 ? given[sizeof...(counts) > 1]
                                                               : scale.GetSize();
        require(channels != 0 && channels % 32 == 0 && total % channels == 0, "AscendQuant",
                "needs a scaleCount that is a multiple of 32 and divides calCount",
                "pad the channels to a multiple of 32");
        if constexpr (sizeof...(counts) == 3) {
            check_limits("AscendQuant", {{"offsetCount", given[2], 1, given[1], given[1]}});
        }
        shape = {total / channels, channels, total / channels};
    }
    check_affine("AscendQuant", kOverlapAllowed, shape, dst, src, scale, memory);
    QuantMap("AscendQuant", memory, shape).scale_then_shift(dst, src, scale, offset);
}

template <typename To, typename From, typename First, typename... Rest>
void quantize_any_form(const AscendC::AscendQuantConfig& config, const LocalTensor<To>& dst,
                       const LocalTensor<From>& src, const First& first, const Rest&... rest) {
    if constexpr (std::is_same_v<First, Bytes>) {
        quantize_counted(config, dst, src, first, rest...);
    } else {
        quantize_counted(config, dst, src, stack_bytes(), first, rest...);
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

// The rest is [sharedTmpBuffer,] scale, offset and the counts.
template <typename T, bool = false, const AscendQuantConfig& kConfig = ASCEND_QUANT_DEFAULT_CFG, typename... Rest>
void AscendQuant(const LocalTensor<std::int8_t>& dst, const LocalTensor<T>& src, const Rest&... rest) {
    ascsim::vector_data::quantize_any_form(kConfig, dst, src, rest...);
}

template <typename To, typename From, bool = false, typename... Rest>
void AscendQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Rest&... rest) {
    ascsim::port::require("AscendQuant to a type of choice");
    ascsim::vector_data::quantize_any_form(ASCEND_QUANT_DEFAULT_CFG, dst, src, rest...);
}

template <typename To, typename From, typename Scale, bool, const AscendQuantConfig& kConfig,
          const AscendQuantPolicy& kPolicy, typename Offset>
void AscendQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<std::uint8_t>& scratch,
                 const LocalTensor<Scale>& scale, const Offset& offset, const AscendQuantParam& params) {
    namespace data = ascsim::vector_data;
    ascsim::port::require("AscendQuant with a policy");
    const auto shape = data::AffineShape::of("AscendQuant", kPolicy, params.calCount / data::larger(1, params.n),
                                             params.n, params.groupSize, kConfig.kDim == 1);
    data::check_policy_rows<To, From>("AscendQuant", params.n, params.calCount);
    data::check_affine("AscendQuant", data::kOverlapAllowed, shape, dst, src, scale, scratch);
    data::QuantMap("AscendQuant", scratch, shape)
        .scale_then_shift(dst, src, scale,
                          data::offset_if < kConfig.hasOffset && ascsim::api::kBits<To> != 4 > (offset),
                          kConfig.roundMode);
}

template <typename To, typename From, typename Scale, bool kReuseSource, const AscendQuantConfig& kConfig,
          const AscendQuantPolicy& kPolicy, typename Offset>
void AscendQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<Scale>& scale,
                 const Offset& offset, const AscendQuantParam& params) {
    AscendQuant<To, From, Scale, kReuseSource, kConfig, kPolicy>(dst, src, ascsim::vector_data::stack_bytes(), scale,
                                                                 offset, params);
}

template <const QuantizeConfig& kConfig, typename To, typename From, typename Scale, typename Offset>
void Quantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<std::uint8_t>& scratch,
              const Scale& scale, const Offset& offset, const QuantizeParams& params) {
    namespace data = ascsim::vector_data;
    static_assert(ascsim::api::kIsLocalTensor<Scale> != (kConfig.policy == QuantizePolicy::PER_TENSOR),
                  "[parameter] the scale does not fit the policy; pass a scalar for PER_TENSOR and a tensor otherwise");
    ascsim::port::require("Quantize");
    const auto shape =
        data::AffineShape::of("Quantize", kConfig.policy, params.m, params.n, params.groupSize, kConfig.kDim == 1);
    data::check_policy_rows<To, From>("Quantize", params.n);
    data::check_affine("Quantize", data::kOperandsApart, shape, dst, src, scale, scratch);
    data::QuantMap("Quantize", scratch, shape)
        .scale_then_shift(dst, src, scale, data::offset_if<kConfig.hasOffset>(offset), kConfig.roundMode);
}

template <const QuantizeConfig& kConfig, typename To, typename From, typename Scale, typename Offset>
void Quantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale, const Offset& offset,
              const QuantizeParams& params) {
    Quantize<kConfig>(dst, src, ascsim::vector_data::stack_bytes(), scale, offset, params);
}

}  // namespace AscendC
