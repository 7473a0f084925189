// Compare and Select.
#pragma once

#include "kernel_operator_vec_elementwise_intf.h"

#pragma ascsim on_demand Compare Compares CompareScalar Select SELMODE GetCmpMask SetCmpMask

namespace AscendC {

enum class SELMODE : std::uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascsim::api {

void issue_compare(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides);
// This form of Select sets the mask whatever `set_mask` says.
void issue_select(const VectorCall& call, const Mask& mask, bool set_mask, std::uint32_t repeats,
                  const Strides& strides);

template <typename T>
constexpr std::uint8_t compare_variant(AscendC::CMPMODE mode, bool scalar_first = false) {
    return static_cast<std::uint8_t>(static_cast<int>(mode) | (scalar_first ? isa::kScalarOnLeft : 0) |
                                     (kIsDouble<T> ? isa::kCompareDoubles : 0));
}

template <typename T>
VectorCall compare_call(isa::Opcode opcode, const isa::Operand& dst, const AscendC::LocalTensor<T>& a,
                        const AscendC::LocalTensor<T>& b, AscendC::CMPMODE mode) {
    return {opcode, {dst, operand_of(a), operand_of(b)}, 0, compare_variant<T>(mode)};
}

template <typename A, typename B>
VectorCall compares_call(const isa::Operand& dst, const A& a, const B& b, AscendC::CMPMODE mode,
                         AscendC::BinaryConfig config) {
    using T = typename std::conditional_t<kIsLocalTensor<A>, A, B>::PrimType;
    VectorAndScalar sources = split_sources(a, b, config);
    if constexpr (kIsDouble<T>) {
        sources.vector.type = DataType::UInt64;
        sources.element.type = sources.element.present() ? DataType::UInt64 : DataType::None;
    }
    return {isa::kCompareScalar,
            {dst, sources.vector, {}, {}, sources.element},
            sources.bits,
            compare_variant<T>(mode, sources.scalar_first)};
}

template <typename A, typename B>
VectorCall select_call(const isa::Operand& dst, const isa::Operand& bits, const A& a, const B& b, AscendC::SELMODE mode,
                       AscendC::BinaryConfig config) {
    const auto variant = static_cast<std::uint8_t>(mode);
    if constexpr (kIsLocalTensor<A> && kIsLocalTensor<B>) {
        if (mode != AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
            return {isa::kSelect, {dst, a.operand(), b.operand(), {}, bits}, 0, variant};
        }
    }
    const VectorAndScalar sources = split_sources(a, b, config);
    return {isa::kSelect,
            {dst, sources.vector, {}, sources.element, bits},
            sources.bits,
            static_cast<std::uint8_t>(variant | (sources.scalar_first ? isa::kScalarOnLeft : 0))};
}

}  // namespace ascsim::api

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             std::uint32_t count) {
    ascsim::api::issue_compare(ascsim::api::compare_call(ascsim::isa::kCompare, dst.operand(), src0, src1, mode),
                               count);
}

template <typename T, typename U, bool kSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             const ascsim::api::Mask& mask, std::uint8_t repeats, const BinaryRepeatParams& strides) {
    ascsim::api::issue_compare(ascsim::api::compare_call(ascsim::isa::kCompare, dst.operand(), src0, src1, mode),
                               kSetMask ? &mask : nullptr, repeats, strides);
}

// Leaves the bits of one repeat in the compare mask.
template <typename T, bool kSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, const ascsim::api::Mask& mask,
             const BinaryRepeatParams& strides) {
    namespace isa = ascsim::isa;
    ascsim::api::issue_vector(
        ascsim::api::compare_call(isa::kCompareToMask, isa::special_register(isa::kCompareMask), src0, src1, mode),
        kSetMask ? &mask : nullptr, 1, strides);
}

#define ASCSIM_COMPARES(Name)                                                                                    \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool kSetMask = true,                  \
              const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename Dst, typename A, typename B,         \
              typename = ascsim::api::IfLocalTensor<Dst>>                                                        \
    void Name(const Dst& dst, const A& src0, const B& src1, CMPMODE mode, std::uint32_t count) {                 \
        ascsim::api::issue_compare(ascsim::api::compares_call(dst.operand(), src0, src1, mode, kConfig), count); \
    }                                                                                                            \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool kSetMask = true,                  \
              const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename Dst, typename A, typename B,         \
              typename = ascsim::api::IfLocalTensor<Dst>>                                                        \
    void Name(const Dst& dst, const A& src0, const B& src1, CMPMODE mode, const ascsim::api::Mask& mask,         \
              std::uint8_t repeats, const UnaryRepeatParams& strides) {                                          \
        ascsim::api::issue_compare(ascsim::api::compares_call(dst.operand(), src0, src1, mode, kConfig),         \
                                   kSetMask ? &mask : nullptr, repeats, strides);                                \
    }
ASCSIM_COMPARES(Compares)
ASCSIM_COMPARES(CompareScalar)
#undef ASCSIM_COMPARES

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst) {
    namespace isa = ascsim::isa;
    ascsim::api::issue_vector({isa::kGetCompareMask, {dst.operand(), isa::special_register(isa::kCompareMask)}},
                              isa::VectorParams{});
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src) {
    namespace isa = ascsim::isa;
    ascsim::api::issue_vector({isa::kSetCompareMask, {isa::special_register(isa::kCompareMask), src.operand()}},
                              isa::VectorParams{});
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename Dst, typename A, typename B, typename U>
void Select(const Dst& dst, const LocalTensor<U>& bits, const A& src0, const B& src1, SELMODE mode,
            std::uint32_t count) {
    ascsim::api::issue_vector(ascsim::api::select_call(dst.operand(), bits.operand(), src0, src1, mode, kConfig),
                              count);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool kSetMask = true,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename Dst, typename A, typename B, typename U>
void Select(const Dst& dst, const LocalTensor<U>& bits, const A& src0, const B& src1, SELMODE mode,
            const ascsim::api::Mask& mask, std::uint8_t repeats, const BinaryRepeatParams& strides) {
    const ascsim::api::VectorCall call =
        ascsim::api::select_call(dst.operand(), bits.operand(), src0, src1, mode, kConfig);
    ascsim::api::issue_select(call, mask, kSetMask, repeats, strides);
}

// The scalar is in the compare mask.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, std::uint8_t repeats,
            const BinaryRepeatParams& strides) {
    namespace isa = ascsim::isa;
    const isa::Operand scalar = isa::special_register(isa::kCompareMask, ascsim::api::type_of<T>());
    ascsim::api::issue_vector(
        {isa::kSelect, {dst.operand(), src0.operand(), {}, scalar, bits.operand()}, 0, isa::kTensorScalar}, nullptr,
        repeats, strides);
}

// The compare mask holds the bits, or for VSEL_TENSOR_TENSOR_MODE their address.
template <typename T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, std::uint8_t repeats,
            const BinaryRepeatParams& strides) {
    namespace isa = ascsim::isa;
    static_assert(
        kMode != SELMODE::VSEL_TENSOR_SCALAR_MODE,
        "[parameter] this Select takes two tensors; pass the bits and one tensor for VSEL_TENSOR_SCALAR_MODE");
    const isa::Operand anywhere{0, 0, 0, ascsim::Space::UB};
    ascsim::api::issue_vector(
        {isa::kSelect,
         {dst.operand(), src0.operand(), src1.operand(), anywhere, isa::special_register(isa::kCompareMask)},
         0,
         static_cast<std::uint8_t>(kMode)},
        nullptr, repeats, strides);
}

}  // namespace AscendC
