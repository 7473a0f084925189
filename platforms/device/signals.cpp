#include "platforms/device/signals.h"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "models/spec/text.h"
#include "platforms/device/process.h"

namespace ascsim::process {
namespace {

using namespace std::chrono_literals;

// After a crash, queued tasks get this long to show a race behind it, and the outputs as long again.
constexpr int kCrashPatienceMs = 20000;
constexpr int kPollMs = 5;

Simulation* watched = nullptr;
sem_t wake;
std::atomic<int> stop_signal{0};
std::atomic<int> stop_requests{0};
std::atomic<int> crash_signal{0};
std::atomic<void*> crash_address{nullptr};
std::atomic<bool> crash_handled{false};

[[noreturn]] void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, signal);
    pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
    std::raise(signal);
    _exit(128 + signal);
}

void on_stop_request(int signal) {
    if (!owns_simulation()) {
        die_of(signal);
    }
    const int error = errno;
    stop_signal = signal;
    ++stop_requests;
    watched->interrupt();
    sem_post(&wake);
    errno = error;
}

void on_crash(int signal, siginfo_t* info, void* /*context*/) {
    if (signal == SIGSEGV && watched->memory().pinned().absorb(info->si_addr)) {
        sem_post(&wake);
        return;
    }
    crash_address = info->si_addr;
    if (owns_simulation() && crash_signal.exchange(signal) == 0) {
        sem_post(&wake);
        for (int waited = 0; !crash_handled && waited < 2 * kCrashPatienceMs; waited += kPollMs) {
            if (waited == kCrashPatienceMs) {
                watched->interrupt();
            }
            ::poll(nullptr, 0, kPollMs);
        }
    }
    die_of(signal);
}

bool blame_kernel_for(int signal) {
    if (signal == SIGFPE) {
        return blame_kernel("the kernel divided an integer by zero", "check the divisor; a tiling value may be unset");
    }
    if (signal == SIGSEGV || signal == SIGBUS) {
        return blame_kernel("the kernel used a wild pointer (" +
                                hex(reinterpret_cast<std::uintptr_t>(crash_address.load())) +
                                ") or overflowed its 4 MiB stack",
                            "check the pointer, the depth of recursion and the size of local arrays");
    }
    return blame_kernel(std::string("the kernel was ended by a signal: ") + strsignal(signal),
                        "run it under gdb to see the stack");
}

// The thread that crashed stands still, and may hold the lock.
void handle_crash() {
    if (!blame_kernel_for(crash_signal) && mutex().try_lock_for(1s)) {
        // An assertion often fails because the host has read a result too early.
        watched->memory().settle();
        watched->drain();
    }
    finish();
    if (watched->environment().faults.stopped()) {
        _exit(kFaultStatus);
    }
    crash_handled = true;
}

// A wait stops at its next slice and ends the process itself. If a foreign unit never returns, asking twice ends it.
void handle_stop_request() {
    while (!mutex().try_lock_for(5s) && !(stop_requests > 1 && watched->in_launch())) {
    }
    finish();
    die_of(stop_signal);
}

// The host has touched the destination of a copy, and may be waiting there for a value that cannot come.
void handle_touch() {
    while (!mutex().try_lock_for(100ms)) {
        if (crash_signal != 0 || stop_signal != 0) {
            return;
        }
    }
    watched->memory().settle();
    if (watched->environment().faults.stopped()) {
        finish();
        _exit(kFaultStatus);
    }
    mutex().unlock();
}

void attend_to_signals() {
    while (!crash_handled) {
        if (sem_wait(&wake) != 0) {
            continue;
        }
        if (crash_signal != 0) {
            handle_crash();
        } else if (stop_signal != 0) {
            handle_stop_request();
        } else {
            handle_touch();
        }
    }
}

}  // namespace

void handle_signals(Simulation& simulation) {
    watched = &simulation;
    sem_init(&wake, 0, 0);
    // The thread starts with every signal blocked, so it takes none that the program waits for.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::thread(attend_to_signals).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);

    // A handler needs its own stack, since the kernel's may be what ran out.
    static char handler_stack[1U << 18U];
    const stack_t stack{handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        sigaction(signal, &action, nullptr);
    }
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction own{};
        if (sigaction(signal, nullptr, &own) == 0 && own.sa_handler == SIG_DFL) {
            std::signal(signal, on_stop_request);
        }
    }
}

void end_if_signalled() {
    if (stop_signal != 0) {
        die_of(stop_signal);
    }
}

}  // namespace ascsim::process
