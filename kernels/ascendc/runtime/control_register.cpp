// The control register as the intrinsics see it.
#include "kernel_intrinsics_setup.h"
#include "kernel_vector_control.h"
#include "kernel_vector_issue.h"
#include "kernels/ascendc/runtime/cube_registers.h"

namespace {

using namespace ascsim;

// The bits that only the intrinsics name.
enum RawBit : std::uint8_t { kHf32 = 46, kHf32TiesAway = 47, kRowMajorMmad = 51, kCounterMask = 56 };

constexpr int kFirstAtomicBit = 6, kLastAtomicBit = 10;
constexpr std::uint64_t kAtomicBits = 0x1fU << kFirstAtomicBit;

void write_bit(int index, bool on) {
    switch (index) {
        case kHf32:
            return AscendC::SetHF32Mode(on);
        case kHf32TiesAway:
            return AscendC::SetHF32TransMode(on);
        case kRowMajorMmad:
            return AscendC::SetMMLayoutTransform(on);
        case kCounterMask:
            return api::set_counter_mode(on);
        case api::kWrapIntegerCasts:
            port::mode().wrap_integer_casts = on;
            return;
        default:
            return api::set_control_bits(index, index, on ? 1 : 0);
    }
}

}  // namespace

std::int64_t get_ctrl() {
    const auto at = [](bool on, RawBit index) { return std::uint64_t{on} << index; };
    const auto& cube = api::state<api::CubeRegisters>();
    return static_cast<std::int64_t>(api::control_register() | at(port::mode().hf32 != 0, kHf32) |
                                     at(cube.hf32_ties_away, kHf32TiesAway) | at(cube.row_major, kRowMajorMmad) |
                                     at(api::in_counter_mode(), kCounterMask));
}

void set_ctrl(std::uint64_t config) {
    const std::uint64_t changed = config ^ static_cast<std::uint64_t>(get_ctrl());
    if ((changed & kAtomicBits) != 0) {
        api::set_control_bits(kFirstAtomicBit, kLastAtomicBit, (config & kAtomicBits) >> kFirstAtomicBit);
    }
    for (std::uint64_t left = changed & ~kAtomicBits; left != 0; left &= left - 1) {
        const int index = __builtin_ctzll(left);
        write_bit(index, (config >> index & 1U) != 0);
    }
}
