// A unit's side of its memory socket. Transactions decide an instruction's time. Its bytes move through DMI when it
// retires or, if a memory refuses DMI, in those transactions.
#pragma once

#include <bitset>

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

    // Once all its transactions are sent. Records the cycles lost in the banks.
    Timing conclude() const;
};

// Its calls are for the unit's thread, and may wait; complete() alone never does.
class OperandPort : public memory::Initiator {
public:
    OperandPort(const UnitSlot& slot, memory::InitiatorSocket& socket, DataPolicy* policy);

    // Whether all its memories are the core's own banks, which answer at once. It then needs no thread.
    bool never_waits_for(const isa::Ticket& ticket);

    // The steps of an instruction, in their order. A DMA engine reads GM before compute(), and writes it after.
    // Waits for L0C's unit flags, if the instruction uses them. It `produces` results there, or takes them out.
    void pass_unit_flags(isa::Ticket& ticket, const Cost& cost, bool produces);
    // Books the local operands in their banks.
    Operation begin(isa::Ticket& ticket, const Cost& cost);
    void compute(const Operation& operation);
    void complete(const isa::Ticket& ticket);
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
    void report_refusal(const isa::Ticket& ticket, Space space, std::uint64_t address, tlm::tlm_response_status status);
    Holds& holds() { return holds_; }
    const memory::Burst::Response& response() const { return transaction_.burst.response; }

    Cycle now() const { return environment_.clock.now(); }
    void sleep_until(Cycle cycle);

private:
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override;
    memory::VectorOperands vector_operands(const isa::Description& description);
    void book_banks(Operation& operation, const isa::Access& access, bool& streams_sent);

    Environment& environment_;
    memory::InitiatorSocket& socket_;
    const std::uint32_t core_;
    const unsigned rank_;
    DataPath data_path_;
    memory::Transaction transaction_;
    Holds holds_;
    std::optional<std::bitset<kSpaces + 1>> prompt_;  // the spaces whose memories answer at once
    std::vector<isa::Stream> wide_streams_;
};

}  // namespace ascsim::core
