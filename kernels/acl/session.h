// The device that a program has chosen, and the context of each of its threads.
#pragma once

#include "kernels/acl/errors.h"

namespace ascsim::acl {

// Null if the thread has none. A program that never calls aclInit or picks a device has device 0 without asking.
aclrtContext current_context();
aclError need_context(const char* call);
// Of the thread's context.
isa::StreamId default_stream();

}  // namespace ascsim::acl
