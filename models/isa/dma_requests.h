// How a DMA engine cuts bytes of GM into requests. A request crosses no multiple of the segment size, which is smaller
// for a run that starts off such a multiple.
#pragma once

#include <algorithm>

#include "models/isa/region.h"
#include "models/spec/chip_spec.h"

namespace ascsim::isa {

inline std::uint64_t count_requests(const Region& region, const ChipSpec::Dma& dma) {
    const std::uint64_t small = std::min(dma.segment_bytes, dma.unaligned_segment_bytes);
    const auto of_run = [&](Interval run) {
        const std::uint64_t segment = (run.begin & (small - 1)) == 0 ? dma.segment_bytes : small;
        return ((run.begin & (segment - 1)) + region.run() + segment - 1) >> __builtin_ctzll(segment);
    };
    if (((region.axis(0).stride | region.axis(1).stride | region.axis(2).stride) & (dma.segment_bytes - 1)) == 0) {
        return of_run(region.hull()) * region.runs();
    }
    std::uint64_t count = 0;
    region.for_each_run([&](Interval run) { count += of_run(run); });
    return count;
}

}  // namespace ascsim::isa
