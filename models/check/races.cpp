#include "models/check/races.h"

#include <algorithm>
#include <utility>

#include "models/check/events.h"
#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

using isa::Access;

bool is_shared(Space space) { return space == Space::GM || space == Space::SSBuffer; }

std::string fix_within_core(const Stamp& first, const Stamp& second) {
    const std::string from = name_of(first.pipe);
    const std::string event = "<HardEvent::" + from + "_" + name_of(second.pipe) + ">";
    if (first.pipe == second.pipe) {
        return "add PipeBarrier<PIPE_" + from + ">() between them";
    }
    if (!has_flags(first.pipe, second.pipe)) {
        return "add PipeBarrier<PIPE_ALL>() between them";
    }
    return "add SetFlag" + event + " and WaitFlag" + event + " between them";
}

}  // namespace

Races::Races(const ChipSpec& spec, Order& order, isa::FaultLog& faults)
    : spec_(spec),
      order_(order),
      faults_(faults),
      local_(spec.core_count()),
      owners_(spec.core_count()),
      last_small_read_(spec.core_count()),
      just_invalidated_(spec.core_count()) {
    for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
        for (std::size_t space = 0; space < kSpaces; ++space) {
            owners_[core][space] = spec.owner_of(core, static_cast<Space>(space));
        }
    }
}

void Races::block_began(std::uint32_t core) {
    for (LocalMemory& memory : local_[core]) {
        memory.clear();
    }
    mailboxes_.erase(static_cast<int>(core));
}

Touch Races::touch_of(const isa::Ticket& ticket, const Access& access) const {
    // Only in UB can a scalar access still be on its way when the next instruction starts.
    const std::size_t lane =
        ticket.pipe() == Pipe::S && access.space != Space::UB ? kIssueLane : index_of(ticket.pipe());
    return {
        access.region.hull(),
        access.region,
        {ticket.issuer, ticket.definition->name, order_.run_of(ticket.issuer.core), ticket.pipe(),
         static_cast<std::uint8_t>(lane), access.kind, static_cast<std::uint8_t>(access.flags & ~Access::kPadding)}};
}

Races::LocalMemory* Races::local_memory(const isa::Ticket& ticket, const Access& access) {
    const Space space = access.space;
    // The API's calls order their own reads of a special register. Only an intrinsic can read one too early.
    if (space == Space::SPR && (access.flags & Access::kOrderedInPipe) == 0 &&
        (ticket.instruction.operands[access.operand].flags & isa::Operand::kRawRegister) == 0) {
        return nullptr;
    }
    const int owner = owners_[ticket.issuer.core][index_of(space)];
    return owner < 0 || is_shared(space) ? nullptr : &local_[owner][index_of(memory_of(space))];
}

GmHistory* Races::shared_memory(std::uint32_t core, const Access& access) {
    if (access.space == Space::SSBuffer) {
        return &mailboxes_[owners_[core][index_of(access.space)]];
    }
    const auto allocation = access.space == Space::GM ? gm_.upper_bound(access.region.base()) : gm_.end();
    return allocation == gm_.end() ? nullptr : &allocation->second;
}

bool Races::is_exempt(const Stamp& earlier, const Stamp& later) const {
    if (earlier.run != later.run) {
        return false;
    }
    if (earlier.pipe != later.pipe) {
        return (earlier.flags & Access::kUnitFlag) != 0 && (later.flags & Access::kUnitFlag) != 0;
    }
    const bool both_gated = (earlier.flags & Access::kUnitFlagFlip) != 0 && (later.flags & Access::kUnitFlag) != 0;
    return earlier.issuer.serial == later.issuer.serial || later.pipe == Pipe::S || later.pipe == Pipe::MTE1 ||
           (later.pipe == Pipe::V && spec_.vector.ordered) || (earlier.flags & Access::kOrderedInPipe) != 0 ||
           both_gated;
}

