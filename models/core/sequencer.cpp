#include "models/core/sequencer.h"

#include <utility>

#include "models/core/prefetch.h"

namespace ascsim::core {
namespace {

constexpr std::size_t kStackBytes = 512U << 10U;

}  // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, const UnitSlot& slot, CommandTargetSocket& socket,
                     OperandPort& port, Perform perform)
    : sc_module(name),
      clock_(slot.environment.clock),
      rank_(rank_of(slot.core, slot.pipe)),
      socket_(socket),
      port_(port),
      perform_(std::move(perform)) {
    socket.bind(*this);
    SC_THREAD(run);
    sensitive << arrived_;
    dont_initialize();
    set_stack_size(kStackBytes);
    SC_METHOD(retire);
    sensitive << due_ << port.holds().released();
    dont_initialize();
}

tlm::tlm_sync_enum Sequencer::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    Command& command = Command::of(payload);
    if (delay == sc_core::SC_ZERO_TIME && port_.never_waits_for(command.ticket)) {
        delay = clock_.delay_to(start(command));
        phase = tlm::END_REQ;
        return tlm::TLM_UPDATED;
    }
    next_ = &command;
    if (delay == sc_core::SC_ZERO_TIME) {
        arrived_.notify();
    } else {
        arrived_.notify(delay);
    }
    return tlm::TLM_ACCEPTED;
}

// Returns the cycle in which the unit is ready for the next.
Cycle Sequencer::start(Command& command) {
    prefetch(&port_);
    const Timing timing = perform_(command);
    const Cycle finished = std::max(timing.finished, finishing_.empty() ? 0 : finishing_.back().second);
    finishing_.push_back({&command, finished});
    if (finishing_.size() == 1) {
        due_.notify(clock_.sleep_to(finished, rank_));
    }
    return timing.released;
}

void Sequencer::run() {
    for (;;) {
        Command& command = *std::exchange(next_, nullptr);
        const Cycle released = start(command);
        respond(socket_, command, tlm::END_REQ, clock_.delay_to(released));
        if (next_ == nullptr) {
            wait();
        }
    }
}

void Sequencer::retire() {
    const Cycle now = clock_.now();
    while (!finishing_.empty()) {
        Command& command = *finishing_.front().first;
        const std::optional<Cycle> held = port_.holds().until(command.ticket);
        if (!held) {
            return;
        }
        if (const Cycle finished = std::max(finishing_.front().second, *held); finished > now) {
            due_.notify(clock_.sleep_to(finished, rank_));
            return;
        }
        finishing_.pop_front();
        prefetch(&command);
        port_.holds().retire(command.ticket);
        port_.complete(command.ticket);
        respond(socket_, command, tlm::BEGIN_RESP);
    }
}

}  // namespace ascsim::core
