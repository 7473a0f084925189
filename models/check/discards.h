// Bytes that a kernel has declared dead. The scalar unit runs ahead, so they die only when its next instruction for
// MTE2 takes effect: by then that pipe has waited for their last readers.
#pragma once

#include <deque>
#include <vector>

#include "models/isa/observer.h"

namespace ascsim::check {

class Discards {
public:
    explicit Discards(std::size_t cores) : cores_(cores) {}

    void declared(std::uint32_t core, isa::Interval bytes) {
        cores_[core].push_back({bytes, 0});
        used_ = true;
    }

    void issued(const isa::Ticket& ticket) {
        if (!used_) {
            return;
        }
        std::deque<Pending>& pending = cores_[ticket.issuer.core];
        for (auto at = pending.rbegin(); ticket.pipe() == Pipe::MTE2 && at != pending.rend() && at->serial == 0; ++at) {
            at->serial = ticket.issuer.serial;
        }
    }

    // Calls forget(bytes) for those that die with this instruction.
    template <typename Forget>
    void finished(const isa::Ticket& ticket, const Forget& forget) {
        if (!used_) {
            return;
        }
        std::deque<Pending>& pending = cores_[ticket.issuer.core];
        for (; !pending.empty() && pending.front().serial == ticket.issuer.serial; pending.pop_front()) {
            forget(pending.front().bytes);
        }
    }

    void block_began(std::uint32_t core) { cores_[core].clear(); }

private:
    struct Pending {
        isa::Interval bytes;
        std::uint64_t serial;  // 0 until that instruction is issued
    };

    std::vector<std::deque<Pending>> cores_;
    bool used_ = false;  // few kernels do, and the others need not look
};

}  // namespace ascsim::check
