// Gives each launch an observer of its own, which hears only of that launch's cores. So an analysis that follows one
// launch at a time also serves launches that overlap.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "models/isa/observer.h"

namespace ascsim::analysis {

// An observer is used again after its launch has ended.
template <typename Single>
class PerLaunch final : public isa::Observer {
public:
    PerLaunch(const ChipSpec& spec, std::function<std::unique_ptr<Single>()> make)
        : make_(std::move(make)), by_core_(spec.core_count()) {}

    void launch_began(const isa::Launch& launch) override {
        auto free = find(0);
        if (free == observers_.end()) {
            free = observers_.emplace(free, 0, make_());
        }
        free->first = launch.number;
        free->second->launch_began(launch);
    }
    void launch_ended(const isa::Launch& launch) override {
        const auto own = find(launch.number);
        own->first = 0;
        std::replace(by_core_.begin(), by_core_.end(), own->second.get(), static_cast<Single*>(nullptr));
        own->second->launch_ended(launch);
    }
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override {
        const auto own = find(block.launch);
        by_core_[core] = own != observers_.end() ? own->second.get() : nullptr;
        pass(core, [&](Single& single) { single.block_began(core, block, now); });
    }
    void block_ended(std::uint32_t core, Cycle now) override {
        pass(core, [&](Single& single) { single.block_ended(core, now); });
    }
    void issued(const isa::Ticket& ticket) override {
        pass(ticket.issuer.core, [&](Single& single) { single.issued(ticket); });
    }
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) override {
        pass(issuer.core, [&](Single& single) { single.requested(issuer, pipe, cycle); });
    }
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) override {
        pass(issuer.core, [&](Single& single) { single.buffer_event(issuer, event); });
    }
    void started(const isa::Ticket& ticket) override {
        pass(ticket.issuer.core, [&](Single& single) { single.started(ticket); });
    }
    void finished(const isa::Ticket& ticket) override {
        pass(ticket.issuer.core, [&](Single& single) { single.finished(ticket); });
    }
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override {
        pass(function.issuer.core, [&](Single& single) { single.micro_operations(function, trace); });
    }
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override {
        pass(function.issuer.core, [&](Single& single) { single.warp_step(function, event); });
    }
    void sync_issued(const isa::SyncRecord& sync) override {
        pass(sync.issuer.core, [&](Single& single) { single.sync_issued(sync); });
    }
    void sync_blocked(const isa::SyncRecord& sync, Cycle reached) override {
        pass(sync.issuer.core, [&](Single& single) { single.sync_blocked(sync, reached); });
    }
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override {
        pass(sync.issuer.core, [&](Single& single) { single.sync_passed(sync, passage); });
    }
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override {
        pass(signal.issuer.core, [&](Single& single) { single.sync_released(signal, release); });
    }
    void gm_traffic(const isa::GmTraffic& traffic) override {
        pass(traffic.core, [&](Single& single) { single.gm_traffic(traffic); });
    }
    void bank_activity(const isa::BankActivity& activity) override {
        pass(activity.core, [&](Single& single) { single.bank_activity(activity); });
    }
    void marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) override {
        pass(issuer.core, [&](Single& single) { single.marked(issuer, mark, now); });
    }

private:
    auto find(std::uint64_t launch) {
        return std::find_if(observers_.begin(), observers_.end(),
                            [&](const auto& entry) { return entry.first == launch; });
    }
    template <typename Event>
    void pass(std::uint32_t core, Event event) {
        if (Single* single = by_core_[core]) {
            event(*single);
        }
    }

    const std::function<std::unique_ptr<Single>()> make_;
    std::vector<std::pair<std::uint64_t, std::unique_ptr<Single>>> observers_;  // with their launch's number, or 0
    std::vector<Single*> by_core_;
};

}  // namespace ascsim::analysis
