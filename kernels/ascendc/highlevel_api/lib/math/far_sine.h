// Reduces any float to an angle within a quarter turn, on registers.
#pragma once

#include "lib/common/in_registers.h"

#if ASCSIM_ARCH == 3510
#pragma ascsim on_demand FarReduction

namespace ascsim::lib {

// Payne and Hanek's reduction: |x| is a 31-bit integer times a power of 256, which picks the 96 bits of 2 / pi that
// decide the angle.
class FarReduction {
public:
    // It serves arguments from here on.
    static constexpr float kFar = 512.0F;

    // Lane i of the table is the four bytes of 2 / pi that end with byte i.
    FarReduction() {
        constexpr std::uint32_t kTwoOverPi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                                0xf534ddc0, 0xdb629599, 0x3c439041};
        ASCSIM_EACH_WAY(step, kWords) {
            const std::uint32_t i = kWords - 1 - step;
            const std::uint64_t pair = std::uint64_t{kTwoOverPi[i / 4]} << 32U | kTwoOverPi[i / 4 + 1];
            std::uint32_t lanes = i + 1;
            reg::Duplicate<std::uint32_t, reg::MaskMergeMode::MERGING>(
                table_, static_cast<std::uint32_t>(pair >> (24 - i % 4 * 8)), reg::UpdateMask<std::uint32_t>(lanes));
        }
    }

    // Leaves in x, which is at least kFar, an angle whose sine is that of x + quarter_turns * pi / 2.
    void reduce(FloatRegister& x, int quarter_turns, const reg::MaskReg& all) const {
        Words place, digits, factor, angle, below, lowest;
        reg::ShiftRights(place, bits_as<std::uint32_t>(x), 26, all);
        reg::Adds(signed_bits(place), signed_bits(place), -16, all);
        reg::Mins(place, place, 15, all);
        reg::ShiftLefts(digits, bits_as<std::uint32_t>(x), 6, all);
        reg::ShiftRights(digits, digits, 6, all);
        reg::Adds(digits, digits, 150 << 23, all);
        reg::Cast(signed_bits(digits), bits_as<float>(digits), all);

        // A whole turn is 2^32 in the angle, and the bits below it make a fraction.
        look_up(factor, place, 8, all);
        reg::Mull(angle, lowest, digits, factor, all);
        look_up(factor, place, 4, all);
        reg::Mull(below, angle, digits, factor, all);
        reg::Gather(factor, table_, place);
        reg::MulAddDst(angle, factor, digits, all);
        reg::Adds(angle, angle, quarter_turns << 30, all);
        FloatRegister fraction, part;
        halved(fraction, below, all);
        halved(part, lowest, all);
        reg::Add(fraction, fraction, part, all);

        // Dropping half a turn leaves at most a quarter either way, and turns the sign.
        reg::MaskReg kept;
        reg::ShiftLefts(lowest, angle, 1, all);
        reg::ShiftRights(signed_bits(lowest), signed_bits(lowest), 1, all);
        reg::Compare(kept, lowest, angle, all);
        reg::Cast(x, signed_bits(lowest), all);
        reg::Axpy(x, fraction, 0x1p-31F, all);
        reg::Muls(x, x, 3.141592654F * 0x1p-31F, all);
        reg::Neg(part, x, all);
        reg::Select(x, x, part, kept);
    }

private:
    using Words = reg::RegTensor<std::uint32_t>;
    static constexpr std::uint32_t kWords = 24;

    ASCSIM_REG_CALL static reg::RegTensor<std::int32_t>& signed_bits(Words& words) {
        return bits_as<std::int32_t>(words);
    }
    ASCSIM_REG_CALL static void halved(FloatRegister& dst, Words& words, const reg::MaskReg& all) {
        reg::ShiftRights(words, words, 1, all);
        reg::Cast(dst, signed_bits(words), all);
    }
    ASCSIM_REG_CALL void look_up(Words& dst, const Words& place, std::uint32_t further, const reg::MaskReg& all) const {
        reg::Adds(dst, place, further, all);
        reg::Gather(dst, table_, dst);
    }

    Words table_;
};

}  // namespace ascsim::lib
#endif
