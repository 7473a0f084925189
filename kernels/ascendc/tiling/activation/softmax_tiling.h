// Host-side tiling of the SoftMax family. A `Tiling` is the optiling class or the kernel's structure.
#pragma once

#include "lib/activation/softmax_split.h"
#include "lib/activation/softmax_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/math/function_space.h"

#pragma ascsim on_demand optiling GetSoftMax* GetLogSoftMax* SoftMaxTilingFunc LogSoftMaxTilingFunc SoftMaxFlash*
#pragma ascsim on_demand SoftMaxGradTilingFunc IsBasicBlockInSoftMax

namespace optiling {

BEGIN_TILING_DATA_DEF(SoftMaxTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, srcM)
TILING_DATA_FIELD_DEF(std::uint32_t, srcK)
TILING_DATA_FIELD_DEF(std::uint32_t, srcSize)
TILING_DATA_FIELD_DEF(std::uint32_t, outMaxM)
TILING_DATA_FIELD_DEF(std::uint32_t, outMaxK)
TILING_DATA_FIELD_DEF(std::uint32_t, outMaxSize)
TILING_DATA_FIELD_DEF(std::uint32_t, splitM)
TILING_DATA_FIELD_DEF(std::uint32_t, splitK)
TILING_DATA_FIELD_DEF(std::uint32_t, splitSize)
TILING_DATA_FIELD_DEF(std::uint32_t, reduceM)
TILING_DATA_FIELD_DEF(std::uint32_t, reduceK)
TILING_DATA_FIELD_DEF(std::uint32_t, reduceSize)
TILING_DATA_FIELD_DEF(std::uint32_t, rangeM)
TILING_DATA_FIELD_DEF(std::uint32_t, tailM)
TILING_DATA_FIELD_DEF(std::uint32_t, tailSplitSize)
TILING_DATA_FIELD_DEF(std::uint32_t, tailReduceSize)
END_TILING_DATA_DEF

class LogSoftMaxTiling : public SoftMaxTiling {};

}  // namespace optiling

namespace ascsim::function_space {

inline lib::RowSpace softmax(const ge::Shape& shape, std::uint32_t type_size) {
    return {padded(width(shape), type_size), type_size < 4 ? 1U : 0U};
}
inline lib::RowSpace softmax_gradient(const ge::Shape& shape, std::uint32_t type_size) {
    return {padded(width(shape), type_size), type_size < 4 ? 3U : 1U};
}

}  // namespace ascsim::function_space

namespace AscendC {

// The further parameters choose among forms that need the same space here.
#define ASCSIM_SOFTMAX_SIZES(Name, space, ...)                                                                   \
    inline std::uint32_t Get##Name##MinTmpSize(const TensorShape& shape, std::uint32_t type_size, __VA_ARGS__) { \
        return ascsim::function_space::space(shape, type_size).bytes(1);                                         \
    }                                                                                                            \
    inline std::uint32_t Get##Name##MaxTmpSize(const TensorShape& shape, std::uint32_t type_size, __VA_ARGS__) { \
        std::uint32_t most = 0, least = 0;                                                                       \
        ascsim::function_space::by_rows(ascsim::function_space::space(shape, type_size),                         \
                                        ascsim::function_space::rows(shape), most, least);                       \
        return most;                                                                                             \
    }
ASCSIM_SOFTMAX_SIZES(SoftMax, softmax, bool)
ASCSIM_SOFTMAX_SIZES(LogSoftMax, softmax, bool)
ASCSIM_SOFTMAX_SIZES(SoftMaxFlash, softmax, bool, bool)
ASCSIM_SOFTMAX_SIZES(SoftMaxFlashV2, softmax, std::uint32_t, bool, bool = false, bool = false)
ASCSIM_SOFTMAX_SIZES(SoftMaxGrad, softmax_gradient, bool, bool)
#undef ASCSIM_SOFTMAX_SIZES

template <typename Tiling, typename = decltype(Tiling::srcM)>
void SoftMaxTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes, Tiling& tiling) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax(shape, type_size), type_size, bytes);
}

template <typename Tiling, typename = decltype(Tiling::srcM)>
void LogSoftMaxTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes, Tiling& tiling) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax(shape, type_size), type_size, bytes);
}

template <typename Tiling, typename = decltype(Tiling::srcM)>
void SoftMaxFlashTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes, Tiling& tiling,
                            bool /*update*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax(shape, type_size), type_size, bytes);
}

template <typename Tiling, typename = decltype(Tiling::srcM)>
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t statistic_size,
                              std::uint32_t bytes, Tiling& tiling, bool /*update*/, bool /*basic_block*/ = false,
                              bool /*output_brc*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax(shape, type_size), statistic_size, bytes);
}

template <typename Tiling, typename = decltype(Tiling::srcM)>
void SoftMaxGradTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes, Tiling& tiling,
                           bool /*front*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax_gradient(shape, type_size), type_size, bytes);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, std::uint32_t /*type_size*/,
                                           std::uint32_t /*statistic_size*/, std::uint32_t& most, std::uint32_t& least,
                                           bool /*update*/, bool /*basic_block*/ = false) {
    ascsim::function_space::by_rows({ascsim::function_space::width(shape), 2}, ascsim::function_space::rows(shape),
                                    most, least);
}

template <typename Tiling>
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, std::uint32_t /*type_size*/, std::uint32_t statistic_size,
                              std::uint32_t bytes, Tiling& tiling, bool /*update*/, bool /*basic_block*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape), {ascsim::function_space::width(shape), 2},
                               statistic_size, bytes);
}

template <typename Tiling>
bool IsBasicBlockInSoftMax(const Tiling& tiling, std::uint32_t /*type_size*/ = 2) {
    return tiling.splitM % 8 == 0 && tiling.tailM == 0 && tiling.srcK % 64 == 0 && tiling.srcK < 2048;
}

}  // namespace AscendC
