// Converts between cycles and SystemC time. Nothing toggles: processes sleep until the cycle that they need.
#pragma once

#include <algorithm>
#include <systemc>
#include <type_traits>

#include "models/spec/divisor.h"
#include "models/spec/names.h"

namespace ascsim::memory {

class Clock {
public:
    explicit Clock(double mhz)
        : period_(std::max<std::uint64_t>(1, sc_core::sc_time(1 / mhz, sc_core::SC_US).value())),
          now_(&sc_core::sc_time_stamp()) {}

    Cycle now() const {
        if (tick() != known_tick_) {
            known_tick_ = tick();
            known_cycle_ = period_.quotient(known_tick_);
        }
        return known_cycle_;
    }
    sc_core::sc_time duration(Cycle cycles) const { return ticks(cycles * period_.value()); }
    Cycle cycles_in(const sc_core::sc_time& delay) const {
        return delay.value() == 0 ? 0 : period_.quotient(delay.value() - 1) + 1;
    }

    // The delay that annotates `cycle`, and the cycle that a delay annotates.
    sc_core::sc_time delay_to(Cycle cycle) const {
        const Cycle current = now();
        return duration(cycle > current ? cycle - current : 0);
    }
    Cycle cycle_of(const sc_core::sc_time& delay) const { return now() + cycles_in(delay); }

    // How long a process sleeps to act in `cycle`. Within a cycle lower ranks act first, so ties never
    // depend on the SystemC kernel.
    sc_core::sc_time sleep_to(Cycle cycle, unsigned rank) const {
        const std::uint64_t target = tick_of(cycle, rank);
        return ticks(target > tick() ? target - tick() : 0);
    }

    // Time in steps of SystemC's resolution.
    std::uint64_t tick() const { return now_->value(); }
    std::uint64_t tick_of(Cycle cycle, unsigned rank) const {
        return cycle * period_.value() + std::min<std::uint64_t>(rank, period_.value() - 1);
    }
    // As sc_time::from_value, which is a call into the library, and which every transaction would make several times.
    static sc_core::sc_time ticks(std::uint64_t count) {
        using Value = sc_core::sc_time::value_type;
        static_assert(std::is_standard_layout_v<sc_core::sc_time> && sizeof(sc_core::sc_time) == sizeof(Value));
        sc_core::sc_time time;
        *reinterpret_cast<Value*>(&time) = count;
        return time;
    }

private:
    Divisor period_;
    const sc_core::sc_time* now_;  // the kernel's own variable
    mutable std::uint64_t known_tick_ = 0;
    mutable Cycle known_cycle_ = 0;
};

}  // namespace ascsim::memory
