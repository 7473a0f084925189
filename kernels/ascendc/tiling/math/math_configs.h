// The settings of math functions that host and kernel share.
#pragma once

#include <cstdint>

#pragma ascsim on_demand SinConfig SinAlgo CosConfig CosAlgo

namespace AscendC {

enum class SinAlgo : std::uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class CosAlgo : std::uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
    SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
struct CosConfig {
    CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};

}  // namespace AscendC
