// Where the pointers of SIMT threads lead, and the moving of their bytes: through DMI, or else lane by lane through the
// socket.
#pragma once

#include "models/core/operand_port.h"
#include "models/isa/simt_run.h"

namespace ascsim::core {

class ThreadMemory {
public:
    ThreadMemory(const ChipSpec& spec, memory::InitiatorSocket& socket, OperandPort& port, std::uint32_t core)
        : spec_(spec), socket_(socket), port_(port), core_(core) {}

    struct Lanes {
        isa::LaneMask gm = 0;
        isa::LaneMask ub = 0;
        isa::LaneMask own = 0;  // the thread's variables, and constants
        isa::LaneMask stray = 0;
        std::uint64_t addresses[isa::kWarpSize];
    };

    void begin(const isa::Ticket& ticket, const isa::SimtCall& call);
    void locate(const std::uint64_t* pointers, isa::LaneMask lanes, std::uint32_t bytes, Lanes& found) const;
    // Address 0, or null without DMI.
    const std::uint8_t* bytes_of(Space space);
    // Each lane's result is what memory held.
    void move(const isa::WarpEvent& access, const std::uint64_t* expected, std::uint64_t* results);

    // Changes with every write to UB or GM, if both announce their writes.
    bool announces_writes() const { return ports_[0].writes != nullptr && ports_[1].writes != nullptr; }
    std::uint64_t version() const { return ports_[0].writes->count() + ports_[1].writes->count(); }
    void sleep_until_written();

private:
    struct Port {
        std::uint8_t* bytes = nullptr;
        memory::Leases* leases = nullptr;
        memory::WriteSignal* writes = nullptr;
    };

    Port& port_of(Space space) { return ports_[space == Space::GM ? 0 : 1]; }
    void update(const isa::WarpEvent& access, std::uint32_t lane, std::uint64_t expected, std::uint64_t& result);

    const ChipSpec& spec_;
    memory::InitiatorSocket& socket_;
    OperandPort& port_;
    const std::uint32_t core_;
    const isa::Ticket* ticket_ = nullptr;
    const isa::SimtCall* call_ = nullptr;
    std::array<Port, 2> ports_;
};

}  // namespace ascsim::core
