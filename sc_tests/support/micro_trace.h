// One micro-operation, in the form in which observers get them.
#pragma once

#include "models/isa/micro_trace.h"

namespace ascsim::testing {

template <typename Observer>
void show_micro_operation(Observer& observer, const isa::Ticket& function, const isa::MicroRecord& record,
                          const std::vector<isa::MicroRun>& runs, const isa::MicroTiming& timing = {},
                          const isa::ByteMask& mask = isa::ByteMask::all()) {
    observer.micro_operations(function, {{record}, {{mask, timing, static_cast<std::uint16_t>(runs.size())}}, runs});
}

}  // namespace ascsim::testing
