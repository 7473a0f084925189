// Calls that copy, spread, count out or transpose elements.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/rearrange.h"

#pragma ascsim on_demand Copy CopyRepeatParams Brcb BrcbRepeatParams CreateVecIndex VectorPadding Interleave DeInterleave
#pragma ascsim on_demand Transpose* TransDataTo5HD* NCHW_CONV_ADDR_LIST_SIZE

namespace AscendC {

struct CopyRepeatParams {
    CopyRepeatParams() = default;
    constexpr CopyRepeatParams(std::uint16_t dst_block, std::uint16_t src_block, std::uint16_t dst_repeat,
                               std::uint16_t src_repeat)
        : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

    std::uint16_t dstStride = 0;
    std::uint16_t srcStride = 0;
    std::uint16_t dstRepeatSize = 8;
    std::uint16_t srcRepeatSize = 8;
};

struct BrcbRepeatParams {
    BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(std::uint16_t block, std::uint16_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}

    std::uint32_t blockNumber = 8;
    std::uint16_t dstBlkStride = 1;
    std::uint16_t dstRepStride = 8;
    std::uint8_t src0BlkStride = 1;
    std::uint8_t src1BlkStride = 1;
    std::uint8_t src0RepStride = 8;
    std::uint8_t src1RepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

enum class TransposeType : std::uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
    std::uint16_t nSize = 0;
    std::uint16_t cSize = 0;
    std::uint16_t hSize = 0;
    std::uint16_t wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    TransposeParamsExt() = default;
    constexpr TransposeParamsExt(std::uint16_t n, std::uint16_t c, std::uint16_t h, std::uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};

constexpr std::int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
    TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dst_high, bool src_high, std::uint8_t repeats, std::uint16_t dst_repeat,
                                   std::uint16_t src_repeat)
        : dstHighHalf(dst_high),
          srcHighHalf(src_high),
          repeatTimes(repeats),
          dstRepStride(dst_repeat),
          srcRepStride(src_repeat) {}

    bool dstHighHalf = false;
    bool srcHighHalf = false;
    std::uint8_t repeatTimes = 1;
    std::uint16_t dstRepStride = 0;
    std::uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace ascsim::api {

void copy_repeats(const isa::Operand& dst, const isa::Operand& src, const Mask* mask, std::uint32_t repeats,
                  const AscendC::CopyRepeatParams& strides);
void broadcast_blocks(const isa::Operand& dst, const isa::Operand& src, std::uint32_t repeats,
                      const AscendC::BrcbRepeatParams& strides);
void transpose(const isa::Operand& dst, const isa::Operand& src, const isa::Operand& scratch,
               const AscendC::TransposeParamsExt& params);
// The lists hold addresses as GetPhyAddr gives them.
void transpose_blocks(DataType type, const std::uint64_t* dst, const std::uint64_t* src,
                      const AscendC::TransDataTo5HDParams& params, std::uint8_t flags = isa::Operand::kTensor);

}  // namespace ascsim::api

namespace AscendC {

template <typename T, bool kSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const ascsim::api::Mask& mask, std::uint8_t repeats,
          const CopyRepeatParams& strides) {
    ascsim::api::copy_repeats(dst.operand(), src.operand(), kSetMask ? &mask : nullptr, repeats, strides);
}

template <typename T, bool = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::port::require("Copy with a count");
    ascsim::api::issue_vector({ascsim::isa::kVectorCopy, {dst.operand(), src.operand()}}, count);
}

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint8_t repeats, const BrcbRepeatParams& strides) {
    ascsim::api::broadcast_blocks(dst.operand(), src.operand(), repeats, strides);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const ascsim::api::ScalarOf<T>& first, std::uint32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kCreateIndex, {dst.operand()}, ascsim::api::bits_in(first)}, count);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const ascsim::api::ScalarOf<T>& first, const ascsim::api::Mask& mask,
                    std::uint8_t repeats, std::uint16_t block_stride, std::uint8_t repeat_stride) {
    ascsim::api::issue_vector({ascsim::isa::kCreateIndex, {dst.operand()}, ascsim::api::bits_in(first)}, &mask, repeats,
                              {0, block_stride, repeat_stride});
}

ASCSIM_VECTOR_FORMS(VectorPadding, UnaryRepeatParams, (typename T),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint8_t mode, bool right),
                    (ascsim::isa::kPadBlocks, {dst.operand(), src.operand()}, 0,
                     static_cast<std::uint8_t>((mode < 3 ? mode : 3) | (right ? ascsim::isa::kPadRight : 0))))

template <typename T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, std::int32_t count) {
    ascsim::api::issue_vector(
        {ascsim::isa::kInterleave, {dst0.operand(), src0.operand(), src1.operand(), dst1.operand()}}, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, std::int32_t count) {
    ascsim::api::issue_vector(
        {ascsim::isa::kDeinterleave, {dst0.operand(), src0.operand(), src1.operand(), dst1.operand()}}, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  std::int32_t count) {
    ascsim::api::issue_vector({ascsim::isa::kDeinterleave, {dst0.operand(), src.operand(), {}, dst1.operand()}}, count);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    ascsim::api::transpose(dst.operand(), src.operand(), {}, {});
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,
               const TransposeParamsExt& params) {
    ascsim::api::transpose(dst.operand(), src.operand(), scratch.operand(), params);
}

template <typename T>
void TransDataTo5HD(const std::uint64_t* dst, const std::uint64_t* src, const TransDataTo5HDParams& params) {
    ascsim::api::transpose_blocks(ascsim::api::type_of<T>(), dst, src, params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params) {
    std::uint64_t addresses[2][NCHW_CONV_ADDR_LIST_SIZE];
    for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
        addresses[0][i] = dst[i].GetPhyAddr();
        addresses[1][i] = src[i].GetPhyAddr();
    }
    TransDataTo5HD<T>(addresses[0], addresses[1], params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<std::uint64_t>& dst, const LocalTensor<std::uint64_t>& src,
                    const TransDataTo5HDParams& params) {
    std::uint64_t addresses[2][NCHW_CONV_ADDR_LIST_SIZE];
    for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
        addresses[0][i] = dst.GetValue(i);
        addresses[1][i] = src.GetValue(i);
    }
    TransDataTo5HD<T>(addresses[0], addresses[1], params);
}

}  // namespace AscendC
