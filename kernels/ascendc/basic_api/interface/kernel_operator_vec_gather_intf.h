// Calls that pick or place elements by offsets or by a pattern.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/gather.h"

#pragma ascsim on_demand Gather Gatherb GatherRepeatParams GatherMask* Scatter BilinearInterpolation

namespace AscendC {

struct GatherRepeatParams {
    GatherRepeatParams() = default;
    constexpr GatherRepeatParams(std::uint8_t block, std::uint8_t repeat) : dstRepStride(repeat), dstBlkStride(block) {}

    std::uint32_t blockNumber = 8;
    std::uint16_t dstRepStride = 8;
    std::uint8_t dstBlkStride = 1;
    std::uint8_t src0BlkStride = 1;
    std::uint8_t src1BlkStride = 1;
    std::uint8_t src0RepStride = 8;
    std::uint8_t src1RepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

struct GatherMaskParams {
    GatherMaskParams() = default;
    constexpr GatherMaskParams(std::uint8_t block, std::uint16_t repeats, std::uint16_t repeat,
                               std::uint8_t pattern_repeat)
        : src0BlockStride(block), repeatTimes(repeats), src0RepeatStride(repeat), src1RepeatStride(pattern_repeat) {}

    std::uint8_t src0BlockStride = 1;
    std::uint16_t repeatTimes = 0;
    std::uint16_t src0RepeatStride = 8;
    std::uint8_t src1RepeatStride = 8;
};

enum class GatherMaskMode : std::uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;
constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode;  // the older spelling

}  // namespace AscendC

namespace ascsim::api {

// `call` has the pattern's tensor as operand 2, or a built-in pattern as its variant. Returns the number kept.
std::uint64_t gather_mask(VectorCall call, bool counts, std::uint32_t count, const AscendC::GatherMaskParams& params);
// The instruction alone, which neither sets the mask nor waits. Returns the number that a built-in pattern keeps.
std::uint64_t issue_gather_mask(const VectorCall& call, bool counts, std::uint32_t count,
                                const AscendC::GatherMaskParams& params);
// The count form and the mask form, in which only the elements decide how many lanes a repeat has.
void issue_by_offsets(const VectorCall& call, std::int64_t count);
void issue_by_offsets(const VectorCall& call, const Mask& mask, std::uint32_t repeats, const Strides& strides);
void gather_blocks(const VectorCall& call, std::uint32_t repeats, const AscendC::GatherRepeatParams& strides);
void interpolate(VectorCall call, const Mask& mask, std::uint32_t rows, std::uint32_t block_stride,
                 std::uint32_t row_elements);

}  // namespace ascsim::api

namespace AscendC {

#define ASCSIM_BY_OFFSETS(Name, walked)                                                                                \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint32_t>& offsets,         \
              std::uint32_t base, std::uint32_t count) {                                                               \
        ascsim::api::issue_by_offsets({ascsim::isa::k##Name, {dst.operand(), src.operand(), offsets.operand()}, base}, \
                                      count);                                                                          \
    }                                                                                                                  \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint32_t>& offsets,         \
              std::uint32_t base, const ascsim::api::Mask& mask, std::uint8_t repeats, std::uint16_t repeat_stride) {  \
        ascsim::api::issue_by_offsets({ascsim::isa::k##Name, {dst.operand(), src.operand(), offsets.operand()}, base}, \
                                      mask, repeats, {walked, 1, repeat_stride});                                      \
    }
ASCSIM_BY_OFFSETS(Gather, 0)
ASCSIM_BY_OFFSETS(Scatter, 1)
#undef ASCSIM_BY_OFFSETS

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint32_t>& offsets,
             std::uint8_t repeats, const GatherRepeatParams& strides) {
    ascsim::api::gather_blocks({ascsim::isa::kGatherBlocks, {dst.operand(), src.operand(), offsets.operand()}}, repeats,
                               strides);
}

template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counts,
                std::uint32_t count, const GatherMaskParams& params, std::uint64_t& kept) {
    kept = ascsim::api::gather_mask({ascsim::isa::kGatherMask, {dst.operand(), src.operand(), pattern.operand()}},
                                    counts, count, params);
}

template <typename T, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint8_t pattern, bool counts,
                std::uint32_t count, const GatherMaskParams& params, std::uint64_t& kept) {
    kept = ascsim::api::gather_mask({ascsim::isa::kGatherMask, {dst.operand(), src.operand()}, 0, pattern}, counts,
                                    count, params);
}

template <typename T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<std::uint32_t>& offsets, const LocalTensor<T>& weights,
                           const ascsim::api::Mask& mask, std::uint8_t terms, bool weight_per_block,
                           std::uint16_t block_stride, std::uint16_t row_elements, std::uint8_t rows,
                           const LocalTensor<std::uint8_t>& scratch) {
    ascsim::api::interpolate({ascsim::isa::kBilinear,
                              {dst.operand(), src.operand(), offsets.operand(), weights.operand(), scratch.operand()},
                              terms,
                              weight_per_block},
                             mask, rows, block_stride, row_elements);
}

}  // namespace AscendC
