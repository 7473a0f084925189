// The scalar unit runs the kernel natively in its thread and turns each API call into an instruction.
// It runs ahead of simulated time until the queues and the window are full, it has to wait, or it touches memory.
//
// Sockets  queue(pipe)  data instructions, to the queue of each pipe; flags go into the same queue as plain records
//          memory       its loads and stores of local memories, and those of GM that bypass the cache
//          cache        its other loads and stores of GM
// Busy     scalar.start_cycles, then operations x cycles_per_operation, issue_cycles or sync_cycles for each
//          instruction, and load_cycles, store_cycles or the cache's time for each access. Branches, floats and
//          divisions add their own cycles, and code that is new to the core adds its fetches (CodeFetch)
#pragma once

#include <map>
#include <memory>

#include "models/core/command.h"
#include "models/core/environment.h"
#include "models/core/scalar/auto_sync.h"
#include "models/core/scalar/code_fetch.h"
#include "models/core/scalar/fusion.h"
#include "models/core/scalar/poller.h"
#include "models/core/sync/numbering.h"
#include "models/core/sync/pipe_queue.h"
#include "models/isa/device_state.h"
#include "models/isa/families/sync.h"
#include "models/memory/protocol.h"

namespace ascsim::core {

class Scalar final : public sc_core::sc_module, public CommandInitiator, public memory::Initiator, IssueWindow::Sender {
public:
    struct Config : ChipSpec::Scalar {
        explicit Config(const ChipSpec& spec)
            : ChipSpec::Scalar(spec.scalar),
              vector_is_ordered(spec.vector.ordered),
              fuses_calls(spec.vector.fuses_calls && spec.has(Feature::Reg)) {}

        bool vector_is_ordered;  // the hardware needs no barrier between vector instructions
        bool fuses_calls;
    };

    SC_HAS_PROCESS(Scalar);
    Scalar(const sc_core::sc_module_name& name, Environment& environment, Numbering& numbering, std::uint32_t core,
           const Config& config);

    // Null for a pipe that this core lacks.
    CommandInitiatorSocket* queue(Pipe pipe) { return sockets_[index_of(pipe)].get(); }
    void connect(Pipe pipe, PipeQueue& queue) { queues_[index_of(pipe)] = &queue; }
    IssueWindow& window() { return window_; }

    // Runs `kernel` from cycle `start`, and calls `done` when it has returned and the pipes are empty.
    void start_block(const isa::Block& block, Cycle start, std::function<void()> kernel, std::function<void()> done);
    bool busy() const { return busy_; }
    bool polling() const { return poller_.asleep(); }

    // The unit whose kernel is running, or null on the host. The calls below are for that kernel.
    static Scalar* current() { return current_; }

    // A vector function comes with its body.
    void issue(const isa::Instruction& instruction, isa::FunctionBody body = nullptr);
    void issue_sync(isa::Opcode opcode, isa::SyncParams params);
    void access(isa::Opcode opcode, const isa::Operand& place, void* value, std::uint32_t bytes);
    void spend(double cycles) { time_ += cycles; }
    void preload_code(std::uint64_t fetches) { code_.preload(fetches); }
    Cycle cycle();
    void mark(const isa::Mark& mark);
    // Sleeps until all that has been issued has a place in its queue.
    void await_queues() {
        if (stalled_) {
            end_stall();
        }
    }
    // Lets simulated time catch up with the kernel's own.
    void yield();
    void enter_poll() { poller_.restart(); }
    void poll();
    // Reports at the kernel's current line, and does not return if that ends the run.
    [[gnu::cold]] void report(isa::Rule rule, std::string message, std::string fix, bool fatal = false);
    void stop_if_faulted() {
        if (environment_.faults.stopped()) {
            stop();
        }
    }

