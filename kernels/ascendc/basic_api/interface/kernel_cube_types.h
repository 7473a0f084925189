// What the cube makes of an element type.
#pragma once

#include "kernel_tensor.h"

#pragma ascsim on_demand GetL0DataType AuxGetC0Size GetDstType GetMmDstType

namespace AscendC {

// The type that the cube accumulates in.
template <typename T>
struct GetMmDstType {
    using Type = std::conditional_t<ascsim::is_float(ascsim::api::type_of<T>()), float, std::int32_t>;
};
template <typename T>
using GetDstType = GetMmDstType<T>;

// The type of a matrix in L0A or L0B.
template <typename T, bool kScaled = false>
struct GetL0DataType {
    using Type = std::conditional_t<kScaled && std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
                                    std::conditional_t<kScaled && std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
};

// The elements in a row of a fractal.
template <typename T>
constexpr std::int32_t AuxGetC0Size() {
    return 256 / ascsim::api::kBits<T>;
}

}  // namespace AscendC
