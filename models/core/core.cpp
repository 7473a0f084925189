#include "models/core/core.h"

#include "models/core/monitors.h"

namespace ascsim::core {

Core::Core(const sc_core::sc_module_name& name, Environment& environment, std::uint32_t index,
           const UnitFactory& make_unit, std::shared_ptr<Numbering> numbering)
    : sc_module(name),
      spec_(environment.spec),
      index_(index),
      numbering_(std::move(numbering)),
      scalar_("scalar", environment, *numbering_, index, Scalar::Config(spec_)),
      flags_("flags", environment, *numbering_, index),
      crossbar_("crossbar"),
      cache_(
          "cache", spec_.scalar,
          spec_.kind_of(index) == CoreKind::Cube ? spec_.scalar.cube_cache_size_bytes : spec_.scalar.cache_size_bytes,
          environment.clock) {
    wire(scalar_.memory, crossbar_.in);
    wire(scalar_.cache, cache_.in);
    wire(cache_.out, crossbar_.in);
    for (std::size_t i = 0; i < kPipes; ++i) {
        const auto pipe = static_cast<Pipe>(i);
        if (scalar_.queue(pipe) == nullptr) {
            continue;
        }
        queues_[i] = std::make_unique<PipeQueue>((std::string(unit_name(pipe)) + "_queue").c_str(), environment, flags_,
                                                 scalar_.window(), index, pipe);
        scalar_.connect(pipe, *queues_[i]);
        wire(*scalar_.queue(pipe), queues_[i]->in);
        if (pipe != Pipe::S) {
            add_unit({unit_name(pipe), environment, index, pipe}, make_unit);
        }
    }
    for (std::size_t i = 0; i < kSpaces; ++i) {
        const auto space = static_cast<Space>(i);
        if (spec_.owner_of(index, space) == static_cast<int>(index)) {
            memories_[i] = std::make_unique<memory::BankedMemory>(key_of(space), spec_.memory(space), space, index,
                                                                  environment.clock, environment.observers);
            wire(crossbar_.out(space), memories_[i]->in);
        }
    }
}

void Core::add_unit(const UnitSlot& slot, const UnitFactory& make_unit) {
    CommandInitiatorSocket& queue = queues_[index_of(slot.pipe)]->out;
    Unit& unit = *units_.emplace_back(make_unit(slot));
    wire(unit.memory, crossbar_.in);
    if (unit.takes == Unit::Takes::AllInstructions) {
        wire(queue, unit.commands);
        return;
    }
    const std::string name = slot.name;
    Unit& model =
        *units_.emplace_back(make_model_unit({(name + "_model").c_str(), slot.environment, slot.core, slot.pipe}));
    Dispatcher& dispatcher = *dispatchers_.emplace_back(std::make_unique<Dispatcher>((name + "_dispatcher").c_str()));
    wire(model.memory, crossbar_.in);
    wire(queue, dispatcher.in);
    wire(dispatcher.plain, unit.commands);
    wire(dispatcher.rest, model.commands);
}

void Core::connect(Core& neighbour) {
    for (std::size_t i = 0; i < kSpaces && &neighbour != this; ++i) {
        const auto space = static_cast<Space>(i);
        if (spec_.owner_of(index_, space) == static_cast<int>(neighbour.index_)) {
            wire(crossbar_.out(space), neighbour.local_memory(memory_of(space))->in);
        }
    }
}

void Core::start_block(const isa::Block& block, Cycle start, std::function<void()> kernel, std::function<void()> done) {
    flags_.reset_for_block();
    if (memory::BankedMemory* results = local_memory(Space::L0C)) {
        results->reset_unit_flags();
    }
    scalar_.start_block(block, start, std::move(kernel), std::move(done));
}

}  // namespace ascsim::core
