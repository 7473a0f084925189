// Gemm and Conv2D, the older products' whole products from L1. The vendor has deprecated both.
#pragma once

#include "kernel_tensor.h"
#pragma ascsim on_demand Gemm GetGemmTiling Conv2D Conv2dParams Conv2dTilling GetConv2dTiling

namespace AscendC {

// The first letter is the outermost loop.
enum class LoopMode : std::uint8_t { MODE_NM, MODE_MN, MODE_KM, MODE_KN };

}  // namespace AscendC

namespace ascsim::api {

// What both tilings have. A block is a fractal's side. The calls follow loopMode and the three tile sizes.
struct ProductTiling {
    std::uint32_t blockSize = 16;
    AscendC::LoopMode loopMode = AscendC::LoopMode::MODE_NM;
    std::uint32_t c0Size = 32;
    union {
        std::uint32_t dtypeSize = 1;
        std::uint32_t dTypeSize;
    };
    std::uint32_t mNum = 0, nNum = 0, kNum = 0;
    std::uint32_t roundM = 0, roundN = 0, roundK = 0;
    std::uint32_t mBlockNum = 0, nBlockNum = 0, kBlockNum = 0;
    std::uint32_t mIterNum = 0, nIterNum = 0, kIterNum = 0;
    std::uint32_t mTileBlock = 0, nTileBlock = 0, kTileBlock = 0;
    std::uint32_t mTailBlock = 0, nTailBlock = 0, kTailBlock = 0;
    bool mHasTail = false, nHasTail = false, kHasTail = false;
};

}  // namespace ascsim::api

namespace AscendC {

struct GemmTiling : ascsim::api::ProductTiling {
    bool kHasTailEle = false;
    std::uint32_t kTailEle = 0;
};

struct Conv2dTilling : ascsim::api::ProductTiling {
    std::uint32_t strideH = 0, strideW = 0, dilationH = 0, dilationW = 0;
    std::uint32_t hi = 0, wi = 0, ho = 0, wo = 0, height = 0, width = 0, howo = 0;
    std::uint32_t mTileNums = 0, mTailNums = 0;
};

struct Conv2dParams {
    using Pair = std::uint32_t[2];

    Conv2dParams() = default;
    Conv2dParams(const Pair& image, const Pair& kernel, const Pair& strides, std::uint32_t channels_in,
                 std::uint32_t channels_out, const std::uint32_t (&pads)[4], const Pair& dilations,
                 std::uint32_t overwrites, std::uint32_t partial_sum)
        : imgShape{image[0], image[1]},
          kernelShape{kernel[0], kernel[1]},
          stride{strides[0], strides[1]},
          cin(channels_in),
          cout(channels_out),
          padList{pads[0], pads[1], pads[2], pads[3]},
          dilation{dilations[0], dilations[1]},
          initY(overwrites),
          partialSum(partial_sum) {}

    Pair imgShape = {};
    union {
        Pair kernelShape = {};
        Pair kernelShapeIn;
    };
    Pair stride = {};
    std::uint32_t cin = 0;
    std::uint32_t cout = 0;
    std::uint32_t padList[4] = {};
    Pair dilation = {};
    std::uint32_t initY = 0;
    std::uint32_t partialSum = 0;
};

}  // namespace AscendC

namespace ascsim::api {

AscendC::GemmTiling gemm_tiling(DataType type, std::uint32_t m, std::uint32_t k, std::uint32_t n);
AscendC::Conv2dTilling conv2d_tiling(DataType type, const AscendC::Conv2dParams& params);
void gemm(const isa::Operand& c, const isa::Operand& a, const isa::Operand& b, std::uint32_t m, std::uint32_t k,
          std::uint32_t n, const ProductTiling& tiling, bool partial_sum, bool overwrites);
void conv2d(const isa::Operand& c, const isa::Operand& map, const isa::Operand& weights,
            const AscendC::Conv2dParams& params, const ProductTiling& tiling);

}  // namespace ascsim::api

namespace AscendC {

template <typename T>
GemmTiling GetGemmTiling(std::uint32_t m, std::uint32_t k, std::uint32_t n) {
    return ascsim::api::gemm_tiling(ascsim::api::type_of<T>(), m, k, n);
}

template <typename T>
Conv2dTilling GetConv2dTiling(const Conv2dParams& params) {
    return ascsim::api::conv2d_tiling(ascsim::api::type_of<T>(), params);
}

template <typename T, typename U, typename S>
void Gemm(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<S>& b, std::uint32_t m, std::uint32_t k,
          std::uint32_t n, GemmTiling tiling, bool partial_sum = true, std::int32_t overwrites = 0) {
    ascsim::api::gemm(dst.operand(), a.operand(), b.operand(), m, k, n, tiling, partial_sum, overwrites != 0);
}

template <typename T, typename U>
void Conv2D(const LocalTensor<T>& dst, const LocalTensor<U>& map, const LocalTensor<U>& weights,
            const Conv2dParams& params, const Conv2dTilling& tiling) {
    ascsim::api::conv2d(dst.operand(), map.operand(), weights.operand(), params, tiling);
}

}  // namespace AscendC
