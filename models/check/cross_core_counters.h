// Rule `event` for cross-core flags: a counter must stay under its limit whichever core is the faster. So each set must
// come after the receiver's wait for the set that lies a limit before it.
#pragma once

#include <map>

#include "models/check/order.h"

namespace ascsim::check {

class CrossCoreCounters {
public:
    CrossCoreCounters(const ChipSpec& spec, const Order& order, isa::FaultLog& faults)
        : spec_(spec), order_(order), faults_(faults), waits_(spec.core_count()) {}

    void block_began(std::uint32_t core) { waits_[core].clear(); }
    void released(const isa::SyncRecord& sync, isa::SyncPoint point);
    void acquired(const isa::SyncRecord& sync, isa::SyncPoint point);

private:
    struct Wait {
        std::uint64_t serial;
        std::size_t lane;
    };
    struct Set {
        isa::Issuer issuer;
        const AscsimSite* site = nullptr;
    };

    const ChipSpec& spec_;
    const Order& order_;
    isa::FaultLog& faults_;
    std::vector<std::map<std::pair<bool, std::int32_t>, Fifo<Wait>>> waits_;  // the latest, per core and counter
    std::vector<Set> sets_;                                                   // the last into each point
};

}  // namespace ascsim::check
