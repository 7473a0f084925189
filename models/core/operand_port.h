// A unit's side of its memory socket. Transactions decide an instruction's time. Its bytes move through DMI when it
// retires or, if a memory refuses DMI, in those transactions.
#pragma once

#include "models/core/cost.h"
#include "models/core/data_path.h"
#include "models/core/holds.h"
#include "models/core/unit.h"
#include "models/memory/late_answer.h"

namespace ascsim::core {

// One instruction's progress through its transactions.
struct Operation {
    isa::Ticket& ticket;
    const Cost cost;
    const Cycle start;
    std::unique_ptr<Shadow> shadow;  // carries the bytes when DMI does not
    Cycle banks_done = start;
    Cycle collisions = 0;
    double next_burst = static_cast<double>(start) + cost.startup;  // when the DMA engine can send again
    double gm_done = 0;
    bool holds_unit = false;  // through its latency too

    // Once all its transactions are sent. Records the cycles lost in the banks.
    Timing conclude() const;
};

// Its calls are for the unit's thread, and may wait; complete() alone never does.
class OperandPort : public memory::Initiator {
public:
    OperandPort(const UnitSlot& slot, memory::InitiatorSocket& socket, DataPolicy* policy);

    // Whether all its memories are prompt (memory::Target). It then needs no thread.
    bool never_waits_for(const isa::Ticket& ticket);

    // The steps of an instruction, in their order. A DMA engine reads GM before compute(), and writes it after.
    // Waits for L0C's unit flags, if the instruction uses them. It `produces` results there, or takes them out.
    void pass_unit_flags(isa::Ticket& ticket, const Cost& cost, bool produces);
    // Books the local operands in their banks.
    Operation begin(isa::Ticket& ticket, const Cost& cost);
    void compute(const Operation& operation) {
        if (operation.shadow) {
            compute_in_shadow(operation);
        }
    }
    void complete(const isa::Ticket& ticket);
    // Has a vector function read UB as it is now, and write it at complete_all(). Fails if UB refuses DMI.
    bool begin_in_place(isa::Ticket& function, const execute::MicroCall& call);
    // Lets the results of all earlier instructions show at once.
    void complete_all() { data_path_.end_all(); }

    // Sends a transaction that arrives at `when`, and returns when it is done. `data` is an image of the region's hull.
    Cycle send(const isa::Ticket& ticket, const isa::Access& access, std::uint8_t* data, const memory::Message& message,
               Cycle when = 0);
    // The same, with the operation's own bytes if it carries them.
    Cycle send(const Operation& operation, const isa::Access& access, const memory::Message& message, Cycle when = 0);
    // The same, for a caller that can take the answer late.
    Cycle send(const Operation& operation, const isa::Access& access, const memory::Message& message, Cycle when,
               memory::LateAnswer& late);
    [[gnu::cold]] void report_refusal(const isa::Ticket& ticket, Space space, std::uint64_t address,
                                      tlm::tlm_response_status status);
    Holds& holds() { return holds_; }
    const memory::Burst::Response& response() const { return last_->burst.response; }

    Cycle now() const { return environment_.clock.now(); }
    void sleep_until(Cycle cycle);

private:
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override;
    bool is_prompt(Space space) const { return ((prompt_ >> index_of(space)) & 1U) != 0; }
    void find_prompt_memories();
    void compute_in_shadow(const Operation& operation);
    memory::VectorOperands vector_operands(const isa::Description& description);
    void book_banks(Operation& operation, const isa::Access& access, bool& streams_sent);

    Environment& environment_;
    const std::uint32_t core_;
    const unsigned rank_;
    tlm::tlm_fw_transport_if<memory::MemoryProtocol>* target_ =
        nullptr;                // of the socket, from the first instruction on
    std::uint32_t prompt_ = 0;  // a bit for each space
    const memory::Transaction* last_ = nullptr;
    DataPath data_path_;
    Holds holds_;
    memory::InitiatorSocket& socket_;
    memory::Transaction transaction_;
    std::vector<isa::Stream> wide_streams_;
};

}  // namespace ascsim::core
