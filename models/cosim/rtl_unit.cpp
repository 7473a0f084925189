#include "models/cosim/rtl_unit.h"

#include <utility>

#include "models/capi/memories.h"
#include "models/isa/simt_run.h"

namespace ascsim::cosim {
namespace {

constexpr std::size_t kStackBytes = 8U << 20U;
// Between handshakes of the command port, the RTL runs ahead of the simulation by at most this many cycles.
// Its transactions carry the difference as their delay.
constexpr Cycle kQuantum = 64;

bool has_unit_flags(const isa::Ticket& ticket) {
    const auto& accesses = ticket.description.accesses;
    return std::any_of(accesses.begin(), accesses.end(),
                       [](const isa::Access& access) { return (access.flags & isa::Access::kUnitFlag) != 0; });
}

}  // namespace

RtlUnit::RtlUnit(const sc_core::sc_module_name& name, const core::UnitSlot& slot, const core::UnitFactory& make_model,
                 Replacement& replacement)
    : UnitWrapper(name, slot, make_model),
      environment_(slot.environment),
      replacement_(replacement),
      core_(slot.core),
      pipe_(slot.pipe),
      bus_(environment_, memory, core_) {
    SC_THREAD(run);
    sensitive << changed_;
    dont_initialize();
    set_stack_size(kStackBytes);
}

tlm::tlm_sync_enum RtlUnit::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                            sc_core::sc_time& delay) {
    next_ = &core::Command::of(payload);
    next_since_ = environment_.clock.cycle_of(delay);
    changed_.notify(delay);
    return tlm::TLM_ACCEPTED;
}

tlm::tlm_sync_enum RtlUnit::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                            sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_RESP && --in_model_ == 0 && next_ != nullptr) {
        changed_.notify(sc_core::SC_ZERO_TIME);
    }
    return commands->nb_transport_bw(payload, phase, delay);
}

Rig& RtlUnit::rig() {
    if (rig_ == nullptr) {
        const auto made = std::make_shared<Rig>(replacement_.plugin, environment_.spec, replacement_.settings,
                                                replacement_.add_instance(core_, environment_.spec));
        replacement_.rigs.push_back(made);
        rig_ = made.get();
    }
    return *rig_;
}

bool RtlUnit::is_for_rtl(const isa::Ticket& ticket) {
    return Reference::covers(ticket) && rig().supports(capi::encode(ticket.instruction), ticket.description);
}

bool RtlUnit::can_overlap(const isa::Ticket& ticket) const {
    // For any other, the adapter must know which command each transfer belongs to.
    return rig_->takes_overlap() && core::is_plain(ticket) &&
           std::none_of(jobs_.begin(), jobs_.end(), [&](const core::Command* job) {
               return !core::is_plain(job->ticket) || depends(ticket.description, job->ticket.description);
           });
}

void RtlUnit::sleep_until(Cycle cycle) {
    const sc_core::sc_time time = environment_.clock.sleep_to(cycle, core::rank_of(core_, pipe_));
    if (time != sc_core::SC_ZERO_TIME) {
        wait(time);
    }
}

void RtlUnit::run() {
    std::optional<Violation> failure;
    try {
        for (;;) {
            while (next_ == nullptr) {
                wait();
            }
            const bool for_rtl = is_for_rtl(next_->ticket);
            while (for_rtl && in_model_ != 0) {
                wait();
            }
            if (for_rtl && offer_next()) {
                clock_while_busy();
            } else {
                pass_next_to_model();
            }
        }
    } catch (const Violation& violation) {
        failure = violation;
    }
    // It waits, which no thread may do inside a handler.
    report(*failure);
}

// The model runs the function's body, and hands the RTL the micro-operations that it declares.
void RtlUnit::share_function(core::Command& command) {
    if (!functions_ && rig().has_port(capi::kRegisters, true)) {
        functions_ = std::make_unique<RtlFunctions>(environment_, replacement_, rig(), cycle_);
    }
    command.payload.set_extension<core::MicroUnit>(functions_.get());
}

void RtlUnit::pass_next_to_model() {
    core::Command& command = *std::exchange(next_, nullptr);
    ++replacement_.model_commands[command.ticket.definition->name];
    ++in_model_;
    if (command.ticket.instruction.opcode == isa::kVectorFunction && command.body.target<isa::SimtCall>() == nullptr) {
        share_function(command);
    }
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    if (to_inner_->nb_transport_fw(command.payload, phase, delay) == tlm::TLM_UPDATED) {
        nb_transport_bw(command.payload, phase, delay);
    }
}

