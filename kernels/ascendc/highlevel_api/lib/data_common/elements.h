// What the calls that move or select data share.
#pragma once

#include "lib/common/scratch.h"
#include "tiling/vector_sizes.h"

#pragma ascsim on_demand vector_data

namespace ascsim::vector_data {

using api::check_call, api::check_limits, api::as_result, api::as_source, api::as_temporary;
using api::kAllApart, api::kInPlaceAllowed, api::kInPlaceTolerated, api::kOperandsApart, api::kOverlapAllowed;
using AscendC::LocalTensor;
using AscendC::RoundMode;
using lib::kRegisterBased, lib::Scratch, lib::stack_bytes, lib::vector_fence;
using Bytes = lib::TmpBytes;

template <typename T>
inline constexpr std::uint32_t kPerBlock = kBlock / sizeof(T);
template <typename T>
inline constexpr std::uint32_t kPerRepeat = kRepeat / sizeof(T);
template <typename T, typename... Types>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

// The unsigned integer as wide as T, for calls that only move bits.
template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <typename To, typename T>
LocalTensor<To> as(const LocalTensor<T>& tensor) {
    return tensor.template ReinterpretCast<To>();
}

inline void require(bool holds, const char* call, const char* problem, const char* fix) {
    if (!holds) {
        port::fail(isa::Rule::Parameter, fix, "%s %s", call, problem);
    }
}

}  // namespace ascsim::vector_data
