// The observer that every run has: it measures each launch, at a small, fixed cost per instruction.
#pragma once

#include <functional>

#include "models/analysis/bank_audit.h"
#include "models/analysis/critical_path.h"
#include "models/analysis/fence_audit.h"
#include "models/analysis/pipe_states.h"
#include "models/analysis/wait_audit.h"
#include "models/analysis/warp_audit.h"
#include "models/spec/divisor.h"

namespace ascsim::analysis {

// Its events are compiled beside `span`, which they then inline.
class Summary;
extern template class PipeStates<Summary>;

class Summary final : public PipeStates<Summary> {
public:
    // `measured` is called at the end of each launch.
    Summary(const ChipSpec& spec, std::function<void(const LaunchFigures&)> measured);

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void issued(const isa::Ticket& ticket) override { sync_audit_.issued(ticket); }
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) override;
    void started(const isa::Ticket& ticket) override;
    void finished(const isa::Ticket& ticket) override;
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override {
        warp_audit_.warp_step(function, event);
    }
    void sync_issued(const isa::SyncRecord& sync) override { sync_audit_.issued(sync); }
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override;
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override;
    void gm_traffic(const isa::GmTraffic& traffic) override;

private:
    friend PipeStates;

    struct Activity {
        std::array<std::uint32_t, kPipes> running{};
        std::array<Cycle, kPipes> since{};
    };

    void span(const Span& span);
    LineFigures& line(isa::SourceId source, Pipe pipe);
    LineFigures& add_line(isa::SourceId source, Pipe pipe);
    LineFigures& count(const isa::Issuer& issuer, Pipe pipe);
    void count(const isa::SyncRecord& sync);
    void settle_energy();
    void weigh_transfer(const isa::Description& description, LineFigures& line) const;

    const std::function<void(const LaunchFigures&)> measured_;
    LaunchFigures figures_;
    CriticalPath path_;
    SyncAudit sync_audit_;
    FenceAudit fence_audit_;
    WaitAudit wait_audit_;
    BankAudit bank_audit_;
    EnergyMeter energy_;
    WarpAudit warp_audit_;
    const Divisor segment_;
    const Cycle hit_cycles_;
    std::vector<Activity> activity_;
    std::vector<std::uint32_t> line_numbers_;  // by source and pipe: 1 + the index into figures_.lines, or 0
};

}  // namespace ascsim::analysis
