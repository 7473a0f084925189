// The numbers by which observers know instructions, and the sets that waits waited for. A chip's cores share them.
#pragma once

#include <csignal>
#include <vector>

#include "models/isa/observer.h"

namespace ascsim::core {

class Numbering {
public:
    std::uint64_t next_serial() {
        if (++serials_ == break_at_) {
            std::raise(SIGTRAP);
        }
        return serials_;
    }
    // Raises SIGTRAP, on the kernel's own stack, when this serial is handed out.
    void break_at(std::uint64_t serial) { break_at_ = serial; }

    // A sync point is used again once all its acquirers have come.
    isa::SyncPoint open(std::uint32_t acquirers);
    void acquired(isa::SyncPoint point);

private:
    std::uint64_t serials_ = 0;
    std::uint64_t break_at_ = 0;
    std::vector<std::uint32_t> remaining_;
    std::vector<isa::SyncPoint> free_;
};

}  // namespace ascsim::core