    const isa::Block& block() const { return block_; }
    Cycle entry_cycle() const { return entry_; }
    isa::Issuer issuer() const {
        AscsimSite* site = current_ == this ? ascsim_device.site : site_;
        return {site == nullptr ? 0 : site->id != 0 ? site->id : intern(*site), 0, core_, block_.index};
    }
    isa::Mode& mode() { return mode_; }
    Environment& environment() { return environment_; }
    void* storage(const void* key, std::size_t bytes, isa::Lifetime lifetime);

private:
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) override {}
    void end_of_elaboration() override;
    void run();
    void run_kernel();
    [[gnu::cold]] void stop();

    [[gnu::cold]] void add_command();
    Command& take_command();
    void claim_scratch(isa::Ticket& ticket) const;
    isa::Operand own_part(isa::Operand place, std::uint32_t bytes);
    bool admit(Command& command);
    [[gnu::cold]] bool reject(Command& command);
    [[gnu::noinline]] Pipe admit_sync(isa::Opcode opcode, isa::SyncParams params);
    bool belongs_here(const isa::Ticket& ticket) const;
    void refuse(const isa::Ticket& ticket);
    void insert_automatic_sync(const isa::Ticket& ticket);
    void number(isa::Ticket& ticket);
    void send(Command& command);
    void number(isa::SyncRecord& sync);
    void send(isa::Opcode opcode, isa::SyncParams params, Pipe pipe, bool automatic);
    void send(QueueEntry& entry);
    bool request(QueueEntry& entry, Cycle cycle) override;
    void end_stall();
    void drain_pipes();
    void exchange(const isa::Ticket& ticket, void* value, std::uint32_t bytes);
    void transport(memory::InitiatorSocket& socket);
    memory::WriteSignal* watch(Space space);
    void flush_cache(const isa::Region& region);

    [[gnu::cold]] static isa::SourceId intern(AscsimSite& site);
    void account();
    void account_for_classes();
    void catch_up();
    template <typename Trigger>
    void suspend(const Trigger& trigger);
    Cycle local_cycle() const { return static_cast<Cycle>(static_cast<std::int64_t>(time_)); }

    static constexpr std::int64_t kOperationBudget = 1 << 16;
    static Scalar* current_;

    // First what every instruction needs, so that it lies in few lines of the host's cache.
    Environment& environment_;
    Numbering& numbering_;
    const ChipSpec& spec_;
    const std::uint32_t core_;
    const CoreKind kind_;
    bool stalled_ = false;
    isa::Mode mode_;
    double time_ = 0;             // the cycle that the kernel has reached; if stalled, since the last instruction
    AscsimSite* site_ = nullptr;  // while suspended
    std::vector<Command*> idle_;
    std::array<PipeQueue*, kPipes> queues_{};
    std::array<tlm::tlm_fw_transport_if<CommandProtocol>*, kPipes> targets_{};  // of the queues' sockets
    IssueWindow window_;
    isa::Block block_;
    const Config config_;
    CodeFetch code_;
    AutoSync auto_sync_;
    Fusion fusion_;

    std::array<std::unique_ptr<CommandInitiatorSocket>, kPipes> sockets_;
    Cycle entry_ = 0;
    std::function<void()> kernel_;
    std::function<void()> done_;
    bool busy_ = false;
    bool watching_ = false;
    Poller poller_;
    std::map<const void*, std::vector<std::max_align_t>> storage_[2];
    std::vector<std::unique_ptr<Command>> commands_;
    memory::Transaction transaction_;
    sc_core::sc_event started_;

public:
    memory::InitiatorSocket memory{"memory"};
    memory::InitiatorSocket cache{"cache"};
};

inline void Scalar::account() {
    const std::int64_t operations = kOperationBudget - ascsim_device.budget;
    ascsim_device.budget = kOperationBudget;
    time_ += static_cast<double>(operations) * config_.cycles_per_operation;
    code_.count(static_cast<std::uint64_t>(operations));
    if (ascsim_device.classes != 0) {
        account_for_classes();
    }
}

}  // namespace ascsim::core
