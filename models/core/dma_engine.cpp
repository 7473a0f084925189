#include "models/core/dma_engine.h"

#include "models/isa/dma_requests.h"

namespace ascsim::core {
namespace {

// The engine sends this far ahead of simulated time before it pauses.
constexpr Cycle kLeadCycles = 100;

}  // namespace

std::optional<Timing> DmaEngine::run(Operation operation) {
    const std::vector<isa::Access>& accesses = operation.ticket.description.accesses;
    if (std::none_of(accesses.begin(), accesses.end(),
                     [](const isa::Access& each) { return each.space == Space::GM; })) {
        port_.compute(operation);
        return operation.conclude();
    }
    operation_.emplace(std::move(operation));
    writing_ = false;
    next_access_ = 0;
    return resume();
}

std::optional<Timing> DmaEngine::resume() {
    const std::vector<isa::Access>& accesses = operation_->ticket.description.accesses;
    for (;;) {
        if (!cuts_.empty()) {
            if (!send_part()) {
                return std::nullopt;
            }
        } else if (next_access_ < accesses.size()) {
            if (const isa::Access& access = accesses[next_access_++];
                access.space == Space::GM && access.writes() == writing_) {
                cut(access.region);
            }
        } else if (!std::exchange(writing_, true)) {
            port_.compute(*operation_);
            next_access_ = 0;
        } else {
            const Timing timing = operation_->conclude();
            operation_.reset();
            return timing;
        }
    }
}

void DmaEngine::cut(const isa::Region& region) {
    // Several bursts fit among the requests in flight, so that the window slides.
    const std::uint64_t most_requests = std::max<std::uint64_t>(1, config_.requests_in_flight / 4);
    const std::uint64_t steps =
        region.rank() == 0 ? ceil_div(region.run(), config_.segment_bytes) : region.axis(region.rank() - 1).count;
    const std::uint64_t requests = isa::count_requests(region, config_);
    if (region.bytes() <= config_.burst_bytes && requests <= most_requests) {
        cuts_.push_back({region, steps, steps, 0, false});
        return;
    }
    const std::uint64_t parts =
        std::max(ceil_div(region.bytes(), config_.burst_bytes), ceil_div(requests, most_requests));
    cuts_.push_back({region, steps, std::max<std::uint64_t>(1, steps / parts), 0, region.rank() != 0 && parts > steps});
}

// Returns false if the engine pauses instead.
bool DmaEngine::send_part() {
    Cut& last = cuts_.back();
    const isa::Region& whole = last.region;
    const std::uint64_t offset = last.done * config_.segment_bytes;
    const isa::Region part =
        whole.rank() != 0
            ? whole.slice(last.done, std::min(last.together, last.steps - last.done))
            : isa::Region(whole.base() + offset, std::min(last.together * config_.segment_bytes, whole.run() - offset));
    const bool finer = last.finer;
    if (!finer && !send(part)) {
        return false;
    }
    last.done += last.together;
    if (last.done >= last.steps) {
        cuts_.pop_back();
    }
    if (finer) {
        cut(part);
    }
    return true;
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

bool DmaEngine::send(const isa::Region& region) {
    Operation& operation = *operation_;
    isa::Ticket& ticket = operation.ticket;
    const std::uint64_t requests = isa::count_requests(region, config_);
    const double sent = paused_until_ ? *paused_until_ : wait_for_room(requests, operation.next_burst);
    if (!std::exchange(paused_until_, std::nullopt) && whole_cycles(sent) > port_.now() + kLeadCycles) {
        paused_until_ = sent;
        return false;
    }
    const isa::Access& access = ticket.description.accesses[next_access_ - 1];
    const PathSpec& path = paths_.of(ticket.description.work);
    double on_link = std::max(static_cast<double>(region.bytes()) / path.bytes_per_cycle,
                              static_cast<double>(requests) * path.segment_cycles);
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
        return true;
    }
    // Its first request is answered before the rest have passed the link.
    bursts_.push_back({link_free_at_ - on_link + static_cast<double>(path.latency_cycles), requests});
    closed_link_free_at_ = link_free_at_;
    return true;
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
