#include "models/check/polls.h"

#include <algorithm>

#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

// A loop may wait for a flag of every core.
constexpr std::size_t kMostPlaces = 128;

}  // namespace

void Polls::read(const isa::Ticket& ticket, const isa::Access& access) {
    CoreState& core = cores_[ticket.issuer.core];
    const bool scalar = ticket.pipe() == Pipe::S;
    if (scalar && access.space == Space::GM && isa::is_cached(ticket.instruction.opcode)) {
        // Without an invalidation it would see its cache's copy for ever.
        if (!core.invalidated) {
            return;
        }
        refreshing_.insert(ticket.issuer.source);
    }
    const Read now{access.region.base(), ticket.issuer.source, core.invalidations, core.commands};
    const auto last = std::find_if(core.reads.begin(), core.reads.end(), [&](const Read& other) {
        return other.address == now.address && other.line == now.line;
    });
    if (last == core.reads.end()) {
        if (core.reads.size() == kMostPlaces) {
            core.reads.clear();
        }
        core.reads.push_back(now);
        return;
    }
    const bool sees_changes = access.space != Space::GM || !isa::is_cached(ticket.instruction.opcode) ||
                              last->invalidations != now.invalidations;
    if (sees_changes && (!scalar || last->commands == now.commands)) {
        spinning_.insert(now.line);
    }
    *last = now;
}

void Polls::issued(const isa::Ticket& ticket) {
    CoreState& core = cores_[ticket.issuer.core];
    if (ticket.pipe() != Pipe::S) {
        ++core.commands;
        core.invalidated = false;
    } else if (isa::is_cache_control(ticket.instruction.opcode)) {
        ++core.invalidations;
        core.invalidated = true;
    }
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.space != Space::GM && access.space != Space::SSBuffer) {
            continue;
        }
        if (access.writes() || access.region.bytes() > kFlagBytes) {
            core.reads.clear();
        } else {
            read(ticket, access);
        }
    }
}

}  // namespace ascsim::check
