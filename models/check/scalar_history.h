// The scalar units' cached loads or stores of GM. A loop makes millions of them, and nothing can tell those apart that
// one line makes with no other instruction between, so they share a stamp and take a bit per byte.
#pragma once

#include <boost/container/small_vector.hpp>
#include <map>

#include "models/check/touch.h"
#include "models/isa/micro_op_bytes.h"

namespace ascsim::check {

class ScalarHistory {
public:
    // `since` is the serial of the last instruction of another kind that the core has issued.
    void add(const Stamp& stamp, isa::Interval bytes, std::uint64_t since) {
        for (std::uint64_t at = bytes.begin; at < bytes.end; at = (at / kWindow + 1) * kWindow) {
            const std::uint64_t base = at / kWindow * kWindow;
            const auto mask = isa::ByteMask::range(at - base, std::min(bytes.end - base, kWindow));
            add_to(windows_[{base, stamp.run}], {stamp, mask}, since);
        }
    }

    // visit(Stamp, Interval) for the remembered bytes within the region, of each stamp for which matters(Stamp) holds.
    template <typename Matters, typename Visit>
    void look_up(const isa::Region& region, Matters&& matters, Visit&& visit) const {
        const isa::Interval hull = region.hull();
        for (auto window = windows_.lower_bound({hull.begin / kWindow * kWindow, 0});
             window != windows_.end() && window->first.first < hull.end; ++window) {
            const std::uint64_t base = window->first.first;
            for (const Entry& entry : window->second) {
                if (!matters(entry.stamp)) {
                    continue;
                }
                entry.bytes.for_each_run([&](std::uint32_t begin, std::uint32_t end) {
                    for_each_overlap({base + begin, end - begin}, region,
                                     [&](isa::Interval both) { visit(entry.stamp, both); });
                });
            }
        }
    }

    bool empty() const { return windows_.empty(); }

private:
    static constexpr std::uint64_t kWindow = isa::kRegisterBytes;

    struct Entry {
        Stamp stamp;
        isa::ByteMask bytes;
    };
    using Entries = boost::container::small_vector<Entry, 1>;

    // A run's later access stands for its earlier one.
    static void add_to(Entries& entries, Entry access, std::uint64_t since) {
        const isa::ByteMask others = ~access.bytes;
        for (auto entry = entries.begin(); entry != entries.end();) {
            if (entry->stamp.issuer.source == access.stamp.issuer.source && entry->stamp.issuer.serial > since &&
                entry->stamp.flags == access.stamp.flags) {
                access.bytes = access.bytes | std::exchange(entry->bytes, {});
            }
            entry->bytes = entry->bytes & others;
            entry = entry->bytes.empty() ? entries.erase(entry) : entry + 1;
        }
        entries.push_back(access);
    }

    std::map<std::pair<std::uint64_t, RunId>, Entries> windows_;  // by first address
};

}  // namespace ascsim::check
