#include "models/core/sequencer.h"

#include <utility>

namespace ascsim::core {
namespace {

constexpr std::size_t kStackBytes = 512U << 10U;

}  // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, const UnitSlot& slot, CommandTargetSocket& socket,
                     OperandPort& port, DmaEngine* dma, Perform perform)
    : sc_module(name),
      clock_(slot.environment.clock),
      port_(port),
      dma_(dma),
      perform_(std::move(perform)),
      due_(slot.environment.agenda, rank_of(slot.core, slot.pipe), Agenda::Step::Retire, [this] { retire(); }),
      pause_over_(slot.environment.agenda, rank_of(slot.core, slot.pipe), Agenda::Step::Resume, [this] { resume(); }),
      socket_(socket) {
    socket.bind(*this);
    SC_THREAD(run);
    sensitive << arrived_;
    dont_initialize();
    set_stack_size(kStackBytes);
    SC_METHOD(retire);
    sensitive << port.holds().released();
    dont_initialize();
}

void Sequencer::end_of_elaboration() { queue_ = socket_.size() != 0 ? socket_[0] : nullptr; }

inline void Sequencer::answer(Command& command, tlm::tlm_phase phase, sc_core::sc_time delay) {
    queue_->nb_transport_bw(command.payload, phase, delay);
}

inline void Sequencer::started(Command& command, const Timing& timing) {
    const Cycle finished = std::max(timing.finished, finishing_.empty() ? 0 : finishing_.back().second);
    finishing_.append() = {&command, finished};
    if (finishing_.size() == 1) {
        due_.set(finished);
    }
}

void Sequencer::release(Command& command, const Timing& timing) {
    started(command, timing);
    answer(command, tlm::END_REQ, clock_.delay_to(timing.released));
}

tlm::tlm_sync_enum Sequencer::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    Command& command = Command::of(payload);
    if (delay == sc_core::SC_ZERO_TIME && port_.never_waits_for(command.ticket)) {
        if (const std::optional<Timing> timing = perform_(command)) {
            started(command, *timing);
            delay = clock_.delay_to(timing->released);
            phase = tlm::END_REQ;
            return tlm::TLM_UPDATED;
        }
        next_ = &command;
        pause_over_.set(dma_->resumes_at());
        return tlm::TLM_ACCEPTED;
    }
    next_ = &command;
    if (delay == sc_core::SC_ZERO_TIME) {
        arrived_.notify();
    } else {
        arrived_.notify(delay);
    }
    return tlm::TLM_ACCEPTED;
}

void Sequencer::resume() {
    if (const std::optional<Timing> timing = dma_->resume()) {
        release(*std::exchange(next_, nullptr), *timing);
    } else {
        pause_over_.set(dma_->resumes_at());
    }
}

void Sequencer::run() {
    for (;;) {
        Command& command = *std::exchange(next_, nullptr);
        std::optional<Timing> timing = perform_(command);
        while (!timing) {
            port_.sleep_until(dma_->resumes_at());
            timing = dma_->resume();
        }
        release(command, *timing);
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
            due_.set(finished);
            return;
        }
        finishing_.drop_front();
        port_.holds().retire(command.ticket);
        port_.complete(command.ticket);
        answer(command, tlm::BEGIN_RESP, {});
    }
}

}  // namespace ascsim::core
