// Log, Log2 and Log10.
#pragma once

#include "lib/common/unary_forms.h"

#pragma ascsim on_demand Log Log2 Log10

namespace ascsim::lib {

inline void binary_logarithm(const FloatOps& v, const Floats& y, const Floats& x, const Floats* /*t*/) {
    v.ln(y, x);
    v.muls(y, y, 1.442695041F);
}

}  // namespace ascsim::lib

namespace AscendC {

ASCSIM_UNARY_FORMS(Log2, kOperandsApart, 0, ascsim::lib::binary_logarithm)

// Its page forbids working in place, but the vendor's operators rely on it.
template <typename T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::lib::check_lanewise("Log", ascsim::api::kInPlaceAllowed, {}, count, dst, src);
    Ln(dst, src, static_cast<std::int32_t>(count));
    ascsim::lib::vector_fence();
}
template <typename T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    Log(dst, src, src.GetSize());
}

// It has no form with temporary space, so half stays half.
template <typename T, bool isReuseSource = false>
void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    ascsim::lib::check_lanewise("Log10", ascsim::api::kOperandsApart, {}, count, dst, src);
    Log(dst, src, count);
    Muls(dst, dst, static_cast<T>(0.434294482F), static_cast<std::int32_t>(count));
    ascsim::lib::vector_fence();
}
template <typename T, bool isReuseSource = false>
void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    Log10(dst, src, src.GetSize());
}

}  // namespace AscendC
