// The observer that holds the rules and passes each the events that it needs.
#pragma once

#include "models/check/bounds.h"
#include "models/check/cache_lines.h"
#include "models/check/discards.h"
#include "models/check/events.h"
#include "models/check/local_mem_bar.h"
#include "models/check/lost_stores.h"
#include "models/check/nd_cache.h"
#include "models/check/operands.h"
#include "models/check/races.h"
#include "models/check/uninitialized.h"

namespace ascsim::check {

class Checker : public isa::Observer {
public:
    Checker(const ChipSpec& spec, isa::FaultLog& faults);

    void gm_allocated(isa::Interval bytes) override;
    void gm_freed(isa::Interval bytes) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void issued(const isa::Ticket& ticket) override;
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) override;
    void overran(const isa::Issuer& issuer, Space space, isa::Interval bytes) override {
        bounds_.overran(issuer, space, bytes);
    }
    void micro_operation(const isa::Ticket& function, const isa::MicroEvent& event) override {
        local_mem_bar_.micro_operation(function, event);
    }
    void started(const isa::Ticket& ticket) override { order_.started(ticket); }
    void finished(const isa::Ticket& ticket) override;
    void sync_released(const isa::Ticket& ticket, isa::SyncPoint point, bool first) override {
        order_.released(ticket, point, first);
    }
    void sync_acquired(const isa::Ticket& ticket, isa::SyncPoint point) override { order_.acquired(ticket, point); }
    void nd_cache_dropped(std::uint32_t core) override { nd_cache_.dropped(core); }

private:
    void check_bounds(const isa::Ticket& ticket, Space only = Space::None);

    isa::FaultLog& faults_;
    Order order_;
    Operands operands_;
    Bounds bounds_;
    Events events_;
    Races races_;
    Uninitialized uninitialized_;
    Discards discards_;
    CacheLines cache_lines_;
    LostStores lost_stores_;
    NdCache nd_cache_;
    LocalMemBar local_mem_bar_;
};

}  // namespace ascsim::check
