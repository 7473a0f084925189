// The vector unit: a repeat of 256 bytes takes the cycles of its cost class, or longer if UB's banks conflict.
// A vector function holds it until its last micro-operation has finished.
#pragma once

#include "models/core/model_unit.h"

namespace ascsim::core {

class VectorUnit : public ModelUnit {
public:
    VectorUnit(const sc_core::sc_module_name& name, const UnitSlot& slot);
    ~VectorUnit() override;

protected:
    Price price(const isa::Ticket& ticket) const override;
    Timing perform(isa::Ticket& ticket) override;

private:
    class Functions;

    std::unique_ptr<Functions> functions_;  // made for the first vector function
};

}  // namespace ascsim::core
