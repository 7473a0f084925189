// The rules that one instruction breaks by itself: `alignment`, `bounds`, `overlap`, `parameter`,
// and with the allocators' events `capacity` and use after free.
#pragma once

#include <map>

#include "models/isa/observer.h"

namespace ascsim::check {

class Operands {
public:
    Operands(const ChipSpec& spec, isa::FaultLog& faults) : spec_(spec), faults_(faults), cores_(spec.core_count()) {}

    void allocated(isa::Interval bytes) { allocations_[bytes.begin] = bytes.end; }
    void freed(isa::Interval bytes) { allocations_.erase(bytes.begin); }
    void block_began(std::uint32_t core, const isa::Block& block) { cores_[core] = {block.shape, {}}; }
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event);
    void issued(const isa::Ticket& ticket);
    // For the accesses that execution has added.
    void finished(const isa::Ticket& ticket);

private:
    struct Freed {
        isa::SourceId source = 0;
        isa::Interval bytes;
    };
    struct CoreState {
        isa::KernelShape shape;
        std::vector<Freed> freed;  // by Operand::buffer; empty bytes while it is in use
    };

    void report(const isa::Ticket& ticket, isa::Rule rule, const std::string& message, std::string fix,
                std::vector<isa::Fault::Note> related = {});
    void check_operand(const isa::Ticket& ticket, unsigned index);
    bool check_bounds(const isa::Ticket& ticket, const isa::Access& access);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<CoreState> cores_;
    std::map<std::uint64_t, std::uint64_t> allocations_;  // ends by beginning
};

}  // namespace ascsim::check
