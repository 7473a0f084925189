// Arange needs no temporary memory.
#pragma once

#include <cstdint>

#pragma ascsim on_demand GetArangeMaxMinTmpSize GetArithProgressionMaxMinTmpSize

namespace AscendC {

inline void GetArangeMaxMinTmpSize(std::uint32_t& most, std::uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(std::uint32_t& most, std::uint32_t& least) { most = least = 0; }

}  // namespace AscendC
