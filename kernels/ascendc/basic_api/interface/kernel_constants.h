// Sizes of blocks and repeats, and whole-number helpers.
#pragma once

#include "kernel_memory_sizes.h"
#include "kernel_operator_sys_var_intf.h"

#pragma ascsim on_demand VECTOR_REG_WIDTH* DEFAULT_BLK_NUM ONE_BLOCK_SIZE
#pragma ascsim on_demand DEFAULT_BLOCK_SIZE MAX_REPEAT_TIMES ONE_BLK_FLOAT_NUM ONE_BLK_HALF_NUM ONE_BYTE_BIT_SIZE
#pragma ascsim on_demand ONE_REPEAT_FLOAT_SIZE ONE_REPEAT_HALF_SIZE B8_* B16_* B32_* B64_* CUBE_MAX_SIZE BYTE_PER_FRACTAL
#pragma ascsim on_demand Ceil CeilDivision CeilDiv CeilAlign DivCeil ConstCeil AlignUp IsSameType Conditional SupportType

namespace AscendC {

constexpr std::uint32_t VECTOR_REG_WIDTH = 256;
constexpr std::uint32_t VECTOR_REG_WIDTH_2XVL = 512;
constexpr std::uint32_t ONE_BLOCK_SIZE = 32;
constexpr std::int32_t DEFAULT_BLK_NUM = 8;
constexpr std::int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr std::uint8_t MAX_REPEAT_TIMES = 255;
constexpr std::int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr std::uint8_t ONE_BLK_FLOAT_NUM = 8;
constexpr std::uint8_t ONE_BLK_HALF_NUM = 16;
constexpr std::uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr std::uint32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr std::uint32_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr std::int32_t B8_DATA_NUM_PER_BLOCK = 32, B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr std::int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr std::int32_t CUBE_MAX_SIZE = 256;
constexpr std::int32_t BYTE_PER_FRACTAL = 512;

// Many kernels define these two for themselves. A parameter pack ranks below their definitions.
template <typename T, typename... Unit>
constexpr std::common_type_t<T, Unit...> CeilDiv(T value, Unit... unit) {
    return ((unit == 0 ? 0 : (value + unit - 1) / unit), ...);
}
template <typename T, typename... Unit>
constexpr std::common_type_t<T, Unit...> CeilAlign(T value, Unit... unit) {
    return ((unit == 0 ? 0 : (value + unit - 1) / unit * unit), ...);
}

constexpr std::int32_t CeilDivision(std::int32_t value, std::int32_t unit) { return CeilDiv(value, unit); }
constexpr std::uint32_t DivCeil(std::uint32_t value, std::uint32_t unit) { return CeilDiv(value, unit); }
constexpr std::uint32_t ConstCeil(std::uint32_t value, std::uint32_t unit) { return CeilDiv(value, unit); }
constexpr std::uint32_t AlignUp(std::uint32_t value, std::uint32_t unit) { return CeilAlign(value, unit); }
constexpr std::uint32_t Ceil(std::uint32_t value, std::uint32_t unit) { return CeilDiv(value, unit); }
template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
constexpr T Ceil(T value, T unit) {
    return CeilDiv(value, unit);
}

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};
template <bool kCondition, typename Then, typename Else>
struct Conditional : std::conditional<kCondition, Then, Else> {};
template <typename T, typename... Allowed>
constexpr bool SupportType() {
    return (std::is_same_v<T, Allowed> || ...);
}

}  // namespace AscendC
