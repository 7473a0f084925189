// What the host runtime's calls share.
#pragma once

#include <map>
#include <string>

#include "acl/acl.h"
#include "platforms/device/process.h"

namespace ascsim::acl {

using process::lock;

// The line of the host's current call; 0 if it is unknown. Hold the lock.
isa::SourceId host_line();

// Keeps the message for aclGetRecentErrMsg, prints it since many programs ignore the code, and returns the code.
aclError fail(aclError code, const std::string& message);
aclError need_result(const char* call, const void* pointer);

template <typename T>
aclError give(const char* call, T* result, T value) {
    if (result != nullptr) {
        *result = value;
    }
    return need_result(call, result);
}

void* new_handle();

// The objects behind one kind of handle. Handles are numbers that are never used again, so a stale one is noticed.
template <typename T>
class Handles {
public:
    Handles(const char* kind, aclError if_stale) : kind_(kind), if_stale_(if_stale) {}

    void* add(T object) { return all.emplace(new_handle(), std::move(object)).first->first; }
    aclError check(const char* call, void* handle) const {
        return all.count(handle) != 0
                   ? ACL_SUCCESS
                   : fail(handle == nullptr ? ACL_ERROR_INVALID_PARAM : if_stale_,
                          std::string(call) + ": the " + kind_ + " was never created, or is already destroyed");
    }

    std::map<void*, T> all;

private:
    const char* kind_;
    aclError if_stale_;
};

}  // namespace ascsim::acl