// The pins know nothing of L0C's unit flags, so the adapter waits for all of them first and flips them at the end.
void RtlUnit::pass_unit_flags(const isa::Ticket& ticket, std::uint8_t flags) {
    const bool produces = pipe_ == Pipe::M;
    for (const isa::Access& access : ticket.description.accesses) {
        if ((access.flags & flags) != 0 && access.writes() == produces) {
            memory::Transaction transaction;
            using Action = memory::UnitFlags::Action;
            transaction.prepare(produces, access.space, access.region, nullptr, core_,
                                memory::UnitFlags{flags == isa::Access::kUnitFlagFlip ? Action::Flip : Action::Keep});
            sc_core::sc_time delay;
            memory->b_transport(transaction.payload, delay);
            sleep_until(environment_.clock.cycle_of(delay));
        }
    }
}

// False if the command's data makes it break a rule, which the model then reports.
bool RtlUnit::offer_next() {
    isa::Ticket& ticket = next_->ticket;
    if (has_unit_flags(ticket)) {
        const Cycle arrival = environment_.clock.now();
        pass_unit_flags(ticket, isa::Access::kUnitFlag);
        ticket.stalls.unit_flag = environment_.clock.now() - arrival;
    }
    if (replacement_.lockstep || ticket.description.data_dependent != Space::None) {
        const Reference reference(environment_, ticket, memory);
        Reference::Result result = reference.unit_result();
        if (result.description.refused()) {
            return false;
        }
        // Observers need the addresses that come from data, and only the model's function tells them.
        ticket.description.accesses = result.description.accesses;
        if (replacement_.lockstep) {
            scoreboard_.expect(ticket.instruction, result.description, std::move(result.outputs),
                               [&](Space space, std::uint64_t address) { return reference.before(space, address); });
            replacement_.history.add(core_, reference.record_inputs(ticket, result.description));
        }
    }
    rig_->offer(capi::encode(ticket.instruction), ticket.description);
    jobs_.push_back(std::exchange(next_, nullptr));
    return true;
}

void RtlUnit::clock_while_busy() {
    cycle_ = std::max(cycle_, environment_.clock.now());
    Cycle synchronised = cycle_;
    Cycle listens_until = 0;
    bool next_must_wait = false;
    while (rig_->busy()) {
        // A command is seen in the cycle after it came, so the order of processes within a cycle cannot matter.
        if (next_ != nullptr && !next_must_wait && next_since_ < cycle_) {
            bus_.settle(cycle_);
            next_must_wait = !(can_overlap(next_->ticket) && is_for_rtl(next_->ticket) && offer_next());
        }
        const Rig::Events events = rig_->step(cycle_, *this);
        if (events.done && replacement_.lockstep) {
            scoreboard_.finish_oldest();
        }
        ++cycle_;
        ++replacement_.clocked_cycles;
        listens_until = events.accepted ? cycle_ + 1 : listens_until;
        if (events.done || cycle_ <= listens_until || cycle_ - synchronised >= kQuantum ||
            (next_ == nullptr && rig_->wants_command())) {
            bus_.settle(cycle_);
            sleep_until(cycle_);
            synchronised = cycle_ = std::max(cycle_, environment_.clock.now());
        }
        if (events.accepted) {
            core::respond(commands, *jobs_.back(), tlm::END_REQ);
        }
        if (events.done) {
            finish_oldest();
            next_must_wait = false;
        }
    }
}

void RtlUnit::finish_oldest() {
    core::Command& command = *jobs_.front();
    jobs_.pop_front();
    pass_unit_flags(command.ticket, isa::Access::kUnitFlagFlip);
    ++replacement_.rtl_commands[command.ticket.definition->name];
    core::respond(commands, command, tlm::BEGIN_RESP);
}

void RtlUnit::observe_write(const capi::Extent& place, const std::uint8_t* data) {
    if (replacement_.lockstep) {
        scoreboard_.observe_write(place, data);
    }
}

Cycle RtlUnit::transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) {
    if (place.space == capi::kRegisters) {
        throw Violation(Violation::Kind::Footprint, "reaches the registers, which only a micro-operation has");
    }
    return place.space == Space::GM ? bus_.transfer_burst(writes, place, data, cycle, jobs_.front()->ticket.instruction)
                                    : bus_.transfer_word(writes, place, data, cycle);
}

void RtlUnit::report(const Violation& violation) {
    // Another core may be at fault in an earlier cycle, and the first fault ends the run.
    sleep_until(cycle_);
    const isa::Ticket& ticket = (jobs_.empty() ? next_ : jobs_[violation.command])->ticket;
    replacement_.report(environment_, core_, violation, std::max(cycle_, ticket.times.started), ticket.issuer,
                        ticket.definition->name);
}

}  // namespace ascsim::cosim
