// Bytes behave as if read when an instruction starts, though a unit with DMI only executes it at its end.
// The unit therefore leases what it reads, and whoever is about to write there makes it take a copy first.
#pragma once

#include <vector>

#include "models/isa/region.h"
#include "models/spec/names.h"

namespace ascsim::memory {

class ReadLeases {
public:
    class Holder {
    public:
        virtual ~Holder() = default;
        virtual void bytes_will_change(const ReadLeases& leases, const isa::Region& region) = 0;
    };

    std::size_t enrol(Holder& holder) {
        holders_.push_back(&holder);
        hulls_.emplace_back();
        return holders_.size() - 1;
    }
    void extend(std::size_t slot, isa::Interval bytes) { hulls_[slot].include(bytes); }
    void release(std::size_t slot) { hulls_[slot] = {}; }

    // A unit's own instructions execute in order, so it never has to tell itself.
    void before_write(const isa::Region& region, const Holder* writer) const {
        const isa::Interval hull = region.hull();
        for (std::size_t slot = 0; slot < hulls_.size(); ++slot) {
            if (hulls_[slot].overlaps(hull) && holders_[slot] != writer) {
                holders_[slot]->bytes_will_change(*this, region);
            }
        }
    }

private:
    std::vector<Holder*> holders_;
    std::vector<isa::Interval> hulls_;
};

}  // namespace ascsim::memory
