// Devices, contexts, streams, events and error messages.
#include <cstdio>
#include <map>
#include <utility>

#include "kernels/acl/capture.h"
#include "kernels/acl/configuration.h"
#include "kernels/acl/errors.h"
#include "models/numerics/formats.h"
#include "platforms/device/process.h"

namespace ascsim::acl {
namespace {

enum class Kind : std::uint8_t { Context, Stream, Event };

struct Handle {
    Kind kind;
    std::optional<Cycle> recorded;
};

// Handles are numbers that are never used again, so a stale one is always noticed.
std::map<void*, Handle>& handles() {
    static auto* table = new std::map<void*, Handle>;
    return *table;
}

thread_local std::string recent_message;
thread_local aclError last_error = ACL_SUCCESS;
thread_local aclrtContext current_context = nullptr;
bool initialised = false;

aclError need(const char* call, const void* pointer) {
    return pointer != nullptr ? ACL_SUCCESS
                              : fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": the result pointer is null");
}

template <typename T>
aclError give(const char* call, T* result, T value) {
    if (result != nullptr) {
        *result = value;
    }
    return need(call, result);
}

aclError create(const char* call, void** handle, Kind kind) {
    const auto held = lock();
    static std::uintptr_t next = 0x1000;
    if (handle != nullptr) {
        handles()[*handle = reinterpret_cast<void*>(next += 16)] = {kind, {}};
    }
    return need(call, handle);
}

aclError check(const char* call, void* handle, Kind kind) {
    const auto held = lock();
    const auto found = handles().find(handle);
    if (found != handles().end() && found->second.kind == kind) {
        return ACL_SUCCESS;
    }
    static constexpr const char* kNames[] = {"context", "stream", "event"};
    static constexpr aclError kCodes[] = {ACL_ERROR_RT_CONTEXT_NULL, ACL_ERROR_RT_STREAM_CONTEXT,
                                          ACL_ERROR_RT_PARAM_INVALID};
    return fail(handle == nullptr ? ACL_ERROR_INVALID_PARAM : kCodes[index_of(kind)],
                std::string(call) + ": the " + kNames[index_of(kind)] + " was never created, or is already destroyed");
}

aclError destroy(const char* call, void* handle, Kind kind) {
    const auto held = lock();
    const aclError status = check(call, handle, kind);
    if (status == ACL_SUCCESS) {
        handles().erase(handle);
    }
    return status;
}

aclError check_device(const char* call, std::int32_t device) {
    return device == 0
               ? ACL_SUCCESS
               : fail(ACL_ERROR_RT_INVALID_DEVICEID, std::string(call) + ": there is no device " +
                                                         std::to_string(device) + "; the simulated chip is device 0");
}

aclError first_error(aclError a, aclError b) { return a != ACL_SUCCESS ? a : b; }

}  // namespace

std::unique_lock<std::recursive_mutex> lock() {
    static auto* mutex = new std::recursive_mutex;
    return std::unique_lock(*mutex);
}

aclError fail(aclError code, const std::string& message) {
    recent_message = message;
    std::fprintf(stderr, "ascsim: warning: %s (error %d)\n", message.c_str(), code);
    return last_error = code;
}

aclError check_stream(const char* call, aclrtStream stream) {
    return stream == nullptr ? ACL_SUCCESS : check(call, stream, Kind::Stream);
}

}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclInit(const char* config_path) {
    const auto held = lock();
    process::simulation();
    if (std::exchange(initialised, true)) {
        return fail(ACL_ERROR_REPEAT_INITIALIZE, "aclInit: it has already been called");
    }
    configure(config_path);
    return ACL_SUCCESS;
}

aclError aclFinalize() {
    const auto held = lock();
    initialised = false;
    return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() {
    thread_local std::string taken;
    taken = std::exchange(recent_message, {});
    return taken.empty() ? nullptr : taken.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(last_error, ACL_SUCCESS); }
const char* aclrtGetSocName() { return process::platform().chip.soc.c_str(); }
size_t aclDataTypeSize(aclDataType type) {
    switch (type) {
        case ACL_INT8:
        case ACL_UINT8:
        case ACL_BOOL:
        case ACL_HIFLOAT8:
        case ACL_FLOAT8_E5M2:
        case ACL_FLOAT8_E4M3FN:
        case ACL_FLOAT8_E8M0:
            return 1;
        case ACL_FLOAT16:
        case ACL_BF16:
        case ACL_INT16:
        case ACL_UINT16:
            return 2;
        case ACL_FLOAT:
        case ACL_INT32:
        case ACL_UINT32:
        case ACL_COMPLEX32:
            return 4;
        case ACL_DOUBLE:
        case ACL_INT64:
        case ACL_UINT64:
        case ACL_COMPLEX64:
            return 8;
        case ACL_COMPLEX128:
            return 16;
        default:
            return 0;
    }
}

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(numerics::to_double(value, DataType::Half)); }
aclFloat16 aclFloatToFloat16(float value) {
    return static_cast<aclFloat16>(numerics::from_double(value, DataType::Half));
}

