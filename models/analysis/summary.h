// The observer that every run has: it measures each launch, at a small, fixed cost per instruction.
#pragma once

#include <functional>

#include "models/analysis/bank_audit.h"
#include "models/analysis/critical_path.h"
#include "models/analysis/fence_audit.h"
#include "models/analysis/wait_audit.h"
#include "models/analysis/warp_audit.h"
#include "models/spec/divisor.h"

namespace ascsim::analysis {

class Summary final : public PipeStates {
public:
    // `measured` is called at the end of each launch.
    Summary(const ChipSpec& spec, std::function<void(const LaunchFigures&)> measured);

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void issued(const isa::Ticket& ticket) override;
    void started(const isa::Ticket& ticket) override;
    void finished(const isa::Ticket& ticket) override;
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override {
        warp_audit_.warp_step(function, event);
    }
    void sync_released(const isa::Ticket& ticket, isa::SyncPoint point, bool first) override;
    void sync_acquired(const isa::Ticket& ticket, isa::SyncPoint point) override;
    void gm_traffic(const isa::GmTraffic& traffic) override;

private:
    struct Activity {
        std::array<std::uint32_t, kPipes> running{};
        std::array<Cycle, kPipes> since{};
    };

    void span(const Span& span) override;
    LineFigures& line(isa::SourceId source, Pipe pipe);
    LineFigures& add_line(isa::SourceId source, Pipe pipe);
    void data_finished(const isa::Ticket& ticket, CoreFigures& core, LineFigures& figures);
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
