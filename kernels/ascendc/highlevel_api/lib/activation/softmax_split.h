// Fills a SoftMax tiling, on the host or in a kernel.
#pragma once

#include "lib/activation/softmax_tiling.h"
#include "lib/common/row_space.h"

#pragma ascsim on_demand split_softmax

namespace ascsim::lib {

constexpr void split_softmax(SoftMaxTiling& tiling, std::uint32_t rows, const RowSpace& space,
                             std::uint32_t statistic_size, std::uint32_t bytes) {
    std::uint32_t batch = space.rows_in(bytes);
    batch = batch >= rows ? rows : batch >= 8 ? batch / 8 * 8 : batch;
    batch = batch == 0 ? 1 : batch;
    const std::uint32_t block = statistic_size == 2 ? 16 : 8;
    tiling.srcM = tiling.outMaxM = rows;
    tiling.srcK = tiling.splitK = space.pitch;
    tiling.srcSize = rows * space.pitch;
    tiling.outMaxK = tiling.reduceK = block;
    tiling.outMaxSize = rows * block;
    tiling.splitM = tiling.reduceM = batch;
    tiling.splitSize = batch * space.pitch;
    tiling.reduceSize = batch * block;
    tiling.rangeM = rows / batch;
    tiling.tailM = rows % batch;
    tiling.tailSplitSize = tiling.tailM * space.pitch;
    tiling.tailReduceSize = tiling.tailM * block;
}

}  // namespace ascsim::lib
