// The scalar unit's thread, its time and its issue of instructions. scalar_access.cpp has its memory accesses.
#include "models/core/scalar_unit.h"

#include <csignal>

#include "models/core/flags.h"
#include "models/core/prefetch.h"
#include "models/isa/families/sync.h"

AscsimDevice ascsim_device{};

namespace ascsim::core {
namespace {

constexpr std::size_t kStackBytes = 4U << 20U;
constexpr std::int64_t kOperationBudget = 1 << 16;
// A loop with no state of its own that has seen the same values this often sleeps until memory changes.
constexpr std::uint64_t kPollTurns = 128;

isa::SourceId source_of(AscsimSite* site) {
    if (site != nullptr && site->id == 0) {
        site->id = isa::intern_source(site->file, site->line);
    }
    return site == nullptr ? 0 : site->id;
}

bool has_all_of(const ChipSpec& chip, const isa::Ticket& ticket) {
    isa::Description there;
    isa::describe(*ticket.definition, ticket.instruction, chip, there);
    return (there.pipe != Pipe::M || chip.has_cube()) &&
           std::none_of(there.findings.begin(), there.findings.end(), [](const isa::Finding& finding) {
               return finding.refuses || finding.rule == isa::Rule::Unsupported;
           });
}

}  // namespace

ScalarUnit* ScalarUnit::current_ = nullptr;

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, Environment& environment, std::uint32_t core)
    : sc_module(name),
      environment_(environment),
      spec_(environment.spec),
      core_(core),
      kind_(spec_.kind_of(core)),
      auto_sync_(spec_.vector.ordered) {
    memory.bind(*this);
    cache.bind(*this);
    for (std::size_t i = 0; i < kPipes; ++i) {
        if (spec_.has_pipe(kind_, static_cast<Pipe>(i))) {
            queues_[i] = std::make_unique<CommandInitiatorSocket>(name_of(static_cast<Pipe>(i)));
            queues_[i]->bind(*this);
        }
    }
    mode_.saturate_floats = spec_.chip.saturating_floats && !spec_.is_standalone(core);
    SC_THREAD(run);
    sensitive << started_;
    dont_initialize();
    set_stack_size(kStackBytes);
}

void ScalarUnit::start_block(const isa::Block& block, Cycle start, std::function<void()> kernel,
                             std::function<void()> done) {
    block_ = block;
    kernel_ = std::move(kernel);
    done_ = std::move(done);
    busy_ = true;
    started_.notify(environment_.clock.sleep_to(start, Environment::rank_of(core_, Pipe::S)));
}

void ScalarUnit::run() {
    for (;;) {
        entry_ = environment_.clock.now();
        time_ = static_cast<double>(entry_);
        auto_sync_.reset();
        storage_[index_of(isa::Lifetime::Block)].clear();
        environment_.observers.publish(&isa::Observer::block_began, core_, block_, local_cycle());
        time_ += static_cast<double>(spec_.scalar.start_cycles);
        current_ = this;
        ascsim_device = {nullptr, kOperationBudget};
        run_kernel();
        account();
        if (in_flight_ != 0) {
            draining_ = true;
            suspend(resumed_);
        }
        catch_up();
        flush_cache({0, spec_.hbm.size_bytes});
        yield();
        current_ = nullptr;
        busy_ = false;
        environment_.observers.publish(&isa::Observer::block_ended, core_, environment_.clock.now());
        std::function<void()>(std::move(done_))();
        wait();
    }
}

void ScalarUnit::run_kernel() {
    // Nothing may wait inside a handler: the C++ runtime keeps one exception stack for all SystemC threads.
    std::string what;
    try {
        kernel_();
        return;
    } catch (const sc_core::sc_unwind_exception&) {
        throw;
    } catch (const std::exception& error) {
        what = error.what();
    } catch (...) {
        what = "not a std::exception";
    }
    report(isa::Rule::Trap, "the kernel threw an exception: " + what,
           "device code cannot throw; handle the case in the kernel", true);
}

template <typename Trigger>
void ScalarUnit::suspend(const Trigger& trigger) {
    account();
    site_ = ascsim_device.site;
    current_ = nullptr;
    wait(trigger);
    current_ = this;
    ascsim_device = {site_, kOperationBudget};
    time_ = std::max(time_, static_cast<double>(environment_.clock.now()));
}

