// The rules that one instruction breaks by itself: `alignment`, `overlap`, `parameter`, and use after free.
#pragma once

#include "models/isa/observer.h"

namespace ascsim::check {

class Operands {
public:
    Operands(const ChipSpec& spec, isa::FaultLog& faults) : spec_(spec), faults_(faults), freed_(spec.core_count()) {}

    void block_began(std::uint32_t core) { freed_[core].clear(); }
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event);
    // The findings of its definition, its alignment and its use of freed tensors.
    void check_operands(const isa::Ticket& ticket);
    void check_overlap(const isa::Ticket& ticket);

private:
    struct Freed {
        isa::SourceId source = 0;
        isa::Interval bytes;
    };

    [[gnu::cold]] void report(const isa::Ticket& ticket, isa::Rule rule, const std::string& message, std::string fix,
                              isa::Severity severity = isa::Severity::Error,
                              std::vector<isa::Fault::Note> related = {});
    bool is_plainly_right(const isa::Ticket& ticket, unsigned index) const;
    void check_operand(const isa::Ticket& ticket, unsigned index);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<std::vector<Freed>> freed_;  // per core, by Operand::buffer; empty bytes while it is in use
};

}  // namespace ascsim::check
