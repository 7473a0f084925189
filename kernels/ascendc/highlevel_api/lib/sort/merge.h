// Sorts records with the sorting instructions, and orders any numbers by way of such records.
#pragma once

#include "lib/data_common/permute.h"
#include "lib/data_common/rows.h"

#pragma ascsim on_demand kSortRun kRecordElements merge_runs SortedOrder

namespace ascsim::vector_data {

// Older products sort region proposals. We keep the index in their first four bytes.
constexpr bool kProposals = ASCSIM_ARCH < 2201;
constexpr std::uint32_t kSortRun = kProposals ? 16 : 32;
constexpr std::int32_t kScoreField = 4;
// A merge takes runs of up to 4095. Four of those need more space than any product's UB has.
constexpr std::uint32_t kLongestRun = 4095 / 32 * 32;
template <typename T>
inline constexpr std::uint32_t kRecordElements = kProposals ? 8 : 8 / sizeof(T);

template <typename T>
void merge_lists(const LocalTensor<T>& dst, const AscendC::MrgSortSrcList<T>& lists,
                 const AscendC::MrgSort4Info& info) {
    kProposals ? AscendC::MrgSort4(dst, lists, info) : AscendC::MrgSort(dst, lists, info);
}

constexpr std::uint32_t merge_passes(std::uint32_t count) {
    return count <= kSortRun ? 0 : 1 + merge_passes(divide_up(count, 4));
}

// Merges sorted runs of `run` records four at a time. The last may be shorter.
template <typename T>
void merge_pass(const LocalTensor<T>& from, const LocalTensor<T>& to, std::uint32_t count, std::uint32_t run) {
    const auto merge = [&](std::uint32_t first, std::uint32_t repeats) {
        AscendC::MrgSort4Info info;
        LocalTensor<T> lists[4];
        for (std::uint32_t i = 0; i < 4; ++i) {
            const std::uint32_t start = smaller(count, first + i * run);
            info.elementLengths[i] = smaller(run, count - start);
            info.validBit |= i < 2 || start < count ? 1U << i : 0;
            lists[i] = from[start * kRecordElements<T>];
        }
        info.repeatTimes = repeats;
        merge_lists<T>(to[first * kRecordElements<T>], {lists[0], lists[1], lists[2], lists[3]}, info);
    };
    const std::uint32_t groups = count / (4 * run);
    if (groups != 0) {
        merge(0, groups);
    }
    if (groups * 4 * run != count) {
        merge(groups * 4 * run, 1);
    }
    vector_fence();
}

// Merges back and forth. The result is in `from` after an even number of passes.
template <typename T>
void merge_runs(const LocalTensor<T>& from, const LocalTensor<T>& to, std::uint32_t count) {
    const std::uint32_t passes = merge_passes(count);
    if (passes == 0) {
        return;
    }
    const auto side = [&](std::uint32_t pass) -> const LocalTensor<T>& { return pass % 2 == 0 ? from : to; };
    // Where the last pass would get runs too long for it, it gets the four quarters instead.
    const std::uint32_t natural = kSortRun << 2 * (passes - 1);
    const std::uint32_t last_run = natural <= kLongestRun ? natural : pad_to(divide_up(count, 4), kSortRun);
    const std::uint32_t part = natural <= kLongestRun ? count : last_run;
    for (std::uint32_t pass = 0; pass + 1 < passes; ++pass) {
        for (std::uint32_t first = 0; first < count; first += part) {
            const std::uint32_t at = first * kRecordElements<T>;
            merge_pass(side(pass)[at], side(pass + 1)[at], smaller(part, count - first), kSortRun << 2 * pass);
        }
    }
    merge_pass(side(passes - 1), side(passes), count, last_run);
}

template <typename T>
void extract_indices(const LocalTensor<std::uint32_t>& indices, const LocalTensor<T>& records, std::uint32_t count) {
    if constexpr (kProposals && sizeof(T) == 4) {
        AscendC::ProposalExtract(as<float>(indices), records, count / kSortRun, 0);
    } else {
        std::uint64_t kept = 0;
        AscendC::GatherMask(indices, as<std::uint32_t>(records), kProposals ? 3 : 2, false, 0,
                            AscendC::GatherMaskParams(1, count / kSortRun, 8, 0), kept);
    }
}

// The stable order of a row of numbers of any type, or of several rows of 32. Keys are floats: an integer wider than
// 16 bits takes a pass for each 16 of them, least significant first.
template <typename T>
class SortedOrder {
public:
    // The first `valid` elements of each row take part, and the others come last.
    SortedOrder(const char* call, const Bytes& memory, std::uint32_t rows, std::uint32_t valid)
        : rows_(rows), valid_(valid), width_(pad_to(valid, 32)), count_(rows * width_) {
        if (width_ > (kProposals ? kSortRun * kMostRepeats : 4 * kLongestRun)) {
            port::not_modelled("a sort of more elements than four runs of MrgSort hold");
        }
        constexpr std::uint32_t kRecord = kRecordElements<float> * sizeof(float);
        Scratch work(call, memory, sort_bytes(count_, kRecord));
        records_ = work.take<float>(count_ * kRecordElements<float>);
        plain_ = work.take<float>(count_ * kRecordElements<float>);
    }

