#include "models/chip/cross_core_sync.h"

#include "models/isa/families/sync.h"

namespace ascsim::chip {

CrossCoreSync::CrossCoreSync(const sc_core::sc_module_name& name, core::Environment& environment,
                             core::Numbering& numbering)
    : sc_module(name), environment_(environment), numbering_(numbering) {}

void CrossCoreSync::add_core(core::Flags& flags) {
    flags_.push_back(&flags);
    launch_of_.push_back(0);
    flags.connect(*this);
}

void CrossCoreSync::join(const isa::Launch& launch, std::uint32_t core) {
    if (const auto earlier = launches_.find(launch_of_[core]); earlier != launches_.end()) {
        std::vector<std::uint32_t>& cores = earlier->second.cores;
        cores.erase(std::find(cores.begin(), cores.end(), core));
    }
    launch_of_[core] = launch.number;
    Members& members = launches_[launch.number];
    members.launch = launch;
    members.cores.push_back(core);
    flags_[core]->reset_for_launch();
}

CrossCoreSync::Route CrossCoreSync::route_of(const isa::SyncRecord& set, const Members& members) const {
    const ChipSpec& spec = environment_.spec;
    const isa::SyncParams& p = set.params;
    const std::uint32_t sender = set.issuer.core;
    const CoreKind kind = spec.kind_of(sender);
    const std::uint32_t first = sender - sender % spec.cores_per_group();
    const auto id = static_cast<unsigned>(p.id);
    Route route{kind == CoreKind::Vector ? first + 1 : first, 0, {}, id};
    for (const std::uint32_t core : members.cores) {
        const bool same_kind = spec.kind_of(core) == kind;
        const bool same_group = core >= first && core < first + spec.cores_per_group();
        const bool partner = p.mode == 4
                                 ? same_group && !same_kind && (kind == CoreKind::Vector || core == first + 1 + id / 16)
                             : p.mode == 0 ? same_kind
                                           : same_group && same_kind == (p.mode == 1);
        if (partner) {
            route.receivers.push_back(core);
        }
        route.senders += same_kind && same_group ? 1 : 0;
    }
    if (p.mode == 0) {
        // Every block takes part, so with more blocks than cores the round never completes.
        route.key = static_cast<std::uint32_t>(kind);
        route.senders = members.launch.blocks * (kind == CoreKind::Vector ? members.launch.shape.vectors : 1);
    } else if (p.mode == 4) {
        route.key = sender * 256 + id;
        route.senders = 1;
        route.counter =
            core::Flags::kSharedCounters + id % 16 + (kind == CoreKind::Vector ? 16 * (sender - first - 1) : 0);
    }
    return route;
}

void CrossCoreSync::report(const isa::SyncRecord& set, Cycle now) {
    Members& members = launches_.at(launch_of_[set.issuer.core]);
    const Route route = route_of(set, members);
    if (route.receivers.empty()) {
        environment_.observers.publish<&isa::Observer::sync_released>(set, isa::Release{now});
        return;
    }
    const unsigned mode = set.params.mode;
    Rendezvous& meeting = members.rendezvous[{mode, route.key, route.counter}];
    const std::uint64_t index = meeting.reports_by_core[set.issuer.core]++ - meeting.completed;
    const bool first = index == meeting.rounds.size();
    if (first) {
        // Some of a barrier's cores may still be with another launch.
        const auto receivers = mode == 0 ? route.senders : static_cast<std::uint32_t>(route.receivers.size());
        meeting.rounds.push_back({0, numbering_.open(receivers)});
    }
    Rendezvous::Round& round = meeting.rounds[index];
    environment_.observers.publish<&isa::Observer::sync_released>(set, isa::Release{now, round.point, first});
    if (++round.reports < route.senders) {
        return;
    }

    const ChipSpec::Sync& sync = environment_.spec.sync;
    for (const std::uint32_t core : route.receivers) {
        if (flags_[core]->deliver(route.counter, {now + sync.cross_core_cycles, round.point}) > sync.cross_core_limit) {
            environment_.faults.report(
                {isa::Rule::Event, set.issuer,
                 "CrossCoreSetFlag raises counter " + std::to_string(route.counter % 16) + " of " +
                     environment_.spec.core_name(core) + " beyond " + std::to_string(sync.cross_core_limit),
                 "let the receiver answer with a flag of its own, so that the sender cannot run so far ahead"});
        }
    }
    meeting.rounds.pop_front();
    ++meeting.completed;
}

}  // namespace ascsim::chip
