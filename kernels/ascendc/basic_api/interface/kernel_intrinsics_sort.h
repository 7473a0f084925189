// The compiler's intrinsics for sorting, and for the transposition of sixteen blocks.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "kernel_operator_vec_rearrange_intf.h"
#include "kernel_operator_vec_sort_intf.h"

#pragma ascsim on_demand vbitsort vmrgsort4 get_vms4_sr set_va_reg_sb scatter_vnchwconv_* ub_addr8_t

template <typename T>
void vbitsort(T* dst, const T* scores, const std::uint32_t* indices, std::uint8_t repeats) {
    using ascsim::api::raw_tensor;
    AscendC::Sort32(raw_tensor(dst), raw_tensor(scores), raw_tensor(indices), repeats);
}

// `lengths` has 16 bits per list. `config` has the repeats, the lists in use from bit 8, and in bit 12 whether to stop
// when a list runs out.
template <typename T>
void vmrgsort4(T* dst, T* const* lists, std::uint64_t lengths, std::uint64_t config) {
    using ascsim::api::raw_tensor;
    std::uint16_t counts[AscendC::MRG_SORT_ELEMENT_LEN];
    __builtin_memcpy(counts, &lengths, sizeof counts);
    AscendC::MrgSort(raw_tensor(dst),
                     {raw_tensor(lists[0]), raw_tensor(lists[1]), raw_tensor(lists[2]), raw_tensor(lists[3])},
                     AscendC::MrgSort4Info(counts, (config >> 12U & 1U) != 0, config >> 8U & 15U, config & 255U));
}

// How many elements the last merge took from each list, in 16 bits each.
inline std::int64_t get_vms4_sr() { return ascsim::api::raw_register(ascsim::isa::kMergedCounts); }

// The registers that hold eight addresses each. A transposition takes each operand from two of them in a row.
enum ub_addr8_t : std::uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace ascsim::api {

void set_address_list(std::uint8_t index, const std::uint64_t* addresses);
void transpose_listed(const char* call, DataType type, std::uint8_t dst, std::uint8_t src,
                      const AscendC::TransDataTo5HDParams& params);

}  // namespace ascsim::api

inline void set_va_reg_sb(ub_addr8_t index, const std::uint64_t* addresses) {
    std::uint64_t list[8];
    __builtin_memcpy(list, addresses, sizeof list);
    ascsim::api::set_address_list(index, list);
}

#define ASCSIM_RAW_LISTS \
    ub_addr8_t dst, ub_addr8_t src, std::uint8_t repeats, std::uint16_t dst_repeat, std::uint16_t src_repeat
inline void scatter_vnchwconv_b8(ASCSIM_RAW_LISTS, bool dst_high, bool src_high) {
    ascsim::api::transpose_listed("scatter_vnchwconv_b8", ascsim::DataType::UInt8, dst, src,
                                  {dst_high, src_high, repeats, dst_repeat, src_repeat});
}
inline void scatter_vnchwconv_b16(ASCSIM_RAW_LISTS) {
    ascsim::api::transpose_listed("scatter_vnchwconv_b16", ascsim::DataType::UInt16, dst, src,
                                  {false, false, repeats, dst_repeat, src_repeat});
}
inline void scatter_vnchwconv_b32(ASCSIM_RAW_LISTS) {
    ascsim::api::transpose_listed("scatter_vnchwconv_b32", ascsim::DataType::UInt32, dst, src,
                                  {false, false, repeats, dst_repeat, src_repeat});
}
#undef ASCSIM_RAW_LISTS
