// The scalar unit's thread and its time.
#include "models/core/scalar/scalar.h"

#include <cstring>
#include <utility>

AscsimDevice ascsim_device{};

namespace ascsim::core {
namespace {

constexpr std::size_t kKernelStackBytes = 4U << 20U;

}  // namespace

Scalar* Scalar::current_ = nullptr;

Scalar::Scalar(const sc_core::sc_module_name& name, Environment& environment, Numbering& numbering, std::uint32_t core,
               const Config& config)
    : sc_module(name),
      environment_(environment),
      numbering_(numbering),
      spec_(environment.spec),
      core_(core),
      kind_(spec_.kind_of(core)),
      window_(environment.clock, rank_of(core, Pipe::S), *this),
      config_(config),
      code_(config),
      auto_sync_(config.vector_is_ordered) {
    memory.bind(*this);
    cache.bind(*this);
    for (std::size_t i = 0; i < kPipes; ++i) {
        if (spec_.has_pipe(kind_, static_cast<Pipe>(i))) {
            sockets_[i] = std::make_unique<CommandInitiatorSocket>(name_of(static_cast<Pipe>(i)));
            sockets_[i]->bind(*this);
        }
    }
    mode_.saturate_floats = spec_.chip.saturating_floats && !spec_.is_standalone(core);
    SC_THREAD(run);
    sensitive << started_;
    dont_initialize();
    set_stack_size(kKernelStackBytes);
}

void Scalar::end_of_elaboration() {
    for (std::size_t i = 0; i < kPipes; ++i) {
        targets_[i] = sockets_[i] && sockets_[i]->size() != 0 ? (*sockets_[i])[0] : nullptr;
    }
}

void Scalar::start_block(const isa::Block& block, Cycle start, std::function<void()> kernel,
                         std::function<void()> done) {
    block_ = block;
    kernel_ = std::move(kernel);
    done_ = std::move(done);
    busy_ = true;
    started_.notify(environment_.clock.sleep_to(start, rank_of(core_, Pipe::S)));
}

void Scalar::run() {
    for (;;) {
        entry_ = environment_.clock.now();
        time_ = static_cast<double>(entry_);
        auto_sync_.reset();
        fusion_ = {};
        code_.begin_block(block_.launch);
        storage_[index_of(isa::Lifetime::Block)].clear();
        environment_.observers.publish<&isa::Observer::block_began>(core_, block_, local_cycle());
        time_ += static_cast<double>(config_.start_cycles);
        current_ = this;
        ascsim_device = {nullptr, kOperationBudget};
        run_kernel();
        await_queues();
        account();
        if (!window_.empty()) {
            suspend(window_.drained());
        }
        catch_up();
        flush_cache({0, spec_.hbm.size_bytes});
        yield();
        current_ = nullptr;
        busy_ = false;
        environment_.observers.publish<&isa::Observer::block_ended>(core_, environment_.clock.now());
        std::function<void()>(std::move(done_))();
        wait();
    }
}

void Scalar::run_kernel() {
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
void Scalar::suspend(const Trigger& trigger) {
    account();
    site_ = ascsim_device.site;
    current_ = nullptr;
    wait(trigger);
    current_ = this;
    ascsim_device = {site_, kOperationBudget};
    time_ = std::max(time_, static_cast<double>(environment_.clock.now()));
}

template void Scalar::suspend(const sc_core::sc_event& trigger);

void Scalar::end_stall() {
    account();
    const double since = time_;
    suspend(window_.resumed());
    stalled_ = false;
    time_ = window_.time() + since;
}

void Scalar::account_for_classes() {
    std::uint64_t classes = std::exchange(ascsim_device.classes, 0);
    for (const double cycles : {config_.branch_cycles, config_.float_cycles, config_.divide_cycles}) {
        time_ += static_cast<double>(classes & ((1U << isa::kClassBits) - 1)) * cycles;
        classes >>= isa::kClassBits;
    }
}

void Scalar::yield() {
    await_queues();
    account();
    suspend(environment_.clock.sleep_to(local_cycle(), rank_of(core_, Pipe::S)));
}

void Scalar::catch_up() {
    // If nothing else is due before the kernel's own time, it may as well stay ahead.
    const sc_core::sc_time lead = environment_.clock.sleep_to(local_cycle(), rank_of(core_, Pipe::S));
    if (lead != sc_core::SC_ZERO_TIME &&
        (lead >= sc_core::sc_time_to_pending_activity() || lead > environment_.clock.duration(kOperationBudget))) {
        suspend(lead);
    }
}

Cycle Scalar::cycle() {
    await_queues();
    account();
    poller_.restart();  // a loop that watches the clock ends by itself
    return local_cycle();
}

void Scalar::mark(const isa::Mark& mark) {
    await_queues();
    account();
    environment_.observers.publish<&isa::Observer::marked>(issuer(), mark, local_cycle());
}

void Scalar::poll() {
    await_queues();
    if (!std::exchange(watching_, true)) {
        poller_.watch(watch(Space::GM), watch(Space::SSBuffer));
    }
    if (poller_.turn()) {
        poller_.sleep([this](const sc_core::sc_event_or_list& changes) { suspend(changes); });
    } else if (ascsim_device.budget < 0) {
        yield();
    }
}

isa::SourceId Scalar::intern(AscsimSite& site) { return site.id = isa::intern_source(site.file, site.line); }

void* Scalar::storage(const void* key, std::size_t bytes, isa::Lifetime lifetime) {
    std::vector<std::max_align_t>& cells = storage_[index_of(lifetime)][key];
    if (cells.empty()) {
        cells.resize(ceil_div(bytes, sizeof(std::max_align_t)));
        std::memset(cells.data(), 0, bytes);  // the padding within a cell too
    }
    return cells.data();
}

void Scalar::stop() {
    while (environment_.faults.stopped()) {
        suspend(started_);
    }
}

void Scalar::report(isa::Rule rule, std::string message, std::string fix, bool fatal) {
    isa::Fault fault{rule, issuer(), std::move(message), std::move(fix)};
    fault.fatal = fatal;
    environment_.faults.report(std::move(fault));
    stop_if_faulted();
}

}  // namespace ascsim::core
