// Host-side tiling of the SoftMax family.
#pragma once

#include "lib/activation/softmax_split.h"
#include "tiling/host_records.h"
#include "tiling/math/function_space.h"

#pragma ascsim on_demand GetSoftMax* GetLogSoftMax* SoftMaxTilingFunc LogSoftMaxTilingFunc SoftMaxFlash*
#pragma ascsim on_demand SoftMaxGradTilingFunc IsBasicBlockInSoftMax

namespace ascsim::function_space {

inline lib::RowSpace softmax(const ge::Shape& shape, std::uint32_t type_size) {
    return {padded(width(shape), type_size), type_size < 4 ? 1U : 0U, 2};
}
inline lib::RowSpace softmax_gradient(const ge::Shape& shape, std::uint32_t type_size) {
    return {padded(width(shape), type_size), type_size < 4 ? 3U : 1U, 0};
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

inline void SoftMaxTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes,
                              SoftMaxTiling& tiling) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax(shape, type_size), type_size, bytes);
}

inline void LogSoftMaxTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes,
                                 SoftMaxTiling& tiling) {
    SoftMaxTilingFunc(shape, type_size, bytes, tiling);
}

inline void SoftMaxFlashTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes,
                                   SoftMaxTiling& tiling, bool /*update*/ = false) {
    SoftMaxTilingFunc(shape, type_size, bytes, tiling);
}

inline void SoftMaxFlashV2TilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t statistic_size,
                                     std::uint32_t bytes, SoftMaxTiling& tiling, bool /*update*/,
                                     bool /*basic_block*/ = false, bool /*output_brc*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax(shape, type_size), statistic_size, bytes);
}

inline void SoftMaxGradTilingFunc(const TensorShape& shape, std::uint32_t type_size, std::uint32_t bytes,
                                  SoftMaxTiling& tiling, bool /*front*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape),
                               ascsim::function_space::softmax_gradient(shape, type_size), type_size, bytes);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, std::uint32_t /*type_size*/,
                                           std::uint32_t /*statistic_size*/, std::uint32_t& most, std::uint32_t& least,
                                           bool /*update*/, bool /*basic_block*/ = false) {
    ascsim::function_space::by_rows({ascsim::function_space::width(shape), 2}, ascsim::function_space::rows(shape),
                                    most, least);
}

inline void SoftMaxFlashV3TilingFunc(const TensorShape& shape, std::uint32_t /*type_size*/,
                                     std::uint32_t statistic_size, std::uint32_t bytes, SoftMaxTiling& tiling,
                                     bool /*update*/, bool /*basic_block*/ = false) {
    ascsim::lib::split_softmax(tiling, ascsim::function_space::rows(shape), {ascsim::function_space::width(shape), 2},
                               statistic_size, bytes);
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, std::uint32_t type_size = 2) {
    return tiling.splitM % 8 == 0 && tiling.tailM == 0 && tiling.srcK % 64 == 0 && tiling.srcK * type_size >= 256 &&
           tiling.srcK < 2048;
}

}  // namespace AscendC
