// The norms' tilings as host classes. Each has the layout of the kernel's structure of the same name.
#pragma once

#include "register/tilingdata_base.h"

#pragma ascsim on_demand optiling

namespace optiling {

BEGIN_TILING_DATA_DEF(RmsNormTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, bLength)
TILING_DATA_FIELD_DEF(std::uint32_t, sLength)
TILING_DATA_FIELD_DEF(std::uint32_t, hLength)
TILING_DATA_FIELD_DEF(std::uint32_t, originalHLength)
TILING_DATA_FIELD_DEF(float, reciprocalOfHLength)
TILING_DATA_FIELD_DEF(std::uint32_t, mainBshLength)
TILING_DATA_FIELD_DEF(std::uint32_t, mainBsLength)
TILING_DATA_FIELD_DEF(std::uint32_t, mainBsLengthAlign)
TILING_DATA_FIELD_DEF(std::uint32_t, loopRound)
TILING_DATA_FIELD_DEF(std::uint32_t, inputTailPos)
TILING_DATA_FIELD_DEF(std::uint32_t, tailBshLength)
TILING_DATA_FIELD_DEF(std::uint32_t, tailBsLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, bLength)
TILING_DATA_FIELD_DEF(std::uint32_t, sLength)
TILING_DATA_FIELD_DEF(std::uint32_t, hLength)
TILING_DATA_FIELD_DEF(std::uint32_t, originalHLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, aLength)
TILING_DATA_FIELD_DEF(std::uint32_t, rLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(DeepNormTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, bLength)
TILING_DATA_FIELD_DEF(std::uint32_t, sLength)
TILING_DATA_FIELD_DEF(std::uint32_t, hLength)
TILING_DATA_FIELD_DEF(std::uint32_t, originalHLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormGradTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, bLength)
TILING_DATA_FIELD_DEF(std::uint32_t, sLength)
TILING_DATA_FIELD_DEF(std::uint32_t, hLength)
TILING_DATA_FIELD_DEF(std::uint32_t, originalHLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormGradBetaTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, bLength)
TILING_DATA_FIELD_DEF(std::uint32_t, sLength)
TILING_DATA_FIELD_DEF(std::uint32_t, hLength)
TILING_DATA_FIELD_DEF(std::uint32_t, originalHLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(BatchNormTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, originalBLength)
TILING_DATA_FIELD_DEF(std::uint32_t, meanVarSize)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(GroupNormTiling)
TILING_DATA_FIELD_DEF(std::uint32_t, n)
TILING_DATA_FIELD_DEF(std::uint32_t, c)
TILING_DATA_FIELD_DEF(std::uint32_t, hw)
TILING_DATA_FIELD_DEF(std::uint32_t, g)
END_TILING_DATA_DEF

}  // namespace optiling
