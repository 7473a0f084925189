// Dequantisation of sums: dst = src * scale.
#pragma once

#include "lib/common/in_registers.h"
#include "lib/quantization/affine.h"

#pragma ascsim on_demand AscendDequant AscendDeQuant* DeQuantMode DequantParams Dequantize*

namespace AscendC {

enum class DeQuantMode : std::uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t calCount;
};

enum class AscendDeQuantPolicy : std::uint8_t { PER_TOKEN = 2, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };

struct AscendDeQuantConfig {
    bool hasOffset;
    std::int32_t kDim = 1;
};

struct AscendDeQuantParam {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t calCount;
    std::uint32_t groupSize = 0;
};

enum class DequantizePolicy : std::uint8_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    std::int32_t kDim = 1;
};

struct DequantizeParams {
    std::uint32_t m;
    std::uint32_t n;
    std::uint32_t groupSize = 0;
};

}  // namespace AscendC

namespace ascsim::vector_data {

template <AscendC::DeQuantMode kMode, typename To, typename Scale>
void dequantize_rows(const LocalTensor<To>& dst, const LocalTensor<std::int32_t>& src, const Scale& scale,
                     const Bytes& memory, AscendC::DequantParams p) {
    require(p.calCount >= 1 && p.calCount <= p.n && p.n % kPerBlock<std::int32_t> == 0, "AscendDequant",
            "needs 1 <= calCount <= n, with rows of whole blocks", "pad n to a multiple of 8");
    if (kMode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && p.m == 1 && p.calCount % kPerBlock<To> == 0 &&
        p.n % p.calCount == 0) {
        p = {p.n / p.calCount, p.calCount, p.calCount};
    }
    const AffineShape shape{p.m, p.n, p.m, 1, p.calCount, pad_to(p.n, kPerBlock<To>)};
    check_affine("AscendDequant", kOperandsApart, shape, dst, src, scale, memory);
#if ASCSIM_ARCH == 3510
    if constexpr (std::is_same_v<Scale, LocalTensor<float>> || std::is_same_v<Scale, LocalTensor<bfloat16_t>>) {
        if (p.calCount == p.n && p.n % kPerBlock<To> == 0) {
            lib::scale_columns_in_registers(dst, src, scale, p.m, p.n);
            return;
        }
    }
#endif
    AffineMap<float>("AscendDequant", memory, shape).scale_then_shift(dst, src, scale, NoOffset{});
}

}  // namespace ascsim::vector_data

namespace AscendC {

#define ASCSIM_DEQUANT_FORMS(Parameter)                                                                           \
    template <typename To, typename Scale, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>              \
    void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<std::int32_t>& src, const Parameter& scale,  \
                       const LocalTensor<std::uint8_t>& scratch, DequantParams params) {                          \
        ascsim::vector_data::dequantize_rows<kMode>(dst, src, scale, scratch, params);                            \
    }                                                                                                             \
    template <typename To, typename Scale, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>              \
    void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<std::int32_t>& src, const Parameter& scale,  \
                       DequantParams params) {                                                                    \
        ascsim::vector_data::dequantize_rows<kMode>(dst, src, scale, ascsim::vector_data::stack_bytes(), params); \
    }
ASCSIM_DEQUANT_FORMS(LocalTensor<Scale>)
ASCSIM_DEQUANT_FORMS(Scale)
#undef ASCSIM_DEQUANT_FORMS

// The forms without a shape take the source as rows of `count` elements, or as long as the scales.
template <typename To, typename Scale, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<std::int32_t>& src, const LocalTensor<Scale>& scale,
                   const LocalTensor<std::uint8_t>& scratch, std::uint32_t count) {
    ascsim::vector_data::dequantize_rows<kMode>(dst, src, scale, scratch, {1, src.GetSize(), count});
}

template <typename To, typename Scale, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<std::int32_t>& src, const LocalTensor<Scale>& scale,
                   std::uint32_t count) {
    AscendDequant<To, Scale, kMode>(dst, src, scale, ascsim::vector_data::stack_bytes(), count);
}

template <typename To, typename Scale, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<std::int32_t>& src, const LocalTensor<Scale>& scale,
                   const LocalTensor<std::uint8_t>& scratch = ascsim::vector_data::stack_bytes()) {
    AscendDequant<To, Scale, kMode>(dst, src, scale, scratch, scale.GetSize());
}

template <typename To, typename From, typename Scale, const AscendDeQuantConfig& kConfig,
          const AscendDeQuantPolicy& kPolicy>
void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<Scale>& scale,
                   const LocalTensor<Scale>& /*offset*/, const LocalTensor<std::uint8_t>& scratch,
                   const AscendDeQuantParam& params) {
    namespace data = ascsim::vector_data;
    static_assert(!kConfig.hasOffset, "[unsupported] the offset of AscendDequant is reserved; set hasOffset to false");
    ascsim::port::require("AscendDequant with a policy");
    const auto shape = data::AffineShape::of("AscendDequant", kPolicy, params.calCount / data::larger(1, params.n),
                                             params.n, params.groupSize, kConfig.kDim == 1);
    data::check_policy_rows<To, From>("AscendDequant", params.n, params.calCount);
    data::check_affine("AscendDequant", data::kOperandsApart, shape, dst, src, scale, scratch);
    data::AffineMap<float>("AscendDequant", scratch, shape).scale_then_shift(dst, src, scale, data::NoOffset{});
}

template <typename To, typename From, typename Scale, const AscendDeQuantConfig& kConfig,
          const AscendDeQuantPolicy& kPolicy>
void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<Scale>& scale,
                   const LocalTensor<Scale>& offset, const AscendDeQuantParam& params) {
    AscendDequant<To, From, Scale, kConfig, kPolicy>(dst, src, scale, offset, ascsim::vector_data::stack_bytes(),
                                                     params);
}

template <const DequantizeConfig& kConfig, typename To, typename From, typename Scale, typename Offset>
void Dequantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale, const Offset& /*offset*/,
                const LocalTensor<std::uint8_t>& scratch, const DequantizeParams& params) {
    namespace data = ascsim::vector_data;
    static_assert(!kConfig.hasOffset, "[unsupported] the offset of Dequantize is reserved; set hasOffset to false");
    static_assert(ascsim::api::kIsLocalTensor<Scale> != (kConfig.policy == DequantizePolicy::PER_TENSOR),
                  "[parameter] the scale does not fit the policy; pass a scalar for PER_TENSOR and a tensor otherwise");
    ascsim::port::require("Dequantize");
    const auto shape =
        data::AffineShape::of("Dequantize", kConfig.policy, params.m, params.n, params.groupSize, kConfig.kDim == 1);
    data::check_policy_rows<To, From>("Dequantize", params.n);
    data::check_affine("Dequantize", data::kOperandsApart, shape, dst, src, scale, scratch);
    data::AffineMap<float>("Dequantize", scratch, shape).scale_then_shift(dst, src, scale, data::NoOffset{});
}

template <const DequantizeConfig& kConfig, typename To, typename From, typename Scale, typename Offset>
void Dequantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale, const Offset& offset,
                const DequantizeParams& params) {
    Dequantize<kConfig>(dst, src, scale, offset, ascsim::vector_data::stack_bytes(), params);
}

}  // namespace AscendC
