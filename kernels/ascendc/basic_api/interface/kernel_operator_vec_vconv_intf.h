// Conversions between element types, and the scale register that some of them use.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/cast.h"
#include "models/isa/families/compound.h"

#pragma ascsim on_demand Cast Truncate CastDequant CastDeq AddDeqRelu SetDeqScale VdeqInfo

namespace AscendC {

constexpr std::uint32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float* scales, const std::int16_t* offsets, const bool* signs) {
        for (std::uint32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signs[i];
        }
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    std::int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace ascsim::api {

// DEQSCALE holds a word, or the place of a table of sixteen.
void set_scale(std::uint64_t word);
void set_scale_table(const isa::Operand& table, const AscendC::VdeqInfo& info);
std::uint64_t scale_word(float scale, std::int16_t offset, bool is_signed);
std::uint64_t half_scale();

VectorCall cast_call(const isa::Operand& dst, const isa::Operand& src, AscendC::RoundMode mode, std::uint8_t flags = 0);
VectorCall dequant_call(const isa::Operand& dst, const isa::Operand& src, bool from_table, bool upper_half);

template <typename T, typename U>
inline constexpr std::uint8_t kDoubleFlags =
    (kIsDouble<T> ? isa::kToDouble : 0) | (kIsDouble<U> ? isa::kFromDouble : 0);

}  // namespace ascsim::api

namespace AscendC {

ASCSIM_VECTOR_FORMS(Cast, UnaryRepeatParams, (typename T, typename U),
                    (const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode),
                    (ascsim::api::cast_call(ascsim::api::operand_of(dst), ascsim::api::operand_of(src), mode,
                                            ascsim::api::kDoubleFlags<T, U>)))

template <typename T, RoundMode kMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    static_assert(
        kMode >= RoundMode::CAST_RINT && kMode <= RoundMode::CAST_TRUNC,
        "[parameter] Truncate lacks this RoundMode; use CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL or CAST_TRUNC");
    ascsim::api::issue_vector({ascsim::isa::kTruncate,
                               {dst.operand(), src.operand()},
                               0,
                               static_cast<std::uint8_t>(ascsim::api::rounding_of(kMode))},
                              count);
}

inline void SetDeqScale(half scale) { ascsim::api::set_scale(ascsim::api::bits_in(scale)); }
inline void SetDeqScale(float scale, std::int16_t offset, bool is_signed) {
    ascsim::api::set_scale(ascsim::api::scale_word(scale, offset, is_signed));
}
template <typename T>
void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
    ascsim::api::set_scale_table(table.operand(), info);
}

#define ASCSIM_DEQUANT(Name)                                                                                         \
    template <typename T, typename U, bool kFromTable = true, bool kUpperHalf = true>                                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::uint32_t count) {                           \
        ascsim::api::issue_vector(ascsim::api::dequant_call(dst.operand(), src.operand(), kFromTable, kUpperHalf),   \
                                  count);                                                                            \
    }                                                                                                                \
    template <typename T, typename U, bool kSetMask = true, bool kFromTable = true, bool kUpperHalf = true>          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const ascsim::api::Mask& mask,                   \
              std::uint8_t repeats, const UnaryRepeatParams& strides) {                                              \
        if (strides.halfBlock && !kUpperHalf) {                                                                      \
            ascsim::port::not_modelled(#Name                                                                         \
                                       " with halfBlock true in its repeatParams but false as a template argument"); \
        }                                                                                                            \
        ascsim::api::issue_vector(ascsim::api::dequant_call(dst.operand(), src.operand(), kFromTable, kUpperHalf),   \
                                  kSetMask ? &mask : nullptr, repeats, strides);                                     \
    }
ASCSIM_DEQUANT(CastDequant)
ASCSIM_DEQUANT(CastDeq)
#undef ASCSIM_DEQUANT

ASCSIM_VECTOR_FORMS(AddDeqRelu, BinaryRepeatParams, (typename T, typename U),
                    (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1),
                    (ascsim::isa::kAddDeqRelu, {dst.operand(), src0.operand(), src1.operand()},
                     ascsim::api::half_scale()))

template <bool kSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<std::int32_t>& src0,
                const LocalTensor<std::int32_t>& src1, const ascsim::api::Mask& mask, std::uint8_t repeats,
                const BinaryRepeatParams& strides) {
    AddDeqRelu<half, std::int32_t, kSetMask>(dst, src0, src1, mask, repeats, strides);
}

}  // namespace AscendC
