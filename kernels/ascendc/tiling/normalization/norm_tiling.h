// Host-side tiling of the norms. Besides the shape, it fills the fields that follow from it alone.
#pragma once

#include "tiling/host_records.h"
#include "tiling/math/function_space.h"

#pragma ascsim on_demand GetLayerNorm* GetRmsNorm* GetDeepNorm* GetBatchNorm* GetGroupNorm* GetNormalize* GetWelford*

namespace ascsim::function_space {

// For a norm along the last axis with this many float matrices, beside those that a narrower type needs.
inline lib::RowSpace norm(const ge::Shape& shape, std::uint32_t type_size, std::uint32_t matrices = 1) {
    return {padded(width(shape), type_size), matrices + (type_size < 4 ? 1 : 0), 3, type_size < 4 ? 2U : 0U};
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
template <typename Tiling>
void set_rows_and_sizes(Tiling& tiling, const ge::Shape& shape, const ge::Shape& original, std::uint32_t type_size) {
    set_rows(tiling, shape, original, type_size);
    tiling.meanVarSize = tiling.bLength * tiling.sLength;
    tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
    tiling.lastDimValueBack = 1.0F / static_cast<float>(tiling.originalHLength);
}
inline bool is_basic_block(const ge::Shape& shape) {
    return rows(shape) % 8 == 0 && width(shape) % 64 == 0 && width(shape) < 2048;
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

inline void GetLayerNormNDTilingInfo(const TensorShape& shape, std::uint32_t /*bytes*/, std::uint32_t type_size,
                                     bool /*reuse_source*/, LayerNormTiling& tiling) {
    ascsim::function_space::set_rows_and_sizes(tiling, shape, shape, type_size);
}
inline void GetLayerNormNDTillingInfo(const TensorShape& shape, std::uint32_t bytes, std::uint32_t type_size,
                                      bool reuse_source, LayerNormTiling& tiling) {
    GetLayerNormNDTilingInfo(shape, bytes, type_size, reuse_source, tiling);
}
inline void GetLayerNormNDTilingInfo(const TensorShape& shape, std::uint32_t /*bytes*/, std::uint32_t type_size,
                                     bool /*reuse_source*/, bool /*rstd*/, LayerNormSeparateTiling& tiling) {
    tiling.aLength = tiling.meanVarSize = ascsim::function_space::rows(shape);
    tiling.rLength = ascsim::function_space::width(shape);
    tiling.inputXSize = tiling.aLength * ascsim::function_space::padded(tiling.rLength, type_size);
    tiling.rValueBack = 1.0F / static_cast<float>(tiling.rLength);
}
inline void GetLayerNormGradNDTilingInfo(const TensorShape& shape, std::uint32_t space, std::uint32_t type_size,
                                         bool /*reuse_source*/, LayerNormGradTiling& tiling) {
    ascsim::function_space::set_rows(tiling, shape, shape, type_size);
    tiling.stackBufferSize = space;
}
inline void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, std::uint32_t space, std::uint32_t type_size,
                                             bool /*reuse_source*/, LayerNormGradBetaTiling& tiling) {
    ascsim::function_space::set_rows(tiling, shape, shape, type_size);
    tiling.stackBufferSize = space;
    tiling.bsLength = tiling.bLength * tiling.sLength;
    tiling.bshLength = tiling.bsLength * tiling.hLength;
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
// False if `bytes` is too few, or the shape is not the basic block that it is said to be.
inline bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, std::uint32_t bytes,
                                 std::uint32_t type_size, RmsNormTiling& tiling, bool basic_block = false) {
    ascsim::function_space::set_rows(tiling, shape, original, type_size);
    tiling.reciprocalOfHLength = 1.0F / static_cast<float>(tiling.originalHLength);
    return ascsim::function_space::norm(shape, type_size).rows_in(bytes) != 0 &&
           (!basic_block || ascsim::function_space::is_basic_block(original));
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                     bool /*basic_block*/, std::uint32_t& most, std::uint32_t& least) {
    return GetRmsNormMaxMinTmpSize(shape, type_size, most, least);
}
inline bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, std::uint32_t bytes,
                                  std::uint32_t type_size, bool /*reuse_source*/, bool /*basic_block*/,
                                  DeepNormTiling& tiling) {
    ascsim::function_space::set_rows_and_sizes(tiling, shape, original, type_size);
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
inline bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, std::uint32_t bytes,
                                     std::uint32_t type_size, bool reuse_source, BatchNormTiling& tiling,
                                     bool /*basic_block*/ = false) {
    tiling.originalBLength = ascsim::function_space::extent(original, 0, 1);
    tiling.meanVarSize = ascsim::function_space::extent(shape, 1, shape.GetDimNum());
    tiling.firstDimValueBack = 1.0F / static_cast<float>(tiling.originalBLength);
    std::uint32_t most = 0, least = 0;
    return GetBatchNormMaxMinTmpSize(shape, original, type_size, reuse_source, most, least) && bytes >= least;
}

inline void GetGroupNormMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                      std::uint32_t groups, std::uint32_t& most, std::uint32_t& least) {
    namespace space = ascsim::function_space;
    const std::uint32_t plane = space::padded(space::extent(shape, 2, shape.GetDimNum()), type_size);
    space::by_rows({space::extent(shape, 1, 2) / (groups == 0 ? 1 : groups) * plane, type_size < 4 ? 2U : 1U},
                   space::extent(shape, 0, 1) * groups, most, least);
    most += space::weight_blocks(space::extent(shape, 1, 2));
    least += space::weight_blocks(space::extent(shape, 1, 2));
}
inline void GetGroupNormNDTilingInfo(const TensorShape& shape, std::uint32_t /*bytes*/, std::uint32_t type_size,
                                     bool /*reuse_source*/, std::uint32_t groups, GroupNormTiling& tiling) {
    tiling.n = ascsim::function_space::extent(shape, 0, 1);
    tiling.c = ascsim::function_space::extent(shape, 1, 2);
    tiling.hw = ascsim::function_space::extent(shape, 2, shape.GetDimNum());
    tiling.g = groups;
    tiling.d = tiling.c / (groups == 0 ? 1 : groups);
    tiling.hwAlignSize = ascsim::function_space::padded(tiling.hw, type_size);
    tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
    tiling.inputXSize = tiling.n * tiling.c * tiling.hwAlignSize;
    tiling.meanVarSize = tiling.n * groups;
    tiling.factor = 1.0F / static_cast<float>(tiling.d * tiling.hw);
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