void Races::check_local(const isa::Ticket& ticket, const LocalMemory& memory, const Touch& touch, Space space) {
    const Clock& clock = order_.clock_of(ticket);
    const Stamp& stamp = touch.stamp;
    for (auto known = write_conflicts_.begin(); known != write_conflicts_.end() && !stamp.writes();) {
        const bool read = known->memory == &memory &&
                          isa::find_overlap(touch.region, {known->conflict.bytes.begin,
                                                           known->conflict.bytes.end - known->conflict.bytes.begin});
        if (read) {
            report(known->conflict);
        }
        known = read ? write_conflicts_.erase(known) : known + 1;
    }
    const bool keeps_order = stamp.pipe == Pipe::S || (stamp.pipe == Pipe::V && spec_.vector.ordered);
    for (const Lane& lane : memory) {
        if (keeps_order && lane.run == stamp.run && lane.lane == stamp.lane) {
            continue;
        }
        for (int writes = stamp.writes() ? 0 : 1; writes < 2; ++writes) {
            const TouchLog& log = lane.logs[writes];
            if (!log.hull().overlaps(touch.hull)) {
                continue;
            }
            const std::uint64_t known = clock.known(stamp.run, lane.run, lane.lane);
            const Touch* oldest = nullptr;
            isa::Interval bytes;
            for (auto other = log.touches().rbegin();
                 other != log.touches().rend() && other->stamp.issuer.serial > known; ++other) {
                if (!other->hull.overlaps(touch.hull) || is_exempt(other->stamp, stamp)) {
                    continue;
                }
                if (const auto overlap = isa::find_overlap(other->region, touch.region)) {
                    oldest = &*other;
                    bytes = *overlap;
                }
            }
            if (oldest != nullptr) {
                const bool refills = std::any_of(memory.begin(), memory.end(), [&](const Lane& own) {
                    return own.run == stamp.run && own.logs[1].hull().overlaps(bytes);
                });
                const Conflict conflict{oldest->stamp, stamp, space, bytes, refills};
                const bool copies = lane.run == stamp.run && lane.lane == stamp.lane && writes == 1 && stamp.writes() &&
                                    ticket.definition->engine == isa::Engine::Transfer;
                copies ? defer(conflict, memory) : report(conflict);
            }
        }
    }
}

void Races::defer(const Conflict& conflict, const LocalMemory& memory) {
    const auto known = std::find_if(write_conflicts_.begin(), write_conflicts_.end(), [&](const WriteConflict& other) {
        return other.memory == &memory && other.conflict.earlier.issuer.source == conflict.earlier.issuer.source &&
               other.conflict.later.issuer.source == conflict.later.issuer.source;
    });
    if (known == write_conflicts_.end()) {
        write_conflicts_.push_back({conflict, &memory, 1});
    } else {
        known->conflict.bytes.include(conflict.bytes);
        ++known->count;
    }
}

void Races::record_local(LocalMemory& memory, const Touch& touch) {
    const Stamp& stamp = touch.stamp;
    auto lane = std::find_if(memory.begin(), memory.end(),
                             [&](const Lane& known) { return known.run == stamp.run && known.lane == stamp.lane; });
    TouchLog& log = (lane != memory.end() ? *lane : memory.emplace_back(Lane{stamp.run, stamp.lane, {}}))
                        .logs[stamp.writes() ? 1 : 0];
    if (stamp.pipe != Pipe::S || !log.extend(touch, order_.last_scalar_release(stamp.issuer.core))) {
        log.add(touch);
    }
}

void Races::visit_shared(const isa::Ticket& ticket, GmHistory& history, const Touch& touch, Space space) {
    Stamp stamp = touch.stamp;
    const std::uint32_t core = stamp.issuer.core;
    const bool small = touch.region.bytes() <= GmHistory::kFlagBytes;
    if (small && !stamp.writes()) {
        const std::uint64_t place = touch.hull.begin ^ std::uint64_t{stamp.issuer.source} << 40U;
        if (std::exchange(last_small_read_[core], place) == place) {
            polling_lines_.insert(stamp.issuer.source);
        }
        if (just_invalidated_[core] && stamp.pipe == Pipe::S) {
            refreshing_lines_.insert(stamp.issuer.source);
        }
    }
    const auto visit = [&](const GmHistory::Entry& other, isa::Interval bytes, bool refills) {
        const Stamp& earlier = other.stamp;
        if (order_.clock_of(ticket).known(stamp.run, earlier.run, earlier.lane) >= earlier.issuer.serial ||
            is_exempt(earlier, stamp)) {
            return;
        }
        const bool between_cores = earlier.run != stamp.run;
        // Reading what another core wrote as a flag orders this core after it.
        if (between_cores && small && !stamp.writes() && other.published) {
            order_.observe(ticket, *other.published, earlier.run);
        }
        const Conflict conflict{earlier, stamp, space, bytes, refills};
        if (between_cores && small && other.small && ((earlier.flags | stamp.flags) & Access::kSynchronizing) != 0) {
            return;
        }
        if (between_cores && small && other.small && earlier.writes() != stamp.writes()) {
            ++suspects_.try_emplace({earlier.issuer.source, stamp.issuer.source}, conflict, 0).first->second.second;
        } else {
            report(conflict);
        }
    };
    Touch access = touch;
    if (isa::is_scalar_atomic(ticket.instruction.opcode)) {
        // It returns the old value, so it is a read as well.
        access.stamp.kind = stamp.kind = isa::AccessKind::Read;
        history.add(access, nullptr, std::cref(visit));
        access.stamp.kind = stamp.kind = isa::AccessKind::Write;
    }
    history.add(access, small && stamp.writes() ? order_.publish(ticket) : nullptr, std::cref(visit));
}

