// The compiler's intrinsics for reductions.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "kernel_operator_vec_reduce_intf.h"

#pragma ascsim on_demand vcadd vcmax vcmin vcgadd vcgmax vcgmin vcpadd Order_t get_acc_val()

namespace ascsim::api {

void raw_accumulate(const isa::Operand& src, std::uint8_t repeats, std::uint16_t src_block, std::uint16_t src_repeat);

}  // namespace ascsim::api

enum Order_t : std::uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define ASCSIM_RAW_STEPS \
    std::uint8_t repeats, std::uint16_t dst_repeat, std::uint16_t src_block, std::uint16_t src_repeat
#define ASCSIM_RAW_REDUCE(Call, kType, ...)                                                                            \
    AscendC::Call<AscendC::ReduceType::kType, T, T, false>(ascsim::api::raw_tensor(dst), ascsim::api::raw_tensor(src), \
                                                           0, repeats, dst_repeat, src_block, __VA_ARGS__)
#define ASCSIM_RAW_PARTS(name, Call, kType)             \
    template <typename T>                               \
    void name(T* dst, const T* src, ASCSIM_RAW_STEPS) { \
        ASCSIM_RAW_REDUCE(Call, kType, src_repeat);     \
    }
#define ASCSIM_RAW_EXTREMUM(name, kType)                                                              \
    template <typename T>                                                                             \
    void name(T* dst, const T* src, ASCSIM_RAW_STEPS, Order_t order) {                                \
        ASCSIM_RAW_REDUCE(ReduceRepeat, kType, src_repeat, static_cast<AscendC::ReduceOrder>(order)); \
    }
ASCSIM_RAW_PARTS(vcgadd, ReduceDataBlock, SUM)
ASCSIM_RAW_PARTS(vcgmax, ReduceDataBlock, MAX)
ASCSIM_RAW_PARTS(vcgmin, ReduceDataBlock, MIN)
ASCSIM_RAW_PARTS(vcpadd, ReducePairElem, SUM)
ASCSIM_RAW_EXTREMUM(vcmax, MAX)
ASCSIM_RAW_EXTREMUM(vcmin, MIN)

template <typename T>
void vcadd(T* dst, const T* src, ASCSIM_RAW_STEPS, bool into_register = false) {
    if (into_register) {
        ascsim::api::raw_accumulate(ascsim::api::raw_place(src), repeats, src_block, src_repeat);
    } else {
        ASCSIM_RAW_REDUCE(ReduceRepeat, SUM, src_repeat);
    }
}

// The bits of the sum.
inline std::int64_t get_acc_val() {
    ascsim::port::require("GetReduceRepeatSumSpr");
    return ascsim::api::raw_register(ascsim::isa::kLastSum);
}
