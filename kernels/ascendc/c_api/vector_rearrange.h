// The C API's calls that move, gather, transpose or sort elements within UB.
#pragma once

#include "c_api/vector_forms.h"

#pragma ascsim on_demand asc_copy asc_copy_sync asc_brcb* asc_gather* asc_reduce asc_reduce_sync asc_squeeze asc_trans*
#pragma ascsim on_demand asc_get_rsvd_count asc_set_va_reg asc_bitsort* asc_mrgsort4* asc_get_vms4_sr

namespace ascsim::api::c {

template <typename T>
VectorCall indexed(isa::Opcode opcode, T* dst, const T* src, const std::uint32_t* offsets) {
    return {opcode, {ub(dst), ub(src), ub(offsets)}};
}

template <typename T>
VectorCall compression(T* dst, const T* src, const T* bits) {
    return {isa::kGatherMask, {ub(dst), ub(src), ub(bits), {}, isa::special_register(isa::kSelectedCount)}};
}

template <typename T>
void compress_first(T* dst, const T* src, const T* bits, std::uint32_t count) {
    const VectorCall call = compression(dst, src, bits);
    count_form(call, count);  // for what it leaves in the mask register
    issue_gather_mask(call, true, count, {1, 1, 0, 0});
}

// The pointers to lists that are not in use may be anything.
template <typename T>
void merge(T* dst, T* const* lists, const AscendC::MrgSort4Info& info) {
    VectorCall call{isa::kMergeSort, {ub(dst)}};
    for (unsigned i = 0; i < ASC_C_API_MRGSORT_ELEMENT_LEN; ++i) {
        call.operands[i + 1] = (info.validBit >> i & 1U) != 0 ? ub(lists[i]) : isa::Operand{};
    }
    merge_lists(call, info);
}

inline void read_merged_counts(std::uint16_t* counts) {
    const std::int64_t bits = get_vms4_sr();
    __builtin_memcpy(counts, &bits, sizeof bits);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

ASCSIM_C_THREE_FORMS(asc_copy, (typename T), (T * dst, const T* src),
                     (issue_vector({isa::kVectorCopy, {c::ub(dst), c::ub(src)}}, count)), (ASCSIM_RAW_STRIDES),
                     (copy_repeats(c::ub(dst), c::ub(src), nullptr, repeats,
                                   {dst_block, src_block, dst_repeat, src_repeat})))
ASCSIM_C_FORMS(asc_brcb, k2201, (typename T, ASCSIM_C_VECTOR),
               (T * dst, const T* src, std::uint16_t dst_block, std::uint16_t dst_repeat, std::uint8_t repeats),
               broadcast_blocks(c::ub(dst), c::ub(src), repeats, {dst_block, dst_repeat}))

ASCSIM_C_THREE_FORMS(asc_gather, (typename T), (T * dst, const T* src, const std::uint32_t* offsets),
                     (issue_by_offsets(c::indexed(isa::kGather, dst, src, offsets), count)),
                     (std::uint16_t dst_repeat, std::uint8_t repeats),
                     (issue_vector(c::indexed(isa::kGather, dst, src, offsets), nullptr, repeats,
                                   {0, 1, raw_repeat_stride("asc_gather", "dst_repeat_stride", dst_repeat)})))
ASCSIM_C_FORMS(asc_gather_datablock, k2201, (typename T, ASCSIM_C_VECTOR),
               (T * dst, const T* src, const std::uint32_t* offsets, std::uint16_t dst_repeat, std::uint8_t dst_block,
                std::uint8_t repeats),
               AscendC::GatherRepeatParams strides(dst_block, 0);
               strides.dstRepStride = raw_repeat_stride("asc_gather_datablock", "dst_repeat_stride", dst_repeat);
               gather_blocks(c::indexed(isa::kGatherBlocks, dst, src, offsets), repeats, strides))

// Pattern 0 is the one that `bits` points to. The kept elements lie side by side.
ASCSIM_C_THREE_FORMS(asc_reduce, (typename T), (T * dst, const T* src, const ScalarOf<T>* bits),
                     (c::compress_first(dst, src, bits, count)),
                     (std::uint16_t repeats, std::uint8_t src_block, std::uint8_t pattern, std::uint16_t src_repeat,
                      std::uint8_t bits_repeat),
                     (raw_compress(c::compression(dst, src, pattern == 0 ? bits : src), pattern,
                                   {src_block, repeats, src_repeat, bits_repeat})))
ASCSIM_C_FORM(asc_squeeze, k2201, (typename T, ASCSIM_C_VECTOR),
              (T * dst, const T* src, const T* bits, std::uint8_t repeats, std::uint8_t /*dst_block*/,
               std::uint8_t src_block, std::uint8_t /*bits_block*/, std::uint8_t /*dst_repeat*/,
               std::uint8_t src_repeat, std::uint8_t bits_repeat),
              raw_compress(c::compression(dst, src, bits), 0, {src_block, repeats, src_repeat, bits_repeat}))
ASCSIM_C_SCALAR(std::int64_t, asc_get_rsvd_count, k2201, (), get_rsvd_cnt())

ASCSIM_C_FORMS(asc_transpose, kSplitSets, (typename T, ASCSIM_C_VECTOR), (T * dst, const T* src),
               transpose(c::ub(dst), c::ub(src), {}, {}))
ASCSIM_C_FORM(asc_set_va_reg, kSplitSets, (typename T), (ub_addr8_t index, T* const* blocks),
              set_va_reg_sb(index, reinterpret_cast<const std::uint64_t*>(blocks)))
#define ASCSIM_C_BLOCK_LISTS \
    ub_addr8_t dst, ub_addr8_t src, std::uint8_t repeats, std::uint16_t dst_repeat, std::uint16_t src_repeat
#define ASCSIM_C_TRANSPOSE_LISTS(name, type, dst_high, src_high) \
    transpose_listed(#name, DataType::type, dst, src, {dst_high, src_high, repeats, dst_repeat, src_repeat})
ASCSIM_C_FORMS(asc_transto5hd_b8, kSplitSets, (ASCSIM_C_VECTOR), (ASCSIM_C_BLOCK_LISTS, bool dst_high, bool src_high),
               ASCSIM_C_TRANSPOSE_LISTS(asc_transto5hd_b8, UInt8, dst_high, src_high))
ASCSIM_C_FORMS(asc_transto5hd_b16, kSplitSets, (ASCSIM_C_VECTOR), (ASCSIM_C_BLOCK_LISTS),
               ASCSIM_C_TRANSPOSE_LISTS(asc_transto5hd_b16, UInt16, false, false))
ASCSIM_C_FORMS(asc_transto5hd_b32, kSplitSets, (ASCSIM_C_VECTOR), (ASCSIM_C_BLOCK_LISTS),
               ASCSIM_C_TRANSPOSE_LISTS(asc_transto5hd_b32, UInt32, false, false))

ASCSIM_C_FORMS(asc_bitsort, kSplitSets, (typename T, ASCSIM_C_VECTOR),
               (T * dst, const T* scores, const std::uint32_t* indices, std::int32_t repeats),
               port::issue(isa::make_instruction(isa::kSort32, isa::SortFields{{}, repeats}, c::ub(dst), c::ub(scores),
                                                 c::ub(indices))))
ASCSIM_C_FORMS(asc_mrgsort4, kSplitSets, (typename T, ASCSIM_C_VECTOR),
               (T * dst, T* const* lists, std::uint8_t repeats, std::uint16_t length0, std::uint16_t length1,
                std::uint16_t length2, std::uint16_t length3, bool suspends, std::uint8_t valid),
               const std::uint16_t lengths[] = {length0, length1, length2, length3};
               c::merge(dst, lists, AscendC::MrgSort4Info(lengths, suspends, valid, repeats)))
ASCSIM_C_SCALAR(void, asc_get_vms4_sr, k2201, (std::uint16_t* counts), c::read_merged_counts(counts))

}  // namespace ascsim::api::c_calls