void ScalarUnit::account() {
    time_ += static_cast<double>(kOperationBudget - ascsim_device.budget) * spec_.scalar.cycles_per_operation;
    ascsim_device.budget = kOperationBudget;
}

void ScalarUnit::yield() {
    account();
    suspend(environment_.clock.sleep_to(local_cycle(), Environment::rank_of(core_, Pipe::S)));
}

void ScalarUnit::catch_up() {
    // If nothing else is due before the kernel's own time, it may as well stay ahead.
    const sc_core::sc_time lead = environment_.clock.sleep_to(local_cycle(), Environment::rank_of(core_, Pipe::S));
    if (lead != sc_core::SC_ZERO_TIME &&
        (lead >= sc_core::sc_time_to_pending_activity() || lead > environment_.clock.duration(kOperationBudget))) {
        suspend(lead);
    }
}

Cycle ScalarUnit::cycle() {
    account();
    poll_ = {};  // a loop that watches the clock ends by itself
    return local_cycle();
}

void ScalarUnit::mark(const isa::Mark& mark) {
    account();
    environment_.observers.publish(&isa::Observer::marked, issuer(), mark, local_cycle());
}

void ScalarUnit::poll() {
    MemoryActivity& activity = environment_.activity;
    const bool unchanged = poll_.writes == activity.writes && poll_.seen == poll_.seen_before;
    poll_ = {unchanged ? poll_.turns + 1 : 0, activity.writes, 0, poll_.seen};
    if (poll_.turns >= kPollTurns) {
        polling_ = true;
        ++activity.sleepers;
        suspend(activity.changed);
        --activity.sleepers;
        polling_ = false;
    } else if (ascsim_device.budget < 0) {
        yield();
    }
}

isa::Issuer ScalarUnit::issuer() const {
    return {source_of(current_ == this ? ascsim_device.site : site_), 0, core_, block_.index};
}

void* ScalarUnit::storage(const void* key, std::size_t bytes, isa::Lifetime lifetime) {
    std::vector<std::max_align_t>& cells = storage_[index_of(lifetime)][key];
    if (cells.empty()) {
        cells.resize(ceil_div(bytes, sizeof(std::max_align_t)));
    }
    return cells.data();
}

void ScalarUnit::stop_if_faulted() {
    while (environment_.faults.stopped()) {
        suspend(started_);
    }
}

void ScalarUnit::report(isa::Rule rule, std::string message, std::string fix, bool fatal) {
    isa::Fault fault{rule, issuer(), std::move(message), std::move(fix)};
    fault.fatal = fatal;
    environment_.faults.report(std::move(fault));
    stop_if_faulted();
}

Command& ScalarUnit::take_command() {
    if (idle_.empty()) {
        idle_.push_back(commands_.emplace_back(std::make_unique<Command>()).get());
    }
    Command& command = *idle_.back();
    idle_.pop_back();
    prefetch(&command);
    isa::Ticket& ticket = command.ticket;
    ticket.automatic = false;
    ticket.stalls = {};
    ticket.released_by = 0;
    return command;
}

void ScalarUnit::number(isa::Ticket& ticket) {
    ticket.issuer = issuer();
    ticket.issuer.serial = ++environment_.serials;
    if (ticket.issuer.serial == environment_.break_at) {
        std::raise(SIGTRAP);
    }
}

