// Element-wise functions whose steps are written once, and run on registers where the product has them, else on
// tensors.
#pragma once

#include "lib/common/in_registers.h"
#include "lib/common/piecewise.h"

// A function template of steps, as an argument.
#define ASCSIM_STEPS(...) [](const auto& v, auto&&... operands) { __VA_ARGS__(v, operands...); }

// `steps` is a function template for apply_formula, or for apply_pieces.
#define ASCSIM_FORMULA(Name, kRules, kTemporaries, steps, ...)                                              \
    ASCSIM_FORMS(Name, kRules,                                                                              \
                 (ascsim::lib::apply_formula<kTemporaries>(scratch, dst, src, count, ASCSIM_STEPS(steps))), \
                 ##__VA_ARGS__)
#define ASCSIM_PIECEWISE(Name, kRules, kPieces, steps, ...)                                                         \
    ASCSIM_FORMS(Name, kRules, (ascsim::lib::apply_pieces<kPieces>(scratch, dst, count, ASCSIM_STEPS(steps), src)), \
                 ##__VA_ARGS__)

#pragma ascsim on_demand apply_formula apply_pieces

namespace ascsim::lib {

// The window of a vector function overlaps the turns of a short formula by itself. A long one needs bundles.
enum class Length : std::uint8_t { Short, Long };

// As map_floats.
template <std::uint32_t kTemporaries, Length kLength = Length::Long, typename T, typename Body>
void apply_formula([[maybe_unused]] const Scratch& scratch, const AscendC::LocalTensor<T>& dst,
                   const AscendC::LocalTensor<T>& src, std::uint32_t count, Body body) {
#if ASCSIM_ARCH == 3510
    static_assert(kIsReal<T>, "[unsupported] this function takes half or float; Cast the tensor first");
    map_in_registers<kTemporaries + 1, kLength == Length::Long ? kMostWays : 1>(
        dst, count, [=](const auto& v, auto& y, auto* t) { body(v, y, t[0], t + 1); }, src);
#else
    map_floats<kTemporaries>(scratch, dst, src, count, body);
#endif
}

// As map_pieces.
template <std::uint32_t kPieces, Length kLength = Length::Long, typename T, typename Body, typename... Sources>
void apply_pieces([[maybe_unused]] const Scratch& scratch, const AscendC::LocalTensor<T>& dst, std::uint32_t count,
                  Body body, const Sources&... sources) {
#if ASCSIM_ARCH == 3510
    map_in_registers<kPieces, kLength == Length::Long ? kMostWays : 1>(dst, count, body, sources...);
#else
    map_pieces<kPieces>(scratch, dst, count, body, sources...);
#endif
}

}  // namespace ascsim::lib
