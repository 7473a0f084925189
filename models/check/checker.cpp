#include "models/check/checker.h"

#include "models/check/atomic_mode.h"
#include "models/check/bounds.h"
#include "models/check/cross_core_counters.h"
#include "models/check/discards.h"
#include "models/check/events.h"
#include "models/check/local_mem_bar.h"
#include "models/check/local_races.h"
#include "models/check/lost_stores.h"
#include "models/check/nd_cache.h"
#include "models/check/operands.h"
#include "models/check/shared_races.h"
#include "models/check/thread_bounds.h"
#include "models/check/thread_flow.h"
#include "models/check/thread_races.h"
#include "models/check/uninitialized.h"
#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

// The writes of copies are checked before they happen, to see whether they change what others touch.
bool is_checked_early(const isa::Ticket& ticket, const isa::Access& access) {
    return access.writes() && ticket.definition->engine == isa::Engine::Transfer;
}

}  // namespace

struct Checker::Rules {
    Rules(const ChipSpec& spec, isa::FaultLog& faults)
        : order(spec.core_count()),
          operands(spec, faults),
          bounds(spec, faults),
          events(spec, faults),
          counters(spec, order, faults),
          atomic_mode(spec.core_count(), faults),
          uninitialized(spec, faults),
          discards(spec.core_count()),
          suspects(spec, faults),
          polls(spec.core_count()),
          cache_lines(spec, order, faults),
          lost_stores(spec, faults),
          nd_cache(faults),
          conflicts(spec, faults, suspects, polls, uninitialized.gm()),
          local_races(spec, order, conflicts, faults),
          shared_races(spec, order, cache_lines, conflicts),
          local_mem_bar(spec, faults),
          thread_bounds(bounds, faults),
          thread_flow(spec, uninitialized.flow(), uninitialized.policy(), faults),
          thread_races(spec, order, faults) {}

    Order order;
    Operands operands;
    Bounds bounds;
    Events events;
    CrossCoreCounters counters;
    AtomicMode atomic_mode;
    Uninitialized uninitialized;
    Discards discards;
    SuspectReads suspects;
    Polls polls;
    CacheLines cache_lines;
    LostStores lost_stores;
    NdCache nd_cache;
    Conflicts conflicts;
    LocalRaces local_races;
    SharedRaces shared_races;
    LocalMemBar local_mem_bar;
    ThreadBounds thread_bounds;
    ThreadFlow thread_flow;
    ThreadRaces thread_races;
};

Checker::Checker(const ChipSpec& spec, isa::FaultLog& faults, bool has_data)
    : spec_(spec), faults_(faults), has_data_(has_data), rules_(std::make_unique<Rules>(spec, faults)) {
    faults.checked = true;
}

Checker::~Checker() = default;

void Checker::gm_allocated(isa::Interval bytes) {
    rules_->bounds.allocated(bytes);
    rules_->thread_bounds.allocated(bytes);
    rules_->shared_races.allocated(bytes);
    rules_->uninitialized.allocated(bytes, {has_data_ ? bytes.begin : bytes.end, rounded_end(spec_, bytes)});
}

void Checker::gm_freed(isa::Interval bytes) {
    rules_->bounds.freed(bytes);
    rules_->thread_bounds.freed(bytes);
    rules_->shared_races.freed(bytes);
    rules_->uninitialized.freed(bytes);
}

void Checker::host_wrote(isa::Interval bytes) { rules_->uninitialized.host_wrote(bytes); }
void Checker::host_read(isa::Interval bytes, const isa::Issuer& issuer) {
    rules_->uninitialized.host_read(bytes, issuer);
}
void Checker::host_copied(isa::Interval from, isa::Interval to) { rules_->uninitialized.host_copied(from, to); }
void Checker::run_ended() { rules_->uninitialized.run_ended(); }

void Checker::launch_began(const isa::Launch& /*launch*/) { ++running_launches_; }

