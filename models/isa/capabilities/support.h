// The element types that something takes in each instruction set.
#pragma once

#include "models/isa/capabilities/instruction_set.h"
#include "models/numerics/data_type.h"
#include "models/spec/chip_spec.h"

namespace ascsim::isa {

inline const InstructionSet& instruction_set(const ChipSpec& spec) { return instruction_set(spec.chip.arch); }

using TypeSet = std::uint32_t;

template <typename... Types>
constexpr TypeSet type_set(Types... types) {
    return (TypeSet{0} | ... | (TypeSet{1} << static_cast<unsigned>(types)));
}

namespace types {
constexpr TypeSet kAny = ~TypeSet{0};
constexpr TypeSet kS4 = type_set(DataType::Int4), kS8 = type_set(DataType::Int8), kU8 = type_set(DataType::UInt8);
constexpr TypeSet kS16 = type_set(DataType::Int16), kU16 = type_set(DataType::UInt16);
constexpr TypeSet kS32 = type_set(DataType::Int32), kU32 = type_set(DataType::UInt32);
constexpr TypeSet kS64 = type_set(DataType::Int64), kU64 = type_set(DataType::UInt64);
constexpr TypeSet kF16 = type_set(DataType::Half), kBf16 = type_set(DataType::BFloat16),
                  kF32 = type_set(DataType::Float);
constexpr TypeSet kFloat8 = type_set(DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::HiFloat8);
constexpr TypeSet kFloat4 = type_set(DataType::Fp4E2M1, DataType::Fp4E1M2);
constexpr TypeSet kComplex = type_set(DataType::Complex32, DataType::Complex64);
constexpr TypeSet kFloats = kF16 | kF32;
constexpr TypeSet kIntegers = kS8 | kU8 | kS16 | kU16 | kS32 | kU32 | kS64 | kU64;
}  // namespace types

// 0 means that the set lacks it.
struct Support {
    TypeSet v1001 = 0, v2002 = 0, v3002 = 0, v2201 = 0, v3510 = 0;
    Feature feature = Feature::None;  // the chip must have this too
    std::uint8_t operand = 0;         // whose type counts

    constexpr TypeSet in(const InstructionSet& set) const {
        return set.in(k1001) ? v1001 : set.in(k2002) ? v2002 : set.in(k3002) ? v3002 : set.in(k2201) ? v2201 : v3510;
    }
    TypeSet on(const ChipSpec& spec) const { return spec.has(feature) ? in(instruction_set(spec)) : 0; }
};

constexpr Support everywhere(TypeSet set = types::kAny, Feature feature = Feature::None) {
    return {set, set, set, set, set, feature};
}

// Any type, in these instruction sets.
constexpr Support only(InstructionSets sets) {
    const auto all_if = [sets](InstructionSets set) { return (sets & set) != 0 ? types::kAny : 0; };
    return {all_if(k1001), all_if(k2002), all_if(k3002), all_if(k2201), all_if(k3510)};
}

std::string names_in(TypeSet set, const char* separator);

}  // namespace ascsim::isa
