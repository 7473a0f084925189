// What all the modules of one chip share: its description, its clock, and the ports to its observers and its faults.
#pragma once

#include "models/core/agenda.h"
#include "models/core/scalar/descriptions.h"
#include "models/isa/observers.h"
#include "models/memory/clock.h"
#include "models/memory/protocol.h"

namespace ascsim::core {

struct Environment {
    explicit Environment(ChipSpec chip) : spec(std::move(chip)), clock(spec.chip.clock_mhz) {}

    const ChipSpec spec;
    const memory::Clock clock;
    isa::Observers observers;
    isa::FaultLog faults;
    // By core: what to report if a SIMT function that sleeps in a polling loop is never woken.
    std::map<std::uint32_t, isa::Fault> polling_threads;

    Agenda agenda{sc_core::sc_gen_unique_name("agenda"), clock};
    Descriptions descriptions{spec};
    // A prompt memory is done with a transaction when its call returns, so this one serves all units.
    memory::Transaction prompt_transaction;
};

// Orders the processes of one cycle: by core, then by pipe. See Clock::sleep_to.
constexpr unsigned rank_of(std::uint32_t core, Pipe pipe) {
    return static_cast<unsigned>(1 + core * kPipes + index_of(pipe));
}

}  // namespace ascsim::core
