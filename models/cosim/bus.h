// Turns an RTL unit's transfers into transactions on its memory socket.
//
// No other process runs between two calls of settle(). So, in between, the words of local memories can be fetched
// ahead and written together with no visible effect, and they take their time in the banks as one burst.
#pragma once

#include "models/capi/extents.h"
#include "models/core/environment.h"
#include "models/memory/protocol.h"

namespace ascsim::cosim {

// Its calls throw a Violation for an address that no memory holds.
class Bus {
public:
    Bus(const core::Environment& environment, memory::InitiatorSocket& socket, std::uint32_t core)
        : environment_(environment), socket_(socket), core_(core) {}

    // Each returns the cycle in which the memory is done.
    Cycle transfer_burst(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle,
                         const isa::Instruction& instruction);
    Cycle transfer_word(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle);
    // Before the unit lets other processes run. `cycle` is its next.
    void settle(Cycle cycle);

private:
    static constexpr std::size_t kLineBytes = 1024;

    // Bytes that are fetched and not yet used, or written and not yet sent.
    struct Line {
        capi::Extent place;
        std::size_t offset = 0;
        std::array<std::uint8_t, kLineBytes> bytes;
    };
    // The words of one memory and direction since the last settle().
    struct Traffic {
        std::uint64_t address = 0;
        std::uint64_t bytes = 0;
        Cycle since = 0;
        Cycle held_until = 0;  // by the bursts of other units
    };

    void read(const capi::Extent& place, std::uint8_t* data);
    void write(const capi::Extent& place, std::uint8_t* data);
    void send_written();
    void move(bool writes, const capi::Extent& place, std::uint8_t* data);
    Cycle send(Cycle cycle);

    const core::Environment& environment_;
    memory::InitiatorSocket& socket_;
    const std::uint32_t core_;
    memory::Transaction transaction_;
    std::array<Line, 4> fetched_{};
    std::size_t oldest_line_ = 0;
    Line written_{};
    std::array<Traffic, 2 * kSpaces> traffic_{};
};

}  // namespace ascsim::cosim
