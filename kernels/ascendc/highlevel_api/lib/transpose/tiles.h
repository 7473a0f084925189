// Runs of transposed tiles, by TransDataTo5HD.
#pragma once

#include "lib/data_common/elements.h"

#pragma ascsim on_demand transpose_tiles

namespace ascsim::vector_data {

constexpr std::uint32_t kTile = 16;

// dst(i) and src(i) are the blocks of the first tile; each further tile lies so many blocks on.
template <typename T, typename Dst, typename Src>
void transpose_tiles(Dst dst, Src src, std::uint32_t tiles, std::uint32_t dst_step, std::uint32_t src_step) {
    for (std::uint32_t done = 0; done < tiles; done += kMostRepeats) {
        std::uint64_t to[kTile];
        std::uint64_t from[kTile];
        for (std::uint32_t i = 0; i < kTile; ++i) {
            to[i] = dst(i).GetPhyAddr() + std::uint64_t{done} * dst_step * kBlock;
            from[i] = src(i).GetPhyAddr() + std::uint64_t{done} * src_step * kBlock;
        }
        // A single repeat would start one stride on.
        const std::uint32_t repeats = smaller(kMostRepeats, tiles - done);
        AscendC::TransDataTo5HD<BitsOf<T>>(
            to, from,
            AscendC::TransDataTo5HDParams(false, false, repeats, repeats == 1 ? 0 : dst_step,
                                          repeats == 1 ? 0 : src_step));
    }
}

}  // namespace ascsim::vector_data
