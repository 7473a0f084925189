#include "models/numerics/data_type.h"

namespace ascsim {

const char* name_of(DataType type) {
    static constexpr const char* kNames[] = {
        "an unknown type", "bit",          "bool",       "int4b_t",    "int8_t",     "uint8_t",      "int16_t",
        "uint16_t",        "int32_t",      "uint32_t",   "int64_t",    "uint64_t",   "half",         "bfloat16_t",
        "float",           "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t", "hifloat8_t", "fp4x2_e2m1_t", "fp4x2_e1m2_t",
        "complex32",       "complex64"};
    return kNames[static_cast<unsigned>(type)];
}

}  // namespace ascsim