aclError aclrtSetDevice(int32_t device) { return check_device(__func__, device); }
aclError aclrtResetDevice(int32_t device) { return check_device(__func__, device); }
aclError aclrtResetDeviceForce(int32_t device) { return check_device(__func__, device); }
aclError aclrtGetDevice(int32_t* device) { return give(__func__, device, 0); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(__func__, count, 1U); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return give(__func__, mode, ACL_HOST); }
aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
    const ChipSpec& spec = process::platform();
    const std::map<aclrtDevAttr, std::uint64_t> known{
        {ACL_DEV_ATTR_AICORE_CORE_NUM, spec.chip.cores},
        {ACL_DEV_ATTR_CUBE_CORE_NUM, spec.is_split() ? spec.chip.cores : 0},
        {ACL_DEV_ATTR_VECTOR_CORE_NUM, spec.chip.cores * spec.chip.vector_cores_per_core + spec.standalone_cores()},
        {ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, spec.hbm.size_bytes},
        {ACL_DEV_ATTR_L2_CACHE_SIZE, spec.l2.size_bytes}};
    if (const aclError status = check_device(__func__, static_cast<std::int32_t>(device))) {
        return status;
    }
    const auto found = known.find(attribute);
    return found != known.end() ? give(__func__, value, static_cast<std::int64_t>(found->second))
                                : fail(ACL_ERROR_INVALID_PARAM,
                                       "aclrtGetDeviceInfo: attribute " + std::to_string(attribute) +
                                           " is not modelled; ask for a number of cores, or the size of GM or L2");
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo information, int64_t* value) {
    static constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                                   ACL_DEV_ATTR_L2_CACHE_SIZE};
    return static_cast<std::size_t>(information) < std::size(kAttributes)
               ? aclrtGetDeviceInfo(device, kAttributes[information], value)
               : fail(ACL_ERROR_INVALID_PARAM,
                      "aclGetDeviceCapability: " + std::to_string(information) +
                          " is no ACL_DEVICE_INFO_ value; ask for a number of cores or the size of L2");
}

aclError aclrtGetHardwareSyncAddr(void** address) {
    static char no_memory;
    return give<void*>(__func__, address, &no_memory);
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
    const aclError status = first_error(check_device(__func__, device), create(__func__, context, Kind::Context));
    return status != ACL_SUCCESS ? status : aclrtSetCurrentContext(*context);
}
aclError aclrtDestroyContext(aclrtContext context) { return destroy(__func__, context, Kind::Context); }
aclError aclrtSetCurrentContext(aclrtContext context) {
    const aclError status = check(__func__, context, Kind::Context);
    current_context = status == ACL_SUCCESS ? context : current_context;
    return status;
}
aclError aclrtGetCurrentContext(aclrtContext* context) {
    const auto held = lock();
    static aclrtContext of_the_device = nullptr;
    if (handles().count(of_the_device) == 0) {
        create(__func__, &of_the_device, Kind::Context);
    }
    return give(__func__, context, handles().count(current_context) != 0 ? current_context : of_the_device);
}

aclError aclrtCreateStream(aclrtStream* stream) { return create(__func__, stream, Kind::Stream); }
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flags*/) {
    return create(__func__, stream, Kind::Stream);
}
aclError aclrtDestroyStreamForce(aclrtStream stream) { return destroy(__func__, stream, Kind::Stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return destroy(__func__, stream, Kind::Stream); }
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    return first_error(check_stream(__func__, stream), give(__func__, status, ACL_STREAM_STATUS_COMPLETE));
}
aclError aclrtSynchronizeStream(aclrtStream stream) { return check_stream(__func__, stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*milliseconds*/) {
    return check_stream(__func__, stream);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create(__func__, event, Kind::Event); }
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
    return create(__func__, event, Kind::Event);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
    return create(__func__, event, Kind::Event);
}
aclError aclrtDestroyEvent(aclrtEvent event) { return destroy(__func__, event, Kind::Event); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return check(__func__, event, Kind::Event); }
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    pass_capture(event, stream);
    return first_error(check_stream(__func__, stream), check(__func__, event, Kind::Event));
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    const auto held = lock();
    const aclError status = first_error(check_stream(__func__, stream), check(__func__, event, Kind::Event));
    if (status == ACL_SUCCESS) {
        pass_capture(stream, event);
        handles()[event].recorded = process::simulation().environment().clock.now();
    }
    return status;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    const auto held = lock();
    const aclError status = first_error(check_stream(__func__, stream), check(__func__, event, Kind::Event));
    if (status == ACL_SUCCESS) {
        handles()[event].recorded.reset();
    }
    return status;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    // Work is done when its call returns, so no event is ever pending.
    return first_error(check(__func__, event, Kind::Event), give(__func__, status, ACL_EVENT_RECORDED_STATUS_COMPLETE));
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    const auto held = lock();
    if (const aclError status = first_error(check(__func__, start, Kind::Event), check(__func__, end, Kind::Event))) {
        return status;
    }
    const std::optional<Cycle> first = handles()[start].recorded;
    const std::optional<Cycle> last = handles()[end].recorded;
    if (!first || !last) {
        return fail(ACL_ERROR_RT_PARAM_INVALID, "aclrtEventElapsedTime: record both events first");
    }
    const ChipSpec& spec = process::platform();
    return give(__func__, milliseconds,
                static_cast<float>((spec.microseconds(*last) - spec.microseconds(*first)) / 1000));
}
