// Ctrl-C, a closed terminal, a kill and a crash all leave whole outputs. A handler only notes the signal; a thread of
// our own does the rest, between two of the host's calls.
#pragma once

#include "platforms/device/simulation.h"

namespace ascsim::process {

// A handler that the program has set for SIGINT, SIGTERM or SIGHUP stays.
void handle_signals(Simulation& simulation);
// If one of these has arrived, ends the process by it.
void end_if_signalled();

}  // namespace ascsim::process
