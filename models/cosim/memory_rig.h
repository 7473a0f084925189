// One instance of an RTL memory with its read and write lanes. It knows nothing of SystemC.
#pragma once

#include <deque>

#include "models/cosim/clocked_module.h"
#include "models/cosim/port.h"

namespace ascsim::cosim {

class MemoryRig {
public:
    // Throws UsageError if the pins do not follow the protocol. If it `compares`, each read must give what was written.
    MemoryRig(const Plugin& plugin, const ChipSpec& spec, Space space, const RigSettings& settings, bool compares,
              const Instance& instance = {});

    // Adds words to the next pass. Without `data` they only take their turn in the banks.
    void add(bool writes, std::uint64_t address, std::uint64_t bytes, std::uint8_t* data);
    // Words that are added later wait until the earlier ones have been accepted.
    void end_group() { ++groups_; }
    // Offers those words, from `start` on, and returns the cycles for which they hold the memory. No byte may be both
    // read and written in a pass. May throw a Violation.
    Cycle pass(Cycle start);

    Cycle cycle() const { return cycle_; }

private:
    struct Request {
        std::uint64_t address;
        std::uint32_t bytes;  // within one word
        std::uint32_t group;
        std::uint8_t* data;
    };
    struct Lanes {
        Lanes(Module& module, const std::string& prefix);

        Pin valid, ready, addresses;
        std::vector<Request> requests;
        std::size_t next = 0;
        std::vector<const Request*> offered;  // by lane
        std::uint64_t offering = 0;           // a bit per lane
    };

    void offer(Lanes& lanes, std::uint32_t group);
    std::size_t take_accepted(Lanes& lanes);
    std::size_t take_answers();
    void compare(const Request& request, const std::uint8_t* actual) const;

    ClockedModule module_;
    const Space space_;
    Lanes reads_, writes_;
    Pin answered_, read_data_, write_data_, strobes_;
    unsigned word_ = 0;
    std::vector<std::deque<const Request*>> unanswered_;  // by read lane
    std::seed_seq seed_;
    BackPressure pressure_;
    const Cycle timeout_;
    std::vector<std::uint8_t> expected_;  // these two are empty unless it compares
    std::vector<std::uint8_t> written_;
    std::uint32_t groups_ = 0;
    Cycle cycle_ = 0;
};

}  // namespace ascsim::cosim
