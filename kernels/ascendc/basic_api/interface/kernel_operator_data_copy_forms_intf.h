// The rarer copies: slices, NZ to ND, DN to NZ, NDDMA, L1 to UB, and the registers that copies read.
#pragma once

#include "kernel_operator_data_copy_intf.h"
#include "kernel_tpipe.h"

#pragma ascsim on_demand SliceInfo Nz2NdParamsFull Dn2NzParams NdDma* kDefault* MultiCopy* DataCopyL1ToUB
#pragma ascsim on_demand SetPadValue set_pad_value LoopModeParams ResetLoopModePara DataCopyMVType InitOutput

namespace AscendC {

struct SliceInfo {
    SliceInfo() = default;
    constexpr SliceInfo(std::uint32_t start, std::uint32_t end, std::uint32_t gap, std::uint32_t blocks,
                        std::uint32_t size = 0)
        : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(size) {}

    std::uint32_t startIndex = 0;
    std::uint32_t endIndex = 31;
    std::uint32_t stride = 0;
    std::uint32_t burstLen = 32;
    std::uint32_t shapeValue = 0;  // 0: as the tensor's ShapeInfo says
};

struct Nz2NdParamsFull {
    Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(std::uint16_t matrices, std::uint16_t rows, std::uint16_t columns,
                              std::uint16_t source_matrix_stride, std::uint16_t source_column_stride,
                              std::uint16_t row_stride, std::uint16_t matrix_stride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(source_matrix_stride),
          srcNStride(source_column_stride),
          dstDStride(row_stride),
          dstNdMatrixStride(matrix_stride) {}

    std::uint16_t ndNum = 1;
    std::uint16_t nValue = 0;
    std::uint16_t dValue = 0;
    std::uint16_t srcNdMatrixStride = 1;
    std::uint16_t srcNStride = 0;
    std::uint16_t dstDStride = 0;
    std::uint16_t dstNdMatrixStride = 1;
};

struct Dn2NzParams {
    Dn2NzParams() = default;
    constexpr Dn2NzParams(std::uint16_t matrices, std::uint16_t rows, std::uint32_t columns,
                          std::uint64_t source_matrix_stride, std::uint64_t source_row_stride,
                          std::uint16_t column_stride, std::uint16_t row_stride, std::uint32_t matrix_stride)
        : dnNum(matrices),
          nValue(rows),
          dValue(columns),
          srcDnMatrixStride(source_matrix_stride),
          srcDValue(source_row_stride),
          dstNzC0Stride(column_stride),
          dstNzNStride(row_stride),
          dstNzMatrixStride(matrix_stride) {}

    std::uint16_t dnNum = 0;
    std::uint16_t nValue = 0;
    std::uint32_t dValue = 0;
    std::uint64_t srcDnMatrixStride = 0;
    std::uint64_t srcDValue = 0;
    std::uint16_t dstNzC0Stride = 0;
    std::uint16_t dstNzNStride = 0;
    std::uint32_t dstNzMatrixStride = 0;
};

struct NdDmaConfig {
    static constexpr std::uint16_t unsetPad = 0xffff;

    bool isNearestValueMode = false;
    std::uint16_t loopLpSize = unsetPad;
    std::uint16_t loopRpSize = unsetPad;
    bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig{};

template <std::uint8_t kRank>
struct NdDmaLoopInfo {
    std::uint64_t loopSrcStride[kRank] = {};
    std::uint32_t loopDstStride[kRank] = {};
    std::uint32_t loopSize[kRank] = {};
    std::uint8_t loopLpSize[kRank] = {};
    std::uint8_t loopRpSize[kRank] = {};
};

template <typename T, std::uint8_t kRank>
struct NdDmaParams {
    NdDmaLoopInfo<kRank> loopInfo;
    T constantValue;
};

// The names before CANN 9.
using MultiCopyConfig = NdDmaConfig;
inline constexpr const NdDmaConfig& kDefaultMultiCopyConfig = kDefaultNdDmaConfig;
template <std::uint8_t kRank>
using MultiCopyLoopInfo = NdDmaLoopInfo<kRank>;
template <typename T, std::uint8_t kRank>
using MultiCopyParams = NdDmaParams<T, kRank>;

enum class DataCopyMVType : std::uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
    LoopModeParams() = default;
    constexpr LoopModeParams(std::uint32_t inner, std::uint32_t outer = 0, std::uint64_t inner_source = 0,
                             std::uint64_t inner_destination = 0, std::uint64_t outer_source = 0,
                             std::uint64_t outer_destination = 0)
        : loop1Size(inner),
          loop2Size(outer),
          loop1SrcStride(inner_source),
          loop1DstStride(inner_destination),
          loop2SrcStride(outer_source),
          loop2DstStride(outer_destination) {}

