// The settings of Sort and TopK that host and kernel share.
#pragma once

#include <cstdint>

#pragma ascsim on_demand SortType SortConfig TopKMode TopKAlgo TopKOrder TopKConfig TopkTiling

namespace AscendC {

enum class SortType : std::uint8_t { RADIX_SORT, MERGE_SORT };
struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false;
    bool hasSrcIndex = false;
    bool hasDstIndex = false;
};

enum class TopKMode : std::uint8_t { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo : std::uint8_t { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder : std::uint8_t { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};

namespace tiling {

// TopK takes its shape from TopKInfo, so this only lets programs size their buffers.
struct TopkTiling {
    std::int32_t tmpLocalSize = 0;  // elements
    std::int32_t allDataSize = 0;
    std::int32_t innerDataSize = 0;
    std::uint32_t reserved[25] = {};  // programs copy this record by its size in words
};

}  // namespace tiling
}  // namespace AscendC

using AscendC::tiling::TopkTiling;
namespace optiling {
using ::TopkTiling;
}
