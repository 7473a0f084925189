// How matrices lie in memory.
#pragma once

#include <cstdint>
#pragma ascsim on_demand CubeFormat LayoutMode

namespace AscendC {

enum class CubeFormat : std::uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode : std::uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

}  // namespace AscendC
