// What a memory and the units that have DMI to it owe each other.
//
// Bytes behave as if read when an instruction starts, though a unit with DMI only executes it at its end. The unit
// therefore leases what it reads, and whoever is about to write there makes it take a copy first. A holder may also put
// off its work in a memory, until another comes for the memory's bytes.
#pragma once

#include <boost/container/small_vector.hpp>
#include <systemc>
#include <utility>

#include "models/isa/region.h"
#include "models/spec/names.h"

namespace ascsim::memory {

// How a memory announces its writes. Polling cores sleep on it, so hopeless polling runs the event queue dry.
class WriteSignal {
public:
    void announce() {
        ++count_;
        wake();
    }
    // Lets the sleepers look again, though nothing is known to have changed.
    void wake() {
        if (sleepers_ != 0) {
            changed_.notify(sc_core::SC_ZERO_TIME);
        }
    }

    std::uint64_t count() const { return count_; }
    bool has_sleepers() const { return sleepers_ != 0; }
    const sc_core::sc_event& slept() const { return slept_; }

    // A sleeper waits for the returned event between these two calls.
    const sc_core::sc_event& begin_sleep() {
        ++sleepers_;
        slept_.notify();
        return changed_;
    }
    void end_sleep() { --sleepers_; }

private:
    std::uint64_t count_ = 0;
    std::uint32_t sleepers_ = 0;
    sc_core::sc_event changed_;
    sc_core::sc_event slept_;
};

class Leases {
public:
    class Holder {
    public:
        virtual ~Holder() = default;
        // `serial` is that of the writing instruction, or 0 for a transaction.
        virtual void bytes_will_change(const Leases& leases, const isa::Region& region, std::uint64_t serial) = 0;
        // Completes what it has put off.
        virtual void settle() {}
        // The same for only these bytes of the memory. Returns false if it cannot tell them from the rest.
        virtual bool settle_only(isa::Interval /*bytes*/) { return false; }
    };

    explicit Leases(WriteSignal& writes) : writes_(writes) {}

    std::size_t enrol(Holder& holder) {
        leases_.push_back({{}, &holder});
        return leases_.size() - 1;
    }
    void extend(std::size_t slot, isa::Interval bytes) {
        leases_[slot].hull.include(bytes);
        all_.include(bytes);
    }
    void release(std::size_t slot) { leases_[slot].hull = {}; }

    // Every write comes through here. A unit's own instructions execute in order, so it never has to tell itself.
    void before_write(const isa::Region& region, const Holder* writer = nullptr, std::uint64_t serial = 0) {
        if (const isa::Interval hull = region.hull(); all_.overlaps(hull)) {
            all_ = {};
            for (const Lease& lease : leases_) {
                if (lease.hull.overlaps(hull) && lease.holder != writer) {
                    lease.holder->bytes_will_change(*this, region, serial);
                }
                if (!lease.hull.empty()) {
                    all_.include(lease.hull);
                }
            }
        }
        writes_.announce();
    }

    void put_off(Holder& holder) {
        if (debtor_ != &holder) {
            settle();
            debtor_ = &holder;
        }
    }
    void settle() {
        if (debtor_ != nullptr) {
            std::exchange(debtor_, nullptr)->settle();
        }
    }
    void settle(isa::Interval bytes) {
        if (debtor_ != nullptr && !debtor_->settle_only(bytes)) {
            settle();
        }
    }

private:
    struct Lease {
        isa::Interval hull;
        Holder* holder;
    };

    WriteSignal& writes_;
    Holder* debtor_ = nullptr;
    isa::Interval all_;  // holds every lease, and perhaps more
    boost::container::small_vector<Lease, 4> leases_;
};

}  // namespace ascsim::memory
