#include "models/analysis/span.h"

namespace ascsim::analysis {

Cycle own_cycles(const isa::Ticket& ticket, const ChipSpec& spec) {
    if (ticket.definition->engine == isa::Engine::Scalar) {
        return spec.scalar.cache_hit_cycles;
    }
    const isa::Work& work = ticket.description.work;
    const PathSpec& path = spec.path(work.from, work.to);
    return static_cast<Cycle>(path.startup_cycles + static_cast<double>(work.bytes) / path.bytes_per_cycle);
}

const char* key_of(State state) {
    static constexpr const char* kKeys[kStates] = {"idle",      "starved",   "work",    "bank_conflict", "memory",
                                                   "unit_flag", "barrier",   "mutex",   "cross_core",    "queue_full",
                                                   "drain",     "flag_S",    "flag_V",  "flag_M",        "flag_MTE1",
                                                   "flag_MTE2", "flag_MTE3", "flag_FIX"};
    return kKeys[index_of(state)];
}

}  // namespace ascsim::analysis
