#include "models/chip/chip.h"

#include "models/core/monitors.h"

namespace ascsim::chip {

Chip::Chip(const sc_core::sc_module_name& name, core::Environment& environment, const core::UnitFactory& make_unit)
    : sc_module(name),
      l2_("l2", environment.spec, environment.clock, environment.observers),
      cross_core_("cross_core", environment, *numbering_),
      scheduler_("scheduler", environment, cross_core_),
      streams_("streams", environment, scheduler_) {
    const ChipSpec& spec = environment.spec;
    for (std::uint32_t index = 0; index < spec.core_count(); ++index) {
        std::string core_name = spec.core_name(index);
        std::replace(core_name.begin(), core_name.end(), '.', '_');
        core::Core& core = *cores_.emplace_back(
            std::make_unique<core::Core>(core_name.c_str(), environment, index, make_unit, numbering_));
        core::wire(core.gm(), l2_.in);
        scheduler_.add_core(core);
        cross_core_.add_core(core.flags());
        for (std::uint32_t other = index - index % spec.cores_per_group(); other < index; ++other) {
            core.connect(*cores_[other]);
            cores_[other]->connect(core);
        }
    }
}

}  // namespace ascsim::chip
