// What our units have in common: transport calls that decide an instruction's time, and its execution.
// A unit starts one instruction at a time; their latencies overlap, and they finish in order.
#pragma once

#include "models/core/data_path.h"
#include "models/core/unit.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class ModelUnit : public Unit, public CommandTarget, public memory::Initiator {
public:
    SC_HAS_PROCESS(ModelUnit);
    ModelUnit(const sc_core::sc_module_name& name, const UnitSlot& slot);

protected:
    // An instruction's own cost, with memories that never hold it up.
    struct Price {
        double startup = 0;
        double work = 0;
        Cycle latency = 0;
    };
    struct Timing {
        Cycle released = 0;
        Cycle finished = 0;
    };

    // The default is a transfer along the instruction's path.
    virtual Price price(const isa::Ticket& ticket) const;
    // Runs in the unit's thread and may wait.
    virtual Timing perform(isa::Ticket& ticket);

    // Sends `transaction_` as prepared, arriving at `when`, and returns when it is done.
    Cycle transport(const isa::Ticket& ticket, Cycle when);
    void sleep_until(Cycle cycle);

    Environment& environment_;
    const ChipSpec& spec_;
    const std::uint32_t core_;
    DataPath data_path_;
    memory::Transaction transaction_;

private:
    struct SentBurst {
        double answered;
        std::uint64_t requests;
    };
    // One instruction's progress through its transactions.
    struct Pass {
        isa::Ticket& ticket;
        const Shadow* shadow;  // carries the bytes when DMI does not
        Cycle start = 0;
        Cycle banks_done = 0;
        double next_burst = 0;
        double gm_done = 0;
        bool streams_sent = false;
        double work = 0;
        Cycle collisions = 0;
    };

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override;
    void run();
    void retire();

    memory::Burst::Request& prepare(const Pass& pass, const isa::Access& access, const isa::Region& region);
    Cycle pass_unit_flags(const isa::Ticket& ticket, const Price& cost, Cycle start);
    void access_memory(Pass& pass, const isa::Access& access);
    void send_bursts(Pass& pass, const isa::Access& access, const isa::Region& region);
    void send_burst(Pass& pass, const isa::Access& access, const isa::Region& region);
    Cycle flow_into_l1(const Pass& pass, std::uint64_t bytes, double arrival, double duration);
    void move_untimed(const Pass& pass, const isa::Access& access);
    void execute_in_shadow(const Pass& pass);

    const unsigned rank_;
    Command* next_ = nullptr;
    Fifo<std::pair<Command*, Cycle>> finishing_;
    Fifo<SentBurst> bursts_;
    std::uint64_t requests_in_flight_ = 0;
    double link_free_at_ = 0;
    sc_core::sc_event arrived_;
    sc_core::sc_event due_;
};

}  // namespace ascsim::core