bool ScalarUnit::belongs_here(const isa::Ticket& ticket) const {
    const isa::Work& work = ticket.description.work;
    if (!queues_[index_of(ticket.pipe())]) {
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

void ScalarUnit::refuse(const isa::Ticket& ticket) {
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

void ScalarUnit::claim_scratch(isa::Ticket& ticket) const {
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
bool ScalarUnit::admit(Command& command) {
    isa::Ticket& ticket = command.ticket;
    account();
    ticket.instruction.mode = mode_;
    ticket.definition = isa::find_definition(ticket.instruction.opcode);
    if (ticket.definition == nullptr) {
        report(isa::Rule::Unsupported, "opcode " + std::to_string(ticket.instruction.opcode) + " is unknown",
               "rebuild the program with this version of ascsim", true);
    }
    isa::Description& description = ticket.description;
    isa::describe(*ticket.definition, ticket.instruction, spec_, description);
    if (!description.scratch.empty()) {
        claim_scratch(ticket);
    }
    for (isa::Finding& finding : description.findings) {
        if (finding.rule == isa::Rule::Unsupported) {
            finding.message +=
                environment_.availability([&](const ChipSpec& other) { return has_all_of(other, ticket); });
        }
    }
    const bool refused = !description.findings.empty() && description.refused();
    if (!refused && belongs_here(ticket)) {
        return true;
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
    return false;
}

void ScalarUnit::insert_automatic_sync(const isa::Ticket& ticket) {
    if (!block_.shape.auto_sync || kind_ == CoreKind::Cube) {
        return;
    }
    const auto insert = [&](isa::Opcode opcode, Pipe from, Pipe to) {
        Command& command = take_command();
        command.ticket.instruction = isa::make_instruction(opcode, isa::SyncParams{Flags::kAutomaticId, from, to});
        command.ticket.definition = isa::find_definition(opcode);
        command.ticket.description.clear();
        command.ticket.description.pipe = opcode == isa::kWaitFlag ? to : from;
        command.ticket.automatic = true;
        dispatch(command);
    };
    const AutoSync::Needs needs = auto_sync_.visit(ticket);
    for (std::size_t from = 0; (needs.flags_from >> from) != 0; ++from) {
        if (((needs.flags_from >> from) & 1U) != 0) {
            insert(isa::kSetFlag, static_cast<Pipe>(from), ticket.pipe());
            insert(isa::kWaitFlag, static_cast<Pipe>(from), ticket.pipe());
        }
    }
    if (needs.barrier) {
        insert(isa::kPipeBarrier, Pipe::V, Pipe::V);
    }
}

void ScalarUnit::issue(const isa::Instruction& instruction) {
    Command& command = take_command();
    command.ticket.instruction = instruction;
    if (admit(command)) {
        insert_automatic_sync(command.ticket);
        dispatch(command);
    }
}

void ScalarUnit::issue_sync(isa::Opcode opcode, Pipe pipe, Pipe to, std::int32_t id) {
    issue(isa::make_instruction(opcode, isa::SyncParams{id, pipe, to}));
}

void ScalarUnit::dispatch(Command& command) {
    isa::Ticket& ticket = command.ticket;
    time_ += ticket.definition->engine == isa::Engine::Sync ? spec_.scalar.sync_cycles : spec_.scalar.issue_cycles;
    number(ticket);
    ticket.times = {local_cycle(), local_cycle()};
    environment_.observers.publish(&isa::Observer::issued, ticket);
    stop_if_faulted();
    if (ticket.instruction.opcode == isa::kBarrierAll) {
        drain_pipes(command);
    } else {
        send(command);
    }
}

void ScalarUnit::send(Command& command) {
    const Pipe pipe = command.ticket.pipe();
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = environment_.clock.delay_to(local_cycle());
    ++in_flight_;
    // The scalar unit's own flags are part of its instruction stream, so it waits for them.
    awaited_ = pipe == Pipe::S ? &command : nullptr;
    if ((*queues_[index_of(pipe)])->nb_transport_fw(command.payload, phase, delay) == tlm::TLM_ACCEPTED ||
        pipe == Pipe::S) {
        suspend(resumed_);
    }
}

void ScalarUnit::drain_pipes(Command& command) {
    isa::Times& times = command.ticket.times;
    times.reached = local_cycle();
    if (in_flight_ != 0) {
        environment_.observers.publish(&isa::Observer::blocked, command.ticket);
        draining_ = true;
        suspend(resumed_);
    }
    times.started = times.released = times.finished = local_cycle();
    environment_.observers.publish(&isa::Observer::started, command.ticket);
    environment_.observers.publish(&isa::Observer::finished, command.ticket);
    idle_.push_back(&command);
}

tlm::tlm_sync_enum ScalarUnit::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& /*delay*/) {
    if (phase == tlm::END_REQ) {
        resumed_.notify();
        return tlm::TLM_ACCEPTED;
    }
    Command& command = Command::of(payload);
    idle_.push_back(&command);
    if ((--in_flight_ == 0 && draining_) || awaited_ == &command) {
        draining_ = false;
        awaited_ = nullptr;
        resumed_.notify();
    }
    return tlm::TLM_COMPLETED;
}

}  // namespace ascsim::core
