// The compiler of a register-based vector unit fuses the loops of neighbouring lane-wise calls that have the same
// length, and keeps in registers what they share. Any other instruction between two calls parts them.
#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "models/isa/sync_record.h"
#include "models/isa/ticket.h"

namespace ascsim::core {

class Fusion {
public:
    // Both in program order. The vendor writes its library with registers, where ours makes a call for each step, and a
    // barrier between those.
    void visit(const isa::SyncRecord& sync) {
        if (sync.opcode != isa::kPipeBarrier || sync.pipe != Pipe::V || !is_in_library(sync.site)) {
            repeats_ = 0;
        }
    }
    // Fills in `ticket.fusion`.
    void visit(isa::Ticket& ticket, bool enabled) {
        const isa::Work& work = ticket.description.work;
        const bool lanewise = ticket.definition->engine == isa::Engine::Vector &&
                              work.vector_class <= VectorClass::Divide32 && !ticket.description.streams.empty();
        const std::uint64_t repeats = lanewise && (enabled || is_in_library(ticket.site)) ? work.repeats : 0;
        ticket.fusion = {repeats != 0 && repeats == repeats_};
        repeats_ = repeats;
        if (!ticket.fusion.follows) {
            held_.clear();
        }
        for (std::size_t i = isa::kMaxOperands; i-- != 0 && repeats != 0;) {
            const isa::Operand& operand = ticket.instruction.operands[i];
            if (std::find(held_.begin(), held_.end(), operand.address) != held_.end()) {
                ticket.fusion.in_registers |= 1U << i;
            } else if (operand.space == Space::UB && held_.size() < held_.capacity()) {
                held_.push_back(operand.address);
            }
        }
    }

private:
    static bool is_in_library(const AscsimSite* site) { return site != nullptr && site->in_library != 0; }

    std::uint64_t repeats_ = 0;                                // of the loop that is open, or 0
    boost::container::static_vector<std::uint64_t, 16> held_;  // addresses of the tensors that it has in registers
};

}  // namespace ascsim::core
