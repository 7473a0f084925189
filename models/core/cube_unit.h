// The cube: each pair of input fractals takes the cycles of its type.
#pragma once

#include "models/core/model_unit.h"

namespace ascsim::core {

class CubeUnit : public ModelUnit {
public:
    using ModelUnit::ModelUnit;

private:
    Price price(const isa::Ticket& ticket) const override {
        const isa::Work& work = ticket.description.work;
        return {static_cast<double>(spec_.cube.startup_cycles),
                static_cast<double>(work.repeats) * spec_.cube.cycles_per_fractal[index_of(work.cube_class)],
                spec_.cube.latency_cycles};
    }
};

}  // namespace ascsim::core
