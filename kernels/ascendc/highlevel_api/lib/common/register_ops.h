// The arithmetic of FloatOps and ChoiceOps, on registers.
#pragma once

#include "lib/common/scratch.h"

#if ASCSIM_ARCH == 3510
// A statement for each register of a bundle. It is unrolled, since entering a loop pauses a vector function.
#define ASCSIM_EACH_WAY(i, ways) _Pragma("unroll") for (std::uint32_t i = 0; i < (ways); ++i)

#pragma ascsim on_demand RegisterOps

namespace ascsim::lib {

namespace reg = AscendC::Reg;
using FloatRegister = reg::RegTensor<float>;

// Registers that go through the same steps side by side, so that each hides the latency of the others.
template <std::uint32_t kWays>
struct Bundle {
    // A lone register serves every way of a wider bundle.
    ASCSIM_REG_CALL FloatRegister& operator[](std::uint32_t way) { return registers[kWays == 1 ? 0 : way]; }
    ASCSIM_REG_CALL const FloatRegister& operator[](std::uint32_t way) const { return registers[kWays == 1 ? 0 : way]; }

    FloatRegister registers[kWays];
};

constexpr std::uint32_t kMostWays = 4;

// It computes in all lanes; loads and stores leave out those beyond the data.
class RegisterOps {
public:
#define ASCSIM_LANEWISE(name, Call)                                                   \
    template <std::uint32_t kWays, typename... Operands>                              \
    void name(Bundle<kWays>& dst, const Operands&... operands) const {                \
        ASCSIM_EACH_WAY(i, kWays) { reg::Call(dst[i], way_of(operands, i)..., all); } \
    }
    ASCSIM_LANEWISE(add, Add)
    ASCSIM_LANEWISE(sub, Sub)
    ASCSIM_LANEWISE(mul, Mul)
    ASCSIM_LANEWISE(div, Div)
    ASCSIM_LANEWISE(max, Max)
    ASCSIM_LANEWISE(min, Min)
    ASCSIM_LANEWISE(adds, Adds)
    ASCSIM_LANEWISE(muls, Muls)
    ASCSIM_LANEWISE(maxs, Maxs)
    ASCSIM_LANEWISE(mins, Mins)
    ASCSIM_LANEWISE(abs, Abs)
    ASCSIM_LANEWISE(exp, Exp)
    ASCSIM_LANEWISE(exp_of_difference, ExpSub)
    ASCSIM_LANEWISE(ln, Ln)
    ASCSIM_LANEWISE(sqrt, Sqrt)
    ASCSIM_LANEWISE(fill, Duplicate)
#undef ASCSIM_LANEWISE

    template <AscendC::RoundMode kMode, std::uint32_t kWays>
    void round(Bundle<kWays>& dst, const Bundle<kWays>& x) const {
        ASCSIM_EACH_WAY(i, kWays) { reg::Truncate<float, kMode>(dst[i], x[i], all); }
    }
    template <std::uint32_t kWays>
    void add_multiple(Bundle<kWays>& dst, const Bundle<kWays>& a, const Bundle<kWays>& x, float factor,
                      Bundle<kWays>& /*spare*/) const {
        dst = a;
        ASCSIM_EACH_WAY(i, kWays) { reg::Axpy(dst[i], x[i], factor, all); }
    }
    template <std::uint32_t kWays, std::size_t kTerms>
    [[gnu::always_inline]] void polynomial(Bundle<kWays>& dst, const Bundle<kWays>& x, const float (&c)[kTerms]) const {
        fill(dst, c[kTerms - 1]);
        ASCSIM_EACH_WAY(step, kTerms - 1) { horner_step(dst, x, c[kTerms - 2 - step]); }
    }

    template <AscendC::CMPMODE kMode, std::uint32_t kWays>
    void test(const Bundle<kWays>& x, float limit) const {
        ASCSIM_EACH_WAY(i, kWays) { reg::Compares<float, kMode>(held_[i], x[i], limit, all); }
    }
    template <std::uint32_t kWays, std::uint32_t kOthers>
    void choose(Bundle<kWays>& dst, const Bundle<kWays>& held, const Bundle<kOthers>& other) const {
        ASCSIM_EACH_WAY(i, kWays) { reg::Select(dst[i], held[i], other[i], held_[i]); }
    }
    template <std::uint32_t kWays>
    void choose(Bundle<kWays>& dst, const Bundle<kWays>& held, float other) const {
        Bundle<1> constant;
        fill(constant, other);
        choose(dst, held, constant);
    }

    const reg::MaskReg all = reg::CreateMask<float>();

private:
    ASCSIM_REG_CALL static float way_of(float scalar, std::uint32_t /*way*/) { return scalar; }
    template <std::uint32_t kWays>
    ASCSIM_REG_CALL static const FloatRegister& way_of(const Bundle<kWays>& bundle, std::uint32_t way) {
        return bundle[way];
    }

    template <std::uint32_t kWays>
    void horner_step(Bundle<kWays>& sum, const Bundle<kWays>& x, float coefficient) const {
        FloatRegister constant;
        reg::Duplicate(constant, coefficient);
        ASCSIM_EACH_WAY(i, kWays) { reg::MulDstAdd(sum[i], x[i], constant, all); }
    }

    mutable reg::MaskReg held_[kMostWays];
};

}  // namespace ascsim::lib
#endif