    std::uint32_t loop1Size = 0;
    std::uint32_t loop2Size = 0;
    std::uint64_t loop1SrcStride = 0;
    std::uint64_t loop1DstStride = 0;
    std::uint64_t loop2SrcStride = 0;
    std::uint64_t loop2DstStride = 0;
};

}  // namespace AscendC

namespace ascsim::api {

struct Slices {
    isa::Operand place;
    const AscendC::SliceInfo* dimensions;
    AscendC::ShapeInfo shape;
};

void copy_slices(const Slices& to, const Slices& from, std::uint32_t rank);
void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Nz2NdParamsFull& params);
void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Dn2NzParams& params, bool small_c0);
void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::NdDmaLoopInfo<5>& loops,
          std::uint64_t pad_value, bool repeats_edges);
void copy_to_vector_core(isa::Operand to, const isa::Operand& from, const AscendC::DataCopyParams& params,
                         unsigned vector_core);
void copy_to_vector_core(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes, unsigned vector_core);
void set_pad_value(std::uint64_t bits);

}  // namespace ascsim::api

namespace AscendC {

template <typename T, template <typename> class To, template <typename> class From>
void DataCopy(const To<T>& dst, const From<T>& src, const SliceInfo* dst_slices, const SliceInfo* src_slices,
              std::uint32_t rank = 1) {
    ascsim::api::copy_slices({dst.operand(), dst_slices, dst.GetShapeInfo()},
                             {src.operand(), src_slices, src.GetShapeInfo()}, rank);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
    ascsim::api::copy(dst.operand(), src.operand(), params);
}

// A braced list of eight values stays an Nd2NzParams.
template <typename T, bool kSmallC0 = false, typename Params,
          typename = std::enable_if_t<std::is_same_v<Params, Dn2NzParams>>>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params) {
    ascsim::api::copy(dst.operand(), src.operand(), params, kSmallC0);
}

template <typename T, std::uint8_t kRank, const NdDmaConfig& kConfig = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, kRank>& params) {
    static_assert(kRank >= 1 && kRank <= 5, "[parameter] NDDMA has 1 to 5 dimensions; loop over the others");
    constexpr std::uint16_t kLeft = kConfig.loopLpSize, kRight = kConfig.loopRpSize, kUnset = NdDmaConfig::unsetPad;
    static_assert((kLeft < 256 || kLeft == kUnset) && (kRight < 256 || kRight == kUnset),
                  "[parameter] NdDmaConfig pads with more than 255 elements; pad less");
    constexpr bool kNearest = kConfig.isNearestValueMode;
    NdDmaLoopInfo<5> loops{{}, {}, {1, 1, 1, 1, 1}};
    for (unsigned i = 0; i < kRank; ++i) {
        loops.loopSrcStride[i] = params.loopInfo.loopSrcStride[i];
        loops.loopDstStride[i] = params.loopInfo.loopDstStride[i];
        loops.loopSize[i] = params.loopInfo.loopSize[i];
        loops.loopLpSize[i] = kLeft == kUnset ? params.loopInfo.loopLpSize[i] : kLeft;
        loops.loopRpSize[i] = kRight == kUnset ? params.loopInfo.loopRpSize[i] : kRight;
    }
    ascsim::api::copy(dst.operand(), src.operand(), loops, ascsim::api::bits_in(params.constantValue), kNearest);
}

template <typename T, std::uint8_t kVectorCore = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    static_assert(kVectorCore < 2, "[parameter] DataCopyL1ToUB has vector cores 0 and 1; pass one of them");
    ascsim::api::copy_to_vector_core(dst.operand(), src.operand(), params, kVectorCore);
}

template <typename T, std::uint8_t kVectorCore = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::api::copy_to_vector_core(dst.operand(), src.operand(), ascsim::api::byte_count<T>(count), kVectorCore);
}

template <typename T, TPosition kPosition = TPosition::MAX>
void SetPadValue(T value) {
    ascsim::api::set_pad_value(ascsim::api::bits_in(value));
}

void NdDmaDci();
void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction);
void ResetLoopModePara(DataCopyMVType direction);

// Fills GM through the part of UB that no allocator has handed out.
template <typename T>
void InitOutput(const GlobalTensor<T>& dst, std::uint32_t count, ascsim::api::ScalarOf<T> value = 0) {
    LocalTensor<T> filled;
    if (ascsim::port::block().kind == ascsim::CoreKind::Cube || count == 0) {
        return;
    }
    if (!PopStackBuffer<T, TPosition::VECCALC>(filled)) {
        ascsim::port::fail(ascsim::isa::Rule::Capacity, "call it before InitBuffer", "InitOutput finds no free UB");
    }
    constexpr std::uint32_t kBlock = 32 / sizeof(T);
    const std::uint32_t room = filled.GetSize() < 2048 * kBlock ? filled.GetSize() : 2048 * kBlock;
    PipeBarrier<PIPE_ALL>();
    Duplicate(filled, value, static_cast<std::int32_t>(count < room ? count : room));
    PipeBarrier<PIPE_ALL>();
    for (std::uint32_t done = 0; done < count; done += room) {
        const std::uint32_t part = count - done < room ? count - done : room;
        if (part % kBlock == 0) {
            DataCopy(dst[done], filled, part);
        } else {
            DataCopyPad(dst[done], filled, DataCopyExtParams(1, part * sizeof(T), 0, 0, 0));
        }
    }
    PipeBarrier<PIPE_ALL>();
}

}  // namespace AscendC
