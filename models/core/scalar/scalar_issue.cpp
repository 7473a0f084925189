// The scalar unit's issue of data instructions to the pipes.
#include <utility>

#include "models/core/scalar/scalar.h"
#include "models/core/sync/flags.h"
#include "models/execute/prefetch.h"
#include "models/isa/families/sync.h"
#include "models/isa/products.h"

namespace ascsim::core {
namespace {

bool has_all_of(const ChipSpec& chip, const isa::Ticket& ticket) {
    isa::Description there;
    isa::describe(*ticket.definition, ticket.instruction, chip, there);
    return (there.pipe != Pipe::M || chip.has_cube()) &&
           std::none_of(there.findings.begin(), there.findings.end(), [](const isa::Finding& finding) {
               return finding.refuses || finding.rule == isa::Rule::Unsupported;
           });
}

}  // namespace

void Scalar::add_command() { idle_.push_back(commands_.emplace_back(std::make_unique<Command>()).get()); }

Command& Scalar::take_command() {
    if (idle_.empty()) {
        add_command();
    }
    Command& command = *idle_.back();
    idle_.pop_back();
    command.ticket.fusion = {};
    return command;
}

void Scalar::number(isa::Ticket& ticket) {
    ticket.issuer = issuer();
    ticket.issuer.serial = numbering_.next_serial();
    ticket.site = ascsim_device.site;
    const isa::Opcode opcode = ticket.instruction.opcode;
    time_ += static_cast<double>(
        code_.reach(ticket.issuer.source, opcode, !isa::is_sync(opcode) && ticket.pipe() != Pipe::S));
    if (config_.fuses_calls) {
        fusion_.visit(ticket, block_.shape.fuses);
    }
}

bool Scalar::belongs_here(const isa::Ticket& ticket) const {
    const isa::Work& work = ticket.description.work;
    if (targets_[index_of(ticket.pipe())] == nullptr) {
        return false;
    }
    if (ticket.instruction.opcode == isa::kSetFlag || ticket.instruction.opcode == isa::kWaitFlag) {
        const auto p = ticket.instruction.params<isa::SyncParams>();
        return queues_[index_of(p.pipe)] && queues_[index_of(p.to)];
    }
    if (ticket.definition->engine == isa::Engine::Transfer && spec_.path(work.from, work.to).pipe != Pipe::None) {
        return spec_.runs_path(kind_, work.from, work.to);
    }
    const Space space = ticket.instruction.operands[0].space;
    return space == Space::None || space == Space::GM || space == Space::SSBuffer ||
           spec_.owner_of(core_, space) == static_cast<int>(core_);
}

void Scalar::refuse(const isa::Ticket& ticket) {
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.region.hull().end > spec_.size_of(access.space)) {
            environment_.observers.publish<&isa::Observer::overran>(ticket.issuer, access.space, access.region.hull());
        }
    }
    for (const isa::Finding& finding : ticket.description.findings) {
        if (!finding.refuses) {
            continue;
        }
        environment_.faults.report(
            {finding.rule, ticket.issuer, std::string(ticket.definition->name) + " " + finding.message, finding.fix});
        break;
    }
    stop_if_faulted();
}

void Scalar::claim_scratch(isa::Ticket& ticket) const {
    if (ascsim_device.site != nullptr && ascsim_device.site->in_library != 0) {
        // Our libraries make other calls than the vendor's, and keep their own temporaries in the reserve.
        ticket.description.scratch = {};
    } else if (block_.shape.frees_scratch) {
        ticket.description.refuse(isa::Rule::Capacity,
                                  "needs UB's reserve in this form on " + spec_.name +
                                      ", but --cce-disable-asc-reserved-ubuf gives that to the kernel",
                                  "build without the flag, or use a form of the call that needs no reserve");
    }
}

// Describes the instruction. If it is not to run, returns false and the command to the pool.
bool Scalar::admit(Command& command) {
    isa::Ticket& ticket = command.ticket;
    account();
    ticket.instruction.mode = mode_;
    ticket.stalls = {};
    if (!environment_.descriptions.describe(ticket)) {
        report(isa::Rule::Unsupported, "opcode " + std::to_string(ticket.instruction.opcode) + " is unknown",
               "rebuild the program with this version of ascsim", true);
    }
    const isa::Description& description = ticket.description;
    if (!description.scratch.empty()) {
        claim_scratch(ticket);
    }
    return (description.findings.empty() && belongs_here(ticket)) || !reject(command);
}

