// Cross-core flags: once every sender of a group has reported, each receiver's counter gains one.
#pragma once

#include <deque>
#include <map>

#include "models/core/sync/flags.h"

namespace ascsim::chip {

class CrossCoreSync : public sc_core::sc_module, public core::CrossCoreLink {
public:
    CrossCoreSync(const sc_core::sc_module_name& name, core::Environment& environment, core::Numbering& numbering);

    // In the order of the cores' numbers.
    void add_core(core::Flags& flags);
    // The launch gets this core. Flags reach only the cores of the sender's launch.
    void join(const isa::Launch& launch, std::uint32_t core);
    void end_launch(const isa::Launch& launch) { launches_.erase(launch.number); }

    void report(const isa::SyncRecord& set, Cycle now) override;

private:
    struct Route {
        std::uint32_t key = 0;  // tells groups apart
        std::uint32_t senders = 1;
        std::vector<std::uint32_t> receivers;
        unsigned counter = 0;
    };
    // A sender's nth report goes to the nth round.
    struct Rendezvous {
        struct Round {
            std::uint32_t reports = 0;
            isa::SyncPoint point = 0;
        };
        std::deque<Round> rounds;
        std::uint64_t completed = 0;
        std::map<std::uint32_t, std::uint64_t> reports_by_core;
    };

    struct Members {
        isa::Launch launch;
        std::vector<std::uint32_t> cores;
        std::map<std::tuple<unsigned, std::uint32_t, unsigned>, Rendezvous> rendezvous;
    };

    Route route_of(const isa::SyncRecord& set, const Members& members) const;

    core::Environment& environment_;
    core::Numbering& numbering_;
    std::vector<core::Flags*> flags_;
    std::vector<std::uint64_t> launch_of_;       // by core
    std::map<std::uint64_t, Members> launches_;  // by number
};

}  // namespace ascsim::chip
