// Which axes a reduction keeps (A) and reduces (R). Kernels and host tiling share it.
#pragma once

#include <cstdint>

namespace AscendC {

enum class ReducePattern : std::uint8_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA
};

}  // namespace AscendC
