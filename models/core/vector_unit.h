// The vector unit: a repeat of 256 bytes takes the cycles of its cost class, or longer if UB's banks conflict.
#pragma once

#include "models/core/model_unit.h"

namespace ascsim::core {

class VectorUnit : public ModelUnit {
public:
    using ModelUnit::ModelUnit;

private:
    Price price(const isa::Ticket& ticket) const override {
        if (ticket.definition->engine == isa::Engine::Transfer) {
            return ModelUnit::price(ticket);
        }
        const isa::Work& work = ticket.description.work;
        return {static_cast<double>(spec_.vector.startup_cycles),
                static_cast<double>(work.repeats) * spec_.vector.cycles_per_repeat[index_of(work.vector_class)],
                spec_.vector.latency_cycles};
    }
};

}  // namespace ascsim::core
