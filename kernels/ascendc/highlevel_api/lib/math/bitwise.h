// Operations on the bits of integers.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Xor Bitwise* DEFAULT_BITWISE_*

namespace ascsim::lib {

template <typename T>
void exclusive_or(Scratch scratch, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& a,
                  const AscendC::LocalTensor<T>& b, std::uint32_t count) {
    const std::uint32_t step = smaller(pad_to(count, 32 / sizeof(T)), scratch.fit(sizeof(T), 32 / sizeof(T)));
    const AscendC::LocalTensor<T> both = scratch.take<T>(step);
    for (std::uint32_t done = 0; done < count; done += step) {
        const auto some = static_cast<std::int32_t>(smaller(step, count - done));
        AscendC::And(both, a[done], b[done], some);
        vector_fence();
        AscendC::Or(dst[done], a[done], b[done], some);
        AscendC::Not(both, both, some);
        vector_fence();
        AscendC::And(dst[done], dst[done], both, some);
        vector_fence();
    }
}

}  // namespace ascsim::lib

namespace AscendC {

template <typename T, bool isReuseSource = false>
void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
         const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    ascsim::lib::check_lanewise("Xor", ascsim::api::kAllApart, tmp, count, dst, a, b);
    ascsim::lib::exclusive_or({"Xor", tmp}, dst, a, b, count);
}
template <typename T, bool isReuseSource = false>
void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
         const LocalTensor<std::uint8_t>& tmp) {
    ascsim::api::check_limits("Xor without a count", {{"the size of src1", b.GetSize(), 1, a.GetSize(), a.GetSize()}});
    Xor(dst, a, b, tmp, a.GetSize());
}
template <typename T, bool isReuseSource = false>
void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, std::uint32_t count) {
    Xor(dst, a, b, ascsim::lib::stack_bytes(), count);
}
template <typename T, bool isReuseSource = false>
void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    Xor(dst, a, b, ascsim::lib::stack_bytes());
}

ASCSIM_REUSE_CONFIG(BitwiseAndConfig, DEFAULT_BITWISE_AND_CONFIG)
ASCSIM_REUSE_CONFIG(BitwiseOrConfig, DEFAULT_BITWISE_OR_CONFIG)
ASCSIM_REUSE_CONFIG(BitwiseXorConfig, DEFAULT_BITWISE_XOR_CONFIG)
ASCSIM_REUSE_CONFIG(BitwiseNotConfig, DEFAULT_BITWISE_NOT_CONFIG)

template <const BitwiseAndConfig& config = DEFAULT_BITWISE_AND_CONFIG, typename T>
void BitwiseAnd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, std::uint32_t count) {
    ascsim::lib::check_lanewise("BitwiseAnd", ascsim::api::kOperandsApart, {}, count, dst, a, b);
    And(dst, a, b, static_cast<std::int32_t>(count));
    ascsim::lib::vector_fence();
}
template <const BitwiseOrConfig& config = DEFAULT_BITWISE_OR_CONFIG, typename T>
void BitwiseOr(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, std::uint32_t count) {
    ascsim::lib::check_lanewise("BitwiseOr", ascsim::api::kOperandsApart, {}, count, dst, a, b);
    Or(dst, a, b, static_cast<std::int32_t>(count));
    ascsim::lib::vector_fence();
}
template <const BitwiseXorConfig& config = DEFAULT_BITWISE_XOR_CONFIG, typename T>
void BitwiseXor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, std::uint32_t count) {
    ascsim::lib::check_lanewise("BitwiseXor", ascsim::api::kOperandsApart, {}, count, dst, a, b);
    ascsim::lib::exclusive_or({"BitwiseXor", ascsim::lib::reserve_bytes()}, dst, a, b, count);
}
template <const BitwiseNotConfig& config = DEFAULT_BITWISE_NOT_CONFIG, typename T>
void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::lib::check_lanewise("BitwiseNot", ascsim::api::kOperandsApart, {}, count, dst, src);
    Not(dst, src, static_cast<std::int32_t>(count));
    ascsim::lib::vector_fence();
}

}  // namespace AscendC
