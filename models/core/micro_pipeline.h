// When each micro-operation of a vector function runs. They enter a window in order and leave it out of order:
// each takes the first cycles, after its operands, that older ones have left free on a port and in UB's banks.
// Registers are renamed, so only true dependences count; UB addresses are not tracked at all. Plain C++.
#pragma once

#include <array>
#include <vector>

#include "models/isa/micro_op_traits.h"
#include "models/isa/observer.h"

namespace ascsim::core {

struct MicroTiming {
    Cycle started = 0;
    Cycle finished = 0;
    std::uint32_t busy = 0;  // cycles for which it keeps its port
    isa::MicroEvent::Lane lane = isa::MicroEvent::Lane::Execute;
    std::uint8_t port = 0;
};

class MicroPipeline {
public:
    explicit MicroPipeline(const ChipSpec& spec);

    void begin(Cycle now);
    // `runs` are the bytes of an access, which starts no earlier than `not_before`.
    MicroTiming schedule(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle not_before);

    // No later micro-operation starts before this.
    Cycle front() const { return front_ / kTicks; }
    Cycle end() const { return std::max(end_, front()); }
    Cycle bank_stalls() const { return bank_stalls_; }

private:
    static constexpr Cycle kTicks = 240;  // the front end counts in fractions of a cycle
    static constexpr unsigned kPorts = 4;
    // The first resource of each kind. A special-function unit stands behind each execute port.
    enum Resource : std::uint8_t {
        kLoad = 0,
        kStore = kPorts,
        kExecute = 2 * kPorts,
        kSpecial = 3 * kPorts,
        kMemory = 4 * kPorts,
        kResources = 5 * kPorts,
    };

    // 64 cycles of reservations.
    struct Page {
        Cycle number = UINT64_MAX;
        std::uint64_t busy[kResources] = {};  // a bit per cycle
        std::uint64_t banks[64] = {};         // a bit per bank
    };
    // The 64 cycles from `first` on.
    struct View {
        Page& low;
        Page& high;
        unsigned shift;

        std::uint64_t openings(unsigned resource, std::uint32_t cycles) const;
        void reserve(unsigned resource, unsigned offset, std::uint32_t cycles) const;
        std::uint64_t& banks(unsigned offset) const {
            return (shift + offset < 64 ? low : high).banks[(shift + offset) % 64];
        }
    };
    struct Cost {
        std::uint32_t port_cycles = 1;
        std::uint32_t special_cycles = 0;
        Cycle latency = 0;
        bool single = false;  // only the first port has the hardware
    };
    struct RegisterTimes {
        Cycle ready = 0;
        Cycle loaded = 0;  // when the last load into it started
        Cycle stored = 0;  // when the last store from it left its port
    };
    struct BankUse {
        std::uint64_t banks = 0;
        std::uint32_t cycles = 1;
    };

    Page& page(Cycle number);
    View view(Cycle first) { return {page(first / 64), page(first / 64 + 1), static_cast<unsigned>(first % 64)}; }
    Cost cost_of(const isa::MicroForm& form) const;
    Cost lanewise_cost(const isa::MicroForm& form) const;
    BankUse bank_use(isa::MicroRuns runs, bool writes) const;
    void occupy_window(Cycle until);
    MicroTiming place_execute(Cycle ready, const Cost& cost);
    MicroTiming place_access(Cycle ready, bool stores, const Cost& cost, BankUse use);
    MicroTiming vector_access(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle ready);
    MicroTiming scalar_operation(const isa::MicroRecord& record, Cycle ready);

    const ChipSpec::VectorFunction spec_;
    const MemorySpec ub_;
    const Cycle dispatch_ticks_;
    const Cycle scalar_ticks_;
    std::array<std::uint32_t, index_of(VectorClass::Count)> rates_{};
    std::vector<std::uint8_t> bank_of_block_;
    std::vector<std::uint64_t> banks_of_page_;  // 0 where its blocks conflict with each other

    std::array<Page, 32> pages_;
    std::vector<RegisterTimes> registers_;
    std::vector<Cycle> window_;  // when each entry becomes free; a heap, the earliest first
    Cycle front_ = 0;
    Cycle end_ = 0;
    Cycle scalar_free_ = 0;
    Cycle bank_stalls_ = 0;
    Cycle done_[isa::kAccessClasses] = {};
    Cycle held_until_[isa::kAccessClasses] = {};
};

}  // namespace ascsim::core