void Checker::launch_ended(const isa::Launch& launch) {
    const bool flag_raced = rules_->conflicts.launch_ended(launch.number);
    const bool read_raced = rules_->suspects.launch_ended(launch.number);
    const bool threads_raced = rules_->thread_races.launch_ended(launch.number);
    rules_->local_races.launch_ended(launch.number);
    rules_->uninitialized.launch_ended(launch.number, flag_raced || read_raced || threads_raced);
    if (--running_launches_ == 0) {
        rules_->shared_races.forget_accesses();
        rules_->cache_lines.forget_accesses();
        rules_->thread_races.forget_accesses();
    }
}

void Checker::block_began(std::uint32_t core, const isa::Block& block, Cycle /*now*/) {
    Rules& rules = *rules_;
    rules.order.block_began(core, block.launch);
    rules.operands.block_began(core);
    rules.bounds.block_began(core);
    rules.counters.block_began(core);
    rules.atomic_mode.block_began(core);
    rules.uninitialized.block_began(core, block);
    rules.discards.block_began(core);
    rules.suspects.block_began(core);
    rules.polls.block_began(core);
    rules.lost_stores.block_began(core, block);
    rules.nd_cache.block_began(core, block.launch);
    rules.local_races.block_began(core);
    rules.shared_races.block_began(core);
}

void Checker::block_ended(std::uint32_t core, Cycle /*now*/) {
    rules_->events.block_ended(core);
    rules_->lost_stores.block_ended(core);
    rules_->cache_lines.block_ended(core);
}

// Returns whether it is an error.
[[gnu::noinline]] bool Checker::judge_bounds(const isa::Ticket& ticket, const isa::Access& access, bool is_followed) {
    std::optional<isa::Fault> fault = rules_->bounds.check(ticket, access);
    if (!fault) {
        return false;
    }
    if (!is_followed) {
        const bool is_error = fault->severity == isa::Severity::Error;
        faults_.report(std::move(*fault));
        return is_error;
    }
    const Label label = rules_->suspects.label_for(rules_->order.launch_of(ticket.issuer.core), fault->rule,
                                                   ticket.issuer.source, 0, false, [&] { return *fault; });
    const isa::Interval own = bytes_of_tensor(ticket.instruction.operands[access.operand]);
    for (const isa::Interval outside : {isa::Interval{0, own.begin}, {own.end, spec_.size_of(access.space)}}) {
        for_each_overlap(access.region, region_of(outside), [&](isa::Interval bytes) {
            rules_->suspects.add_read(label, ticket.issuer, access.space, region_of(bytes));
        });
    }
    return false;
}

// A read that leaves its tensor waits until its value can be followed, and an address from data until it is known.
inline void Checker::check_bounds(const isa::Ticket& ticket, bool has_finished) {
    for (const isa::Access& access : ticket.description.accesses) {
        const bool is_followed = !access.writes() && access.space != Space::GM && ticket.pipe() != Pipe::S;
        const bool waits = is_followed || access.space == ticket.description.data_dependent;
        if (waits == has_finished &&
            !rules_->bounds.is_plainly_inside(ticket.instruction.operands[access.operand], access) &&
            judge_bounds(ticket, access, is_followed)) {
            return;
        }
    }
}

void Checker::issued(const isa::Ticket& ticket) {
    Rules& rules = *rules_;
    rules.order.issued(ticket);
    rules.discards.issued(ticket.issuer, ticket.pipe());
    rules.operands.check_operands(ticket);
    check_bounds(ticket, false);
    rules.operands.check_overlap(ticket);
    rules.local_races.issued(ticket);
    rules.atomic_mode.issued(ticket);
    rules.uninitialized.issued(ticket);
    rules.polls.issued(ticket);
    rules.lost_stores.issued(ticket);
    rules.nd_cache.issued(ticket);
}

void Checker::buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) {
    if (event.kind == isa::BufferEvent::Kind::Discard) {
        rules_->discards.declared(issuer.core, {event.address, event.address + event.bytes});
    } else if (event.kind == isa::BufferEvent::Kind::Scratch) {
        rules_->uninitialized.scratch_claimed(issuer);
    } else {
        rules_->operands.buffer_event(issuer, event);
        rules_->bounds.buffer_event(issuer, event);
    }
}

