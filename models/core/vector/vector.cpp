#include "models/core/vector/vector.h"

#include "models/core/vector/function_engine.h"
#include "models/core/vector/simt/simt_engine.h"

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

Vector::Vector(const sc_core::sc_module_name& name, const UnitSlot& slot, const Config& config, DataPolicy* policy)
    : Unit(name, Takes::AllInstructions),
      config_(config),
      environment_(slot.environment),
      core_(slot.core),
      policy_(policy),
      port_(slot, memory, policy),
      dma_(config.dma, config.paths, port_),
      sequencer_("sequencer", slot, commands, port_, &dma_, [this](Command& command) {
          return command.ticket.instruction.opcode == isa::kVectorFunction ? run_function(command)
                                                                           : perform(command.ticket);
      }) {}

Vector::~Vector() = default;

Cost Vector::cost_of(const isa::Ticket& ticket) const {
    const isa::Work& work = ticket.description.work;
    if (ticket.definition->engine == isa::Engine::Transfer) {
        return config_.paths.cost_of(work);
    }
    const double repeats_at_once = static_cast<double>(config_.bytes_per_cycle) / isa::kRegisterBytes;
    double per_repeat = config_.cycles_per_repeat[index_of(work.vector_class)] / repeats_at_once;
    Cycle latency = config_.latency_cycles;
    if (config_.register_based) {
        // Every execute port does the lane-wise classes, and a fused call has neither a start nor a loop of its own.
        if (work.vector_class <= VectorClass::Divide32) {
            per_repeat /= static_cast<double>(config_.functions.execute_ports);
            if (ticket.fusion.follows) {
                return {0, static_cast<double>(work.repeats) * per_repeat,
                        latency_beyond_add(work.vector_class, config_.functions)};
            }
            per_repeat = std::max(per_repeat, config_.loop_cycles_per_repeat / repeats_at_once);
        }
        latency += latency_beyond_add(work.vector_class, config_.functions);
    }
    return {static_cast<double>(config_.startup_cycles), static_cast<double>(work.repeats) * per_repeat, latency};
}

std::optional<Timing> Vector::perform(isa::Ticket& ticket) {
    Operation operation = port_.begin(ticket, cost_of(ticket));
    operation.holds_unit = config_.register_based;
    return dma_.run(std::move(operation));
}

Timing Vector::run_function(Command& command) {
    if (command.body.target<isa::SimtCall>() != nullptr) {
        if (!warps_) {
            warps_ = std::make_unique<SimtEngine>(environment_, core_, memory, port_);
        }
        port_.complete_all();
        const Cycle end = warps_->run(command.ticket, *std::exchange(command.body, nullptr).target<isa::SimtCall>());
        return {end, end};
    }
    if (!engine_) {
        engine_ = std::make_unique<FunctionEngine>(environment_, core_, port_, policy_);
    }
    port_.sleep_until(port_.now() + config_.functions.startup_cycles);
    // The function sees the results of all earlier vector instructions.
    port_.complete_all();
    engine_->run(command);
    const Cycle end = port_.now() + config_.functions.drain_cycles;
    return {end, end};
}

}  // namespace ascsim::core
