// What the vector intrinsics share: their repeats and strides. They all work under the mask register as it is.
#pragma once

#include "kernel_intrinsics_operands.h"
#include "kernel_vector_issue.h"
#include "models/isa/families/special.h"

#pragma ascsim on_demand raw_repeat_stride raw_strides raw_register

namespace ascsim::api {

std::uint32_t raw_repeat_stride(const char* call, const char* name, std::uint16_t stride);
// The intrinsics with one source have wider repeat strides than UnaryRepeatParams.
Strides raw_strides(const char* call, std::uint16_t dst_block, std::uint16_t src_block, std::uint16_t dst_repeat,
                    std::uint16_t src_repeat);

// Unlike the basic API's calls, it sets no flag to wait for the vector pipe.
std::int64_t raw_register(isa::SpecialRegister which);

}  // namespace ascsim::api

// The parameters of an intrinsic with one source, and the arguments of issue_vector that they make.
#define ASCSIM_RAW_STRIDES                                                                            \
    std::uint8_t repeats, std::uint16_t dst_block, std::uint16_t src_block, std::uint16_t dst_repeat, \
        std::uint16_t src_repeat
#define ASCSIM_RAW_REPEATS(name) \
    nullptr, repeats, ascsim::api::raw_strides(#name, dst_block, src_block, dst_repeat, src_repeat)

// The same for two sources.
#define ASCSIM_RAW_BINARY_STRIDES                                                                                      \
    std::uint8_t repeats, std::uint8_t dst_block, std::uint8_t a_block, std::uint8_t b_block, std::uint8_t dst_repeat, \
        std::uint8_t a_repeat, std::uint8_t b_repeat
#define ASCSIM_RAW_BINARY_REPEATS \
    repeats, AscendC::BinaryRepeatParams(dst_block, a_block, b_block, dst_repeat, a_repeat, b_repeat)

#define ASCSIM_RAW_ISSUE_BINARY(opcode)                                                                     \
    using ascsim::api::raw_place;                                                                           \
    ascsim::api::issue_vector({ascsim::isa::opcode, {raw_place(dst), raw_place(a), raw_place(b)}}, nullptr, \
                              ASCSIM_RAW_BINARY_REPEATS)
#define ASCSIM_RAW_BINARY(name, opcode)                                    \
    template <typename T>                                                  \
    void name(T* dst, const T* a, const T* b, ASCSIM_RAW_BINARY_STRIDES) { \
        ASCSIM_RAW_ISSUE_BINARY(opcode);                                   \
    }
