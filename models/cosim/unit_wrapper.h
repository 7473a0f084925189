// A unit in front of another one. Both reach memory through the same socket.
#pragma once

#include "models/core/unit.h"

namespace ascsim::cosim {

class UnitWrapper : public core::Unit, public core::CommandTarget, public core::CommandInitiator {
protected:
    UnitWrapper(const sc_core::sc_module_name& name, const core::UnitSlot& slot, const core::UnitFactory& make_inner)
        : Unit(name, Takes::AllInstructions), inner_(make_inner({"inner", slot.environment, slot.core, slot.pipe})) {
        commands.bind(*this);
        to_inner_.bind(*this);
        to_inner_.bind(inner_->commands);
        inner_->memory.bind(memory);
    }

    core::CommandInitiatorSocket to_inner_{"to_inner"};

private:
    std::unique_ptr<core::Unit> inner_;
};

}  // namespace ascsim::cosim
