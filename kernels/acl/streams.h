// Streams as the host's calls see them.
#pragma once

#include "kernels/acl/capture.h"

namespace ascsim::acl {

isa::StreamId new_stream();
// A null handle is the default stream of the thread's context. Returns nothing after `fail`, and sets `status`.
std::optional<isa::StreamId> find_stream(const char* call, aclrtStream stream, aclError& status);

// Does the work now, which queues a task, or keeps it if the stream is being captured.
aclError submit(const std::string& name, aclrtStream stream, Work work);
// Returns `on_timeout` if the task has not ended within so much simulated time; -1 waits for good.
aclError wait_for_task(const char* call, isa::StreamId stream, isa::TaskId task, std::int32_t milliseconds,
                       aclError on_timeout);
// Waits for the context's streams, and destroys them.
void end_streams_of(aclrtContext context, isa::StreamId its_default);

}  // namespace ascsim::acl
