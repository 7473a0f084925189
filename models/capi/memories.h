// The memories that commands and recordings name: the chip's, and the registers of a vector function.
#pragma once

#include <optional>
#include <string_view>

#include "models/isa/micro_op.h"
#include "models/spec/chip_spec.h"

namespace ascsim::capi {

// Register n lies at n x kRegisterBytes. The chip has no such space, since only micro-operations reach registers.
constexpr auto kRegisters = static_cast<Space>(0x80);
// Number 0 means no register, so its place holds what a function keeps besides.
constexpr std::uint32_t kSqueezedAddress = 0;  // 4 bytes: what the last Squeeze left for StoreSqueezed
constexpr std::uint32_t kLoadedAddress = 8;    // 8 bytes: the value of the last scalar load

inline std::uint64_t memory_size(const ChipSpec& spec, Space space) {
    if (space == kRegisters) {
        return spec.has(Feature::Reg) ? isa::kMaxRegisters * isa::kRegisterBytes : 0;
    }
    return spec.size_of(space);
}
inline const char* memory_key(Space space) { return space == kRegisters ? "registers" : key_of(space); }
inline const char* memory_name(Space space) { return space == kRegisters ? "registers" : name_of(space); }

inline std::optional<Space> memory_with_key(std::string_view key) {
    for (std::size_t i = 0; i <= kSpaces; ++i) {
        const Space space = i == kSpaces ? kRegisters : static_cast<Space>(i);
        if (key == memory_key(space)) {
            return space;
        }
    }
    return std::nullopt;
}

}  // namespace ascsim::capi
