// Converts between cycles and SystemC time. Nothing toggles: processes sleep until the cycle that they need.
#pragma once

#include <algorithm>
#include <systemc>

#include "models/spec/divisor.h"
#include "models/spec/names.h"

namespace ascsim::memory {

class Clock {
public:
    explicit Clock(double mhz)
        : period_(std::max<std::uint64_t>(1, sc_core::sc_time(1 / mhz, sc_core::SC_US).value())),
          tick_(sc_core::sc_get_time_resolution()),
          now_(&sc_core::sc_time_stamp()) {}

    Cycle now() const { return period_.quotient(now_->value()); }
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
    // The product is inline, and exact below 2^52.
    sc_core::sc_time ticks(std::uint64_t count) const {
        return count == 0          ? sc_core::sc_time()
               : count >> 52U == 0 ? tick_ * static_cast<double>(static_cast<std::int64_t>(count))
                                   : sc_core::sc_time::from_value(count);
    }

private:
    Divisor period_;
    sc_core::sc_time tick_;
    const sc_core::sc_time* now_;  // the kernel's own variable
};

}  // namespace ascsim::memory
