// What the host tells Transpose and TransData.
#pragma once

#include "kernel_shape_info.h"

#pragma ascsim on_demand ConfusionTransposeTiling TransDataConfig

namespace AscendC {

struct TransDataConfig {
    DataFormat srcFormat;
    DataFormat dstFormat;
};

namespace tiling {

struct ConfusionTransposeTiling {
    std::uint32_t shape[4] = {};      // with leading ones
    std::uint32_t reserved[14] = {};  // programs copy this record by its size in words
};

}  // namespace tiling
}  // namespace AscendC

using AscendC::tiling::ConfusionTransposeTiling;
