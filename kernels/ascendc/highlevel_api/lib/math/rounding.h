// Rounding to whole numbers.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Floor Ceil Trunc Round Frac Rint RintConfig DEFAULT_RINT_CONFIG

namespace ascsim::lib {

template <AscendC::RoundMode kMode>
void whole_number(const FloatOps& v, const Floats& y, const Floats& x, const Floats* /*t*/) {
    v.round<kMode>(y, x);
}

inline void fraction(const FloatOps& v, const Floats& y, const Floats& x, const Floats* t) {
    v.round<AscendC::RoundMode::CAST_TRUNC>(t[0], x);
    v.sub(y, x, t[0]);
}

}  // namespace ascsim::lib

namespace AscendC {

// The pages of Floor and Ceil forbid working in place, but the vendor's operators rely on it.
ASCSIM_UNARY_FORMS(Floor, kInPlaceAllowed, 0, ascsim::lib::whole_number<RoundMode::CAST_FLOOR>)
ASCSIM_UNARY_FORMS(Ceil, kInPlaceAllowed, 0, ascsim::lib::whole_number<RoundMode::CAST_CEIL>)
ASCSIM_UNARY_FORMS(Trunc, kInPlaceAllowed, 0, ascsim::lib::whole_number<RoundMode::CAST_TRUNC>)
// Ties go to the even number.
ASCSIM_UNARY_FORMS(Round, kInPlaceAllowed, 0, ascsim::lib::whole_number<RoundMode::CAST_RINT>)
ASCSIM_UNARY_FORMS(Frac, kOperandsApart, 1, ascsim::lib::fraction)

ASCSIM_REUSE_CONFIG(RintConfig, DEFAULT_RINT_CONFIG)
template <const RintConfig& config = DEFAULT_RINT_CONFIG, typename T>
void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp,
          std::uint32_t count) {
    ascsim::lib::check_lanewise("Rint", ascsim::api::kAllApart, tmp, count, dst, src);
    ascsim::lib::map_floats<0>({"Rint", tmp}, dst, src, count, ascsim::lib::whole_number<RoundMode::CAST_RINT>);
}
template <const RintConfig& config = DEFAULT_RINT_CONFIG, typename T>
void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    Rint(dst, src, ascsim::lib::stack_bytes(), count);
}

}  // namespace AscendC
