// The element types of tensors and registers.
#pragma once

#include <cstdint>

namespace ascsim {

enum class DataType : std::uint8_t {
    None,
    Bit,
    Bool,
    Int4,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Half,
    BFloat16,
    Float,
    Fp8E4M3,
    Fp8E5M2,
    Fp8E8M0,
    HiFloat8,
    Fp4E2M1,
    Fp4E1M2,
    Complex32,
    Complex64,
    Count,
};

enum class Rounding : std::uint8_t { NearestEven, NearestAway, Floor, Ceil, Truncate, Odd };

constexpr unsigned bits_of(DataType type) {
    constexpr std::uint8_t kBits[] = {8, 1, 8, 4, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 8, 8, 8, 8, 4, 4, 32, 64};
    return kBits[static_cast<unsigned>(type)];
}

// The bytes that `count` packed elements occupy.
constexpr std::uint64_t bytes_of(DataType type, std::uint64_t count = 1) { return (count * bits_of(type) + 7) / 8; }

constexpr bool is_float(DataType type) { return type >= DataType::Half && type <= DataType::Fp4E1M2; }
constexpr bool is_signed_integer(DataType type) {
    return type == DataType::Int4 || type == DataType::Int8 || type == DataType::Int16 || type == DataType::Int32 ||
           type == DataType::Int64;
}

const char* name_of(DataType type);  // as kernels spell it

}  // namespace ascsim
