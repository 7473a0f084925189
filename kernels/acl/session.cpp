#include "kernels/acl/session.h"

#include <fmt/format.h>

#include <utility>

#include "kernels/acl/configuration.h"
#include "kernels/acl/streams.h"
#include "models/numerics/formats.h"

namespace ascsim::acl {
namespace {

constexpr std::int32_t kMaxDevices = 64;

// The one chip answers to the ID that the program picks. Those below it are the server's other cards.
struct Session {
    bool initialised = false;
    bool implicit = true;  // calls need no aclrtSetDevice first
    bool has_default_device = false;
    std::int32_t device = 0;
    std::uint64_t references = 0;
    aclrtContext default_context = nullptr;
    Handles<isa::StreamId> contexts{"context", ACL_ERROR_RT_CONTEXT_NULL};  // their default streams

    bool in_use() const { return references != 0 || contexts.all.size() > (default_context != nullptr ? 1 : 0); }
};

Session& session() {
    static auto* only = new Session;
    return *only;
}

thread_local aclrtContext chosen_context = nullptr;
thread_local bool has_set_device = false;

aclrtContext default_context() {
    Session& state = session();
    return state.default_context = state.default_context != nullptr ? state.default_context : state.contexts.add(0);
}

aclError check_present(const char* call, std::int32_t device) {
    const auto held = lock();
    return device >= 0 && device <= session().device
               ? ACL_SUCCESS
               : fail(ACL_ERROR_RT_INVALID_DEVICEID,
                      fmt::format("{}: there is no device {}; the simulated chip is device {}", call, device,
                                  session().device));
}

aclError choose_device(const char* call, std::int32_t device) {
    Session& state = session();
    if (device < 0 || device >= kMaxDevices) {
        return fail(ACL_ERROR_RT_INVALID_DEVICEID,
                    fmt::format("{}: there is no device {}; give 0..{}", call, device, kMaxDevices - 1));
    }
    if (device != state.device && state.in_use()) {
        return fail(ACL_ERROR_RT_INVALID_DEVICEID,
                    fmt::format("{}: several devices at once are not modelled; reset device {} before using device {}",
                                call, state.device, device));
    }
    state.device = device;
    state.implicit = state.has_default_device;
    return ACL_SUCCESS;
}

void end_context(aclrtContext context) {
    end_streams_of(context, session().contexts.all.at(context));
    session().contexts.all.erase(context);
}

aclError reset_device(const char* call, std::int32_t device, bool by_force) {
    const auto held = lock();
    Session& state = session();
    if (const aclError status = check_present(call, device)) {
        return status;
    }
    if (device != state.device || (state.references == 0 && !state.implicit && state.default_context == nullptr)) {
        return fail(ACL_ERROR_RT_CONTEXT_NULL,
                    fmt::format("{}: device {} is not set, or is already reset; pair each reset with an aclrtSetDevice",
                                call, device));
    }
    state.references = by_force || state.references == 0 ? 0 : state.references - 1;
    if (state.references == 0 && state.default_context != nullptr) {
        end_context(std::exchange(state.default_context, nullptr));
    }
    return ACL_SUCCESS;
}

}  // namespace

aclrtContext current_context() {
    const Session& state = session();
    if (state.contexts.all.count(chosen_context) != 0) {
        return chosen_context;
    }
    return state.implicit || (has_set_device && state.references != 0) ? default_context() : nullptr;
}

aclError need_context(const char* call) {
    return current_context() != nullptr
               ? ACL_SUCCESS
               : fail(ACL_ERROR_RT_CONTEXT_NULL,
                      std::string(call) + ": this thread has no device; call aclrtSetDevice in it first");
}

isa::StreamId default_stream() {
    aclrtContext context = current_context();
    return context == nullptr ? 0 : session().contexts.all.at(context);
}

}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclInit(const char* config_path) {
    const auto held = lock();
    Session& state = session();
    process::simulation();
    if (std::exchange(state.initialised, true)) {
        return fail(ACL_ERROR_REPEAT_INITIALIZE, "aclInit: it has already been called");
    }
    const std::optional<std::int32_t> device = configure(config_path);
    state.implicit = state.has_default_device = device.has_value();
    return device ? choose_device(__func__, *device) : ACL_SUCCESS;
}

aclError aclFinalize() {
    const auto held = lock();
    session().initialised = false;
    return ACL_SUCCESS;
}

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

aclError aclrtSetDevice(int32_t device) {
    const auto held = lock();
    const aclError status = choose_device(__func__, device);
    if (status == ACL_SUCCESS) {
        ++session().references;
        chosen_context = default_context();
        has_set_device = true;
    }
    return status;
}

aclError aclrtResetDevice(int32_t device) { return reset_device(__func__, device, false); }
aclError aclrtResetDeviceForce(int32_t device) { return reset_device(__func__, device, true); }

aclError aclrtGetDevice(int32_t* device) {
    const auto held = lock();
    if (session().implicit && !session().has_default_device) {
        return fail(ACL_ERROR_RT_CONTEXT_NULL, "aclrtGetDevice: no device is set; call aclrtSetDevice first");
    }
    const aclError status = need_context(__func__);
    return status != ACL_SUCCESS ? status : give(__func__, device, session().device);
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    const auto held = lock();
    return give(__func__, count, static_cast<std::uint32_t>(session().device + 1));
}

aclError aclrtGetRunMode(aclrtRunMode* mode) { return give(__func__, mode, ACL_HOST); }

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
    const ChipSpec& spec = process::platform();
    const std::map<aclrtDevAttr, std::uint64_t> known{
        {ACL_DEV_ATTR_AICORE_CORE_NUM, spec.chip.cores},
        {ACL_DEV_ATTR_CUBE_CORE_NUM, spec.is_split() ? spec.chip.cores : 0},
        {ACL_DEV_ATTR_VECTOR_CORE_NUM, spec.chip.cores * spec.chip.vector_cores_per_core + spec.standalone_cores()},
        {ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, spec.hbm.size_bytes},
        {ACL_DEV_ATTR_L2_CACHE_SIZE, spec.l2.size_bytes}};
    if (const aclError status = check_present(__func__, static_cast<std::int32_t>(device))) {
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
    const auto held = lock();
    if (context == nullptr) {
        return need_result(__func__, context);
    }
    const aclError status = choose_device(__func__, device);
    if (status == ACL_SUCCESS) {
        default_context();  // the device has one from now on, until it is reset
        *context = chosen_context = session().contexts.add(new_stream());
    }
    return status;
}

aclError aclrtDestroyContext(aclrtContext context) {
    const auto held = lock();
    if (const aclError status = session().contexts.check(__func__, context)) {
        return status;
    }
    if (context == session().default_context) {
        return fail(ACL_ERROR_RT_PARAM_INVALID,
                    "aclrtDestroyContext: this is the device's default context; aclrtResetDevice ends it");
    }
    end_context(context);
    return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    const auto held = lock();
    const aclError status = session().contexts.check(__func__, context);
    chosen_context = status == ACL_SUCCESS ? context : chosen_context;
    return status;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    const auto held = lock();
    const aclError status = need_context(__func__);
    return status != ACL_SUCCESS ? status : give(__func__, context, current_context());
}
