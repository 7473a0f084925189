// Host-side tiling of the norms. A `Tiling` is the optiling class or the kernel's structure.
#pragma once

#include "lib/normalization/norm_tiling.h"
#include "tiling/math/function_space.h"
#include "tiling/normalization/norm_tiling_data.h"

#pragma ascsim on_demand GetLayerNorm* GetRmsNorm* GetDeepNorm* GetBatchNorm* GetGroupNorm* GetNormalize* GetWelford*

namespace ascsim::function_space {

// For a norm along the last axis with this many float matrices, beside those that a narrower type needs.
inline lib::RowSpace norm(const ge::Shape& shape, std::uint32_t type_size, std::uint32_t matrices = 1) {
    return {padded(width(shape), type_size), matrices + (type_size < 4 ? 1 : 0), type_size < 4 ? 2U : 0U};
}
inline void norm_sizes(const ge::Shape& shape, std::uint32_t type_size, std::uint32_t matrices, std::uint32_t& most,
                       std::uint32_t& least) {
    by_rows(norm(shape, type_size, matrices), rows(shape), most, least);
}
// Gamma and beta, with a block for each element.
inline std::uint32_t weight_blocks(std::uint32_t count) { return 2 * 36 * padded(count, 4); }

template <typename Tiling>
void set_rows(Tiling& tiling, const ge::Shape& shape, const ge::Shape& original, std::uint32_t type_size) {
    tiling.sLength = shape.GetDimNum() < 2 ? 1 : extent(shape, shape.GetDimNum() - 2, shape.GetDimNum() - 1);
    tiling.bLength = shape.GetDimNum() < 2 ? 1 : extent(shape, 0, shape.GetDimNum() - 2);
    tiling.hLength = padded(width(shape), type_size);
    // A fourth dimension is the length of a row before padding.
    if (shape.GetDimNum() == 4) {
        tiling.bLength = extent(shape, 0, 1);
        tiling.sLength = extent(shape, 1, 2);
        tiling.hLength = padded(extent(shape, 2, 3), type_size);
    }
    tiling.originalHLength = width(original);
}
// [B, S, H] from that, or from [B, S, H, original H].
inline ge::Shape stored(const ge::Shape& shape) {
    return shape.GetDimNum() == 4 ? ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}) : shape;
}

}  // namespace ascsim::function_space

namespace AscendC {

inline void GetLayerNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                      std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::norm_sizes(ascsim::function_space::stored(shape), type_size, 1, most, least);
}
inline void GetLayerNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                      bool /*rstd*/, bool /*only_output*/, std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::norm_sizes(shape, type_size, 1, most, least);
}
inline void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                          std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::norm_sizes(ascsim::function_space::stored(shape), type_size, 3, most, least);
}
inline void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, std::uint32_t /*type_size*/,
                                              bool /*reuse_source*/, std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::elementwise(4, ascsim::function_space::width(ascsim::function_space::stored(shape)), 4,
                                        most, least);
}

#define ASCSIM_ROW_TILING(Name)                                                                                  \
    template <typename Tiling>                                                                                   \
    void Name(const TensorShape& shape, std::uint32_t /*bytes*/, std::uint32_t type_size, bool /*reuse_source*/, \
              Tiling& tiling) {                                                                                  \
        ascsim::function_space::set_rows(tiling, shape, shape, type_size);                                       \
    }
ASCSIM_ROW_TILING(GetLayerNormNDTilingInfo)
ASCSIM_ROW_TILING(GetLayerNormNDTillingInfo)
ASCSIM_ROW_TILING(GetLayerNormGradNDTilingInfo)
ASCSIM_ROW_TILING(GetLayerNormGradBetaNDTilingInfo)
#undef ASCSIM_ROW_TILING

template <typename Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, std::uint32_t /*bytes*/, std::uint32_t /*type_size*/,
                              bool /*reuse_source*/, bool /*rstd*/, Tiling& tiling) {
    tiling.aLength = ascsim::function_space::rows(shape);
    tiling.rLength = ascsim::function_space::width(shape);
}

