// Keeps bytes apart from time. Each core's byte work waits in a queue until somebody could tell, and then runs in one
// stretch, while that core's memories are in the host's cache. Other host threads work the queues off meanwhile.
// The bytes are those of a run that executes every instruction as it retires.
//
// A queue holds only instructions whose footprint is known and that are not atomic. It is settled when anything else
// touches a local memory that it uses or GM that it has yet to write, or writes GM that it has yet to read. Where a
// cube core writes into the UB of its vector cores, they therefore share a queue.
#pragma once

#include <unordered_set>

#include "models/core/data_policy.h"
#include "models/core/pending_writes.h"
#include "models/execute/host_pool.h"

namespace ascsim::core {

class ByteQueues : public DataPolicy {
public:
    // `threads` counts the simulation's own.
    ByteQueues(const ChipSpec& spec, unsigned threads);
    ~ByteQueues() override;

    Choice choose(const isa::Ticket& ticket) override;
    void put_off(const isa::Ticket& ticket, execute::Batch::Extras extras, const execute::Bases& bases,
                 const LeasesBySpace& leases) override;
    // Before the host may touch GM behind the memories' backs.
    void settle_all();

private:
    class Queue;
    struct Batch;

    Queue& queue_of(const isa::Ticket& ticket) { return *by_core_[ticket.issuer.core]; }

    const ChipSpec& spec_;
    std::vector<std::unique_ptr<Queue>> queues_;
    std::vector<Queue*> by_core_;
    std::vector<std::unique_ptr<Batch>> spare_;
    PendingWrites pending_writes_;
    // Since all queues were last settled.
    std::unordered_set<const execute::MicroProgram*> held_programs_;
    std::size_t held_bytes_ = 0;
    execute::HostPool pool_;
};

}  // namespace ascsim::core
