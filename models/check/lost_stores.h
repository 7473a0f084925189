// Rule `cache`: built with --cce-no-dcache-flush, a kernel ends by dropping its data cache, with the stores in it.
#pragma once

#include <map>
#include <vector>

#include "models/isa/block.h"
#include "models/isa/ticket.h"

namespace ascsim::check {

class LostStores {
public:
    LostStores(const ChipSpec& spec, isa::FaultLog& faults)
        : line_bytes_(spec.scalar.cache_line_bytes), faults_(faults), cores_(spec.core_count()) {}

    void block_began(std::uint32_t core, const isa::Block& block) { cores_[core] = {block.shape.drops_cache}; }
    void issued(const isa::Ticket& ticket) {
        if (cores_[ticket.issuer.core].drops_cache) {
            visit(ticket);
        }
    }
    void block_ended(std::uint32_t core);

private:
    struct CoreState {
        bool drops_cache = false;
        std::map<std::uint64_t, isa::Issuer> dirty;  // the last store into each line
    };

    void visit(const isa::Ticket& ticket);

    const std::uint64_t line_bytes_;
    isa::FaultLog& faults_;
    std::vector<CoreState> cores_;
};

}  // namespace ascsim::check
