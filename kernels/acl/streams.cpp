#include "kernels/acl/streams.h"

#include <fmt/format.h>

#include "kernels/acl/session.h"

namespace ascsim::acl {
namespace {

// Persistent streams, and those of the AI CPU or of the device alone, do not run what the host queues.
constexpr std::uint32_t kFlagsNotModelled = 0x4 | 0x10 | 0x20;

struct Stream {
    isa::StreamId id;
    aclrtContext context;
};

Handles<Stream>& streams() {
    static auto* table = new Handles<Stream>("stream", ACL_ERROR_RT_STREAM_CONTEXT);
    return *table;
}

// 0 if the host has waited for all of them. With a SystemcHost every launch blocks.
isa::TaskId last_task(isa::StreamId stream) {
    if (process::adopted() != nullptr) {
        return 0;
    }
    const auto& unawaited = process::simulation().streams().unawaited();
    const auto found = unawaited.find(stream);
    return found == unawaited.end() ? 0 : found->second;
}

// `wait` gets the timeout in cycles, and returns whether that was enough.
aclError with_patience(const char* call, std::int32_t milliseconds, aclError on_timeout,
                       const std::function<bool(Cycle)>& wait) {
    if (milliseconds == 0 || milliseconds < -1) {
        return fail(
            ACL_ERROR_RT_PARAM_INVALID,
            fmt::format("{}: the timeout is {}; give milliseconds above 0, or -1 for none", call, milliseconds));
    }
    const Cycle patience = milliseconds == -1
                               ? Simulation::kForever
                               : static_cast<Cycle>(process::platform().chip.clock_mhz * 1000 * milliseconds);
    return wait(patience) ? ACL_SUCCESS
                          : fail(on_timeout, fmt::format("{}: the tasks have not ended after {} ms of simulated time",
                                                         call, milliseconds));
}

void wait_for_stream(isa::StreamId stream) { wait_for_task("", stream, last_task(stream), -1, ACL_SUCCESS); }

aclError create(const char* call, aclrtStream* stream) {
    const auto held = lock();
    if (const aclError status = stream == nullptr ? need_result(call, stream) : need_context(call)) {
        return status;
    }
    *stream = streams().add({new_stream(), current_context()});
    return ACL_SUCCESS;
}

// For the calls that ask about a stream, which a capture forbids.
std::optional<isa::StreamId> find_running_stream(const char* call, aclrtStream stream, aclError& status) {
    const std::optional<isa::StreamId> id = find_stream(call, stream, status);
    if (Capture* capture = id ? capture_of(*id) : nullptr) {
        status = capture->spoil(ACL_ERROR_RT_STREAM_CAPTURED,
                                std::string(call) + ": the stream is being captured; call aclmdlRICaptureEnd first");
        return std::nullopt;
    }
    return id;
}

aclError destroy(const char* call, aclrtStream stream, bool waits) {
    const auto held = lock();
    aclError status = streams().check(call, stream);
    const std::optional<isa::StreamId> id =
        status == ACL_SUCCESS ? find_running_stream(call, stream, status) : std::nullopt;
    if (!id) {
        return status;
    }
    if (aclrtContext context = current_context(); context != nullptr && context != streams().all.at(stream).context) {
        return fail(ACL_ERROR_RT_STREAM_CONTEXT,
                    std::string(call) + ": the stream belongs to another context; call aclrtSetCurrentContext first");
    }
    if (waits) {
        wait_for_stream(*id);
    }
    streams().all.erase(stream);
    return ACL_SUCCESS;
}

aclError synchronize(const char* call, aclrtStream stream, std::int32_t milliseconds) {
    const auto held = lock();
    aclError status = ACL_SUCCESS;
    const std::optional<isa::StreamId> id = find_running_stream(call, stream, status);
    return id ? wait_for_task(call, *id, last_task(*id), milliseconds, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT) : status;
}

aclError synchronize_all(const char* call, std::int32_t milliseconds) {
    const auto held = lock();
    if (const aclError status = check_outside_capture(call, Forbidden::Always);
        status != ACL_SUCCESS || process::adopted() != nullptr) {
        return status;
    }
    return with_patience(call, milliseconds, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, [](Cycle patience) {
        bool ended = false;
        process::run([&](Simulation& simulation) { ended = simulation.wait_for_all(patience); });
        return ended;
    });
}

}  // namespace

isa::StreamId new_stream() {
    static isa::StreamId last = 0;
    return ++last;
}

std::optional<isa::StreamId> find_stream(const char* call, aclrtStream stream, aclError& status) {
    if (stream == nullptr) {
        status = ACL_SUCCESS;
        return default_stream();
    }
    status = streams().check(call, stream);
    return status == ACL_SUCCESS ? std::optional(streams().all.at(stream).id) : std::nullopt;
}

aclError submit(const std::string& name, aclrtStream stream, Work work) {
    aclError status = stream == nullptr ? check_outside_capture(name.c_str(), Forbidden::DefaultStream) : ACL_SUCCESS;
    const std::optional<isa::StreamId> id =
        status == ACL_SUCCESS ? find_stream(name.c_str(), stream, status) : std::nullopt;
    if (!id) {
        return status;
    }
    if (Capture* capture = capture_of(*id)) {
        capture->add(name, *id, std::move(work));
        return ACL_SUCCESS;
    }
    return work(*id);
}

aclError wait_for_task(const char* call, isa::StreamId stream, isa::TaskId task, std::int32_t milliseconds,
                       aclError on_timeout) {
    return with_patience(call, milliseconds, on_timeout, [&](Cycle patience) {
        bool ended = true;
        if (task != 0) {
            process::run([&](Simulation& simulation) { ended = simulation.wait(stream, task, patience); });
        }
        return ended;
    });
}

void end_streams_of(aclrtContext context, isa::StreamId its_default) {
    wait_for_stream(its_default);
    for (auto stream = streams().all.begin(); stream != streams().all.end();) {
        if (stream->second.context == context) {
            wait_for_stream(stream->second.id);
            stream = streams().all.erase(stream);
        } else {
            ++stream;
        }
    }
}

}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclrtCreateStream(aclrtStream* stream) { return create(__func__, stream); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flags) {
    if ((flags & kFlagsNotModelled) != 0) {
        return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    fmt::format("{}: streams with flag {:#x} are not modelled; use ACL_STREAM_FAST_LAUNCH, "
                                "ACL_STREAM_FAST_SYNC or 0",
                                __func__, flags & kFlagsNotModelled));
    }
    return create(__func__, stream);
}

aclError aclrtDestroyStream(aclrtStream stream) { return destroy(__func__, stream, true); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return destroy(__func__, stream, false); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return synchronize(__func__, stream, -1); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds) {
    return synchronize(__func__, stream, milliseconds);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    const auto held = lock();
    aclError error = ACL_SUCCESS;
    const std::optional<isa::StreamId> id = find_running_stream(__func__, stream, error);
    if (!id) {
        return error;
    }
    bool ended = true;
    if (const isa::TaskId task = last_task(*id)) {
        process::run([&](Simulation& simulation) { ended = simulation.poll(*id, task); });
    }
    return give(__func__, status, ended ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY);
}

aclError aclrtSynchronizeDevice() { return synchronize_all(__func__, -1); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds) { return synchronize_all(__func__, milliseconds); }
