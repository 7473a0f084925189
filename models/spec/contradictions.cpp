// Combinations of values that no chip can have.
#include "models/spec/keys.h"

namespace ascsim {
namespace {

using Result = std::optional<Contradiction>;

Result need_power_of_two(const std::string& key, std::uint64_t value) {
    if ((value & (value - 1)) == 0) {
        return std::nullopt;
    }
    return Contradiction{key, "it must be a power of two"};
}

Result check_memory(const ChipSpec& spec, Space space) {
    const MemorySpec& memory = spec.memory(space);
    const std::string key = key_of(space);
    if (memory.size_bytes % memory.alignment_bytes != 0) {
        return Contradiction{key + ".size_bytes", "it must be a multiple of the alignment, which is " +
                                                      std::to_string(memory.alignment_bytes)};
    }
    if (memory.reserved_bytes >= memory.size_bytes) {
        return Contradiction{key + ".size_bytes", "it must exceed " + key + ".reserved_bytes, which is " +
                                                      std::to_string(memory.reserved_bytes)};
    }
    if (auto found = need_power_of_two(key + ".row_bytes", memory.row_bytes)) {
        return found;
    }
    return need_power_of_two(key + ".alignment_bytes", memory.alignment_bytes);
}

Result check_connections(const ChipSpec& spec) {
    for (std::size_t i = 0; i < kPositions; ++i) {
        const Space space = spec.positions[i];
        if (space != Space::None && !spec.has(space)) {
            return Contradiction{
                std::string("positions.") + name_of(static_cast<Position>(i)),
                std::string("the chip has no ") + key_of(space) + "; give it a size or set this position to none"};
        }
    }
    for (std::size_t f = 0; f < kSpaces; ++f) {
        for (std::size_t t = 0; t < kSpaces; ++t) {
            const auto from = static_cast<Space>(f);
            const auto to = static_cast<Space>(t);
            const Pipe pipe = spec.paths[f][t].pipe;
            const std::string key = std::string("paths.") + key_of(from) + "_to_" + key_of(to) + ".pipe";
            if (pipe == Pipe::None) {
                continue;
            }
            if (!spec.has(from) || !spec.has(to)) {
                return Contradiction{key, std::string("the chip has no ") + key_of(spec.has(from) ? to : from) +
                                              "; give it a size or set this pipe to none"};
            }
            if (pipe == Pipe::S || pipe == Pipe::M) {
                return Contradiction{key, "only V, MTE1, MTE2, MTE3 and FIX move data"};
            }
            if (spec.is_split() && to == Space::L0C) {
                return Contradiction{key, "a split vector core cannot reach L0C; set this pipe to none"};
            }
            if (pipe == Pipe::V && spec.is_split() && spec.runs_path(CoreKind::Cube, from, to)) {
                return Contradiction{key, "a split cube core has no vector unit; choose an MTE or FIX"};
            }
        }
    }
    for (const Position position : {Position::VECIN, Position::VECOUT, Position::VECCALC}) {
        if (spec.positions[index_of(position)] != Space::UB) {
            return Contradiction{std::string("positions.") + name_of(position), "the vector unit works in UB only"};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Contradiction> find_contradiction(const ChipSpec& spec) {
    const std::uint64_t arch = spec.chip.arch;
    if (arch != 1001 && arch != 2002 && arch != 2201 && arch != 3002 && arch != 3510) {
        return Contradiction{"chip.arch", "it must be 1001, 2002, 2201, 3002 or 3510"};
    }
    if (!spec.has(Space::UB)) {
        return Contradiction{"ub.size_bytes", "every chip needs a UB"};
    }
    if (spec.has(Space::L0A) != spec.has_cube() || spec.has(Space::L0B) != spec.has_cube() ||
        (spec.has_cube() && !spec.has(Space::L1))) {
        const Space missing = !spec.has(Space::L1)    ? Space::L1
                              : !spec.has(Space::L0A) ? Space::L0A
                              : !spec.has(Space::L0B) ? Space::L0B
                                                      : Space::L0C;
        return Contradiction{std::string(key_of(missing)) + ".size_bytes", "a cube needs all of l1, l0a, l0b and l0c"};
    }
    if (spec.is_split() && !spec.has_cube()) {
        return Contradiction{"chip.vector_cores_per_core", "a chip without a cube cannot be split; set it to 0"};
    }
    for (std::size_t i = index_of(Space::UB); i < index_of(Space::SPR); ++i) {
        const auto space = static_cast<Space>(i);
        if (auto found = spec.has(space) ? check_memory(spec, space) : std::nullopt) {
            return found;
        }
    }
    for (const auto& [key, value] : {std::pair{"l2.line_bytes", spec.l2.line_bytes},
                                     {"hbm.interleave_bytes", spec.hbm.interleave_bytes},
                                     {"dma.segment_bytes", spec.dma.segment_bytes},
                                     {"dma.unaligned_segment_bytes", spec.dma.unaligned_segment_bytes},
                                     {"scalar.cache_line_bytes", spec.scalar.cache_line_bytes}}) {
        if (auto found = need_power_of_two(key, value)) {
            return found;
        }
    }
    if (spec.l2.size_bytes < spec.l2.ways * spec.l2.line_bytes) {
        return Contradiction{"l2.size_bytes", "it must hold one set: l2.ways x l2.line_bytes"};
    }
    if (spec.scalar.cache_size_bytes < spec.scalar.cache_line_bytes ||
        spec.scalar.cube_cache_size_bytes < spec.scalar.cache_line_bytes) {
        return Contradiction{"scalar.cache_line_bytes", "a line must fit in the cache"};
    }
    return check_connections(spec);
}

}  // namespace ascsim
