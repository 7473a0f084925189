// Any rearrangement with strides, by Gather. The calls use it where rows do not start on blocks.
#pragma once

#include "lib/data_common/elements.h"

#pragma ascsim on_demand StridedView

namespace ascsim::vector_data {

// Where the elements of a dense result lie in a source. Axes come outermost first.
class StridedView {
public:
    // Positions are clamped to the source's `elements`, so padding in the result takes some valid element.
    explicit StridedView(std::uint32_t elements, std::int32_t origin = 0) : elements_(elements), origin_(origin) {}

    StridedView& axis(std::uint32_t count, std::uint32_t stride) {
        if (rank_ != 0 && strides_[rank_ - 1] == count * stride) {
            counts_[rank_ - 1] *= count;
            strides_[rank_ - 1] = stride;
        } else if (count != 1) {
            counts_[rank_] = count;
            strides_[rank_++] = stride;
        }
        total_ *= count;
        return *this;
    }

    template <typename T>
    void gather(const char* call, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes& memory) const {
        // Older products gather no bytes, so those travel as halves.
        constexpr bool kWidens = sizeof(T) == 1 && !kRegisterBased;
        using Element = std::conditional_t<kWidens, std::uint16_t, BitsOf<T>>;
        Scratch work(call, memory, sliced_bytes(kPermuteBytes) + (kWidens ? whole_blocks(2 * elements_) : 0));
        LocalTensor<Element> source = as<Element>(src);
        if constexpr (kWidens) {
            source = work.take<Element>(elements_);
            AscendC::Cast(as<half>(source), as<std::uint8_t>(src), RoundMode::CAST_NONE, elements_);
        }
        const std::uint32_t slice = work.fit(kPermuteBytes, kLeastSlice);
        const auto offsets = work.take<std::int32_t>(slice);
        const auto positions = work.take<float>(slice);
        const auto terms = work.take<std::int32_t>(slice);
        for (std::uint32_t first = 0; first < total_; first += slice) {
            const std::uint32_t count = smaller(slice, total_ - first);
            find_offsets(offsets, positions, terms, first, count, sizeof(Element));
            if constexpr (sizeof(Element) == 1) {
                if (elements_ > kByteReach) {
                    gather_far_bytes(as<Element>(dst[first]), source, offsets, as<std::int32_t>(positions), terms,
                                     count);
                    continue;
                }
            }
            AscendC::Gather(kWidens ? as<Element>(terms) : as<Element>(dst[first]), source, as<std::uint32_t>(offsets),
                            0, count);
            vector_fence();
            if constexpr (kWidens) {
                AscendC::Cast(as<std::uint8_t>(dst[first]), as<half>(terms), RoundMode::CAST_NONE, count);
                vector_fence();
            }
        }
    }

private:
    static constexpr std::uint32_t kByteReach = 65536;

    // Gather reaches twice as far for pairs of bytes. Overwrites the offsets and both temporaries.
    template <typename Byte>
    static void gather_far_bytes(const LocalTensor<Byte>& dst, const LocalTensor<Byte>& src,
                                 const LocalTensor<std::int32_t>& offsets, const LocalTensor<std::int32_t>& odd,
                                 const LocalTensor<std::int32_t>& spare, std::uint32_t count) {
        const auto pairs = as<std::uint16_t>(spare);
        const auto distances = as<std::int16_t>(offsets);
        AscendC::Duplicate(odd, 1, count);
        AscendC::And(odd, odd, offsets, count);
        AscendC::Sub(offsets, offsets, odd, count);
        AscendC::Gather(pairs, as<std::uint16_t>(src), as<std::uint32_t>(offsets), 0, count);
        AscendC::Cast(distances, odd, RoundMode::CAST_NONE, count);
        AscendC::Muls(distances, distances, 8, count);
        AscendC::ShiftRight(pairs, pairs, distances, count);
        AscendC::Ands(pairs, pairs, std::uint16_t{0xff}, count);
        AscendC::Cast(dst, pairs, RoundMode::CAST_NONE, count);
    }

    // Each axis adds a multiple of floor(position / its inner size). Floats hold these exactly for all of UB.
    void find_offsets(const LocalTensor<std::int32_t>& offsets, const LocalTensor<float>& positions,
                      const LocalTensor<std::int32_t>& terms, std::uint32_t first, std::uint32_t count,
                      std::int32_t size) const {
        AscendC::CreateVecIndex(positions, static_cast<float>(first) + 0.5F, count);
        AscendC::Duplicate(offsets, origin_ * size, count);
        vector_fence();
        std::uint32_t inner = 1;
        std::uint32_t wrapped = 0;
        for (std::uint32_t i = rank_; i-- != 0; inner *= counts_[i]) {
            const auto factor = static_cast<std::int32_t>(strides_[i] - wrapped);
            wrapped = counts_[i] * strides_[i];
            if (factor != 0) {
                AscendC::Muls(as<float>(terms), positions, 1.0F / static_cast<float>(inner), count);
                vector_fence();
                AscendC::Cast(terms, as<float>(terms), RoundMode::CAST_FLOOR, count);
                vector_fence();
                AscendC::Muls(terms, terms, factor * size, count);
                vector_fence();
                AscendC::Add(offsets, offsets, terms, count);
                vector_fence();
            }
        }
        AscendC::Mins(offsets, offsets, static_cast<std::int32_t>(elements_ - 1) * size, count);
        vector_fence();
        if (origin_ < 0) {
            AscendC::Maxs(offsets, offsets, 0, count);
            vector_fence();
        }
    }

    static constexpr std::uint32_t kMostAxes = 9;

    std::uint32_t elements_;
    std::int32_t origin_;
    std::uint32_t total_ = 1;
    std::uint32_t rank_ = 0;
    std::uint32_t counts_[kMostAxes] = {};
    std::uint32_t strides_[kMostAxes] = {};
};

}  // namespace ascsim::vector_data
