// Which bytes of GM the byte queues have yet to write, and which queue owes each. It stands for them all as GM's
// debtor.
#pragma once

#include <map>

#include "models/memory/leases.h"

namespace ascsim::core {

class PendingWrites final : public memory::Leases::Holder {
public:
    // Settles each queue that owes some of the bytes, but for `own`. A queue then has to `remove` all that it has
    // added.
    void settle_others(isa::Interval bytes, const Holder* own);
    // No other queue may owe any of them.
    void add(isa::Interval bytes, Holder& queue);
    void remove(isa::Interval bytes);

private:
    struct Stretch {
        std::uint64_t begin;
        Holder* queue;
    };

    void bytes_will_change(const memory::Leases& /*leases*/, const isa::Region& /*region*/,
                           std::uint64_t /*serial*/) override {}
    void settle() override { settle_others({0, UINT64_MAX}, nullptr); }
    bool settle_only(isa::Interval bytes) override {
        settle_others(bytes, nullptr);
        return true;
    }

    std::map<std::uint64_t, Stretch> stretches_;  // by their end; they do not overlap
};

}  // namespace ascsim::core
