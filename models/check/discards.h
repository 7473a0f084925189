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

    void issued(const isa::Issuer& issuer, Pipe pipe) {
        if (!used_) {
            return;
        }
        std::deque<Pending>& pending = cores_[issuer.core];
        for (auto at = pending.rbegin(); pipe == Pipe::MTE2 && at != pending.rend() && at->serial == 0; ++at) {
            at->serial = issuer.serial;
        }
    }

    // Calls forget(bytes) for those that die with this instruction.
    template <typename Forget>
    void finished(const isa::Issuer& issuer, const Forget& forget) {
        if (!used_) {
            return;
        }
        std::deque<Pending>& pending = cores_[issuer.core];
        // A wait may finish before an earlier set.
        for (auto at = pending.begin(); at != pending.end() && at->serial != 0 && at->serial <= issuer.serial;) {
            if (at->serial == issuer.serial) {
                forget(at->bytes);
                at = pending.erase(at);
            } else {
                ++at;
            }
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
