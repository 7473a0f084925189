// What the pin adapters share. In each cycle an adapter drives its inputs, the logic settles, and it samples.
#pragma once

#include <memory>
#include <random>

#include "models/capi/extents.h"
#include "models/cosim/module.h"
#include "models/cosim/violation.h"

namespace ascsim::cosim {

constexpr std::uint64_t kAxiPageBytes = 4096;  // no AXI burst crosses a multiple of this

// What lies behind the memory ports. Its calls may throw a Violation.
class Memories {
public:
    virtual ~Memories() = default;
    // Sees written bytes in the cycle in which they cross the pins.
    virtual void observe_write(const capi::Extent& place, const std::uint8_t* data) = 0;
    // Moves bytes, and returns the cycle in which the memory is done with them.
    virtual Cycle transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) = 0;
};

// Seeded random refusals, delays, reordering and errors.
class BackPressure {
public:
    BackPressure(unsigned percent, std::seed_seq& seed, bool reorders = false, unsigned error_percent = 0)
        : percent_(percent), reorders_(reorders), error_percent_(error_percent), generator_(seed) {}

    bool stalls() { return happens(percent_); }
    bool fails() { return happens(error_percent_); }
    // Which of `count` responses is tried next.
    std::size_t choose(std::size_t count) { return reorders_ ? generator_() % count : 0; }

private:
    bool happens(unsigned percent) { return percent != 0 && generator_() % 100 < percent; }

    unsigned percent_;
    bool reorders_;
    unsigned error_percent_;
    std::minstd_rand generator_;
};

// A ready/valid channel out of the RTL. Checks that an offer stays, unchanged, until it is taken.
class Channel {
public:
    Channel(Module& module, const std::string& prefix)
        : valid_(module.output(prefix + "valid")), ready_(module.input(prefix + "ready")) {}

    // Makes the pin a part of the payload.
    Pin carry(Pin pin);
    void accept(bool ready) const { ready_.drive(ready); }
    // Whether a transfer happens in this cycle.
    bool sample() { return waiting_ || (valid_.high() && !ready_.high()) ? sample_stalled() : valid_.high(); }
    bool waiting() const { return waiting_; }

private:
    bool sample_stalled();

    Pin valid_;
    Pin ready_;
    std::vector<Pin> payload_;
    std::vector<std::uint8_t> offered_;
    bool waiting_ = false;
};

class Port {
public:
    enum class Activity : std::uint8_t { None, Waiting /* for memory */, Transfer };

    Port(std::string name, Space space, bool writes) : name(std::move(name)), space(space), writes(writes) {}
    virtual ~Port() = default;

    virtual void drive(Cycle cycle, BackPressure& pressure) = 0;
    virtual Activity sample(Cycle cycle, Memories& memories) = 0;
    // Whether nothing is offered or outstanding.
    virtual bool quiet() const = 0;
    // Whether some of these bytes have crossed the pins, but have had no response yet.
    virtual bool awaits_response(const isa::Region& /*bytes*/) const { return false; }

    const std::string name;
    const Space space;
    const bool writes;
    bool answered_with_error = false;
};

using Ports = std::vector<std::unique_ptr<Port>>;

// These find ports by the names of the module's pins, and throw UsageError for an incomplete one.
void add_axi_ports(Module& module, Ports& ports, bool needs_resp = false);
void add_sram_ports(Module& module, Ports& ports);

// visit(first, count) for each run of set bits in a strobe.
template <typename Visit>
void for_each_strobed(const std::uint8_t* strobe, unsigned lanes, Visit visit) {
    // The first lane from here on whose bit is not `set`.
    const auto skip = [&](unsigned lane, bool set) {
        for (; lane < lanes; lane = (lane / 32 + 1) * 32) {
            std::uint32_t word = strobe[lane / 32 * std::size_t{4}];
            if (lanes > 16) {
                std::memcpy(&word, strobe + lane / 32 * std::size_t{4}, 4);
            } else if (lanes > 8) {
                word |= std::uint32_t{strobe[1]} << 8U;
            }
            if (const std::uint32_t others = (set ? ~word : word) >> (lane % 32); others != 0) {
                return std::min(lanes, lane + static_cast<unsigned>(__builtin_ctz(others)));
            }
        }
        return lanes;
    };
    for (unsigned first = skip(0, false); first < lanes;) {
        const unsigned end = skip(first, true);
        visit(first, end - first);
        first = skip(end, false);
    }
}

}  // namespace ascsim::cosim
