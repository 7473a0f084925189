#include "models/analysis/warp_audit.h"

namespace ascsim::analysis {

void WarpAudit::add(WarpVerdict::Kind kind, const isa::Ticket& function, isa::SourceId source, double lost,
                    double degree) {
    WarpVerdict& verdict =
        lines_.try_emplace({source, kind}, WarpVerdict{kind, source, function.issuer.source}).first->second;
    verdict.lost += lost;
    verdict.degrees += degree;
    ++verdict.steps;
}

void WarpAudit::warp_step(const isa::Ticket& function, const isa::WarpEvent& event) {
    if (event.lost != 0) {
        const WarpVerdict::Kind kind = event.facts->operation.code == isa::SimtCode::Atomic
                                           ? WarpVerdict::Kind::Contention
                                       : event.space == Space::UB ? WarpVerdict::Kind::BankConflict
                                                                  : WarpVerdict::Kind::Uncoalesced;
        add(kind, function, event.source, static_cast<double>(event.lost), event.turns);
    }
    const std::size_t warp = std::size_t{function.issuer.core} * (isa::kMostThreads / isa::kWarpSize) + event.warp;
    forks_.resize(std::max(forks_.size(), warp + 1));
    if (event.lanes == event.unfinished) {
        forks_[warp] = event.facts->next == isa::kBranch ? event.source : forks_[warp];
    } else if (event.issued != event.started) {
        const double active = isa::count_lanes(event.lanes);
        const double idle_share = 1 - active / isa::count_lanes(event.unfinished);
        add(WarpVerdict::Kind::Divergence, function, forks_[warp],
            idle_share * static_cast<double>(event.issued - event.started) / schedulers_, active);
    }
}

std::vector<WarpVerdict> WarpAudit::verdicts() const {
    std::vector<WarpVerdict> all;
    all.reserve(lines_.size());
    for (const auto& [key, verdict] : lines_) {
        all.push_back(verdict);
    }
    return all;
}

}  // namespace ascsim::analysis
