#include "platforms/device/process.h"

#include <cxxabi.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <thread>
#include <utility>

#include "models/isa/function_run.h"
#include "models/spec/text.h"
#include "platforms/device/signals.h"

namespace ascsim::process {
namespace {

std::uint64_t built_arch = 0;
const char* built_product = "atlas-a2";
Simulation* instance = nullptr;
pid_t owner = 0;
ForeignChip* foreign = nullptr;
// The delta cycle in which the handler that runs queued tasks at exit was last registered.
std::optional<sc_dt::uint64> armed_at;

[[noreturn]] void leave(int status) {
    std::cout.flush();
    std::fflush(nullptr);
    _exit(status);
}

// A thread that has crashed, or that waits for a full pipe, may hold the stream for good.
void flush_stdout() {
    for (int attempt = 0; attempt < 1000; ++attempt) {
        if (ftrylockfile(stdout) == 0) {
            std::cout.flush();
            std::fflush(stdout);
            funlockfile(stdout);
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

void end_if_over() {
    if (!instance->over()) {
        return;
    }
    finish();
    end_if_signalled();
    leave(kFaultStatus);
}

void run_queued_tasks() {
    if (!owns_simulation() || instance == nullptr) {
        return;
    }
    const auto held = lock();
    if (blame_kernel("the kernel called exit, which ends the host's program",
                     "return from the kernel, or call Trap to stop it with an error")) {
        end_if_over();
    }
    run([](Simulation& simulation) { simulation.wait_for_all(); });
}

// Exit handlers run newest first, those of the thread before all others. So one that is registered after the simulation
// last ran comes before the destructor of any static that the simulation has made.
void arm_for_exit() {
    const sc_dt::uint64 now = sc_core::sc_delta_count();
    if (instance->streams().idle() || std::exchange(armed_at, now) == now) {
        return;
    }
    if (gettid() == owner) {
        // The last argument is any address in this library, which then stays loaded.
        abi::__cxa_thread_atexit([](void*) { run_queued_tasks(); }, nullptr, &built_arch);
    } else {
        std::atexit(run_queued_tasks);
    }
}

void at_exit() {
    if (!owns_simulation() || foreign != nullptr) {
        return;
    }
    run_queued_tasks();
    const auto held = lock();
    finish();
    end_if_signalled();
    if (instance->environment().faults.has_errors()) {
        leave(kFaultStatus);
    }
}

void finish_at_exit() {
    if (std::exchange(owner, getpid()) == 0) {
        std::atexit(at_exit);
        std::at_quick_exit(at_exit);
    }
}

}  // namespace

bool owns_simulation() { return getpid() == owner; }

std::recursive_timed_mutex& mutex() {
    static auto* only = new std::recursive_timed_mutex;
    return *only;
}

void finish() {
    static std::atomic<bool> finished{false};
    if (finished.exchange(true)) {
        return;
    }
    flush_stdout();
    try {
        simulation().finish();
    } catch (const UsageError& error) {
        exit_with_usage_error(error.what());
    }
}

bool blame_kernel(const std::string& message, const std::string& fix) {
    const core::Scalar* unit = core::Scalar::current();
    const isa::FunctionRun* function = isa::FunctionRun::current;
    if (unit == nullptr && function == nullptr) {
        return false;
    }
    isa::Fault fault{
        isa::Rule::Trap,
        unit != nullptr ? unit->issuer() : isa::Issuer{isa::FunctionRun::current_source(), 0, function->core}, message,
        fix};
    fault.fatal = true;
    instance->environment().faults.on_stop = nullptr;
    instance->environment().faults.report(std::move(fault));
    return true;
}

void exit_with_usage_error(const std::string& message) {
    std::fprintf(stderr, "ascsim: error: %s\n", message.c_str());
    leave(kUsageStatus);
}

void declare_target(std::uint64_t arch, const char* product) {
    if (built_arch != 0 && built_arch != arch) {
        exit_with_usage_error("the program mixes sources built for dav-" + std::to_string(built_arch) + " and dav-" +
                              std::to_string(arch) + "; give them one --npu-arch");
    }
    built_arch = arch;
    built_product = product;
    run_options();  // constructed before the exit handler is, so that it outlives it
    finish_at_exit();
}

void adopt(ForeignChip chip) {
    if (instance != nullptr || foreign != nullptr) {
        throw UsageError("a process holds one chip; make one SystemcHost, and call no aclInit or aclrtMalloc");
    }
    if (built_arch != 0 && chip.spec.chip.arch != built_arch) {
        throw UsageError("the kernels were built for dav-" + std::to_string(built_arch) + ", but " + chip.spec.name +
                         " is dav-" + std::to_string(chip.spec.chip.arch) + "; rebuild them with that --npu-arch");
    }
    foreign = new ForeignChip(std::move(chip));
}

const ForeignChip* adopted() { return foreign; }

const ChipSpec& platform() {
    if (foreign != nullptr) {
        return foreign->spec;
    }
    static const ChipSpec* spec = [] {
        try {
            auto* chosen = new ChipSpec(platform_of(Options::from_environment(), built_product));
            if (built_arch != 0 && chosen->chip.arch != built_arch) {
                throw UsageError("the program was built for dav-" + std::to_string(built_arch) + ", but " +
                                 chosen->name + " is dav-" + std::to_string(chosen->chip.arch) +
                                 "; rebuild it with that --npu-arch");
            }
            return chosen;
        } catch (const UsageError& error) {
            exit_with_usage_error(error.what());
        }
    }();
    return *spec;
}

Simulation& simulation() {
    if (foreign != nullptr) {
        exit_with_usage_error("this acl call needs ascsim's own memory; with a SystemcHost, use its buffer() instead");
    }
    if (instance == nullptr) {
        try {
            // Fine enough to give each process of a cycle its own instant.
            sc_core::sc_set_time_resolution(100, sc_core::SC_FS);
            instance = new Simulation(Options::from_environment(), platform());
        } catch (const UsageError& error) {
            exit_with_usage_error(error.what());
        }
        finish_at_exit();
        handle_signals(*instance);
    }
    return *instance;
}

void run(const std::function<void(Simulation&)>& work) {
    const auto held = lock();
    try {
        work(simulation());
    } catch (const std::exception& error) {
        finish();
        exit_with_usage_error(error.what());
    }
    end_if_over();
    arm_for_exit();
}

}  // namespace ascsim::process
