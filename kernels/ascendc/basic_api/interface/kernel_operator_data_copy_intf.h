// DataCopy and DataCopyPad.
#pragma once

#include "kernel_tensor.h"
#include "models/isa/families/copy.h"

namespace AscendC {

struct DataCopyParams {
    DataCopyParams() {}
    constexpr DataCopyParams(std::uint16_t count, std::uint16_t length, std::uint16_t source_gap,
                             std::uint16_t destination_gap)
        : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(destination_gap) {}

    std::uint16_t blockCount = 1;
    std::uint16_t blockLen = 0;
    union {
        std::uint16_t srcStride = 0;
        std::uint16_t srcGap;
    };
    union {
        std::uint16_t dstStride = 0;
        std::uint16_t dstGap;
    };
};

struct DataCopyExtParams {
    DataCopyExtParams() = default;
    constexpr DataCopyExtParams(std::uint16_t count, std::uint32_t length, std::int64_t source_gap,
                                std::int64_t destination_gap, std::uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(destination_gap), rsv(reserved) {}

    std::uint16_t blockCount = 1;
    std::uint32_t blockLen = 0;
    std::int64_t srcStride = 0;
    std::int64_t dstStride = 0;
    std::uint32_t rsv = 0;
};

enum class PaddingMode : std::uint8_t { Normal, Compact };

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() = default;
    constexpr DataCopyPadExtParams(bool pads, std::uint8_t left, std::uint8_t right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    std::uint8_t leftPadding = 0;
    std::uint8_t rightPadding = 0;
    T paddingValue{};
};

// The older form, which takes the bits of the value.
struct DataCopyPadParams : DataCopyPadExtParams<std::uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct Nd2NzParams {
    Nd2NzParams() = default;
    constexpr Nd2NzParams(std::uint16_t matrices, std::uint16_t rows, std::uint32_t columns,
                          std::uint64_t source_matrix_stride, std::uint64_t source_row_stride,
                          std::uint16_t column_stride, std::uint16_t row_stride, std::uint32_t matrix_stride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(source_matrix_stride),
          srcDValue(source_row_stride),
          dstNzC0Stride(column_stride),
          dstNzNStride(row_stride),
          dstNzMatrixStride(matrix_stride) {}

    std::uint16_t ndNum = 0;
    std::uint16_t nValue = 0;
    std::uint32_t dValue = 0;
    std::uint64_t srcNdMatrixStride = 0;
    std::uint64_t srcDValue = 0;
    std::uint16_t dstNzC0Stride = 0;
    std::uint16_t dstNzNStride = 0;
    std::uint32_t dstNzMatrixStride = 0;
};

enum class BlockMode : std::uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};

enum class DeqScale : std::uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Only copies out of L0C use more than the block mode.
struct DataCopyEnhancedParams {
    DataCopyEnhancedParams() = default;
    constexpr DataCopyEnhancedParams(BlockMode block_mode, DeqScale scaling = DeqScale::DEQ_NONE,
                                     std::uint64_t scale = 0, std::uint8_t store_mode = 0, bool relu = false,
                                     std::uint8_t pad_mode = 0, std::uint64_t pad_value = 0,
                                     std::uint64_t scales_address = 0)
        : blockMode(block_mode),
          deqScale(scaling),
          deqValue(scale),
          sidStoreMode(store_mode),
          isRelu(relu),
          padMode(pad_mode),
          padValue(pad_value),
          deqTensorAddr(scales_address) {}

    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    std::uint64_t deqValue = 0;
    std::uint8_t sidStoreMode = 0;
    bool isRelu = false;
    std::uint8_t padMode = 0;
    std::uint64_t padValue = 0;
    std::uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

namespace ascsim::api {

void copy(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes);
void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& params);
void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Nd2NzParams& params, bool small_c0 = false);
void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& params,
          const AscendC::DataCopyEnhancedParams& enhanced);
void copy_padded(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyExtParams& params,
                 const AscendC::DataCopyPadExtParams<std::uint64_t>& padding = {},
                 AscendC::PaddingMode mode = AscendC::PaddingMode::Normal);
void copy_padded(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyExtParams& params,
                 AscendC::Nd2NzParams layout);
void read_out(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& params,
              const AscendC::DataCopyEnhancedParams& enhanced);
void reset_loop_modes();

constexpr AscendC::DataCopyExtParams widen(const AscendC::DataCopyParams& p) {
    return {p.blockCount, p.blockLen, p.srcStride, p.dstStride, 0};
}

}  // namespace ascsim::api

namespace AscendC {

#define ASCSIM_COPY_FORMS(To, From)                                                         \
    template <typename T>                                                                   \
    void DataCopy(const To<T>& dst, const From<T>& src, std::uint32_t count) {              \
        ascsim::api::copy(dst.operand(), src.operand(), ascsim::api::byte_count<T>(count)); \
    }                                                                                       \
    template <typename T, typename U>                                                       \
    void DataCopy(const To<T>& dst, const From<U>& src, const DataCopyParams& params) {     \
        ascsim::api::copy(dst.operand(), src.operand(), params);                            \
    }                                                                                       \
    template <typename T, typename U>                                                       \
    void DataCopy(const To<T>& dst, const From<U>& src, const DataCopyParams& params,       \
                  const DataCopyEnhancedParams& enhanced) {                                 \
        ascsim::api::copy(dst.operand(), src.operand(), params, enhanced);                  \
    }
ASCSIM_COPY_FORMS(LocalTensor, GlobalTensor)
ASCSIM_COPY_FORMS(GlobalTensor, LocalTensor)
ASCSIM_COPY_FORMS(LocalTensor, LocalTensor)
#undef ASCSIM_COPY_FORMS

template <typename T, bool kSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
    ascsim::api::copy(dst.operand(), src.operand(), params, kSmallC0);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params) {
    ascsim::api::copy(dst.operand(), src.operand(), params);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& pad) {
    ascsim::api::copy_padded(dst.operand(), src.operand(), params,
                             {pad.isPad, pad.leftPadding, pad.rightPadding, ascsim::api::bits_in(pad.paddingValue)},
                             kMode);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad) {
    ascsim::api::copy_padded(dst.operand(), src.operand(), ascsim::api::widen(params), pad, kMode);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params) {
    ascsim::api::copy_padded(dst.operand(), src.operand(), params, {}, kMode);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    ascsim::api::copy_padded(dst.operand(), src.operand(), ascsim::api::widen(params), {}, kMode);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 const Nd2NzParams& layout) {
    ascsim::api::copy_padded(dst.operand(), src.operand(), params, layout);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                 const Nd2NzParams& layout) {
    ascsim::api::copy_padded(dst.operand(), src.operand(), ascsim::api::widen(params), layout);
}

}  // namespace AscendC
