// The cores, their shared L2, the schedulers and the cross-core flags. Global memory is outside.
#pragma once

#include "models/chip/stream_scheduler.h"
#include "models/memory/l2_cache.h"

namespace ascsim::chip {

class Chip : public sc_core::sc_module {
public:
    Chip(const sc_core::sc_module_name& name, core::Environment& environment,
         const core::UnitFactory& make_unit = core::make_model_unit);

    // Bind this to the HBM, or to any other global memory.
    memory::InitiatorSocket& gm() { return l2_.out; }

    // Call once the simulation has started, from a process or between runs.
    void launch(Kernel kernel) { scheduler_.start(std::move(kernel)); }
    memory::L2Cache& l2() { return l2_; }
    core::Numbering& numbering() { return *numbering_; }
    BlockScheduler& scheduler() { return scheduler_; }
    StreamScheduler& streams() { return streams_; }
    const std::vector<std::unique_ptr<core::Core>>& cores() const { return cores_; }

private:
    const std::shared_ptr<core::Numbering> numbering_ = std::make_shared<core::Numbering>();
    memory::L2Cache l2_;
    CrossCoreSync cross_core_;
    BlockScheduler scheduler_;
    StreamScheduler streams_;
    std::vector<std::unique_ptr<core::Core>> cores_;
};

// Who waits for what, when the event queue has run dry with blocks unfinished.
isa::Fault explain_deadlock(const Chip& chip, const ChipSpec& spec, std::uint32_t blocks);

}  // namespace ascsim::chip