void Races::finished(const isa::Ticket& ticket) {
    const std::uint32_t core = ticket.issuer.core;
    const std::vector<Access>& accesses = ticket.description.accesses;
    if (ticket.instruction.opcode == isa::kInspect) {
        return;
    }
    for (const Access& access : accesses) {
        if (const LocalMemory* memory = local_memory(ticket, access)) {
            check_local(ticket, *memory, touch_of(ticket, access), access.space);
        } else if (GmHistory* history = shared_memory(core, access)) {
            visit_shared(ticket, *history, touch_of(ticket, access), access.space);
        }
    }
    for (const Access& access : accesses) {
        if (LocalMemory* memory = local_memory(ticket, access)) {
            record_local(*memory, touch_of(ticket, access));
        }
    }
    if (ticket.pipe() == Pipe::S) {
        just_invalidated_[core] = isa::is_cache_control(ticket.instruction.opcode);
    }
}

isa::Fault Races::explain(const Conflict& conflict) const {
    const Stamp* first = &conflict.earlier;
    const Stamp* second = &conflict.later;
    const bool same_core = first->run == second->run;
    // Within a core program order says which is the later. Between cores it is the consumer, or else the refill.
    if (same_core ? first->issuer.serial > second->issuer.serial : !first->writes() && !conflict.refills) {
        std::swap(first, second);
    }
    isa::Fault fault{isa::Rule::Race, second->issuer};
    fault.message = describe_actor(second->name, second->pipe) + (second->writes() ? " writes " : " reads ") +
                    describe_bytes(conflict.space, conflict.bytes) + " while " +
                    describe_actor(first->name, first->pipe) +
                    (same_core ? "" : " of " + spec_.core_name(first->issuer.core)) + " may still be " +
                    (first->writes() ? "writing" : "reading") + " it";
    fault.related.push_back({first->issuer.source, std::string("the ") + (first->writes() ? "write" : "read") +
                                                       ", on block " + std::to_string(first->issuer.block) +
                                                       ", instruction " + std::to_string(first->issuer.serial)});
    if (same_core) {
        fault.fix = fix_within_core(*first, *second);
    } else if (first->issuer.block == second->issuer.block) {
        const bool both_vector = spec_.kind_of(first->issuer.core) == spec_.kind_of(second->issuer.core);
        fault.fix = std::string("add CrossCoreSetFlag<") + (both_vector ? "1" : "2") + ", PIPE_" +
                    name_of(first->pipe) + ">(id) after the first and CrossCoreWaitFlag(id) before the second" +
                    (both_vector ? ", on both vector cores; or give each its own bytes" : "");
    } else {
        fault.fix =
            "give each block its own bytes, or call SyncAll between them; sums into one place need SetAtomicAdd";
    }
    return fault;
}

void Races::report(const Conflict& conflict) {
    found_any_ = true;
    if (!faults_.stopped()) {
        faults_.report(explain(conflict));
    }
}

bool Races::launch_ended() {
    for (const auto& [lines, suspect] : suspects_) {
        const auto& [conflict, count] = suspect;
        const isa::SourceId reader = conflict.later.writes() ? lines.first : lines.second;
        if (polling_lines_.count(reader) == 0) {
            // A load after an invalidation may be a poll that succeeded at once.
            isa::Fault fault = explain(conflict);
            fault.count = count;
            fault.severity = refreshing_lines_.count(reader) != 0 ? isa::Severity::Warning : isa::Severity::Error;
            found_any_ = true;
            faults_.report(std::move(fault));
        }
    }
    suspects_.clear();
    for (const WriteConflict& unread : std::exchange(write_conflicts_, {})) {
        isa::Fault fault = explain(unread.conflict);
        fault.message += "; nothing reads the result";
        fault.severity = isa::Severity::Warning;
        fault.count = unread.count;
        faults_.report(std::move(fault));
    }
    for (auto& [end, history] : gm_) {
        history.clear();
    }
    return std::exchange(found_any_, false);
}

}  // namespace ascsim::check
