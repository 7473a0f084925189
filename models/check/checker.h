// The observer that holds the rules and passes each the events that it needs.
#pragma once

#include <memory>

#include "models/isa/observer.h"

namespace ascsim::check {

class Checker : public isa::Observer {
public:
    // Without data, all of GM counts as written, and no write is known to change nothing.
    Checker(const ChipSpec& spec, isa::FaultLog& faults, bool has_data = true);
    ~Checker() override;

    void gm_allocated(isa::Interval bytes) override;
    void gm_freed(isa::Interval bytes) override;
    void host_wrote(isa::Interval bytes) override;
    void host_read(isa::Interval bytes, const isa::Issuer& issuer) override;
    void host_copied(isa::Interval from, isa::Interval to) override;
    void run_ended() override;

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;

    void issued(const isa::Ticket& ticket) override;
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) override;
    void overran(const isa::Issuer& issuer, Space space, isa::Interval bytes) override;
    void started(const isa::Ticket& ticket) override;
    void executing(const isa::Ticket& ticket, const isa::Memories& memories) override;
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override;
    void finished(const isa::Ticket& ticket) override;

    void sync_issued(const isa::SyncRecord& sync) override;
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override;
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override;
    void nd_cache_dropped(std::uint32_t core) override;
    void atomic_mode_set(const isa::Issuer& issuer) override;

private:
    struct Rules;

    void discard_after(const isa::Issuer& issuer);
    bool judge_bounds(const isa::Ticket& ticket, const isa::Access& access, bool is_followed);
    void check_bounds(const isa::Ticket& ticket, bool has_finished);
    void check_race(const isa::Ticket& ticket, const isa::Access& access, const isa::Memories* memories);
    bool may_be_idle(const isa::Ticket& ticket, const isa::Access& write) const;

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    const bool has_data_;
    const std::unique_ptr<Rules> rules_;
    std::size_t running_launches_ = 0;
    // The instruction whose bytes are moving, and its memories.
    std::uint64_t executing_ = 0;
    const isa::Memories* memories_ = nullptr;
};

}  // namespace ascsim::check
