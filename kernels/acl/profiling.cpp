// The profiling calls.
#include <cstdio>
#include <functional>
#include <set>
#include <string_view>
#include <utility>

#include "acl/acl_prof.h"
#include "kernels/acl/streams.h"

namespace ascsim::acl {
namespace {

// Configurations, stamps and ranges are numbers that are never used again, so a stale one is always noticed.
class Numbers {
public:
    explicit Numbers(const char* kind) : kind_(kind) {}

    std::uintptr_t open() {
        const auto held = lock();
        return *open_.insert(++last_).first;
    }
    aclError check(const char* call, std::uintptr_t handle) const {
        const auto held = lock();
        return open_.count(handle) != 0 ? ACL_SUCCESS
                                        : fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": the " + kind_ +
                                                                            " was never made, or has already ended");
    }
    aclError close(const char* call, std::uintptr_t handle) {
        const auto held = lock();
        const aclError status = check(call, handle);
        open_.erase(handle);
        return status;
    }

private:
    const char* kind_;
    std::set<std::uintptr_t> open_;
    std::uintptr_t last_ = 0;
};

enum class Stage : std::uint8_t { Off, Ready, Started };

struct Profiler {
    Numbers configurations{"configuration"}, stamps{"stamp"}, ranges{"range"};
    Stage stage = Stage::Off;
};

Profiler& profiler() {
    static auto* one = new Profiler;
    return *one;
}

thread_local unsigned pushed = 0;

std::uintptr_t number_of(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

aclError advance(const char* call, Stage from, Stage to) {
    const auto held = lock();
    if (profiler().stage != from) {
        return fail(profiler().stage < from ? ACL_ERROR_PROF_NOT_RUN : ACL_ERROR_PROF_ALREADY_RUN,
                    std::string(call) + ": it is out of order; call aclprofInit, Start, Stop and Finalize in turn");
    }
    profiler().stage = to;
    return ACL_SUCCESS;
}

aclError need(const char* call, const void* argument, const char* name) {
    return argument != nullptr ? ACL_SUCCESS
                               : fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": the " + name + " is null");
}

aclError push(aclError status) {
    pushed += status == ACL_SUCCESS ? 1 : 0;
    return status;
}

aclError pop(const char* call) {
    if (pushed == 0) {
        return fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": this thread has no open range; push one first");
    }
    --pushed;
    return ACL_SUCCESS;
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim::acl;

aclError aclprofInit(const char* /*folder*/, size_t /*length*/) {
    std::fputs("ascsim: note: aclprofInit writes nothing to its folder; run with --profile for the same tables\n",
               stderr);
    return advance(__func__, Stage::Off, Stage::Ready);
}
aclError aclprofFinalize() { return advance(__func__, Stage::Ready, Stage::Off); }

aclprofConfig* aclprofCreateConfig(uint32_t* devices, uint32_t /*count*/, aclprofAicoreMetrics /*metrics*/,
                                   const aclprofAicoreEvents* /*events*/, uint64_t /*kinds*/) {
    return need(__func__, devices, "list of devices") != ACL_SUCCESS
               ? nullptr
               : reinterpret_cast<aclprofConfig*>(profiler().configurations.open());
}
aclError aclprofDestroyConfig(const aclprofConfig* config) {
    return profiler().configurations.close(__func__, number_of(config));
}
aclError aclprofStart(const aclprofConfig* config) {
    const aclError status = profiler().configurations.check(__func__, number_of(config));
    return status != ACL_SUCCESS ? status : advance(__func__, Stage::Ready, Stage::Started);
}
aclError aclprofStop(const aclprofConfig* config) {
    const aclError status = profiler().configurations.check(__func__, number_of(config));
    return status != ACL_SUCCESS ? status : advance(__func__, Stage::Started, Stage::Ready);
}

void* aclprofCreateStamp() { return reinterpret_cast<void*>(profiler().stamps.open()); }
void aclprofDestroyStamp(void* stamp) { profiler().stamps.close(__func__, number_of(stamp)); }
aclError aclprofSetStampTraceMessage(void* stamp, const char* message, uint32_t /*length*/) {
    const aclError status = profiler().stamps.check(__func__, number_of(stamp));
    return status != ACL_SUCCESS ? status : need(__func__, message, "message");
}
aclError aclprofMark(void* stamp) { return profiler().stamps.check(__func__, number_of(stamp)); }
aclError aclprofMarkEx(const char* message, size_t /*length*/, aclrtStream stream) {
    const auto held = lock();
    aclError status = need(__func__, message, "message");
    if (status == ACL_SUCCESS) {
        find_stream(__func__, stream, status);
    }
    return status;
}

aclError aclprofPush(void* stamp) { return push(profiler().stamps.check(__func__, number_of(stamp))); }
aclError aclprofPop() { return pop(__func__); }
aclError aclprofRangePushEx(aclprofEventAttributes* attributes) { return push(need(__func__, attributes, "range")); }
aclError aclprofRangePop() { return pop(__func__); }

aclError aclprofRangeStart(void* stamp, uint32_t* range) {
    if (const aclError status = need(__func__, range, "result pointer")) {
        return status;
    }
    const aclError status = profiler().stamps.check(__func__, number_of(stamp));
    *range = status == ACL_SUCCESS ? static_cast<uint32_t>(profiler().ranges.open()) : 0;
    return status;
}
aclError aclprofRangeStop(uint32_t range) { return profiler().ranges.close(__func__, range); }

uint64_t aclprofStr2Id(const char* message) {
    return need(__func__, message, "message") != ACL_SUCCESS ? UINT64_MAX : std::hash<std::string_view>()(message);
}
