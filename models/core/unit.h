// What stands behind a pipe's queue. Any module with these two sockets can take a unit's place.
#pragma once

#include <functional>
#include <memory>

#include "models/core/command.h"
#include "models/core/environment.h"
#include "models/memory/protocol.h"

namespace ascsim::core {

class Unit : public sc_core::sc_module {
public:
    CommandTargetSocket commands{"commands"};
    memory::InitiatorSocket memory{"memory"};

protected:
    explicit Unit(const sc_core::sc_module_name& name) : sc_module(name) {}
};

struct UnitSlot {
    const char* name;  // mte1, mte2, mte3, vector, cube or fixpipe
    Environment& environment;
    std::uint32_t core;
    Pipe pipe;
};

using UnitFactory = std::function<std::unique_ptr<Unit>(const UnitSlot&)>;

// Our own unit for the slot.
std::unique_ptr<Unit> make_model_unit(const UnitSlot& slot);
const char* unit_name(Pipe pipe);

}  // namespace ascsim::core
