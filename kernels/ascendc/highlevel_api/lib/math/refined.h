// The forms of Exp and Axpy that take temporary space, for more accuracy than the instructions give.
#pragma once

#include "lib/common/piecewise.h"

#pragma ascsim on_demand Exp Axpy

namespace ascsim::lib {

// e^floor(x) times the Taylor series of the rest, up to its power kOrder.
template <std::uint8_t kOrder>
void taylor_exponential(const ChoiceOps& v, const Floats& y, const Floats* t) {
    if constexpr (kOrder == 0) {
        v.exp(y, t[0]);
    } else {
        clamp_to(v, t[0], t[0], 128.0F);
        v.round<AscendC::RoundMode::CAST_FLOOR>(t[1], t[0]);
        v.sub(t[0], t[0], t[1]);
        v.fill(y, 1.0F);
        for (int power = kOrder; power > 0; --power) {
            v.mul(y, y, t[0]);
            v.muls(y, y, 1.0F / static_cast<float>(power));
            v.adds(y, y, 1.0F);
        }
        v.exp(t[1], t[1]);
        v.mul(y, y, t[1]);
    }
}

}  // namespace ascsim::lib

namespace AscendC {

template <typename T, std::uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp,
         std::uint32_t count) {
    ascsim::lib::check_lanewise("Exp", ascsim::api::kAllApart, tmp, count, dst, src);
    ascsim::lib::map_pieces<2>({"Exp", tmp}, dst, count, ascsim::lib::taylor_exponential<taylorExpandLevel>, src);
}
template <typename T, std::uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    Exp<T, taylorExpandLevel>(dst, src, ascsim::lib::stack_bytes(), count);
}

template <typename T, typename U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::api::ScalarOf<U> factor,
          const LocalTensor<std::uint8_t>& tmp, std::uint32_t count) {
    using namespace ascsim::lib;
    check_lanewise("Axpy", kAllApart, tmp, count, dst, src);
    if constexpr (std::is_same_v<T, float>) {
        Axpy(dst, src, static_cast<U>(factor), static_cast<std::int32_t>(count));
        vector_fence();
    } else {
        const auto body = [&](const ChoiceOps& v, const Floats& y, const Floats* t) {
            v.muls(y, t[0], static_cast<float>(factor));
            v.add(y, y, t[1]);
        };
        map_pieces<2>({"Axpy", tmp}, dst, count, body, src, dst);
    }
}

}  // namespace AscendC
