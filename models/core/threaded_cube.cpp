#include "models/core/threaded_cube.h"

namespace ascsim::core {
namespace {

// Below this many fractal pairs, handing over costs more than the work.
constexpr std::uint64_t kLeastWork = 64;
constexpr std::size_t kMaxPending = 64;

bool is_heavy(const isa::Ticket& ticket) {
    return ticket.definition->engine == isa::Engine::Cube && ticket.description.work.repeats >= kLeastWork;
}

bool conflict(const isa::Description& a, const isa::Description& b) {
    for (const isa::Access& x : a.accesses) {
        for (const isa::Access& y : b.accesses) {
            if (x.space == y.space && (x.writes() || y.writes()) && x.region.hull().overlaps(y.region.hull())) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

void ThreadedCube::wait_for(std::uint32_t core, std::uint64_t number) {
    pool_.wait(core, number);
    for (std::deque<Job>& jobs = pending_[core]; !jobs.empty() && jobs.front().number <= number;) {
        jobs.pop_front();
    }
}

void ThreadedCube::prepare(const isa::Ticket& ticket) {
    const std::deque<Job>& jobs = pending_[ticket.issuer.core];
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
        if (conflict(job->description, ticket.description)) {
            wait_for(ticket.issuer.core, job->number);
            return;
        }
    }
}

bool ThreadedCube::take_over(const isa::Ticket& ticket, const execute::Bases& bases) {
    if (!is_heavy(ticket)) {
        prepare(ticket);
        return false;
    }
    const std::uint32_t core = ticket.issuer.core;
    if (pending_[core].size() == kMaxPending) {
        wait_for(core, pending_[core].front().number);
    }
    Job& job = pending_[core].emplace_back(Job{0, ticket.instruction, ticket.description, bases});
    job.number = pool_.submit(core, [this, &job] {
        execute::Context context(spec_, job.bases, job.instruction, job.description);
        execute::run(context);
    });
    return true;
}

void ThreadedCube::started(const isa::Ticket& ticket) {
    // The scalar unit reads L0C for DumpTensor, through no data path.
    if (ticket.definition->engine == isa::Engine::Scalar) {
        prepare(ticket);
    }
}

void ThreadedCube::launch_ended(const isa::Launch& /*launch*/) {
    for (std::uint32_t core = 0; core < pending_.size(); ++core) {
        if (!pending_[core].empty()) {
            wait_for(core, pending_[core].back().number);
        }
    }
}

}  // namespace ascsim::core
