// Prices what a launch does in joules, from the platform's energy keys. It is a rough model, for comparing designs.
#pragma once

#include <array>

#include "models/isa/micro_trace.h"

namespace ascsim::analysis {

enum class EnergyPart : std::uint8_t { Cube, Vector, Scalar, UB, L1, L0, L2, Hbm, Leakage, Count };
using Picojoules = std::array<double, index_of(EnergyPart::Count)>;

const char* key_of(EnergyPart part);

// Each call adds to the parts, and returns what it has added.
class EnergyMeter {
public:
    explicit EnergyMeter(const ChipSpec& spec);

    void reset() { parts_ = {}; }
    const Picojoules& parts() const { return parts_; }

    double instruction(const isa::Ticket& ticket);
    double micro_operations(const isa::MicroTrace& trace);
    double scalar_work(Cycle cycles);
    double hbm_traffic(std::uint64_t bytes);
    double leakage(Cycle cycles);

private:
    double add(EnergyPart part, double picojoules);
    double access(Space space, double bytes);
    double product(const isa::Ticket& ticket);

    const ChipSpec& spec_;
    std::array<double, kSpaces> per_byte_{};
    Picojoules parts_{};
};

}  // namespace ascsim::analysis
