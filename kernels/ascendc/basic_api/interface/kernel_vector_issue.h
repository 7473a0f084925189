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
                                std::uint8_t src_repeat, bool half_block = false)
        : dstBlkStride(dst_block),
          srcBlkStride(src_block),
          dstRepStride(dst_repeat),
          srcRepStride(src_repeat),
          halfBlock(half_block) {}

    std::uint32_t blockNumber = 8;
    std::uint16_t dstBlkStride = 1;
    std::uint16_t srcBlkStride = 1;
    std::uint8_t dstRepStride = 8;
    std::uint8_t srcRepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
    bool halfBlock = false;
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

    std::uint32_t blockNumber = 8;
    std::uint8_t dstBlkStride = 1;
    std::uint8_t src0BlkStride = 1;
    std::uint8_t src1BlkStride = 1;
    std::uint8_t dstRepStride = 8;
    std::uint8_t src0RepStride = 8;
    std::uint8_t src1RepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

// For calls whose scalar may stand on either side, or be an element of a tensor.
struct BinaryDefaultType {};
struct BinaryConfig {
    std::int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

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
    isa::Operand operands[isa::kMaxOperands];
    std::uint64_t scalar = 0;
    std::uint8_t variant = 0;
};

// In blocks, per operand.
struct Strides {
    Strides() = default;
    // Of one operand; the others are dense.
    Strides(std::size_t operand, std::uint32_t block_stride, std::uint32_t repeat_stride)
        : block{1, 1, 1, 1}, repeat{8, 8, 8, 8} {
        block[operand] = block_stride;
        repeat[operand] = repeat_stride;
    }
    Strides(const AscendC::UnaryRepeatParams& p)
        : block{p.dstBlkStride, p.srcBlkStride}, repeat{p.dstRepStride, p.srcRepStride} {}
    Strides(const AscendC::BinaryRepeatParams& p)
        : block{p.dstBlkStride, p.src0BlkStride, p.src1BlkStride},
          repeat{p.dstRepStride, p.src0RepStride, p.src1RepStride} {}

    std::uint32_t block[isa::kVectorOperands] = {};
    std::uint32_t repeat[isa::kVectorOperands] = {};
};

// The argument `name` of `call`, which must lie within 0..high.
std::uint32_t checked(const char* call, const char* name, std::int64_t value, std::int64_t high);

// The parameters for the first `count` elements of dense operands.
isa::VectorParams first_elements(const VectorCall& call, std::int64_t count);
// The same as the count form sets them, which leaves a full mask in normal mode behind.
isa::VectorParams count_form(const VectorCall& call, std::int64_t count);
// The parameters of the mask-and-stride form. A null mask leaves the mask register as it is.
isa::VectorParams repeat_form(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides);

void issue_vector(const VectorCall& call, const isa::VectorParams& params);
// Without `set_mask`, the mask register takes the place of `count`, on products that have one.
void issue_vector(const VectorCall& call, std::int64_t count, bool set_mask = true);
void issue_vector(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides);

// And and Or. Some products take 32-bit tensors in the count form, and count their 16-bit halves.
void issue_logic(VectorCall call, std::int64_t count, bool whole_tensor = false);

// For library code that relies on an order which automatic synchronisation gives, unless that is turned off.
void order_without_auto_sync(Pipe from, Pipe to);
// The value of a special register, once the vector pipe has written it.
void read_register(const isa::Operand& place, void* value, std::uint32_t bytes);

bool in_counter_mode();
void set_counter_mode(bool counter);
void set_mask(std::uint64_t high, std::uint64_t low);
void set_mask_length(std::uint64_t lanes, bool counter);

template <typename T>
inline constexpr bool kIsLocalTensor = false;
template <typename T>
inline constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;
template <typename T>
using IfLocalTensor = std::enable_if_t<kIsLocalTensor<T>>;

// The two sources of a call that takes a vector and a scalar, in either order.
struct VectorAndScalar {
    isa::Operand vector;
    isa::Operand element;  // present if the scalar lies in a tensor
    std::uint64_t bits = 0;
    bool scalar_first = false;
};

template <typename A, typename B>
VectorAndScalar split_sources(const A& a, const B& b, AscendC::BinaryConfig config) {
    static_assert(kIsLocalTensor<A> || kIsLocalTensor<B>, "[parameter] both sources are scalars; pass one as a tensor");
    if constexpr (!kIsLocalTensor<B>) {
        return {a.operand(), {}, bits_in(static_cast<typename A::PrimType>(b))};
    } else if constexpr (!kIsLocalTensor<A>) {
        return {b.operand(), {}, bits_in(static_cast<typename B::PrimType>(a)), true};
    } else if (config.scalarTensorIndex == 0) {
        return {b.operand(), a.operand(), 0, true};
    } else {
        return {a.operand(), b.operand()};
    }
}

// A double has no DataType: it travels as a uint64_t, and the instruction's variant says so.
template <typename T>
inline constexpr bool kIsDouble = std::is_same_v<AscendC::PrimT<T>, double>;
template <typename T>
isa::Operand operand_of(const AscendC::LocalTensor<T>& tensor) {
    isa::Operand place = tensor.operand();
    place.type = kIsDouble<T> ? DataType::UInt64 : place.type;
    return place;
}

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

#define ASCSIM_UNWRAP(...) __VA_ARGS__
// Defines the count form and the mask-and-stride form of a call. The last three arguments are parenthesised lists:
// the leading template parameters, the leading parameters, and the fields of a VectorCall.
#define ASCSIM_VECTOR_FORMS(Name, RepeatParams, types, parameters, call)                               \
    template <ASCSIM_UNWRAP types, bool kSetMask = true>                                               \
    void Name(ASCSIM_UNWRAP parameters, std::int32_t count) {                                          \
        ascsim::api::issue_vector({ASCSIM_UNWRAP call}, count, kSetMask);                              \
    }                                                                                                  \
    template <ASCSIM_UNWRAP types, bool kSetMask = true>                                               \
    void Name(ASCSIM_UNWRAP parameters, const ascsim::api::Mask& mask, std::uint8_t repeats,           \
              const RepeatParams& strides) {                                                           \
        ascsim::api::issue_vector({ASCSIM_UNWRAP call}, kSetMask ? &mask : nullptr, repeats, strides); \
    }
#define ASCSIM_BINARY(Name)                                                                                  \
    ASCSIM_VECTOR_FORMS(Name, BinaryRepeatParams, (typename T),                                              \
                        (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), \
                        (ascsim::isa::k##Name, {dst.operand(), src0.operand(), src1.operand()}))
#define ASCSIM_UNARY(Name)                                                                                             \
    ASCSIM_VECTOR_FORMS(Name, UnaryRepeatParams, (typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                        (ascsim::isa::k##Name, {dst.operand(), src.operand()}))
