// Rule `event`: flags and mutexes must pair up, in program order.
#pragma once

#include "models/isa/observer.h"

namespace ascsim::check {

// Whether hardware has flags from the one pipe to the other.
bool has_flags(Pipe from, Pipe to);

class Events {
public:
    Events(const ChipSpec& spec, isa::FaultLog& faults);

    void issued(const isa::SyncRecord& sync);
    void block_ended(std::uint32_t core);

private:
    struct Use {
        std::int32_t balance = 0;  // sets less waits; a wait may be issued before its set
        Pipe pipe = Pipe::None;
        isa::Issuer last;
        const AscsimSite* site = nullptr;  // of that one
    };
    struct CoreState {
        std::vector<Use> flags;
        std::vector<Use> mutexes;
    };

    void flag(const isa::SyncRecord& sync);
    void report_missing_flags(const isa::SyncRecord& sync);
    void report_second_set(const isa::SyncRecord& sync, const Use& first);
    void mutex(const isa::SyncRecord& sync);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<CoreState> cores_;
};

}  // namespace ascsim::check
