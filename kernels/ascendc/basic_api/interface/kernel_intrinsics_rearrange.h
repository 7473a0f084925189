// The compiler's intrinsics that move elements within UB.
#pragma once

#include "kernel_intrinsics_repeats.h"
#include "kernel_operator_vec_gather_intf.h"
#include "kernel_operator_vec_rearrange_intf.h"

#pragma ascsim on_demand vbrcb vcopy() vtranspose() vgather() vgatherb() vreducev2() get_rsvd_cnt()

namespace ascsim::api {

// The operands of `call` are the three pointers of vreducev2.
void raw_compress(VectorCall call, std::uint8_t pattern, const AscendC::GatherMaskParams& params);

}  // namespace ascsim::api

template <typename T>
void vbrcb(T* dst, const T* src, std::uint16_t dst_block, std::uint16_t dst_repeat, std::uint8_t repeats) {
    AscendC::Brcb(ascsim::api::raw_tensor(dst), ascsim::api::raw_tensor(src), repeats, {dst_block, dst_repeat});
}

template <typename T>
void vcopy(T* dst, const T* src, ASCSIM_RAW_STRIDES) {
    ascsim::api::copy_repeats(ascsim::api::raw_place(dst), ascsim::api::raw_place(src), nullptr, repeats,
                              {dst_block, src_block, dst_repeat, src_repeat});
}

template <typename T>
void vtranspose(T* dst, const T* src) {
    ascsim::api::transpose(ascsim::api::raw_place(dst), ascsim::api::raw_place(src), {}, {});
}

// `base` and an offset add up to an address in UB, in bytes.
template <typename T>
void vgather(T* dst, const std::uint32_t* offsets, std::uint32_t base, std::uint16_t dst_repeat, std::uint8_t repeats) {
    const ascsim::isa::Operand memory{0, 0, 0, ascsim::Space::UB, ascsim::api::type_of<T>()};
    ascsim::api::issue_vector(
        {ascsim::isa::kGather, {ascsim::api::raw_place(dst), memory, ascsim::api::raw_place(offsets)}, base}, nullptr,
        repeats, {0, 1, ascsim::api::raw_repeat_stride("vgather", "dstRepeatStride", dst_repeat)});
}

template <typename T>
void vgatherb(T* dst, const std::uint32_t* offsets, std::uint32_t base, std::uint16_t dst_repeat,
              std::uint8_t dst_block, std::uint8_t repeats) {
    if (base % ascsim::isa::kBlockBytes != 0) {
        ascsim::port::report(ascsim::isa::Rule::Alignment, "give the address of a whole block",
                             "vgatherb has offsetAddr = 0x%x, which is not 32-byte aligned", base);
    }
    const ascsim::isa::Operand memory{base, 0, 0, ascsim::Space::UB, ascsim::api::type_of<T>()};
    AscendC::GatherRepeatParams strides(dst_block, 0);
    strides.dstRepStride = ascsim::api::raw_repeat_stride("vgatherb", "dstRepeatStride", dst_repeat);
    ascsim::api::gather_blocks(
        {ascsim::isa::kGatherBlocks, {ascsim::api::raw_place(dst), memory, ascsim::api::raw_place(offsets)}}, repeats,
        strides);
}

// Pattern 0 is the one that `bits` points to.
template <typename T>
void vreducev2(T* dst, const T* src, const std::common_type_t<T>* bits, std::uint16_t repeats, std::uint8_t src_block,
               std::uint8_t pattern, std::uint16_t src_repeat, std::uint8_t bits_repeat) {
    ascsim::api::raw_compress(
        {ascsim::isa::kGatherMask,
         {ascsim::api::raw_place(dst), ascsim::api::raw_place(src), ascsim::api::raw_place(bits)}},
        pattern, {src_block, repeats, src_repeat, bits_repeat});
}

// How many elements the last vreducev2 has kept.
inline std::int64_t get_rsvd_cnt() { return ascsim::api::raw_register(ascsim::isa::kSelectedCount); }
