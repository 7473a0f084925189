// The special registers that vector instructions write, as addresses in Space::SPR.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum SpecialRegister : std::uint32_t {
    kSqueezedBytes = 0,    // AR: 8 bytes that vector functions advance
    kCompareMask = 512,    // 16 bytes
    kLastSum = 544,        // one element
    kLastExtremum = 552,   // an element, then its index as wide as it
    kSelectedCount = 568,  // 8 bytes
    kMergedCounts = 576,   // four uint16_t
};
constexpr std::uint32_t kCompareMaskBytes = 16;

constexpr Operand special_register(SpecialRegister which, DataType type = DataType::UInt8) {
    return {which, 0, 0, Space::SPR, type};
}

}  // namespace ascsim::isa
