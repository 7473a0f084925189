// Moves an instruction's bytes between a unit and GM, as bursts of requests.
//
// A burst holds the core's link for max(bytes / bytes_per_cycle, requests x segment_cycles) of its path. At most
// dma.requests_in_flight requests are unanswered, so a slow memory also bounds the rate.
#pragma once

#include "models/core/operand_port.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class DmaEngine {
public:
    using Config = ChipSpec::Dma;
    // Told of each burst as it comes over the link. Returns the cycles for which its receiver holds the link up.
    using Receiver = std::function<Cycle(const Operation&, std::uint64_t bytes, double arrival, double duration)>;

    DmaEngine(const Config& config, const Paths& paths, OperandPort& port, Receiver receiver = nullptr)
        : config_(config), paths_(paths), port_(port), receiver_(std::move(receiver)) {}

    void read(Operation& operation) { move(operation, false); }
    void write(Operation& operation) { move(operation, true); }

private:
    struct SentBurst {
        double answered;
        std::uint64_t requests;
    };

    void move(Operation& operation, bool writes);
    void split(Operation& operation, const isa::Access& access, const isa::Region& region);
    void send(Operation& operation, const isa::Access& access, const isa::Region& region);

    const Config config_;
    const Paths paths_;
    OperandPort& port_;
    const Receiver receiver_;
    Fifo<SentBurst> bursts_;
    std::uint64_t requests_in_flight_ = 0;
    double link_free_at_ = 0;
};

}  // namespace ascsim::core
