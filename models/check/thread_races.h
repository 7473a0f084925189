// Rule `race` among SIMT threads, of one block or of several; and rule `cache`, for a line that another core has
// written since the data cache fetched it.
//
// An element remembers its last plain write, and two of each other kind of access. Two are enough to find every race
// where only barriers order threads; where fences do, a race against a third reader may go unseen.
#pragma once

#include <set>

#include "models/check/order.h"
#include "models/check/thread_history.h"
#include "models/check/thread_order.h"

namespace ascsim::check {

class ThreadRaces {
public:
    ThreadRaces(const ChipSpec& spec, const Order& order, isa::FaultLog& faults)
        : order_(order), faults_(faults), cores_(spec.core_count()) {}

    // `unwritten` has the lanes whose bytes nothing has written, so that no store there is known to change nothing.
    void step(const isa::Ticket& function, const isa::WarpEvent& event, isa::LaneMask unwritten);
    // Returns whether the launch had a race.
    bool launch_ended(std::uint64_t launch) { return raced_.erase(launch) != 0; }
    // When no launch is running.
    void forget_accesses();

private:
    using Cell = ThreadHistory::Cell;

    // A coherent access is meant to meet others of its kind: an atomic, or a volatile or uncached access. A flag is a
    // warp's first plain store after a fence.
    enum class Kind : std::uint8_t { Write, Read, CoherentWrite, CoherentRead, Flag };

    struct Job {
        std::uint64_t launch = 0;
        std::uint64_t serial = 0;
        RunId run = 0;
        std::uint32_t core = 0;
        std::uint32_t block = 0;
        std::uint32_t width = 0;
        std::uint32_t height = 0;
        bool is_flat = true;
    };
    struct Stamp {
        std::uint32_t job = 0;
        std::uint32_t time = 0;
        isa::SourceId source = 0;
        std::uint8_t warp = 0;
        Kind kind = Kind::Read;
        Cycle first = 0;  // of the accesses that share it

        bool writes() const { return kind != Kind::Read && kind != Kind::CoherentRead; }
    };
    struct Core {
        std::uint64_t serial = 0;  // of its job
        ThreadHistory ub;
        std::vector<std::uint32_t> recent;  // stamps, by warp and step
    };
    // The step that is being checked.
    struct Current {
        const isa::Ticket& function;
        const isa::WarpEvent& event;
        Stamp stamp;
        std::uint32_t number;  // of the stamp
        std::uint32_t known_number = 0;
        bool known_ordered = false;
    };

    void begin_job(const isa::Ticket& function, const isa::SimtCall& call);
    void access(const isa::Ticket& function, const isa::WarpEvent& event, isa::LaneMask unwritten);
    void prefetch_history(const isa::WarpEvent& event) const;
    std::uint32_t number_of(const Stamp& stamp, Core& core, std::uint32_t step);
    bool is_ordered(Current& current, Cell earlier);
    void remember(Current& current, ThreadHistory& history, ThreadHistory::Page& page, std::uint64_t index, Cell own);
    void check_lanes_apart(const Current& current, std::uint32_t lane, Cell earlier);
    void check_fresh(const Current& current, std::uint32_t lane, Cell write);
    void report(const Current& current, std::uint32_t lane, Cell earlier, bool harmless);
    std::string name_of_thread(const Stamp& stamp, std::uint32_t lane, bool with_block) const;

    const Order& order_;
    isa::FaultLog& faults_;
    ThreadOrder threads_;
    ThreadHistory gm_;
    std::vector<Core> cores_;
    std::vector<Job> jobs_;
    std::vector<Stamp> stamps_{1};
    std::set<std::uint64_t> raced_;
    std::set<std::tuple<isa::SourceId, isa::SourceId, bool>> reported_;
};

}  // namespace ascsim::check