// For an instruction that has findings, or belongs elsewhere. Returns whether that keeps it from running.
bool Scalar::reject(Command& command) {
    isa::Ticket& ticket = command.ticket;
    for (isa::Finding& finding : ticket.description.findings) {
        if (finding.rule == isa::Rule::Unsupported) {
            finding.message += isa::availability([&](const ChipSpec& other) { return has_all_of(other, ticket); });
        }
    }
    const bool refused = ticket.description.refused();
    if (!refused && belongs_here(ticket)) {
        return false;
    }
    // Both kinds of core run a mixed kernel's code, and each skips the other's calls. Any kernel skips flags
    // within a core.
    const isa::Opcode opcode = ticket.instruction.opcode;
    if (refused) {
        number(ticket);
        refuse(ticket);
    } else if (!block_.shape.mixed() && (isa::is_cross_core(opcode) || !isa::is_sync(opcode))) {
        report(isa::Rule::Unsupported,
               std::string(ticket.definition->name) + " (" + name_of(ticket.pipe()) + ") cannot run on a " +
                   name_of(kind_) + " of " + spec_.name,
               spec_.is_standalone(core_)
                   ? "use KERNEL_TYPE_AICORE for a kernel that needs the cube or its memories"
                   : "declare the kernel __mix__(1, 2), and guard the call with ASCEND_IS_AIC or ASCEND_IS_AIV");
    }
    idle_.push_back(&command);
    return true;
}

void Scalar::insert_automatic_sync(const isa::Ticket& ticket) {
    if (!block_.shape.auto_sync || kind_ == CoreKind::Cube) {
        return;
    }
    const AutoSync::Needs needs = auto_sync_.visit(ticket);
    for (std::size_t from = 0; (needs.flags_from >> from) != 0; ++from) {
        if (((needs.flags_from >> from) & 1U) != 0) {
            const isa::SyncParams flag{Flags::kAutomaticId, static_cast<Pipe>(from), ticket.pipe()};
            send(isa::kSetFlag, flag, flag.pipe, true);
            send(isa::kWaitFlag, flag, flag.to, true);
        }
    }
    if (needs.barrier) {
        send(isa::kPipeBarrier, {Flags::kAutomaticId, Pipe::V, Pipe::V}, Pipe::V, true);
    }
}

void Scalar::issue(const isa::Instruction& instruction, isa::FunctionBody body) {
    if (isa::is_sync(instruction.opcode)) {
        return issue_sync(instruction.opcode, instruction.params<isa::SyncParams>());
    }
    Command& command = take_command();
    execute::prefetch(&command.ticket);
    command.ticket.instruction = instruction;
    if (admit(command)) {
        command.body.swap(body);
        insert_automatic_sync(command.ticket);
        send(command);
    }
}

inline void Scalar::send(Command& command) {
    isa::Ticket& ticket = command.ticket;
    time_ += config_.issue_cycles;
    number(ticket);
    environment_.observers.publish<&isa::Observer::issued>(ticket);
    QueueEntry entry{&command, {ticket.issuer}};
    entry.sync.pipe = ticket.pipe();
    send(entry);
}

void Scalar::send(QueueEntry& entry) {
    bool goes_on = entry.sync.pipe != Pipe::S;
    if (stalled_) {
        goes_on = window_.hold(entry, std::exchange(time_, 0)) && goes_on;
    } else if (!request(entry, local_cycle())) {
        stalled_ = true;
        window_.stall(std::exchange(time_, 0));
    }
    stop_if_faulted();
    if (!goes_on) {
        await_queues();
    }
}

bool Scalar::request(QueueEntry& entry, Cycle cycle) {
    const Pipe pipe = entry.sync.pipe;
    environment_.observers.publish<&isa::Observer::requested>(entry.sync.issuer, pipe, cycle);
    if (environment_.faults.stopped()) {
        return false;
    }
    window_.enter(cycle);
    if (entry.command == nullptr) {
        return queues_[index_of(pipe)]->push(entry.sync, cycle);
    }
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = environment_.clock.delay_to(cycle);
    return targets_[index_of(pipe)]->nb_transport_fw(entry.command->payload, phase, delay) != tlm::TLM_ACCEPTED;
}

tlm::tlm_sync_enum Scalar::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                           sc_core::sc_time& delay) {
    if (phase == tlm::END_REQ) {
        window_.accept(environment_.clock.cycle_of(delay));
        return tlm::TLM_ACCEPTED;
    }
    idle_.push_back(&Command::of(payload));
    window_.leave();
    return tlm::TLM_COMPLETED;
}

}  // namespace ascsim::core
