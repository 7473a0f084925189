#include "models/check/shared_races.h"

#include <algorithm>

#include "models/isa/families/scalar.h"

namespace ascsim::check {

using isa::Access;
using isa::AccessKind;

GmHistory& SharedRaces::history_of(std::uint32_t core, const Access& access) {
    if (access.space == Space::SSBuffer) {
        return mailboxes_[spec_.owner_of(core, access.space)];
    }
    auto& [end, history] = *gm_.upper_bound(access.region.base());
    if (!std::exchange(history.in_use, true)) {
        touched_.push_back(end);
    }
    return history;
}

void SharedRaces::forget_accesses() {
    for (const std::uint64_t end : std::exchange(touched_, {})) {
        if (const auto history = gm_.find(end); history != gm_.end()) {
            history->second = {};
        }
    }
    idle_writes_.forget();
    loads_ = {};
    stores_ = {};
}

// The order of launches is a matter of their streams, and has a rule of its own.
bool SharedRaces::is_unordered(const Current& current, const Stamp& earlier) const {
    const Stamp& stamp = current.entry.stamp;
    return earlier.launch == stamp.launch && (earlier.flags & stamp.flags & Access::kOfThreads) == 0 &&
           order_.clock_of(current.ticket).known(stamp.run, earlier.run, earlier.lane) < earlier.issuer.serial &&
           !is_ordered_by_hardware(spec_, earlier, stamp);
}

// Returns whether the earlier access still matters after a write.
bool SharedRaces::meet(const Current& current, const GmHistory::Entry& earlier, isa::Interval bytes,
                       const GmHistory::Writes& writes) {
    const Stamp& stamp = current.entry.stamp;
    if (!is_unordered(current, earlier.stamp)) {
        return false;
    }
    const bool refills = !writes.empty() && writes.back().stamp.run == stamp.run;
    const Conflict conflict{earlier.stamp, stamp, current.space, bytes, refills, current.entry.small && earlier.small};
    // The writes of some bytes are alike, so a reader needs to wait for only one, or for none if none was a change.
    const auto precedes = [&](const GmHistory::Entry& write) {
        return write.stamp.launch == stamp.launch && !is_unordered(current, write.stamp);
    };
    const auto is_idle = [](const GmHistory::Entry& write) { return write.effect.is_idle(); };
    const bool reads_settled_bytes =
        !stamp.writes() && !writes.empty() && earlier.stamp.kind == AccessKind::Write &&
        (std::all_of(writes.begin(), writes.end(), is_idle) || std::any_of(writes.begin(), writes.end(), precedes));
    // Reading what another core wrote as a flag orders this core after it.
    if (conflict.between_cores() && current.entry.small && !stamp.writes() && earlier.published) {
        order_.observe(current.ticket, *earlier.published, earlier.stamp.run);
    }
    if (conflict.between_cores() && conflict.flag_sized &&
        ((earlier.stamp.flags | stamp.flags) & Access::kSynchronizing) != 0) {
        return false;
    }
    if (conflict.between_cores() && current.memories != nullptr && stamp.kind == AccessKind::Write &&
        earlier.stamp.kind != AccessKind::Atomic) {
        conflicts_.watch(conflict, current.memories);
        return !conflict.flag_sized || earlier.stamp.writes();
    }
    conflict.between_cores() && reads_settled_bytes ? conflicts_.add_harmless(conflict)
                                                    : conflicts_.add(conflict, region_of(bytes));
    return false;
}

void SharedRaces::meet_scalar_accesses(const Current& current, const isa::Region& region) {
    const auto matters = [&](const Stamp& earlier) { return is_unordered(current, earlier); };
    // A cached store is not in memory yet, so memory cannot tell whether another write is its like.
    const Current unseen{current.ticket, current.space, nullptr, current.entry};
    if (!stores_.empty()) {
        stores_.look_up(region, matters, [&](const Stamp& store, isa::Interval bytes) {
            meet(unseen, {store, true, {}, cache_lines_.written_back_with(bytes.begin, store)}, bytes, {});
        });
    }
    if (!loads_.empty() && current.entry.stamp.writes()) {
        loads_.look_up(region, matters,
                       [&](const Stamp& load, isa::Interval bytes) { meet(current, {load, true}, bytes, {}); });
    }
}

void SharedRaces::check(const isa::Ticket& ticket, const Access& access, const isa::Memories* memories,
                        bool may_be_idle) {
    const std::uint32_t core = ticket.issuer.core;
    const isa::Region& region = access.region;
    GmHistory& history = history_of(core, access);
    Current current{ticket, access.space, memories, {stamp_of(ticket, access, order_), region.bytes() <= kFlagBytes}};
    if (may_be_idle) {
        // Only another write to these bytes needs the verdict at once: an earlier one, or a further one of this copy.
        const bool can_wait = access.space == Space::GM && ticket.description.accesses.size() == 2 &&
                              memories->is_put_off() && !history.may_have_writes(region.hull());
        current.entry.effect = can_wait ? idle_writes_.judge_later(*memories) : IdleWrites::judge(ticket, *memories);
    }
    Stamp& stamp = current.entry.stamp;
    const auto meet_entry = [&](const GmHistory::Entry& earlier, isa::Interval bytes, const GmHistory::Writes& writes) {
        return meet(current, earlier, bytes, writes);
    };
    const auto visit_all = [&](bool is_remembered_here) {
        if (access.space == Space::GM) {
            meet_scalar_accesses(current, region);
        }
        is_remembered_here ? history.add(current.entry, region, std::cref(meet_entry))
                           : history.look_up(stamp, region.hull(), std::cref(meet_entry));
    };
    if (access.space == Space::GM && isa::is_cached(ticket.instruction.opcode)) {
        visit_all(false);
        (stamp.writes() ? stores_ : loads_).add(stamp, region.hull(), order_.last_uncached_issue(core));
        return;
    }
    if (isa::is_scalar_atomic(ticket.instruction.opcode)) {
        // It returns the old value, so it is a read as well.
        stamp.kind = AccessKind::Read;
        visit_all(true);
        stamp.kind = AccessKind::Write;
    }
    if (current.entry.small && stamp.writes()) {
        current.entry.published = order_.publish(ticket);
    }
    visit_all(true);
}

}  // namespace ascsim::check
