// Temporary sizes of the math functions. The number beside a name is how many float temporaries it uses.
#pragma once

#include "tiling/math/function_space.h"
#include "tiling/math/math_configs.h"
#include "tiling/platform/platform_ascendc.h"

#pragma ascsim on_demand GetAcos* GetAsin* GetAtan* GetAxpy* GetBitwise* GetCeil* GetClamp* GetCos* GetCumSum*
#pragma ascsim on_demand GetDigamma* GetErf* GetExp* GetFloor* GetFma* GetFmod* GetFrac* GetHypot* GetIs* GetLgamma*
#pragma ascsim on_demand GetLog* GetPower* GetRint* GetRound* GetSign* GetSin* GetTan* GetTrunc* GetWhere* GetXor*

namespace AscendC {

ASCSIM_FUNCTION_SIZES(Acos, 3)
ASCSIM_FUNCTION_SIZES(Acosh, 3)
ASCSIM_FUNCTION_SIZES(Asin, 3)
ASCSIM_FUNCTION_SIZES(Asinh, 3)
ASCSIM_FUNCTION_SIZES(Atan, 3)
ASCSIM_FUNCTION_SIZES(Atanh, 3)
ASCSIM_FUNCTION_SIZES(Axpy, 2)
ASCSIM_FUNCTION_SIZES(Ceil, 0)
ASCSIM_FUNCTION_SIZES(Clamp, 0)
ASCSIM_FUNCTION_SIZES(Cos, 3)
ASCSIM_FUNCTION_SIZES(Cosh, 2)
ASCSIM_FUNCTION_SIZES(Digamma, 5)
ASCSIM_FUNCTION_SIZES(Erf, 3)
ASCSIM_FUNCTION_SIZES(Erfc, 2)
ASCSIM_FUNCTION_SIZES(Floor, 0)
ASCSIM_FUNCTION_SIZES(Fmod, 8)
ASCSIM_FUNCTION_SIZES(Frac, 1)
ASCSIM_FUNCTION_SIZES(Hypot, 2)
ASCSIM_FUNCTION_SIZES(Lgamma, 5)
ASCSIM_FUNCTION_SIZES(Log, 0)
ASCSIM_FUNCTION_SIZES(Log2, 0)
ASCSIM_FUNCTION_SIZES(Log10, 0)
ASCSIM_FUNCTION_SIZES(Sign, 2)
ASCSIM_FUNCTION_SIZES(Sin, 3)
ASCSIM_FUNCTION_SIZES(Sinh, 4)
ASCSIM_FUNCTION_SIZES(Tan, 4)
ASCSIM_FUNCTION_SIZES(Tanh, 2)
ASCSIM_FUNCTION_SIZES(Trunc, 0)
ASCSIM_FUNCTION_SIZES(Xor, 0)
ASCSIM_FUNCTION_SIZES(Sin, config.algo == SinAlgo::RADIAN_REDUCTION ? 7 : 3, const SinConfig& config, )
ASCSIM_FUNCTION_SIZES(Cos, config.algo == CosAlgo::RADIAN_REDUCTION ? 7 : 3, const CosConfig& config, )

#define ASCSIM_PLATFORM_SIZES(Name, kPieces) \
    ASCSIM_FUNCTION_SIZES(Name, kPieces, const platform_ascendc::PlatformAscendC&, )
ASCSIM_PLATFORM_SIZES(BitwiseAnd, 0)
ASCSIM_PLATFORM_SIZES(BitwiseNot, 0)
ASCSIM_PLATFORM_SIZES(BitwiseOr, 0)
ASCSIM_PLATFORM_SIZES(BitwiseXor, 0)
ASCSIM_PLATFORM_SIZES(Fma, 1)
ASCSIM_PLATFORM_SIZES(Rint, 0)
ASCSIM_PLATFORM_SIZES(Round, 0)
ASCSIM_PLATFORM_SIZES(SinCos, 7)
ASCSIM_PLATFORM_SIZES(IsInf, 0)
ASCSIM_PLATFORM_SIZES(IsNan, 0)
ASCSIM_PLATFORM_SIZES(LogicalAnd, 0)
ASCSIM_PLATFORM_SIZES(LogicalAnds, 0)
ASCSIM_PLATFORM_SIZES(LogicalNot, 0)
ASCSIM_PLATFORM_SIZES(LogicalOr, 0)
ASCSIM_PLATFORM_SIZES(LogicalOrs, 0)
ASCSIM_PLATFORM_SIZES(LogicalXor, 0)
ASCSIM_PLATFORM_SIZES(Where, 0)
#undef ASCSIM_PLATFORM_SIZES

inline bool GetExpMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool /*reuse_source*/,
                                std::uint32_t& most, std::uint32_t& least) {
    ascsim::function_space::elementwise(2, ascsim::function_space::elements(shape), type_size, most, least);
    return true;
}
inline void GetExpTmpBufferFactorSize(std::uint32_t type_size, std::uint32_t& tensors, std::uint32_t& extra) {
    ascsim::function_space::factors(2, type_size, tensors, extra);
}

inline void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool /*integers*/,
                                  std::uint32_t /*type_size*/, bool /*reuse_source*/, std::uint32_t& most,
                                  std::uint32_t& least) {
    const std::uint32_t bases = ascsim::function_space::elements(base),
                        exponents = ascsim::function_space::elements(exponent);
    ascsim::function_space::elementwise(4, ascsim::lib::larger(bases, exponents), 4, most, least);
    // The call cannot tell whether it is for DOUBLE_FLOAT_TECH, which has nine temporaries.
    least = 64 * ascsim::function_space::element_bytes(9, 4);
    most = ascsim::lib::larger(most, least);
}
inline void GetPowerTmpBufferFactorSize(bool /*base_is_tensor*/, bool /*exponent_is_tensor*/, bool /*integers*/,
                                        std::uint32_t type_size, std::uint32_t& tensors, std::uint32_t& extra) {
    ascsim::function_space::factors(4, type_size, tensors, extra);
    extra = 64 * ascsim::function_space::element_bytes(9, 4);
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& shape, std::uint32_t type_size, bool last_axis,
                                   bool /*reuse_source*/, std::uint32_t& most, std::uint32_t& least) {
    namespace space = ascsim::function_space;
    if (last_axis) {
        space::by_rows({space::padded(space::width(shape), type_size), type_size < 4 ? 2U : 1U}, space::rows(shape),
                       most, least);
    } else {
        space::elementwise(2, space::width(shape), 4, most, least);
    }
}

}  // namespace AscendC
