// The scalar unit's issue of instructions to the pipes.
#include <cstring>

#include "models/core/prefetch.h"
#include "models/core/scalar/scalar.h"
#include "models/core/sync/flags.h"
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

constexpr bool is_flag_or_barrier(isa::Opcode opcode) { return opcode <= isa::kPipeBarrier; }

const isa::Definition* definition_of_flag(isa::Opcode opcode) {
    static const isa::Definition* const definitions[] = {isa::find_definition(isa::kSetFlag),
                                                         isa::find_definition(isa::kWaitFlag),
                                                         isa::find_definition(isa::kPipeBarrier)};
    return definitions[opcode];
}

}  // namespace

void Scalar::add_command(std::vector<Command*>& pool) {
    pool.push_back(commands_.emplace_back(std::make_unique<Command>()).get());
}

Command& Scalar::take_command(std::vector<Command*>& pool) {
    if (pool.empty()) {
        add_command(pool);
    }
    Command& command = *pool.back();
    pool.pop_back();
    isa::Ticket& ticket = command.ticket;
    ticket.automatic = false;
    ticket.fusion = {};
    ticket.released_by = 0;
    return command;
}

// Most instructions are flags and barriers. They are all alike but for a few bytes, so they need no describing.
inline Command& Scalar::take_flag(isa::Opcode opcode, const isa::SyncParams& params, Pipe pipe) {
    Command& command = take_command(idle_flags_);
    isa::Ticket& ticket = command.ticket;
    ticket.instruction.opcode = opcode;
    ticket.instruction.mode = {};
    std::memcpy(ticket.instruction.param_bytes, &params, sizeof params);
    ticket.definition = definition_of_flag(opcode);
    ticket.description.pipe = pipe;
    return command;
}

inline void Scalar::give_back(Command& command) {
    (is_flag_or_barrier(command.ticket.instruction.opcode) ? idle_flags_ : idle_).push_back(&command);
}

void Scalar::number(isa::Ticket& ticket) {
    ticket.issuer = issuer();
    ticket.issuer.serial = numbering_.next_serial();
    ticket.site = ascsim_device.site;
    time_ += static_cast<double>(code_.reach(ticket));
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
    const bool cross_core = opcode == isa::kCrossCoreSet || opcode == isa::kCrossCoreWait;
    if (refused) {
        number(ticket);
        refuse(ticket);
    } else if (!block_.shape.mixed() && (cross_core || ticket.definition->engine != isa::Engine::Sync)) {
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

void Scalar::insert_flag(isa::Opcode opcode, Pipe from, Pipe to) {
    Command& command = take_flag(opcode, {Flags::kAutomaticId, from, to}, opcode == isa::kWaitFlag ? to : from);
    command.ticket.automatic = true;
    dispatch(command);
}

void Scalar::insert_automatic_sync(const isa::Ticket& ticket) {
    if (!block_.shape.auto_sync || kind_ == CoreKind::Cube) {
        return;
    }
    const AutoSync::Needs needs = auto_sync_.visit(ticket);
    for (std::size_t from = 0; (needs.flags_from >> from) != 0; ++from) {
        if (((needs.flags_from >> from) & 1U) != 0) {
            insert_flag(isa::kSetFlag, static_cast<Pipe>(from), ticket.pipe());
            insert_flag(isa::kWaitFlag, static_cast<Pipe>(from), ticket.pipe());
        }
    }
    if (needs.barrier) {
        insert_flag(isa::kPipeBarrier, Pipe::V, Pipe::V);
    }
}

void Scalar::issue(const isa::Instruction& instruction, isa::FunctionBody body) {
    if (is_flag_or_barrier(instruction.opcode)) {
        const auto params = instruction.params<isa::SyncParams>();
        return issue_sync(instruction.opcode, params.pipe, params.to, params.id);
    }
    Command& command = take_command(idle_);
    prefetch(&command.ticket);
    command.ticket.instruction = instruction;
    if (admit(command)) {
        command.body.swap(body);
        insert_automatic_sync(command.ticket);
        dispatch(command);
    }
}

// Describes it once, and reports what is wrong with it.
bool Scalar::is_valid_flag(isa::Opcode opcode, const isa::SyncParams& params) {
    Command& trial = take_command(idle_);
    trial.ticket.instruction = isa::make_instruction(opcode, params);
    if (!admit(trial)) {
        return false;
    }
    idle_.push_back(&trial);
    return true;
}

void Scalar::issue_sync(isa::Opcode opcode, Pipe pipe, Pipe to, std::int32_t id) {
    const isa::SyncParams params{id, pipe, to};
    if (!is_flag_or_barrier(opcode)) {
        return issue(isa::make_instruction(opcode, params));
    }
    const bool is_usual = pipe < Pipe::None && to < Pipe::None && id >= 0 && id < 32;
    const std::uint32_t bit = is_usual ? 1U << static_cast<unsigned>(id) : 0;
    std::uint32_t& valid =
        environment_.descriptions.valid_ids(kind_, opcode, is_usual ? pipe : Pipe::S, is_usual ? to : Pipe::S);
    if ((valid & bit) == 0) {
        if (!is_valid_flag(opcode, params)) {
            return;
        }
        valid |= bit;
    }
    account();
    Command& command = take_flag(opcode, params, opcode == isa::kWaitFlag ? to : pipe);
    command.ticket.instruction.mode = mode_;
    if (opcode == isa::kPipeBarrier) {
        insert_automatic_sync(command.ticket);
    }
    dispatch(command);
}

void Scalar::dispatch(Command& command) {
    isa::Ticket& ticket = command.ticket;
    time_ += ticket.definition->engine == isa::Engine::Sync ? config_.sync_cycles : config_.issue_cycles;
    number(ticket);
    ticket.times = {local_cycle(), local_cycle()};
    environment_.observers.publish<&isa::Observer::issued>(ticket);
    stop_if_faulted();
    if (ticket.instruction.opcode == isa::kBarrierAll) {
        drain_pipes(command);
    } else {
        send(command);
    }
}

inline void Scalar::send(Command& command) {
    const Pipe pipe = command.ticket.pipe();
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = environment_.clock.delay_to(local_cycle());
    ++in_flight_;
    // The scalar unit's own flags are part of its instruction stream, so it waits for them.
    awaited_ = pipe == Pipe::S ? &command : nullptr;
    if (targets_[index_of(pipe)]->nb_transport_fw(command.payload, phase, delay) == tlm::TLM_ACCEPTED ||
        pipe == Pipe::S) {
        suspend(resumed_);
    }
}

void Scalar::drain_pipes(Command& command) {
    isa::Times& times = command.ticket.times;
    times.reached = local_cycle();
    if (in_flight_ != 0) {
        environment_.observers.publish<&isa::Observer::blocked>(command.ticket);
        draining_ = true;
        suspend(resumed_);
    }
    times.started = times.released = times.finished = local_cycle();
    environment_.observers.publish<&isa::Observer::started>(command.ticket);
    environment_.observers.publish<&isa::Observer::finished>(command.ticket);
    idle_.push_back(&command);
}

tlm::tlm_sync_enum Scalar::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                           sc_core::sc_time& /*delay*/) {
    if (phase == tlm::END_REQ) {
        resumed_.notify();
        return tlm::TLM_ACCEPTED;
    }
    Command& command = Command::of(payload);
    give_back(command);
    if ((--in_flight_ == 0 && draining_) || awaited_ == &command) {
        draining_ = false;
        awaited_ = nullptr;
        resumed_.notify();
    }
    return tlm::TLM_COMPLETED;
}

}  // namespace ascsim::core
