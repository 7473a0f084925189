// What the warps of SIMT functions lose at each line, and to what.
#pragma once

#include <map>

#include "models/analysis/figures.h"
#include "models/isa/simt_run.h"

namespace ascsim::analysis {

// Takes an observer's events.
class WarpAudit {
public:
    explicit WarpAudit(const ChipSpec& spec) : schedulers_(static_cast<double>(spec.simt.schedulers)) {}

    void launch_began() { lines_.clear(); }
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event);
    std::vector<WarpVerdict> verdicts() const;

private:
    void add(WarpVerdict::Kind kind, const isa::Ticket& function, isa::SourceId source, double lost, double degree);

    const double schedulers_;
    std::map<std::pair<isa::SourceId, WarpVerdict::Kind>, WarpVerdict> lines_;
    // By core and warp: the last branch that all its lanes came to.
    std::vector<isa::SourceId> forks_;
};

}  // namespace ascsim::analysis