    void sort(const LocalTensor<T>& values, bool descending) {
        constexpr std::uint32_t kPasses = std::is_integral_v<T> ? divide_up(sizeof(T), 2) : 1;
        AscendC::CreateVecIndex(indices(), 0, count_);
        vector_fence();
        for (std::uint32_t pass = 0; pass < kPasses; ++pass) {
            if constexpr (kPasses == 1) {
                make_keys(values);
            } else {
                const auto digits = as<std::uint16_t>(records_[count_]);
                pick(digits, as<std::uint16_t>(values), reach(), sizeof(T), 2 * pass);
                pass + 1 == kPasses&& std::is_signed_v<T> ? make_keys(as<std::int16_t>(digits)) : make_keys(digits);
            }
            // This also gives every NaN one sign, so that NaN comes first in both directions.
            AscendC::Muls(plain_, plain_, descending ? 1.0F : -1.0F, reach());
            vector_fence();
            constexpr std::uint32_t kLowestKey = 0xffffffff;
            fill_columns<std::uint32_t>({as<std::uint32_t>(plain_), width_}, rows_, valid_, width_ - valid_,
                                        kLowestKey);
            vector_fence();
            sort_keys();
        }
    }

    // For each place, where its element lies in the rows.
    LocalTensor<std::int32_t> indices() const { return as<std::int32_t>(plain_[count_]); }
    LocalTensor<std::int32_t> spare() const { return as<std::int32_t>(records_); }

    // Moves the first `places` of each row together.
    void keep_first(std::uint32_t places) const {
        if constexpr (kProposals) {
            // Proposals are so large that there is room behind the indices.
            const LocalTensor<std::int32_t> kept = indices()[count_];
            StridedView(count_).axis(rows_, width_).axis(places, 1).gather("TopK", kept, indices(), record_bytes());
            copy_rows<std::int32_t>({indices()}, {kept}, 1, rows_ * places);
        } else {
            constexpr std::uint8_t kEveryElement = 7;
            std::uint64_t kept = 0;
            AscendC::GatherMask(indices(), indices(), kEveryElement, true, places,
                                AscendC::GatherMaskParams(1, rows_, width_ / kPerBlock<std::int32_t>, 0), kept);
        }
        vector_fence();
    }

    // dst[i] = src[indices[i]], for elements that lie `stride` bytes apart.
    template <typename U>
    void pick(const LocalTensor<U>& dst, const LocalTensor<U>& src, std::uint32_t count,
              std::uint32_t stride = sizeof(U), std::uint32_t base = 0) const {
        AscendC::Muls(spare(), indices(), stride, count);
        vector_fence();
        AscendC::Gather(as<BitsOf<U>>(dst), as<BitsOf<U>>(src), as<std::uint32_t>(spare()), base, count);
        vector_fence();
    }

private:
    Bytes record_bytes() const {
        Bytes bytes = as<std::uint8_t>(records_);
        bytes.SetSize(count_ * kRecordElements<float> * sizeof(float));
        return bytes;
    }
    std::uint32_t reach() const { return count_ - width_ + valid_; }

    template <typename U>
    void make_keys(const LocalTensor<U>& values) const {
        using Step = std::conditional_t<sizeof(U) == 1, half, std::uint32_t>;
        if constexpr (std::is_same_v<U, float>) {
            copy_rows<float>({plain_}, {values}, 1, reach());
        } else if constexpr (sizeof(U) == 1 || std::is_same_v<U, std::uint16_t>) {
            AscendC::Cast(as<Step>(records_), values, RoundMode::CAST_NONE, reach());
            vector_fence();
            AscendC::Cast(plain_, as<std::conditional_t<sizeof(U) == 1, half, std::int32_t>>(records_),
                          RoundMode::CAST_NONE, reach());
        } else {
            AscendC::Cast(plain_, values, RoundMode::CAST_NONE, reach());
        }
        vector_fence();
    }

    void sort_keys() {
        const std::uint32_t runs = count_ / kSortRun;
        if constexpr (kProposals) {
            AscendC::ProposalConcat(records_, plain_, runs, kScoreField);
            AscendC::ProposalConcat(records_, as<float>(indices()), runs, 0);
            vector_fence();
            AscendC::RpSort16(records_, records_, runs);
        } else {
            for (std::uint32_t run = 0; run < runs; run += kMostRepeats) {
                const std::uint32_t first = run * kSortRun;
                AscendC::Sort32(records_[2 * first], plain_[first], as<std::uint32_t>(indices()[first]),
                                smaller(kMostRepeats, runs - run));
            }
        }
        vector_fence();
        if (merge_passes(width_) != 0) {
            for (std::uint32_t first = 0; first < count_ * kRecordElements<float>;
                 first += width_ * kRecordElements<float>) {
                merge_runs(records_[first], plain_[first], width_);
            }
        }
        if (merge_passes(width_) % 2 != 0) {
            const LocalTensor<float> merged = plain_;
            plain_ = records_;
            records_ = merged;
        }
        extract_indices(as<std::uint32_t>(indices()), records_, count_);
        vector_fence();
    }

    std::uint32_t rows_;
    std::uint32_t valid_;
    std::uint32_t width_;
    std::uint32_t count_;
    LocalTensor<float> records_;
    LocalTensor<float> plain_;  // keys, then indices
};

}  // namespace ascsim::vector_data