void Checker::overran(const isa::Issuer& issuer, Space space, isa::Interval bytes) {
    rules_->bounds.overran(issuer, space, bytes);
}

void Checker::started(const isa::Ticket& ticket) {
    rules_->order.started(ticket);
    rules_->uninitialized.started(ticket);
}

bool Checker::may_be_idle(const isa::Ticket& ticket, const isa::Access& write) const {
    const std::vector<isa::Move>& moves = ticket.description.moves;
    return write.kind == isa::AccessKind::Write && moves.size() == 1 && moves[0].source != isa::Move::kFill &&
           !rules_->uninitialized.gm().any(write.region);
}

void Checker::check_race(const isa::Ticket& ticket, const isa::Access& access, const isa::Memories* memories) {
    if (is_shared(access.space)) {
        rules_->shared_races.check(ticket, access, memories, memories != nullptr && may_be_idle(ticket, access));
    } else {
        rules_->local_races.check(ticket, access, memories);
    }
}

void Checker::executing(const isa::Ticket& ticket, const isa::Memories& memories) {
    if (!has_data_) {
        return;
    }
    executing_ = ticket.issuer.serial;
    memories_ = &memories;
    for (const isa::Access& access : ticket.description.accesses) {
        if (is_checked_early(ticket, access)) {
            check_race(ticket, access, &memories);
        }
    }
}

void Checker::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    rules_->local_mem_bar.micro_operations(function, trace);
    rules_->uninitialized.micro_operations(function, trace);
    rules_->suspects.micro_operations(function, trace);
}

void Checker::warp_step(const isa::Ticket& function, const isa::WarpEvent& event) {
    if (event.space != Space::None) {
        rules_->thread_bounds.access(function, event);
    }
    rules_->thread_races.step(function, event, rules_->thread_flow.step(function, event));
}

inline void Checker::discard_after(const isa::Issuer& issuer) {
    rules_->discards.finished(issuer, [&](isa::Interval bytes) { rules_->uninitialized.forget(issuer.core, bytes); });
}

void Checker::finished(const isa::Ticket& ticket) {
    Rules& rules = *rules_;
    discard_after(ticket.issuer);
    const isa::Memories* memories = executing_ == ticket.issuer.serial ? memories_ : nullptr;
    check_bounds(ticket, true);
    if (ticket.instruction.opcode != isa::kInspect) {
        for (const isa::Access& access : ticket.description.accesses) {
            if (memories == nullptr || !is_checked_early(ticket, access)) {
                check_race(ticket, access, nullptr);
            }
        }
        for (const isa::Access& access : ticket.description.accesses) {
            if (!is_shared(access.space)) {
                rules.local_races.record(ticket, access);
            }
        }
    }
    rules.local_races.finished(ticket);
    rules.uninitialized.finished(ticket, memories);
    rules.conflicts.write_finished();
    rules.suspects.finished(ticket, memories);
    rules.cache_lines.finished(ticket);
    rules.nd_cache.finished(ticket);
    rules.order.finished(ticket);
}

void Checker::sync_issued(const isa::SyncRecord& sync) {
    rules_->order.issued(sync);
    rules_->discards.issued(sync.issuer, sync.pipe);
    rules_->events.issued(sync);
}

void Checker::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    if (passage.acquired != isa::kNoPoint) {
        rules_->counters.acquired(sync, passage.acquired);
    }
    rules_->order.passed(sync, passage.acquired);
    if (!isa::is_signal(sync.opcode)) {
        discard_after(sync.issuer);
    }
}

void Checker::sync_released(const isa::SyncRecord& signal, const isa::Release& release) {
    rules_->order.released(signal, release);
    if (release.point != isa::kNoPoint) {
        rules_->counters.released(signal, release.point);
    }
    discard_after(signal.issuer);
}

void Checker::nd_cache_dropped(std::uint32_t core) { rules_->nd_cache.dropped(core); }
void Checker::atomic_mode_set(const isa::Issuer& issuer) { rules_->atomic_mode.set(issuer); }

}  // namespace ascsim::check
