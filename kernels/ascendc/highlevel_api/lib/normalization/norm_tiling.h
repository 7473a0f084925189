// The tilings of the norms. The calls split their work by the space that they get, and read only the shape.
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

struct DeepNormTiling {
    std::uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};

struct LayerNormGradTiling {
    std::uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};

struct LayerNormGradBetaTiling {
    std::uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};

struct BatchNormTiling {
    std::uint32_t originalBLength = 0, meanVarSize = 0;
};

struct GroupNormTiling {
    std::uint32_t n = 0, c = 0, hw = 0, g = 0;
};

}  // namespace AscendC::tiling

using AscendC::tiling::BatchNormTiling;
using AscendC::tiling::DeepNormTiling;
using AscendC::tiling::GroupNormTiling;
using AscendC::tiling::LayerNormGradBetaTiling;
using AscendC::tiling::LayerNormGradTiling;
using AscendC::tiling::LayerNormSeparateTiling;
using AscendC::tiling::LayerNormTiling;
using AscendC::tiling::RmsNormTiling;
