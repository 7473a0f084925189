#include "models/spec/chip_spec.h"

namespace ascsim {

ChipSpec::ChipSpec() {
    positions.fill(Space::None);

    memories[index_of(Space::GM)].alignment_bytes = 1;
    MemorySpec& registers = memories[index_of(Space::SPR)];
    registers.size_bytes = 1024;
    registers.alignment_bytes = 1;
}

CoreKind ChipSpec::kind_of(std::uint32_t core) const {
    if (!is_split()) {
        return is_standalone(core) ? CoreKind::Vector : CoreKind::Coupled;
    }
    return core % cores_per_group() == 0 ? CoreKind::Cube : CoreKind::Vector;
}

std::string ChipSpec::core_name(std::uint32_t core) const {
    std::string group = "core" + std::to_string(core / cores_per_group());
    if (!is_split()) {
        return is_standalone(core) ? group + ".vector" : group;
    }
    const std::uint32_t member = core % cores_per_group();
    return group + (member == 0 ? ".cube" : ".vector" + std::to_string(member - 1));
}

bool ChipSpec::runs_path(CoreKind kind, Space from, Space to) const {
    if (path(from, to).pipe == Pipe::None) {
        return false;
    }
    // A standalone vector core has no cube core's memories to copy into.
    const bool from_ub = from == Space::UB && (is_split() || to == Space::UB || to == Space::GM);
    const bool on_vector_core = from_ub || (from == Space::GM && to == Space::UB);
    return kind == CoreKind::Coupled || on_vector_core == (kind == CoreKind::Vector);
}

bool ChipSpec::has_pipe(CoreKind kind, Pipe pipe) const {
    if (pipe == Pipe::S || (pipe == Pipe::V && kind != CoreKind::Cube) ||
        (pipe == Pipe::M && kind != CoreKind::Vector && has_cube())) {
        return true;
    }
    for (std::size_t from = 0; from < kSpaces; ++from) {
        for (std::size_t to = 0; to < kSpaces; ++to) {
            if (paths[from][to].pipe == pipe && runs_path(kind, static_cast<Space>(from), static_cast<Space>(to))) {
                return true;
            }
        }
    }
    return false;
}

int ChipSpec::owner_of(std::uint32_t core, Space space) const {
    if (space == Space::GM || !has(space)) {
        return -1;
    }
    const CoreKind kind = kind_of(core);
    const int self = static_cast<int>(core);
    const int cube = static_cast<int>(core - core % cores_per_group());
    switch (space) {
        case Space::SPR:
            return self;
        case Space::UB:
            return kind == CoreKind::Cube ? self + 1 : self;
        case Space::UB1:
            return kind == CoreKind::Cube && chip.vector_cores_per_core > 1 ? self + 2 : -1;
        case Space::L1:
        case Space::SSBuffer:
            return is_standalone(core) ? -1 : cube;
        default:
            return kind == CoreKind::Vector ? -1 : self;
    }
}

const char* key_of(Feature feature) {
    static constexpr const char* kKeys[] = {"none",
                                            "copy_pad",
                                            "hf32",
                                            "unit_flag",
                                            "sparse",
                                            "cross_core_flags",
                                            "cross_core_pairs",
                                            "atomic_min_max",
                                            "scalar_atomics",
                                            "reg",
                                            "mutex",
                                            "nd_dma",
                                            "mx"};
    return kKeys[index_of(feature)];
}

}  // namespace ascsim
