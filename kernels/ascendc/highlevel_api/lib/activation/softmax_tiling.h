// The tiling of the SoftMax family. The calls split their work by the space that they get, and read only the shape.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct SoftMaxTiling {
    std::uint32_t srcM = 0, srcK = 0, srcSize = 0;
    std::uint32_t outMaxM = 0, outMaxK = 0, outMaxSize = 0;
    std::uint32_t splitM = 0, splitK = 0, splitSize = 0;
    std::uint32_t reduceM = 0, reduceK = 0, reduceSize = 0;
    std::uint32_t rangeM = 0, tailM = 0, tailSplitSize = 0, tailReduceSize = 0;
};

struct LogSoftMaxTiling : SoftMaxTiling {};

}  // namespace AscendC::tiling

using AscendC::tiling::LogSoftMaxTiling;
using AscendC::tiling::SoftMaxTiling;
