// A command's footprint as sorted, separate stretches of bytes.
#pragma once

#include <functional>
#include <vector>

#include "models/isa/description.h"

namespace ascsim::capi {

struct Extent {
    Space space = Space::None;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;

    std::uint64_t end() const { return address + bytes; }
    bool operator<(const Extent& other) const {
        return space != other.space ? space < other.space : address < other.address;
    }
};

std::vector<Extent> extents_of(const isa::Description& description,
                               const std::function<bool(const isa::Access&)>& wanted);

inline std::vector<Extent> written_extents(const isa::Description& description) {
    return extents_of(description, &isa::Access::writes);
}

// The old contents of a local destination count too: a command may change only some bits of a byte.
inline bool is_input(const isa::Access& access) {
    return access.kind != isa::AccessKind::Write || access.space != Space::GM ||
           (access.flags & isa::Access::kPadding) != 0;
}

struct Segment {
    Space space = Space::None;
    std::uint64_t address = 0;
    std::vector<std::uint8_t> bytes;

    Extent extent() const { return {space, address, bytes.size()}; }
};

}  // namespace ascsim::capi
