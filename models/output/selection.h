// The cores and the stretch of time that a trace records.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "models/analysis/pipe_states.h"

namespace ascsim::output {

struct Selection {
    // `cores` is like "0,2-3,core5.cube", and `window` like "1000:5000" or "2us:". Empty text selects all.
    // Throws UsageError.
    Selection(const ChipSpec& spec, const std::string& cores, const std::string& window);

    bool holds(std::uint32_t core, Cycle cycle) const { return cores[core] && cycle >= begin && cycle <= end; }
    // Cuts the span to the window, and says whether any of it is selected.
    bool clip(analysis::Span& span) const {
        span.begin = std::max(span.begin, begin);
        span.end = std::min(span.end, end);
        return cores[span.core] && span.begin < span.end;
    }

    std::vector<bool> cores;
    Cycle begin = 0;
    Cycle end = UINT64_MAX;
};

// The items of a list with commas, in lower case and without spaces.
std::vector<std::string> items_of(const std::string& list);

}  // namespace ascsim::output
