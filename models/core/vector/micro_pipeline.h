// When each micro-operation of a vector function runs. They enter a window in order and leave it out of order:
// each takes the first cycles, after its operands, that older ones have left free on a port, in UB's banks and for
// writing its result. Registers are renamed, so only true dependences count; UB addresses are not tracked at all.
// Plain C++.
#pragma once

#include <array>
#include <vector>

#include "models/core/vector/micro_costs.h"
#include "models/isa/micro_trace.h"

namespace ascsim::core {

using isa::MicroTiming;

class MicroPipeline {
public:
    explicit MicroPipeline(const ChipSpec& spec);

    void begin(Cycle now);
    // For a micro-operation that does not reach UB.
    void schedule(const isa::MicroRecord& record, MicroTiming& timing);
    // `runs` are the bytes of the access, which starts no earlier than `not_before`.
    void schedule(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle not_before, MicroTiming& timing);

    // No later micro-operation starts before this.
    Cycle front() const { return front_; }
    Cycle end() const { return std::max(end_, front_); }
    Cycle bank_stalls() const { return bank_stalls_; }

private:
    static constexpr Cycle kTicks = 240;  // the front end counts in fractions of a cycle
    // Reservations reach this far beyond the front, and the front waits for one that lies further.
    static constexpr Cycle kAhead = 2048;
    static constexpr std::uint32_t kLongestHold = 512;

    // What is taken in one cycle.
    struct Slot {
        std::uint64_t banks = 0;     // a bit per bank
        std::uint8_t ports[2] = {};  // for loads and for stores, a bit per port
        std::uint8_t execute = 0;    // a bit per port
        std::uint8_t special = 0;    // a special-function unit stands behind each execute port
        std::uint8_t accesses = 0;   // to UB
        std::uint8_t writes = 0;     // to vector registers
        std::uint16_t leaving = 0;   // entries of the window that are free after this cycle
    };
    // Cycles in which a search has found no room. Nothing is ever given back, so the same search skips them.
    struct BusyInterval {
        Cycle begin = 0;
        Cycle end = 0;

        Cycle skip(Cycle ready) {
            if (ready < begin || ready > end) {
                begin = end = ready;
            }
            return end;
        }
    };
    // A form's cost, as the searches need it.
    struct Demand {
        std::uint64_t form = UINT64_MAX;
        MicroCost cost;
        std::uint32_t port_cycles = 0;  // these three are at most kLongestHold
        std::uint32_t special_cycles = 0;
        std::uint32_t write_delay = 0;
        std::uint8_t ports = 0;  // a bit each
        std::uint8_t writes = 0;
        bool unusual = false;  // a sequence, or longer than kLongestHold
        BusyInterval busy;
    };
    struct BankUse {
        std::uint64_t banks = 0;
        std::uint32_t cycles = 1;
    };
    struct AccessSearch {
        std::uint64_t form = UINT64_MAX;
        BankUse use;
        BusyInterval busy;
    };
    struct RegisterTimes {
        Cycle ready = 0;
        Cycle loaded = 0;  // when the last load into it started
        Cycle stored = 0;  // when the last store from it left its port
    };

    Slot& slot(Cycle cycle) { return slots_[cycle % kAhead]; }
    Demand& demand_of(const isa::MicroForm& form);
    void prepare(Demand& demand, const isa::MicroForm& form) const;
    BankUse bank_use(isa::MicroRuns runs, bool writes) const;
    BankUse scattered_bank_use(isa::MicroRuns runs, bool writes) const;

    void advance_to(Cycle cycle);
    Cycle dispatch(const isa::MicroRecord& record, bool takes_entry);
    Cycle within_reach(Cycle ready);
    void occupy_window(Cycle until);
    void complete(const isa::MicroRecord& record, const MicroTiming& timing, bool forwards);

    void execute(Demand& demand, Cycle ready, MicroTiming& timing);
    void hold_front(const MicroCost& cost, MicroTiming& timing);
    unsigned free_ports(const Demand& demand, Cycle start, bool stores, std::uint32_t cycles);
    void vector_access(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle ready, MicroTiming& timing);
    void scalar_operation(const isa::MicroRecord& record, Cycle ready, MicroTiming& timing);

    const ChipSpec& chip_;
    const ChipSpec::VectorFunction spec_;
    const MemorySpec ub_;
    const Cycle dispatch_ticks_;
    const Cycle scalar_ticks_;
    std::vector<std::uint8_t> bank_of_block_;
    std::vector<std::uint64_t> banks_of_page_;  // 0 where its blocks conflict with each other

    std::array<Demand, 64> demands_;  // both are caches
    std::array<AccessSearch, 16> searches_;
    std::array<Slot, kAhead> slots_;
    std::vector<RegisterTimes> registers_;
    Cycle front_ = 0;
    Cycle ticks_ = 0;       // of the front's cycle that are used
    Cycle horizon_ = 0;     // every slot from here on is empty
    Cycle turn_began_ = 0;  // in ticks
    std::uint64_t waiting_ = 0;
    Cycle end_ = 0;
    Cycle scalar_free_ = 0;
    Cycle bank_stalls_ = 0;
    Cycle done_[isa::kAccessClasses] = {};
    Cycle held_until_[isa::kAccessClasses] = {};
};

}  // namespace ascsim::core
