// The tilings of RmsNorm and LayerNorm. The calls split their work by the space that they get, and read only the shape.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct RmsNormTiling {
    std::uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
    float reciprocalOfHLength = 0;
    std::uint32_t mainBshLength = 0, mainBsLength = 0, mainBsLengthAlign = 0, loopRound = 0;
    std::uint32_t inputTailPos = 0, tailBshLength = 0, tailBsLength = 0;
};

struct LayerNormTiling {
    std::uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};

struct LayerNormSeparateTiling {
    std::uint32_t aLength = 0, rLength = 0;
};

}  // namespace AscendC::tiling

using AscendC::tiling::LayerNormSeparateTiling;
using AscendC::tiling::LayerNormTiling;
using AscendC::tiling::RmsNormTiling;