inline void GetNormalizeMaxMinTmpSize(const TensorShape& shape, std::uint32_t /*weight_size*/, std::uint32_t type_size,
                                      bool /*reuse_source*/, bool /*rstd*/, bool /*only_output*/, std::uint32_t& most,
                                      std::uint32_t& least) {
    ascsim::function_space::norm_sizes(shape, type_size, 0, most, least);
}

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, std::uint32_t& most,
                                    std::uint32_t& least, bool /*basic_block*/ = false) {
    ascsim::function_space::norm_sizes(shape, type_size, 1, most, least);
    return true;
}
// False if `bytes` is too few.
template <typename Tiling>
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, std::uint32_t bytes,
                          std::uint32_t type_size, Tiling& tiling, bool /*basic_block*/ = false) {
    ascsim::function_space::set_rows(tiling, shape, original, type_size);
    tiling.reciprocalOfHLength = 1.0F / static_cast<float>(tiling.originalHLength);
    return ascsim::function_space::norm(shape, type_size).rows_in(bytes) != 0;
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                     bool /*basic_block*/, std::uint32_t& most, std::uint32_t& least) {
    return GetRmsNormMaxMinTmpSize(shape, type_size, most, least);
}
template <typename Tiling>
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, std::uint32_t bytes,
                           std::uint32_t type_size, bool /*reuse_source*/, bool /*basic_block*/, Tiling& tiling) {
    ascsim::function_space::set_rows(tiling, shape, original, type_size);
    return ascsim::function_space::norm(shape, type_size).rows_in(bytes) != 0;
}

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original,
                                      std::uint32_t /*type_size*/, bool /*reuse_source*/, std::uint32_t& most,
                                      std::uint32_t& least, bool /*basic_block*/ = false) {
    namespace space = ascsim::function_space;
    space::elementwise(3, space::extent(shape, 1, shape.GetDimNum()), 4, most, least);
    most += space::weight_blocks(space::extent(original, 0, 1));
    least += space::weight_blocks(space::extent(original, 0, 1));
    return true;
}
template <typename Tiling>
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, std::uint32_t bytes,
                              std::uint32_t type_size, bool reuse_source, Tiling& tiling,
                              bool /*basic_block*/ = false) {
    tiling.originalBLength = ascsim::function_space::extent(original, 0, 1);
    tiling.meanVarSize = ascsim::function_space::extent(shape, 1, shape.GetDimNum());
    std::uint32_t most = 0, least = 0;
    return GetBatchNormMaxMinTmpSize(shape, original, type_size, reuse_source, most, least) && bytes >= least;
}

inline void GetGroupNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                      std::uint32_t groups, std::uint32_t& most, std::uint32_t& least) {
    namespace space = ascsim::function_space;
    const std::uint32_t width = space::extent(shape, 1, shape.GetDimNum()) / (groups == 0 ? 1 : groups);
    space::by_rows({space::padded(width, type_size), type_size < 4 ? 2U : 1U}, space::extent(shape, 0, 1) * groups,
                   most, least);
    most += space::weight_blocks(space::extent(shape, 1, 2));
    least += space::weight_blocks(space::extent(shape, 1, 2));
}
template <typename Tiling>
void GetGroupNormNDTilingInfo(const TensorShape& shape, std::uint32_t /*bytes*/, std::uint32_t /*type_size*/,
                              bool /*reuse_source*/, std::uint32_t groups, Tiling& tiling) {
    tiling.n = ascsim::function_space::extent(shape, 0, 1);
    tiling.c = ascsim::function_space::extent(shape, 1, 2);
    tiling.hw = ascsim::function_space::extent(shape, 2, shape.GetDimNum());
    tiling.g = groups;
}

inline void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, std::uint32_t /*type_size*/,
                                          std::uint32_t /*statistic_size*/, bool /*reuse_source*/, bool /*in_place*/,
                                          std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::elementwise(2, ascsim::function_space::elements(shape), 4, most, least);
}
inline void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, std::uint32_t /*type_size*/,
                                            bool /*reuse_source*/, std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::by_rows({ascsim::function_space::padded(ascsim::function_space::elements(shape), 4), 2}, 1,
                                    most, least);
}

}  // namespace AscendC
