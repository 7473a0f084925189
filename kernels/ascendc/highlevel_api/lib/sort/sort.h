// Sorting: of records, in steps that are the same on every product, and of plain tensors.
#pragma once

#include "lib/sort/merge.h"
#include "tiling/sort/sort_tilingdata.h"

#pragma ascsim on_demand Sort Concat Extract MrgSortSrcList GetSortLen GetSortOffset

namespace AscendC {

// In elements of T, for operator[].
template <typename T>
constexpr std::uint32_t GetSortOffset(std::uint32_t records) {
    return records * ascsim::vector_data::kRecordElements<T>;
}

template <typename T>
constexpr std::uint32_t GetSortLen(std::uint32_t records) {
    return GetSortOffset<T>(records);
}

// Makes `scores` what Sort takes on this product: `src` itself, or proposals in `scratch`.
template <typename T>
void Concat(LocalTensor<T>& scores, const LocalTensor<T>& src, const LocalTensor<T>& scratch, std::int32_t repeats) {
    if constexpr (ascsim::vector_data::kProposals) {
        ProposalConcat(scratch, src, repeats, ascsim::vector_data::kScoreField);
        ascsim::vector_data::vector_fence();
    }
    scores = ascsim::vector_data::kProposals ? scratch : src;
}

template <typename T, bool kFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<std::uint32_t>& indices,
          const LocalTensor<T>& scratch, std::int32_t repeats) {
    namespace data = ascsim::vector_data;
    const std::uint32_t count = repeats * data::kSortRun;
    const bool starts_in_scratch = kFullSort && data::merge_passes(count) % 2 != 0;
    const LocalTensor<T>& runs = starts_in_scratch ? scratch : dst;
    if constexpr (!data::kProposals) {
        Sort32(runs, scores, indices, repeats);
    } else {
        for (std::int32_t part = 0; part < static_cast<std::int32_t>(4 / sizeof(T)); ++part) {
            if (sizeof(T) == 2) {
                std::uint64_t kept = 0;
                GatherMask(dst, data::as<T>(indices), 1 + part, true, 2 * count, {1, 1, 8, 0}, kept);
                data::vector_fence();
            }
            ProposalConcat(scores, sizeof(T) == 2 ? dst : data::as<T>(indices), repeats, part);
            data::vector_fence();
        }
        RpSort16(runs, scores, repeats);
    }
    if constexpr (kFullSort) {
        data::vector_fence();
        data::merge_runs(runs, starts_in_scratch ? dst : scratch, count);
    }
    data::vector_fence();
}

template <typename T, bool kSuspend = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const std::uint16_t* lengths,
             std::uint32_t* taken, std::uint16_t valid, std::int32_t repeats) {
    ascsim::vector_data::merge_lists(dst, lists, MrgSort4Info(lengths, kSuspend, valid, repeats));
    if constexpr (kSuspend) {
        std::uint16_t counts[MRG_SORT_ELEMENT_LEN];
        GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
        for (std::uint32_t i = 0; i < MRG_SORT_ELEMENT_LEN; ++i) {
            taken[i] = counts[i];
        }
    }
}

template <typename T>
void Extract(const LocalTensor<T>& values, const LocalTensor<std::uint32_t>& indices, const LocalTensor<T>& records,
             std::int32_t repeats) {
    namespace data = ascsim::vector_data;
    if constexpr (data::kProposals) {
        ProposalExtract(values, records, repeats, data::kScoreField);
    } else {
        std::uint64_t kept = 0;
        GatherMask(values, records, sizeof(T) == 2 ? 3 : 1, false, 0, GatherMaskParams(1, repeats, 8, 0), kept);
    }
    data::extract_indices(indices, records, repeats * data::kSortRun);
}

// Both algorithms of a SortConfig are stable, so one implementation serves them.
inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

template <typename T, typename U, bool = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dst_indices, const LocalTensor<T>& src,
          const LocalTensor<U>& src_indices, const LocalTensor<std::uint8_t>& scratch, std::uint32_t count) {
    namespace data = ascsim::vector_data;
    ascsim::port::require("Sort with a SortConfig");
    if (count == 0) {
        return;
    }
    data::check_call("Sort", data::kAllApart,
                     {data::as_result("dst", dst, count), data::as_result("dstIndex", dst_indices, count),
                      data::as_source("src", src, count), data::as_source("srcIndex", src_indices, count),
                      data::as_temporary(scratch)});
    data::check_limits("Sort", {{"calCount under MERGE_SORT", count, kConfig.type == SortType::MERGE_SORT ? 32 : 1}});
    data::SortedOrder<T> order("Sort", scratch, 1, count);
    order.sort(src, kConfig.isDescend);
    order.pick(dst, src, count);
    if (src_indices.operand().present()) {
        order.pick(dst_indices, src_indices, count);
    } else if (dst_indices.operand().present()) {
        data::copy_rows<std::int32_t>({data::as<std::int32_t>(dst_indices)}, {order.indices()}, 1, count);
    }
}

template <typename T, typename U, bool kReuseSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dst_indices, const LocalTensor<T>& src,
          const LocalTensor<U>& src_indices, std::uint32_t count) {
    Sort<T, U, kReuseSource, kConfig>(dst, dst_indices, src, src_indices, ascsim::vector_data::stack_bytes(), count);
}

template <typename T, bool kReuseSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<std::uint32_t>& dst_indices, const LocalTensor<T>& src,
          const LocalTensor<std::uint8_t>& scratch, std::uint32_t count) {
    Sort<T, std::uint32_t, kReuseSource, kConfig>(dst, dst_indices, src, {}, scratch, count);
}

template <typename T, bool kReuseSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<std::uint32_t>& dst_indices, const LocalTensor<T>& src,
          std::uint32_t count) {
    Sort<T, std::uint32_t, kReuseSource, kConfig>(dst, dst_indices, src, {}, ascsim::vector_data::stack_bytes(), count);
}

template <typename T, bool kReuseSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,
          std::uint32_t count) {
    Sort<T, std::uint32_t, kReuseSource, kConfig>(dst, {}, src, {}, scratch, count);
}

template <typename T, bool kReuseSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    Sort<T, std::uint32_t, kReuseSource, kConfig>(dst, {}, src, {}, ascsim::vector_data::stack_bytes(), count);
}

}  // namespace AscendC
