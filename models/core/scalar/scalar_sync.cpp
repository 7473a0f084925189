// The scalar unit's issue of flags, barriers and locks.
#include "models/core/scalar/scalar.h"

namespace ascsim::core {

// Describes it, and reports what is wrong with it. Returns its pipe, or none if it is not to run.
Pipe Scalar::admit_sync(isa::Opcode opcode, isa::SyncParams params) {
    Command& trial = take_command();
    trial.ticket.instruction = isa::make_instruction(opcode, params);
    if (!admit(trial)) {
        return Pipe::None;
    }
    idle_.push_back(&trial);
    environment_.descriptions.learn(kind_, opcode, params, trial.ticket.pipe());
    return trial.ticket.pipe();
}

inline void Scalar::number(isa::SyncRecord& sync) {
    time_ += config_.sync_cycles;
    sync.issuer = issuer();
    sync.issuer.serial = numbering_.next_serial();
    sync.site = ascsim_device.site;
    time_ += static_cast<double>(code_.reach(sync.issuer.source, sync.opcode, false));
    fusion_.visit(sync);
    environment_.observers.publish<&isa::Observer::sync_issued>(sync);
}

void Scalar::send(isa::Opcode opcode, isa::SyncParams params, Pipe pipe, bool automatic) {
    QueueEntry entry{nullptr, {{}, nullptr, 0, params, opcode, pipe, automatic}};
    number(entry.sync);
    send(entry);
}

void Scalar::drain_pipes() {
    await_queues();
    isa::SyncRecord barrier;
    barrier.opcode = isa::kBarrierAll;
    auto_sync_.reset();
    number(barrier);
    barrier.requested = local_cycle();
    environment_.observers.publish<&isa::Observer::requested>(barrier.issuer, Pipe::S, barrier.requested);
    stop_if_faulted();
    if (!window_.empty()) {
        environment_.observers.publish<&isa::Observer::sync_blocked>(barrier, barrier.requested);
        suspend(window_.drained());
    }
    environment_.observers.publish<&isa::Observer::sync_passed>(barrier,
                                                                isa::Passage{barrier.requested, local_cycle()});
}

void Scalar::issue_sync(isa::Opcode opcode, isa::SyncParams params) {
    Pipe pipe = environment_.descriptions.pipe_of(kind_, opcode, params);
    if (pipe == Pipe::None && (pipe = admit_sync(opcode, params)) == Pipe::None) {
        return;
    }
    account();
    if (opcode == isa::kBarrierAll) {
        return drain_pipes();
    }
    if (opcode == isa::kPipeBarrier && pipe == Pipe::V) {
        auto_sync_.pass_vector_barrier();
    }
    send(opcode, params, pipe, false);
}

}  // namespace ascsim::core
