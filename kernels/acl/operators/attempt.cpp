// Keeps what a project's host function logs, and survives its crash, so that one message can tell why it failed.
#include <fmt/format.h>

#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <mutex>
#include <utility>

#include "kernels/acl/operators/node.h"
#include "op_framework/log.h"

namespace ascsim::operators {
namespace {

constexpr int kCrashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr std::size_t kMaxLogBytes = 1U << 14U;

thread_local std::string* errors = nullptr;
thread_local sigjmp_buf* escape = nullptr;
struct sigaction earlier[NSIG];

void on_crash(int signal, siginfo_t* info, void* context) {
    if (escape != nullptr) {
        siglongjmp(*escape, signal);
    }
    // It is another thread's.
    if ((earlier[signal].sa_flags & SA_SIGINFO) != 0) {
        earlier[signal].sa_sigaction(signal, info, context);
    } else {
        sigaction(signal, &earlier[signal], nullptr);
    }
}

std::string outcome_of(const std::function<ge::graphStatus()>& function) {
    sigjmp_buf here;
    escape = &here;
    switch (sigsetjmp(here, 1)) {
        case 0:
            break;
        case SIGFPE:
            return "divided an integer by zero";
        case SIGILL:
            return "reached the end of a function without returning a value";
        default:
            return "used a null or wild pointer (an absent input has no shape, and an input has data only with "
                   "ValueDepend)";
    }
    try {
        return function() == ge::GRAPH_SUCCESS ? "" : "failed";
    } catch (const std::exception& error) {
        return std::string("threw \"") + error.what() + "\"";
    }
}

}  // namespace

std::string attempt(const std::function<ge::graphStatus()>& function) {
    static std::mutex handlers;
    const std::lock_guard held(handlers);
    struct sigaction action{};
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : kCrashes) {
        sigaction(signal, &action, &earlier[signal]);
    }
    std::string logged;
    errors = &logged;
    const std::string outcome = outcome_of(function);
    errors = nullptr;
    escape = nullptr;
    for (const int signal : kCrashes) {
        sigaction(signal, &earlier[signal], nullptr);
    }
    if (outcome.empty() && !logged.empty()) {
        fmt::print(stderr, "{}\n", logged.substr(1));
    }
    return outcome.empty() ? "" : outcome + logged;
}

bool logs(int level) {
    const char* lowest = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return level >= (lowest != nullptr ? std::min(std::atoi(lowest), DLOG_ERROR) : DLOG_ERROR);
}

void log(int level, const char* file, unsigned line, const char* format, ...) {
    constexpr const char* kLevels[] = {"debug", "info", "warning", "error"};
    char text[2048];
    va_list values;
    va_start(values, format);
    std::vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (level != DLOG_ERROR || errors == nullptr) {
        fmt::print(stderr, "{}:{}: {}: {}\n", file, line, kLevels[level], text);
    } else if (errors->size() < kMaxLogBytes) {
        *errors += fmt::format("\n{}:{}: note: {}", file, line, text);
    }
}

}  // namespace ascsim::operators
