#include "models/core/cube/threaded_cube.h"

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

void ThreadedCube::wait_for_conflicts(const isa::Ticket& ticket) {
    const std::deque<Job>& jobs = pending_[ticket.issuer.core];
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
        if (conflict(job->description, ticket.description)) {
            wait_for(ticket.issuer.core, job->number);
            return;
        }
    }
}

DataPolicy::Choice ThreadedCube::choose(const isa::Ticket& ticket, const execute::Bases& bases) {
    if (!is_heavy(ticket)) {
        wait_for_conflicts(ticket);
        return Choice::Execute;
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
    return Choice::PutOff;
}

void ThreadedCube::settle(std::uint32_t core) {
    if (!pending_[core].empty()) {
        wait_for(core, pending_[core].back().number);
    }
}

}  // namespace ascsim::core
