// What stands behind a pipe's queue. Any module with these two sockets can take a unit's place.
#pragma once

#include <functional>
#include <memory>

#include "models/core/command.h"
#include "models/core/environment.h"
#include "models/memory/protocol.h"

namespace ascsim::core {

class DataPolicy;

class Unit : public sc_core::sc_module {
public:
    // A plain instruction reads and writes the bytes that its description lists, and does nothing else.
    enum class Takes : std::uint8_t { PlainInstructions, AllInstructions };

    CommandTargetSocket commands{"commands"};
    memory::InitiatorSocket memory{"memory"};
    // What the unit does not take goes to our own unit, which the core then puts beside it.
    const Takes takes;

protected:
    explicit Unit(const sc_core::sc_module_name& name, Takes taken = Takes::PlainInstructions)
        : sc_module(name), takes(taken) {}
};

// False for a vector function, an atomic write, addresses that come from data, and unit flags.
bool is_plain(const isa::Instruction& instruction, const isa::Description& description);
inline bool is_plain(const isa::Ticket& ticket) { return is_plain(ticket.instruction, ticket.description); }

struct UnitSlot {
    const char* name;  // mte1, mte2, mte3, vector, cube or fixpipe
    Environment& environment;
    std::uint32_t core;
    Pipe pipe;
};

using UnitFactory = std::function<std::unique_ptr<Unit>(const UnitSlot&)>;

// Our own unit for the slot.
std::unique_ptr<Unit> make_model_unit(const UnitSlot& slot);
// Our own units, which leave it to `policy` where and whether bytes are computed.
UnitFactory model_units(std::shared_ptr<DataPolicy> policy);
const char* unit_name(Pipe pipe);

}  // namespace ascsim::core
