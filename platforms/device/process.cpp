#include "platforms/device/process.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <utility>

#include "models/isa/function_run.h"
#include "models/spec/text.h"

namespace ascsim::process {
namespace {

std::uint64_t built_arch = 0;
const char* built_product = "atlas-a2";
Simulation* instance = nullptr;
pid_t owner = 0;
ForeignChip* foreign = nullptr;
volatile std::sig_atomic_t stop_signal = 0;

[[noreturn]] void leave(int status) {
    std::cout.flush();
    std::fflush(nullptr);
    _exit(status);
}

void finish() {
    static bool finished = false;
    if (std::exchange(finished, true)) {
        return;
    }
    std::cout.flush();
    std::fflush(stdout);
    try {
        simulation().finish();
    } catch (const UsageError& error) {
        exit_with_usage_error(error.what());
    }
}

[[noreturn]] void finish_and_raise(int signal) {
    std::signal(signal, SIG_DFL);
    finish();
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, signal);
    sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
    std::raise(signal);
    leave(128 + signal);
}

void at_exit() {
    if (getpid() != owner || foreign != nullptr) {
        return;
    }
    finish();
    if (instance->environment().faults.has_errors()) {
        leave(kFaultStatus);
    }
}

void on_stop_request(int signal) {
    instance->interrupt();
    // A launch stops at its next slice, unless it is asked twice.
    if (!instance->in_launch() || stop_signal != 0) {
        finish_and_raise(signal);
    }
    stop_signal = signal;
}

void on_crash(int signal, siginfo_t* info, void* /*context*/) {
    const core::Scalar* unit = core::Scalar::current();
    const isa::FunctionRun* function = isa::FunctionRun::current;
    if (unit == nullptr && function == nullptr) {
        finish_and_raise(signal);
    }
    isa::Fault fault{
        isa::Rule::Trap,
        unit != nullptr ? unit->issuer() : isa::Issuer{isa::FunctionRun::current_source(), 0, function->core},
        std::string("the kernel was ended by a signal: ") + strsignal(signal), "run it under gdb to see the stack"};
    if (signal == SIGFPE) {
        fault.message = "the kernel divided an integer by zero";
        fault.fix = "check the divisor; a tiling value may be unset";
    } else if (signal == SIGSEGV || signal == SIGBUS) {
        fault.message = "the kernel used a wild pointer (" + hex(reinterpret_cast<std::uintptr_t>(info->si_addr)) +
                        ") or overflowed its 4 MiB stack";
        fault.fix = "check the pointer, the depth of recursion and the size of local arrays";
    }
    fault.fatal = true;
    instance->environment().faults.on_stop = nullptr;
    instance->environment().faults.report(std::move(fault));
    finish();
    leave(kFaultStatus);
}

void install_handlers() {
    // A handler needs its own stack, since the kernel's may be what ran out.
    static char handler_stack[1U << 20U];
    const stack_t stack{handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        sigaction(signal, &action, nullptr);
    }
    for (const int signal : {SIGINT, SIGTERM}) {
        // The program's own handler stays.
        if (const auto previous = std::signal(signal, on_stop_request); previous != SIG_DFL) {
            std::signal(signal, previous);
        }
    }
}

void finish_at_exit() {
    if (std::exchange(owner, getpid()) == 0) {
        std::atexit(at_exit);
    }
}

}  // namespace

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
        install_handlers();
    }
    return *instance;
}

void run(chip::Kernel kernel) {
    if (foreign != nullptr) {
        foreign->run(std::move(kernel));
        return;
    }
    bool goes_on = false;
    try {
        goes_on = simulation().run(std::move(kernel));
    } catch (const std::exception& error) {
        finish();
        exit_with_usage_error(error.what());
    }
    if (stop_signal != 0) {
        finish_and_raise(stop_signal);
    }
    if (!goes_on) {
        finish();
        leave(kFaultStatus);
    }
}

}  // namespace ascsim::process
