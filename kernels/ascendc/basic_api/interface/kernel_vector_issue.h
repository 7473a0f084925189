// The mask register, and the issue of a repeat-based vector instruction in its three forms.
#pragma once

#include "kernel_tensor.h"
#include "models/isa/families/vector_params.h"

namespace AscendC {

enum class MaskMode : std::uint8_t { NORMAL, COUNTER };
enum class RoundMode : std::uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    UNKNOWN = 0xff
};
enum class CMPMODE : std::uint8_t { LT, GT, EQ, LE, GE, NE };

constexpr std::uint64_t MASK_PLACEHOLDER = 0;
constexpr std::uint8_t DEFAULT_BLK_STRIDE = 1;
constexpr std::uint8_t DEFAULT_REPEAT_STRIDE = 8;

struct UnaryRepeatParams {
    UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(std::uint16_t dst_block, std::uint16_t src_block, std::uint8_t dst_repeat,
                                std::uint8_t src_repeat)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat), srcRepStride(src_repeat) {}

    std::uint16_t dstBlkStride = 1;
    std::uint16_t srcBlkStride = 1;
    std::uint8_t dstRepStride = 8;
    std::uint8_t srcRepStride = 8;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(std::uint8_t dst_block, std::uint8_t src0_block, std::uint8_t src1_block,
                                 std::uint8_t dst_repeat, std::uint8_t src0_repeat, std::uint8_t src1_repeat)
        : dstBlkStride(dst_block),
          src0BlkStride(src0_block),
          src1BlkStride(src1_block),
          dstRepStride(dst_repeat),
          src0RepStride(src0_repeat),
          src1RepStride(src1_repeat) {}

    std::uint8_t dstBlkStride = 1;
    std::uint8_t src0BlkStride = 1;
    std::uint8_t src1BlkStride = 1;
    std::uint8_t dstRepStride = 8;
    std::uint8_t src0RepStride = 8;
    std::uint8_t src1RepStride = 8;
};

}  // namespace AscendC

namespace ascsim::api {

// The mask argument of a call: a number of lanes, or a bit per lane.
struct Mask {
    Mask(std::uint64_t lanes) : words{lanes, 0} {}
    template <typename Word, typename = std::enable_if_t<std::is_same_v<std::remove_cv_t<Word>, std::uint64_t>>>
    Mask(Word* bits) : bitwise(bits) {}

    std::uint64_t words[2] = {};
    const std::uint64_t* bitwise = nullptr;
};

struct VectorCall {
    isa::Opcode opcode = 0;
    isa::Operand operands[isa::kVectorOperands];
    std::uint64_t scalar = 0;
    std::uint8_t variant = 0;
};

// In blocks, per operand.
struct Strides {
    Strides() = default;
    Strides(const AscendC::UnaryRepeatParams& p)
        : block{p.dstBlkStride, p.srcBlkStride}, repeat{p.dstRepStride, p.srcRepStride} {}
    Strides(const AscendC::BinaryRepeatParams& p)
        : block{p.dstBlkStride, p.src0BlkStride, p.src1BlkStride},
          repeat{p.dstRepStride, p.src0RepStride, p.src1RepStride} {}

    std::uint32_t block[isa::kVectorOperands] = {};
    std::uint32_t repeat[isa::kVectorOperands] = {};
};

// The parameters of the count form, which leaves a full mask in normal mode behind.
isa::VectorParams count_form(const VectorCall& call, std::int64_t count);
// The parameters of the mask-and-stride form. A null mask leaves the mask register as it is.
isa::VectorParams repeat_form(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides);

void issue_vector(const VectorCall& call, std::int64_t count);
void issue_vector(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides);

void set_counter_mode(bool counter);
void set_mask(std::uint64_t high, std::uint64_t low);
void set_mask_length(std::uint64_t lanes, bool counter);

constexpr Rounding rounding_of(AscendC::RoundMode mode) {
    using R = AscendC::RoundMode;
    return mode == R::CAST_FLOOR                             ? Rounding::Floor
           : mode == R::CAST_CEIL                            ? Rounding::Ceil
           : mode == R::CAST_ROUND || mode == R::CAST_HYBRID ? Rounding::NearestAway
           : mode == R::CAST_TRUNC                           ? Rounding::Truncate
           : mode == R::CAST_ODD                             ? Rounding::Odd
                                                             : Rounding::NearestEven;
}

}  // namespace ascsim::api

namespace AscendC {

inline void SetMaskCount() { ascsim::api::set_counter_mode(true); }
inline void SetMaskNorm() { ascsim::api::set_counter_mode(false); }
inline void ResetMask() { ascsim::api::set_mask(UINT64_MAX, UINT64_MAX); }

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(std::uint64_t high, std::uint64_t low) {
    ascsim::api::set_mask(high, low);
}

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(std::int32_t length) {
    ascsim::api::set_mask_length(length, kMode == MaskMode::COUNTER);
}

}  // namespace AscendC
