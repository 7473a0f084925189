#include "models/check/lost_stores.h"

#include "models/isa/families/scalar.h"
#include "models/spec/text.h"

namespace ascsim::check {

void LostStores::visit(const isa::Ticket& ticket) {
    auto& dirty = cores_[ticket.issuer.core].dirty;
    const isa::Opcode opcode = ticket.instruction.opcode;
    const isa::Operand& place = ticket.instruction.operands[0];
    const std::uint64_t line = place.address / line_bytes_ * line_bytes_;
    if (opcode == isa::kCacheFlushAll || opcode == isa::kCacheDropAll) {
        dirty.clear();
    } else if (place.space == Space::GM && opcode == isa::kCacheFlushLine) {
        dirty.erase(line);
    } else if (place.space == Space::GM && isa::is_cached(opcode) && isa::is_scalar_store(opcode)) {
        dirty[line] = ticket.issuer;
    }
}

void LostStores::block_ended(std::uint32_t core) {
    for (const auto& [line, store] : cores_[core].dirty) {
        faults_.report({isa::Rule::Cache, store,
                        "a scalar store into the line at GM " + hex(line) +
                            " is still in the data cache when the kernel ends, and --cce-no-dcache-flush drops it",
                        "call DataCacheCleanAndInvalid after the store, or build without that flag"});
    }
}

}  // namespace ascsim::check
