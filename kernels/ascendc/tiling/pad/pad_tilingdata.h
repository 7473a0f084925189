// What the host tells Pad and UnPad.
#pragma once

#include <cstdint>

#pragma ascsim on_demand PadTiling UnPadTiling

namespace AscendC::tiling {

struct PadTiling {
    std::uint32_t srcHeight = 0;
    std::uint32_t srcWidth = 0;
    std::uint32_t srcOriWidth = 0;
    std::uint32_t reserved = 0;
};

struct UnPadTiling {
    std::uint32_t srcHeight = 0;
    std::uint32_t srcWidth = 0;
};

}  // namespace AscendC::tiling

using AscendC::tiling::PadTiling, AscendC::tiling::UnPadTiling;
namespace optiling {
using ::PadTiling, ::UnPadTiling;
}
