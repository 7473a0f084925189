// Loops in which the scalar unit loads and stores elements one by one.
#pragma once

#include "models/analysis/advice.h"

namespace ascsim::analysis {

// A piece of advice for each such loop that takes much of the critical path.
std::vector<Advice> advise_on_element_loops(const LaunchFigures& figures);

}  // namespace ascsim::analysis
