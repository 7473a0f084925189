#include "models/check/local_races.h"

#include <algorithm>

namespace ascsim::check {

using isa::Access;

LocalRaces::LocalRaces(const ChipSpec& spec, const Order& order, Conflicts& conflicts, isa::FaultLog& faults)
    : spec_(spec),
      order_(order),
      conflicts_(conflicts),
      faults_(faults),
      local_(spec.core_count()),
      owners_(owners_of_memories(spec)),
      unfinished_(spec.core_count()) {}

void LocalRaces::finished(const isa::Ticket& ticket) {
    std::vector<const isa::Ticket*>& tickets = unfinished_[ticket.issuer.core];
    if (const auto at = std::find(tickets.begin(), tickets.end(), &ticket); at != tickets.end()) {
        tickets.erase(at);
    }
}

void LocalRaces::block_began(std::uint32_t core) {
    unfinished_[core].clear();
    for (LocalMemory& memory : local_[core]) {
        memory.clear();
        for (WriteConflict& unread : write_conflicts_) {
            unread.memory = unread.memory == &memory ? nullptr : unread.memory;
        }
    }
}

inline LocalRaces::LocalMemory* LocalRaces::local_memory(const isa::Ticket& ticket, const Access& access) {
    const Space space = access.space;
    // The API's calls order their own reads of a special register. Only an intrinsic can read one too early.
    if (space == Space::SPR && (access.flags & Access::kOrderedInPipe) == 0 &&
        (ticket.instruction.operands[access.operand].flags & isa::Operand::kRawRegister) == 0) {
        return nullptr;
    }
    const int owner = owners_[ticket.issuer.core][index_of(space)];
    return owner < 0 ? nullptr : &local_[owner][index_of(memory_of(space))];
}

void LocalRaces::raise_deferred(const LocalMemory& memory, const isa::Region& read) {
    for (auto known = write_conflicts_.begin(); known != write_conflicts_.end();) {
        const isa::Region bytes = region_of(known->conflict.bytes);
        const bool is_read = known->memory == &memory && isa::find_overlap(read, bytes);
        if (is_read) {
            conflicts_.add(known->conflict, bytes);
        }
        known = is_read ? write_conflicts_.erase(known) : known + 1;
    }
}

void LocalRaces::defer(const Conflict& conflict, const LocalMemory& memory) {
    const auto known = std::find_if(write_conflicts_.begin(), write_conflicts_.end(), [&](const WriteConflict& other) {
        return (other.memory == &memory || other.memory == nullptr) &&
               other.conflict.later.launch == conflict.later.launch &&
               other.conflict.earlier.issuer.source == conflict.earlier.issuer.source &&
               other.conflict.later.issuer.source == conflict.later.issuer.source;
    });
    if (known == write_conflicts_.end()) {
        write_conflicts_.push_back({conflict, &memory, 1});
    } else if (known->memory == nullptr) {
        *known = {conflict, &memory, known->count + 1};
    } else {
        known->conflict.bytes.include(conflict.bytes);
        ++known->count;
    }
}

// A pipe that lacks a wait runs ahead, and so meets an older access before the one that it should have waited for.
std::optional<Stamp> LocalRaces::waiting_between(const Conflict& conflict) const {
    const auto [first, second] = std::minmax(conflict.earlier, conflict.later, [](const Stamp& a, const Stamp& b) {
        return a.issuer.serial < b.issuer.serial;
    });
    const std::vector<const isa::Ticket*>& tickets = unfinished_[second.issuer.core];
    for (auto at = tickets.rbegin(); at != tickets.rend() && (*at)->issuer.serial > first.issuer.serial; ++at) {
        const isa::Ticket& ticket = **at;
        if (ticket.issuer.serial >= second.issuer.serial || ticket.pipe() == second.pipe ||
            ticket.pipe() == first.pipe) {
            continue;
        }
        for (const Access& access : ticket.description.accesses) {
            if (access.space == conflict.space && (access.writes() || second.writes()) &&
                isa::find_overlap(access.region, region_of(conflict.bytes))) {
                if (const Stamp stamp = stamp_of(ticket, access, order_);
                    !is_ordered_by_hardware(spec_, stamp, second)) {
                    return stamp;
                }
            }
        }
    }
    return std::nullopt;
}

void LocalRaces::found(const isa::Ticket& ticket, const LocalMemory& memory, const Touch& earlier, const Touch& later,
                       Space space, const isa::Memories* memories) {
    const std::optional<isa::Interval> bytes = isa::find_overlap(earlier.region, later.region);
    if (!bytes) {
        return;
    }
    const bool refills = std::any_of(memory.begin(), memory.end(), [&](const Lane& own) {
        return own.run == later.stamp.run && own.logs[1].hull().overlaps(*bytes);
    });
    Conflict conflict{earlier.stamp, later.stamp, space, *bytes, refills};
    if (conflict.between_cores() && memories != nullptr) {
        for_each_overlap(later.region, earlier.region, [&](isa::Interval both) {
            conflict.bytes = both;
            conflicts_.watch(conflict, memories);
        });
    } else if (conflict.reader() == nullptr && !conflict.between_cores() && earlier.stamp.lane == later.stamp.lane &&
               ticket.definition->engine == isa::Engine::Transfer) {
        defer(conflict, memory);
    } else {
        conflict.between = conflict.between_cores() ? std::nullopt : waiting_between(conflict);
        conflicts_.add(conflict, (earlier.stamp.writes() ? earlier : later).region);
    }
}

void LocalRaces::check(const isa::Ticket& ticket, const Access& access, const isa::Memories* memories) {
    const LocalMemory* memory = local_memory(ticket, access);
    if (memory == nullptr) {
        return;
    }
    if (!access.writes() && !write_conflicts_.empty()) {
        raise_deferred(*memory, access.region);
    }
    const Clock& clock = order_.clock_of(ticket);
    const RunId run = order_.run_of(ticket.issuer.core);
    const isa::Interval hull = access.region.hull();
    const Pipe pipe = ticket.pipe();
    const bool keeps_order = pipe == Pipe::S || pipe == Pipe::MTE1 || (pipe == Pipe::V && spec_.vector.ordered);
    for (const Lane& lane : *memory) {
        if (keeps_order && lane.run == run && lane.lane == lane_of(ticket, access)) {
            continue;
        }
        const std::uint64_t known = clock.known(run, lane.run, lane.lane);
        for (int writes = access.writes() ? 0 : 1; writes < 2; ++writes) {
            const TouchLog& log = lane.logs[writes];
            if (log.newest() <= known || !log.hull().overlaps(hull)) {
                continue;
            }
            const Touch* const oldest = log.touches().data();
            const Touch* const end = oldest + log.touches().size();
            const Touch* first = end;
            bool overlaps = false;
            for (; first != oldest && first[-1].stamp.issuer.serial > known; --first) {
                overlaps = overlaps || first[-1].hull().overlaps(hull);
            }
            if (overlaps) {
                meet(ticket, access, *memory, {first, end}, memories);
            }
        }
    }
}

[[gnu::noinline]] void LocalRaces::meet(const isa::Ticket& ticket, const Access& access, const LocalMemory& memory,
                                        std::pair<const Touch*, const Touch*> unordered,
                                        const isa::Memories* memories) {
    const Touch touch = touch_of(ticket, access, order_);
    for (const Touch* other = unordered.first; other != unordered.second; ++other) {
        if (other->hull().overlaps(touch.hull()) && !is_ordered_by_hardware(spec_, other->stamp, touch.stamp)) {
            found(ticket, memory, *other, touch, access.space, memories);
        }
    }
}

void LocalRaces::record(const isa::Ticket& ticket, const Access& access) {
    LocalMemory* memory = local_memory(ticket, access);
    if (memory == nullptr) {
        return;
    }
    const Stamp stamp = stamp_of(ticket, access, order_);
    auto lane = memory->begin();
    while (lane != memory->end() && (lane->run != stamp.run || lane->lane != stamp.lane)) {
        ++lane;
    }
    TouchLog& log = (lane != memory->end() ? *lane : memory->emplace_back(Lane{stamp.run, stamp.lane, {}}))
                        .logs[stamp.writes() ? 1 : 0];
    if (stamp.pipe != Pipe::S ||
        !log.extend(touch_of(ticket, access, order_), order_.last_scalar_release(stamp.issuer.core))) {
        log.add(stamp, access.region);
    }
}

void LocalRaces::launch_ended(std::uint64_t launch) {
    const auto ended = std::stable_partition(write_conflicts_.begin(), write_conflicts_.end(), [&](const auto& unread) {
        return unread.conflict.later.launch != launch;
    });
    for (auto unread = ended; unread != write_conflicts_.end() && !faults_.stopped(); ++unread) {
        isa::Fault fault = conflicts_.explain(unread->conflict);
        fault.message += "; nothing reads the result";
        fault.severity = isa::Severity::Warning;
        fault.count = unread->count;
        faults_.report(std::move(fault));
    }
    write_conflicts_.erase(ended, write_conflicts_.end());
}

}  // namespace ascsim::check
