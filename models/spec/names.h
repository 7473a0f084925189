// The memories, pipes and logical positions that every layer names.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim {

using Cycle = std::uint64_t;

// An address space as one core sees it.
enum class Space : std::uint8_t {
    GM,
    UB,  // on a split cube core: the UB of its first vector core
    L1,  // on a split vector core: the L1 of its cube core
    L0A,
    L0B,
    L0C,
    BT,
    FB,
    L0AScale,  // MX scales
    L0BScale,
    SSBuffer,
    SPR,  // special registers that instructions write, such as the compare mask
    UB1,  // the UB of a cube core's second vector core
    None,
};
constexpr std::size_t kSpaces = static_cast<std::size_t>(Space::None);

enum class Pipe : std::uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX, None };
constexpr std::size_t kPipes = static_cast<std::size_t>(Pipe::None);

// Numbered as AscendC::TPosition.
enum class Position : std::uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    SPM,
    TSCM,
    C2PIPE2GM,
    None,
};
constexpr std::size_t kPositions = static_cast<std::size_t>(Position::None);

enum class CoreKind : std::uint8_t { Coupled, Cube, Vector };

template <typename Enum>
constexpr std::size_t index_of(Enum value) {
    return static_cast<std::size_t>(value);
}

// The memory whose description holds for this space.
constexpr Space memory_of(Space space) { return space == Space::UB1 ? Space::UB : space; }

constexpr std::uint64_t ceil_div(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit; }
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) { return ceil_div(value, unit) * unit; }

const char* name_of(Space space);  // "UB"
const char* key_of(Space space);   // "ub", as platform files spell it
const char* name_of(Pipe pipe);
const char* name_of(Position position);
const char* name_of(CoreKind kind);

}  // namespace ascsim
