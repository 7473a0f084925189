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

// Returns when this many requests can go, at `ready` or later.
double DmaEngine::wait_for_room(std::uint64_t requests, double ready) {
    const auto full = [&] { return requests_in_flight_ + requests > config_.requests_in_flight; };
    for (;;) {
        for (; !bursts_.empty() && (full() || bursts_.front().answered <= ready); bursts_.pop_front()) {
            ready = std::max(ready, bursts_.front().answered);
            requests_in_flight_ -= bursts_.front().requests;
        }
        if (open_.empty() || !full()) {
            return ready;
        }
        sc_core::wait(closed_);
    }
}

void DmaEngine::send(Operation& operation, const isa::Access& access, const isa::Region& region) {
    isa::Ticket& ticket = operation.ticket;
    const PathSpec& path = paths_.of(ticket.description.work);
    const std::uint64_t requests = isa::count_requests(region, config_);
    double on_link = std::max(static_cast<double>(region.bytes()) / path.bytes_per_cycle,
                              static_cast<double>(requests) * path.segment_cycles);
    const double sent = wait_for_room(requests, operation.next_burst);
    // L2 serves bursts in the order of their calls, so each is sent when its time is near.
    if (whole_cycles(sent) > port_.now() + kLeadCycles) {
        port_.sleep_until(whole_cycles(sent));
    }
    const bool bypass_l2 = (ticket.instruction.operands[access.operand].flags & isa::Operand::kBypassL2) != 0;
    memory::LateAnswer late;
    const Cycle served = port_.send(operation, {region, access.space, access.kind}, memory::Transfer{bypass_l2},
                                    whole_cycles(sent), late);
    ticket.stalls.memory =
        std::max(ticket.stalls.memory + whole_cycles(sent - operation.next_burst), port_.response().stall);
    link_free_at_ = std::max(link_free_at_, static_cast<double>(served));
    if (receiver_) {
        on_link += static_cast<double>(receiver_(operation, region.bytes(), link_free_at_, on_link));
    }
    link_free_at_ += on_link;
    operation.gm_done = link_free_at_;
    operation.next_burst = sent + on_link;
    requests_in_flight_ += requests;
    if (late.answer || !open_.empty()) {
        keep_open({&ticket, std::move(late.answer), region.base(), requests, on_link, whole_cycles(sent), served},
                  late.return_cycles);
        return;
    }
    // Its first request is answered before the rest have passed the link.
    bursts_.push_back({link_free_at_ - on_link + static_cast<double>(path.latency_cycles), requests});
    closed_link_free_at_ = link_free_at_;
}

void DmaEngine::keep_open(OpenBurst burst, Cycle return_cycles) {
    port_.holds().add(*burst.ticket);
    OpenBurst& open = open_.emplace_back(std::move(burst));
    if (!open.answer) {
        return;
    }
    open.answer->on_complete = [this, &open, return_cycles] {
        open.served = std::max(open.served, port_.now() + return_cycles);
        close_answered();
    };
    // The memory may also have waited, for longer than its answer took.
    if (open.answer->is_complete()) {
        close_answered();
    }
}

// Bursts pass the link in the order in which they were sent.
void DmaEngine::close_answered() {
    for (; !open_.empty() && (!open_.front().answer || open_.front().answer->is_complete()); open_.pop_front()) {
        const OpenBurst& burst = open_.front();
        isa::Ticket& ticket = *burst.ticket;
        if (burst.answer && burst.answer->status() != tlm::TLM_OK_RESPONSE) {
            port_.report_refusal(ticket, Space::GM, burst.address, burst.answer->status());
        }
        const Cycle latency = paths_.of(ticket.description.work).latency_cycles;
        const double begin = std::max(closed_link_free_at_, static_cast<double>(burst.served));
        closed_link_free_at_ = begin + burst.on_link;
        link_free_at_ = std::max(link_free_at_, closed_link_free_at_);
        bursts_.push_back({begin + static_cast<double>(latency), burst.requests});
        ticket.stalls.memory = std::max(ticket.stalls.memory, burst.served - burst.sent);
        port_.holds().release(ticket, whole_cycles(closed_link_free_at_) + latency);
        closed_.notify(sc_core::SC_ZERO_TIME);
    }
}

}  // namespace ascsim::core
