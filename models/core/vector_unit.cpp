#include "models/core/vector_unit.h"

#include "models/core/vector_function.h"

namespace ascsim::core {
namespace {

Cycle latency_beyond_add(VectorClass kind, const ChipSpec::VectorFunction& spec) {
    const Cycle latency = kind < VectorClass::Transcendental16 ? 0
                          : kind <= VectorClass::Divide32      ? spec.transcendental_latency_cycles
                          : kind <= VectorClass::BlockReduce32 ? spec.reduce_latency_cycles
                                                               : 0;
    return latency - std::min(latency, spec.simple_latency_cycles);
}

}  // namespace

class VectorUnit::Functions : private FunctionEngine::Unit {
public:
    explicit Functions(VectorUnit& unit) : engine(unit.environment_, unit.core_, *this), unit_(unit) {}

    FunctionEngine engine;

private:
    void move(const isa::Ticket& ticket, const isa::Access& access, std::uint8_t* data) override {
        unit_.transaction_.prepare(access.writes(), access.space, access.region, data, unit_.core_).untimed = true;
        unit_.transport(ticket, 0);
    }

    // The engine has already found the conflicts among its own accesses, so the memory sees one dense stream.
    Cycle serve(const isa::Ticket& ticket, const isa::Access& access) override {
        streams_[0] = {0, 32, isa::kRegisterBytes, 0xff, access.writes()};
        auto& request = unit_.transaction_.prepare(access.writes(), access.space, access.region, nullptr, unit_.core_);
        request.streams = &streams_;
        request.repeats = ceil_div(access.region.bytes(), isa::kRegisterBytes);
        return unit_.transport(ticket, 0);
    }

    void wait_until(Cycle cycle) override { unit_.sleep_until(cycle); }

    VectorUnit& unit_;
    std::vector<isa::Stream> streams_{1};
};

VectorUnit::VectorUnit(const sc_core::sc_module_name& name, const UnitSlot& slot) : ModelUnit(name, slot) {}

VectorUnit::~VectorUnit() = default;

ModelUnit::Price VectorUnit::price(const isa::Ticket& ticket) const {
    if (ticket.definition->engine == isa::Engine::Transfer) {
        return ModelUnit::price(ticket);
    }
    const isa::Work& work = ticket.description.work;
    double per_repeat = spec_.vector.cycles_per_repeat[index_of(work.vector_class)];
    Cycle latency = spec_.vector.latency_cycles;
    if (spec_.has(Feature::Reg)) {
        // Every execute port does the lane-wise classes, but a repeat still has to be stored.
        if (work.vector_class <= VectorClass::Divide32) {
            per_repeat = std::max(per_repeat / static_cast<double>(spec_.vector_function.execute_ports),
                                  std::min(per_repeat, 1.0));
        }
        latency += latency_beyond_add(work.vector_class, spec_.vector_function);
    }
    return {static_cast<double>(spec_.vector.startup_cycles), static_cast<double>(work.repeats) * per_repeat, latency};
}

ModelUnit::Timing VectorUnit::perform(isa::Ticket& ticket) {
    if (ticket.instruction.opcode != isa::kVectorFunction) {
        const Timing timing = ModelUnit::perform(ticket);
        // On a register-based unit each call is a vector function, and one of those runs at a time.
        return {spec_.has(Feature::Reg) ? timing.finished : timing.released, timing.finished};
    }
    if (!functions_) {
        functions_ = std::make_unique<Functions>(*this);
    }
    sleep_until(environment_.clock.now() + spec_.vector_function.startup_cycles);
    // The function sees the results of all earlier vector instructions.
    data_path_.end_all();
    functions_->engine.run(ticket);
    const Cycle end = environment_.clock.now() + spec_.vector_function.drain_cycles;
    return {end, end};
}

}  // namespace ascsim::core
