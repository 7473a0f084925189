// Rounding to whole numbers.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Floor Ceil

namespace ascsim::lib {

template <AscendC::RoundMode kMode>
void whole_number(const FloatOps& v, const Floats& y, const Floats& x, const Floats* /*t*/) {
    AscendC::Cast(y, x, kMode, v.count);
    vector_fence();
}

}  // namespace ascsim::lib

namespace AscendC {

ASCSIM_UNARY_FORMS(Floor, 0, ascsim::lib::whole_number<RoundMode::CAST_FLOOR>)
ASCSIM_UNARY_FORMS(Ceil, 0, ascsim::lib::whole_number<RoundMode::CAST_CEIL>)

}  // namespace AscendC
