// The k largest or smallest elements of each row, with their indices.
#pragma once

#include "lib/sort/merge.h"
#include "tiling/sort/sort_tilingdata.h"

#pragma ascsim on_demand TopK TopKInfo defaultTopKConfig

namespace AscendC {

struct TopKInfo {
    std::int32_t outter = 1;
    std::int32_t inner;
    std::int32_t n;
};

inline constexpr TopKConfig defaultTopKConfig{};

}  // namespace AscendC

namespace ascsim::vector_data {

template <typename T>
struct TopKCall {
    LocalTensor<T> values;
    LocalTensor<std::int32_t> indices;
    LocalTensor<T> src;
    LocalTensor<std::int32_t> src_indices;  // absent for positions
    Bytes memory;
    std::uint32_t k;
    bool largest;
};

// With kPacked, the results of a row are not padded to blocks.
template <bool kPacked, typename T>
void check_top(const TopKCall<T>& call, const AscendC::TopKInfo& shape) {
    const auto rows = static_cast<std::uint32_t>(shape.outter), inner = static_cast<std::uint32_t>(shape.inner);
    check_call("TopK", kOperandsApart,
               {as_result("dstValue", call.values, rows * pad_to(call.k, kPacked ? 1 : kPerBlock<T>)),
                as_result("dstIndex", call.indices, rows * pad_to(call.k, kPacked ? 1 : kPerBlock<std::int32_t>)),
                as_source("src", call.src, rows * inner), as_source("srcIndex", call.src_indices, inner),
                as_temporary(call.memory)});
    if constexpr (!kRegisterBased) {
        // A proposal keeps its index in an element of type T.
        const bool counts_in_half = kProposals && sizeof(T) == 2 && !call.src_indices.operand().present();
        check_limits("TopK", {{"inner", inner, 1, 0, counts_in_half ? 2048U : 4096U}});
    }
}

template <typename T>
void top_of_each_row(const TopKCall<T>& call, const AscendC::TopKInfo& shape, const LocalTensor<bool>& finished) {
    SortedOrder<T> order("TopK", call.memory, 1, shape.n);
    for (std::uint32_t row = 0; row < static_cast<std::uint32_t>(shape.outter); ++row) {
        const LocalTensor<T> src = call.src[row * shape.inner];
        const LocalTensor<std::int32_t> indices = call.indices[row * pad_to(call.k, kPerBlock<std::int32_t>)];
        order.sort(src, call.largest);
        order.pick(call.values[row * pad_to(call.k, kPerBlock<T>)], src, call.k);
        bool is_finished = false;
        if (finished.operand().present()) {
            api::order_without_auto_sync(Pipe::V, Pipe::S);
            is_finished = finished.GetValue(row);
            api::order_without_auto_sync(Pipe::S, Pipe::V);
        }
        if (is_finished) {
            AscendC::Duplicate(indices, shape.n, call.k);
        } else if (call.src_indices.operand().present()) {
            order.pick(indices, call.src_indices, call.k);
        } else {
            copy_rows<std::int32_t>({indices}, {order.indices()}, 1, call.k);
        }
        vector_fence();
    }
}

// Rows of 32 are sorted all at once, and their results lie back to back.
template <typename T>
void top_of_short_rows(const TopKCall<T>& call, const AscendC::TopKInfo& shape) {
    const std::uint32_t count = shape.outter * call.k;
    SortedOrder<T> order("TopK", call.memory, shape.outter, shape.n);
    order.sort(call.src, call.largest);
    order.keep_first(call.k);
    order.pick(call.values, call.src, count);
    if (call.src_indices.operand().present()) {
        order.pick(call.indices, call.src_indices, count);
    } else {
        AscendC::Duplicate(order.spare(), 31, count);
        vector_fence();
        AscendC::And(as<std::uint16_t>(call.indices), as<std::uint16_t>(order.indices()),
                     as<std::uint16_t>(order.spare()), 2 * count);
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

template <typename T, bool kHasIndices = false, bool kHasFinished = false, bool = false,
          TopKMode kMode = TopKMode::TOPK_NORMAL, const TopKConfig& kConfig = defaultTopKConfig>
void TopK(const LocalTensor<T>& values, const LocalTensor<std::int32_t>& indices, const LocalTensor<T>& src,
          const LocalTensor<std::int32_t>& src_indices, const LocalTensor<bool>& finished,
          const LocalTensor<std::uint8_t>& scratch, std::int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& shape,
          bool largest = true) {
    namespace data = ascsim::vector_data;
    static_assert(data::kIsOneOf<T, half, float> || (data::kRegisterBased && kConfig.algo == TopKAlgo::RADIX_SELECT),
                  "[unsupported] TopK by merging takes half or float; Cast first, or use RADIX_SELECT where it exists");
    data::require(shape.inner % 32 == 0 && k >= 1 && k <= shape.n && shape.n <= shape.inner && shape.outter >= 1,
                  "TopK", "needs 1 <= k <= n <= inner, with inner a multiple of 32", "check k and the TopKInfo");
    const data::TopKCall<T> call{values,
                                 indices,
                                 src,
                                 kHasIndices ? src_indices : LocalTensor<std::int32_t>(),
                                 scratch,
                                 static_cast<std::uint32_t>(k),
                                 kConfig.order == TopKOrder::UNSET ? largest : kConfig.order == TopKOrder::LARGEST};
    data::check_top<kMode == TopKMode::TOPK_NSMALL>(call, shape);
    if constexpr (kMode == TopKMode::TOPK_NSMALL) {
        data::require(shape.inner == 32 && !kHasFinished, "TopK",
                      "in TOPK_NSMALL mode needs inner = 32 and no finishLocal", "use TOPK_NORMAL");
        data::top_of_short_rows(call, shape);
    } else {
        data::top_of_each_row(call, shape, kHasFinished ? finished : LocalTensor<bool>());
    }
}

template <typename T, bool kHasIndices = false, bool kHasFinished = false, bool kReuseSource = false,
          TopKMode kMode = TopKMode::TOPK_NORMAL, const TopKConfig& kConfig = defaultTopKConfig>
void TopK(const LocalTensor<T>& values, const LocalTensor<std::int32_t>& indices, const LocalTensor<T>& src,
          const LocalTensor<std::int32_t>& src_indices, const LocalTensor<bool>& finished, std::int32_t k,
          const TopkTiling& tiling, const TopKInfo& shape, bool largest = true) {
    TopK<T, kHasIndices, kHasFinished, kReuseSource, kMode, kConfig>(
        values, indices, src, src_indices, finished, ascsim::vector_data::stack_bytes(), k, tiling, shape, largest);
}

}  // namespace AscendC
