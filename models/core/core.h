// One core, built from the platform: coupled, or the cube or vector half of a split one.
#pragma once

#include "models/core/dispatcher.h"
#include "models/core/scalar/scalar.h"
#include "models/core/sync/pipe_queue.h"
#include "models/core/unit.h"
#include "models/memory/banked_memory.h"
#include "models/memory/crossbar.h"
#include "models/memory/scalar_cache.h"

namespace ascsim::core {

class Core : public sc_core::sc_module {
public:
    // The cores of a chip share one numbering.
    Core(const sc_core::sc_module_name& name, Environment& environment, std::uint32_t index,
         const UnitFactory& make_unit = make_model_unit,
         std::shared_ptr<Numbering> numbering = std::make_shared<Numbering>());

    // Bind this to L2, or to any other global memory.
    memory::InitiatorSocket& gm() { return crossbar_.out(Space::GM); }
    // Gives this core the memories of a neighbour that it can reach.
    void connect(Core& neighbour);

    void start_block(const isa::Block& block, Cycle start, std::function<void()> kernel, std::function<void()> done);

    Scalar& scalar() { return scalar_; }
    Flags& flags() { return flags_; }
    const PipeQueue* queue(Pipe pipe) const { return queues_[index_of(pipe)].get(); }
    memory::BankedMemory* local_memory(Space space) { return memories_[index_of(space)].get(); }

private:
    void add_unit(const UnitSlot& slot, const UnitFactory& make_unit);

    const ChipSpec& spec_;
    const std::uint32_t index_;
    const std::shared_ptr<Numbering> numbering_;
    Scalar scalar_;
    Flags flags_;
    memory::Crossbar crossbar_;
    memory::ScalarCache cache_;
    std::array<std::unique_ptr<PipeQueue>, kPipes> queues_;
    std::vector<std::unique_ptr<Unit>> units_;
    std::vector<std::unique_ptr<Dispatcher>> dispatchers_;
    std::array<std::unique_ptr<memory::BankedMemory>, kSpaces> memories_;
};

}  // namespace ascsim::core
