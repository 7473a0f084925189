#include "models/core/dma_engine.h"

#include "models/isa/dma_requests.h"

namespace ascsim::core {
namespace {

// The engine sends this far ahead of simulated time before it sleeps.
constexpr Cycle kLeadCycles = 100;

}  // namespace

void DmaEngine::move(Operation& operation, bool writes) {
    for (const isa::Access& access : operation.ticket.description.accesses) {
        if (access.space == Space::GM && access.writes() == writes) {
            split(operation, access, access.region);
        }
    }
}

void DmaEngine::split(Operation& operation, const isa::Access& access, const isa::Region& region) {
    // Several bursts fit among the requests in flight, so that the window slides.
    const std::uint64_t most_requests = std::max<std::uint64_t>(1, config_.requests_in_flight / 4);
    const std::uint64_t steps =
        region.rank() == 0 ? ceil_div(region.run(), config_.segment_bytes) : region.axis(region.rank() - 1).count;
    const std::uint64_t parts = std::max(ceil_div(region.bytes(), config_.burst_bytes),
                                         ceil_div(isa::count_requests(region, config_), most_requests));
    const std::uint64_t together = std::max<std::uint64_t>(1, steps / parts);
    for (std::uint64_t done = 0; done < steps; done += together) {
        if (region.rank() == 0) {
            const std::uint64_t offset = done * config_.segment_bytes;
            send(operation, access,
                 {region.base() + offset, std::min(together * config_.segment_bytes, region.run() - offset)});
        } else {
            const isa::Region part = region.slice(done, std::min(together, steps - done));
            parts > steps ? split(operation, access, part) : send(operation, access, part);
        }
    }
}

void DmaEngine::send(Operation& operation, const isa::Access& access, const isa::Region& region) {
    isa::Ticket& ticket = operation.ticket;
    const PathSpec& path = paths_.of(ticket.description.work);
    const std::uint64_t requests = isa::count_requests(region, config_);
    double on_link = std::max(static_cast<double>(region.bytes()) / path.bytes_per_cycle,
                              static_cast<double>(requests) * path.segment_cycles);
    double sent = operation.next_burst;
    for (; !bursts_.empty() &&
           (requests_in_flight_ + requests > config_.requests_in_flight || bursts_.front().answered <= sent);
         bursts_.pop_front()) {
        sent = std::max(sent, bursts_.front().answered);
        requests_in_flight_ -= bursts_.front().requests;
    }
    // L2 serves bursts in the order of their calls, so each is sent when its time is near.
    if (whole_cycles(sent) > port_.now() + kLeadCycles) {
        port_.sleep_until(whole_cycles(sent));
    }
    const bool bypass_l2 = (ticket.instruction.operands[access.operand].flags & isa::Operand::kBypassL2) != 0;
    const Cycle served =
        port_.send(operation, {region, access.space, access.kind}, memory::Transfer{bypass_l2}, whole_cycles(sent));
    ticket.stalls.memory =
        std::max(ticket.stalls.memory + whole_cycles(sent - operation.next_burst), port_.response().stall);
    link_free_at_ = std::max(link_free_at_, static_cast<double>(served));
    if (receiver_) {
        on_link += static_cast<double>(receiver_(operation, region.bytes(), link_free_at_, on_link));
    }
    link_free_at_ += on_link;
    operation.gm_done = link_free_at_;
    operation.next_burst = sent + on_link;
    // Its first request is answered before the rest have passed the link.
    bursts_.push_back({link_free_at_ - on_link + static_cast<double>(path.latency_cycles), requests});
    requests_in_flight_ += requests;
}

}  // namespace ascsim::core
