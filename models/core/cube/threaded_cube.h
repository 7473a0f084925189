// Runs large cube instructions on host threads. Any access that overlaps one waits for it first, so the bytes are
// those of a run on one thread.
#pragma once

#include "models/core/data_policy.h"
#include "models/execute/host_pool.h"

namespace ascsim::core {

class ThreadedCube : public DataPolicy {
public:
    ThreadedCube(const ChipSpec& spec, unsigned threads)
        : spec_(spec), pending_(spec.core_count()), pool_(threads, spec.core_count()) {}

    Choice choose(const isa::Ticket& ticket, const execute::Bases& bases) override;
    void settle(std::uint32_t core) override;

private:
    struct Job {
        std::uint64_t number = 0;
        isa::Instruction instruction;
        isa::Description description;
        execute::Bases bases;
    };

    void wait_for(std::uint32_t core, std::uint64_t number);
    void wait_for_conflicts(const isa::Ticket& ticket);

    const ChipSpec& spec_;
    std::vector<std::deque<Job>> pending_;  // by core, oldest first
    execute::HostPool pool_;
};

}  // namespace ascsim::core
