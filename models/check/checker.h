// The observer that holds the rules and passes each the events that it needs.
#pragma once

#include "models/check/cache_lines.h"
#include "models/check/discards.h"
#include "models/check/events.h"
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
    void started(const isa::Ticket& ticket) override { order_.started(ticket); }
    void finished(const isa::Ticket& ticket) override;
    void sync_released(const isa::Ticket& ticket, isa::SyncPoint point, bool first) override {
        order_.released(ticket, point, first);
    }
    void sync_acquired(const isa::Ticket& ticket, isa::SyncPoint point) override { order_.acquired(ticket, point); }
    void nd_cache_dropped(std::uint32_t core) override { nd_cache_.dropped(core); }

private:
    Order order_;
    Operands operands_;
    Events events_;
    Races races_;
    Uninitialized uninitialized_;
    Discards discards_;
    CacheLines cache_lines_;
    NdCache nd_cache_;
};

}  // namespace ascsim::check
