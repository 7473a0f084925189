// Events: each recording is a task of a stream, which other streams and the host can wait for.
#include "kernels/acl/session.h"
#include "kernels/acl/streams.h"

namespace ascsim::acl {
namespace {

using Record = chip::StreamScheduler::Record;

constexpr std::uint32_t kFlags = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;

struct Event {
    std::uint32_t flags = 0;
    // It is a flag of the hardware from its creation on: a wait that finds it clear lasts until it is recorded.
    bool resettable = false;
    std::shared_ptr<Record> record;  // the latest; with no task if streams wait for the next
    std::optional<Capture::Point> captured;

    bool recorded() const { return record && record->task != 0; }
    Capture* open_capture() const { return captured ? captured->open_capture() : nullptr; }
};

Handles<Event>& events() {
    static auto* table = new Handles<Event>("event", ACL_ERROR_RT_PARAM_INVALID);
    return *table;
}

aclError create(const char* call, aclrtEvent* event, std::uint32_t flags, bool resettable) {
    const auto held = lock();
    if (const aclError status = event == nullptr ? need_result(call, event) : need_context(call)) {
        return status;
    }
    if ((flags & ~kFlags) != 0) {
        return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    std::string(call) +
                        ": only ACL_EVENT_SYNC, ACL_EVENT_TIME_LINE and "
                        "ACL_EVENT_CAPTURE_STREAM_PROGRESS are modelled; leave the other flags out");
    }
    *event = events().add({flags, resettable});
    return ACL_SUCCESS;
}

// For the calls that ask about an event, which a capture forbids.
aclError check_running(const char* call, aclrtEvent handle) {
    const aclError status = events().check(call, handle);
    Capture* capture = status == ACL_SUCCESS ? events().all.at(handle).open_capture() : nullptr;
    return capture == nullptr
               ? status
               : capture->spoil(ACL_ERROR_RT_EVENT_CAPTURED,
                                std::string(call) + ": the event is part of a capture; call aclmdlRICaptureEnd first");
}

// Checks both handles of a call that puts an event on a stream.
std::optional<isa::StreamId> stream_for(const char* call, aclrtEvent event, aclrtStream stream, aclError& status) {
    status = events().check(call, event);
    if (status == ACL_SUCCESS && stream == nullptr) {
        status = check_outside_capture(call, Forbidden::DefaultStream);
    }
    return status == ACL_SUCCESS ? find_stream(call, stream, status) : std::nullopt;
}

aclError synchronize_event(const char* call, aclrtEvent handle, std::int32_t milliseconds) {
    const auto held = lock();
    if (const aclError status = check_running(call, handle)) {
        return status;
    }
    const Event& event = events().all.at(handle);
    const Record awaited = event.recorded() ? *event.record : Record{};
    return wait_for_task(call, awaited.stream, awaited.task, milliseconds, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
}

aclError check_timed(aclrtEvent handle) {
    if (const aclError status = check_running("aclrtEventElapsedTime", handle)) {
        return status;
    }
    const Event& event = events().all.at(handle);
    if ((event.flags & ACL_EVENT_TIME_LINE) == 0) {
        return fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                    "aclrtEventElapsedTime: an event keeps no time; create it with ACL_EVENT_TIME_LINE");
    }
    if (!event.recorded()) {
        return fail(ACL_ERROR_RT_PARAM_INVALID, "aclrtEventElapsedTime: record both events first");
    }
    return event.record->reached ? ACL_SUCCESS
                                 : fail(ACL_ERROR_RT_EVENT_NOT_COMPLETE,
                                        "aclrtEventElapsedTime: an event has not happened yet; call "
                                        "aclrtSynchronizeStream or aclrtSynchronizeEvent first");
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclrtCreateEvent(aclrtEvent* event) { return create(__func__, event, kFlags, false); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
    return create(__func__, event, flags, (flags & ACL_EVENT_SYNC) != 0);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) { return create(__func__, event, flags, false); }

aclError aclrtDestroyEvent(aclrtEvent event) {
    const auto held = lock();
    const aclError status = events().check(__func__, event);
    events().all.erase(event);
    return status;
}

aclError aclrtRecordEvent(aclrtEvent handle, aclrtStream stream) {
    const auto held = lock();
    aclError status = ACL_SUCCESS;
    const std::optional<isa::StreamId> id = stream_for(__func__, handle, stream, status);
    if (!id) {
        return status;
    }
    Event& event = events().all.at(handle);
    if (Capture* capture = capture_of(*id)) {
        event.captured = capture->record(*id);
        return ACL_SUCCESS;
    }
    event.captured.reset();
    if (!event.record || event.recorded()) {
        event.record = std::make_shared<Record>();
    }
    process::run([&](Simulation& simulation) { simulation.streams().record(*id, host_line(), event.record); });
    return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent handle) {
    const auto held = lock();
    aclError status = ACL_SUCCESS;
    const std::optional<isa::StreamId> id = stream_for(__func__, handle, stream, status);
    if (!id) {
        return status;
    }
    Event& event = events().all.at(handle);
    if ((event.flags & ACL_EVENT_SYNC) == 0) {
        return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    "aclrtStreamWaitEvent: the event cannot order streams; create it with ACL_EVENT_SYNC");
    }
    Capture* own = capture_of(*id);
    Capture* theirs = event.open_capture();
    if (own != nullptr && own != theirs && (theirs != nullptr || event.recorded())) {
        return own->spoil(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                          "aclrtStreamWaitEvent: the event was recorded outside this capture; wait for it before "
                          "aclmdlRICaptureBegin");
    }
    if (theirs != nullptr && event.captured) {
        theirs->wait(*id, *event.captured);
    } else if (own == nullptr && (event.record || event.resettable)) {
        event.record = event.record ? event.record : std::make_shared<Record>();
        process::run([&](Simulation& simulation) { simulation.streams().wait_for(*id, host_line(), event.record); });
    }
    return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent handle, aclrtStream stream) {
    const auto held = lock();
    aclError status = ACL_SUCCESS;
    if (!stream_for(__func__, handle, stream, status)) {
        return status;
    }
    Event& event = events().all.at(handle);
    if (!event.resettable) {
        return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    "aclrtResetEvent: only an event from aclrtCreateEventWithFlag with ACL_EVENT_SYNC can be reset; "
                    "record any other again instead");
    }
    if (event.recorded()) {
        event.record.reset();
    }
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return synchronize_event(__func__, event, -1); }

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t milliseconds) {
    return synchronize_event(__func__, event, milliseconds);
}

aclError aclrtQueryEventStatus(aclrtEvent handle, aclrtEventRecordedStatus* status) {
    const auto held = lock();
    if (const aclError error = check_running(__func__, handle)) {
        return error;
    }
    bool ended = true;
    if (const Event& event = events().all.at(handle); event.recorded()) {
        process::run(
            [&](Simulation& simulation) { ended = simulation.poll(event.record->stream, event.record->task); });
    }
    return give(__func__, status, ended ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    const auto held = lock();
    for (aclrtEvent event : {start, end}) {
        if (const aclError status = check_timed(event)) {
            return status;
        }
    }
    const auto microseconds = [](aclrtEvent event) {
        return process::platform().microseconds(events().all.at(event).record->reached.value_or(0));
    };
    return give(__func__, milliseconds, static_cast<float>((microseconds(end) - microseconds(start)) / 1000));
}
