#include "models/analysis/bound.h"

#include <algorithm>

namespace ascsim::analysis {
namespace {

constexpr double kLatencyBound = 0.5;

const char* resource_of(Pipe pipe) {
    return pipe == Pipe::S ? "scalar" : pipe == Pipe::V ? "vector" : pipe == Pipe::M ? "cube" : name_of(pipe);
}

}  // namespace

Bound bound_of(const LaunchFigures& figures, const ChipSpec& spec) {
    Bound bound;
    const auto add_memory = [&](const char* name, std::uint64_t bytes, double gb_per_s) {
        bound.limits.push_back(
            {name, static_cast<Cycle>(static_cast<double>(bytes) / spec.bytes_per_cycle(gb_per_s)), true});
    };
    add_memory("HBM", figures.hbm_read_bytes + figures.hbm_write_bytes, spec.hbm.bandwidth_gb_per_s);
    add_memory("L2", figures.l2_bytes, spec.l2.bandwidth_gb_per_s);
    for (std::size_t index = 0; index < kPipes; ++index) {
        const auto pipe = static_cast<Pipe>(index);
        Cycle most = 0;
        for (const CoreFigures& core : figures.cores) {
            // The scalar unit cannot overlap its loads, so they are part of its work. A block's start is not.
            const PipeFigures& times = core.pipes[index];
            const Cycle rest = pipe == Pipe::S ? core.blocks * spec.scalar.start_cycles : times.in(State::Memory);
            most = std::max(most, times.busy() - std::min(rest, times.busy()));
        }
        if (most != 0) {
            bound.limits.push_back({resource_of(pipe), most});
        }
    }
    std::stable_sort(bound.limits.begin(), bound.limits.end(),
                     [](const Limit& a, const Limit& b) { return a.cycles > b.cycles; });
    bound.fraction = std::min(
        1.0, static_cast<double>(bound.limits[0].cycles) / static_cast<double>(std::max<Cycle>(1, figures.cycles())));
    bound.name = bound.fraction < kLatencyBound ? "latency" : bound.limits[0].name;
    return bound;
}

}  // namespace ascsim::analysis
