#include "kernels/acl/errors.h"

#include <fmt/format.h>

#include <utility>

#include "models/analysis/source_text.h"

namespace ascsim::acl {
namespace {

thread_local const AscsimHostLine* current_line = nullptr;
thread_local aclError last_error = ACL_SUCCESS;

// Never destroyed: the destructors of a program's globals make calls too.
std::string& recent_message() {
    thread_local auto* message = new std::string;
    return *message;
}

}  // namespace

isa::SourceId host_line() {
    return current_line == nullptr ? 0 : isa::intern_source(current_line->file, current_line->line);
}

aclError fail(aclError code, const std::string& message) {
    const auto held = lock();
    recent_message() = message;
    const std::string place = current_line == nullptr ? "" : analysis::place_of(host_line()) + ": ";
    std::fputs(fmt::format("ascsim: warning: {}{} (error {})\n", place, message, code).c_str(), stderr);
    return last_error = code;
}

aclError need_result(const char* call, const void* pointer) {
    return pointer != nullptr ? ACL_SUCCESS
                              : fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": the result pointer is null");
}

void* new_handle() {
    static std::uintptr_t next = 0x1000;
    return reinterpret_cast<void*>(next += 16);
}

}  // namespace ascsim::acl

using namespace ascsim::acl;

AscsimHostLine::AscsimHostLine(const char* file, unsigned line)
    : file(file), line(line), outer_(std::exchange(current_line, this)) {}
AscsimHostLine::~AscsimHostLine() { current_line = outer_; }

const char* aclGetRecentErrMsg() {
    thread_local std::string taken;
    taken = std::exchange(recent_message(), {});
    return taken.empty() ? nullptr : taken.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
    return level == ACL_RT_THREAD_LEVEL
               ? std::exchange(last_error, ACL_SUCCESS)
               : fail(ACL_ERROR_INVALID_PARAM, "aclrtGetLastError: the only level is ACL_RT_THREAD_LEVEL");
}
