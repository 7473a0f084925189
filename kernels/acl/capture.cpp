#include "kernels/acl/capture.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fstream>
#include <map>
#include <memory>
#include <vector>

#include "kernels/acl/errors.h"

namespace ascsim::acl {
namespace {

// The order of capture satisfies every event between the streams.
struct Model {
    std::vector<std::pair<std::string, std::function<aclError()>>> tasks;
    aclrtStream origin;
};

struct Captures {
    std::map<const void*, std::shared_ptr<Model>> open;  // by stream or event
    std::map<aclmdlRI, std::shared_ptr<Model>> finished;
};

Captures& captures() {
    static auto* all = new Captures;
    return *all;
}

std::shared_ptr<Model> find_model(const char* call, aclmdlRI handle) {
    const auto found = captures().finished.find(handle);
    if (found == captures().finished.end()) {
        fail(ACL_ERROR_RT_PARAM_INVALID, std::string(call) + ": the model was never captured, or is already destroyed");
        return nullptr;
    }
    return found->second;
}

}  // namespace

aclError submit(aclrtStream stream, const std::string& name, std::function<aclError()> task) {
    const auto held = lock();
    if (const aclError status = check_stream(name.c_str(), stream)) {
        return status;
    }
    const auto found = captures().open.find(stream);
    if (found == captures().open.end()) {
        return task();
    }
    found->second->tasks.emplace_back(name, std::move(task));
    return ACL_SUCCESS;
}

void pass_capture(const void* from, const void* to) {
    const auto held = lock();
    if (const auto found = captures().open.find(from); found != captures().open.end()) {
        captures().open[to] = found->second;
    }
}

}  // namespace ascsim::acl

using namespace ascsim::acl;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode /*mode*/) {
    const auto held = lock();
    if (const aclError status = check_stream(__func__, stream)) {
        return status;
    }
    return captures().open.emplace(stream, std::make_shared<Model>(Model{{}, stream})).second
               ? ACL_SUCCESS
               : fail(ACL_ERROR_RT_PARAM_INVALID, "aclmdlRICaptureBegin: the stream is already being captured");
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* model) {
    const auto held = lock();
    auto& open = captures().open;
    if (model == nullptr || open.count(stream) == 0 || open[stream]->origin != stream) {
        return fail(ACL_ERROR_RT_PARAM_INVALID,
                    "aclmdlRICaptureEnd: it needs a result pointer, and the stream that aclmdlRICaptureBegin had");
    }
    const std::shared_ptr<Model> captured = open[stream];
    for (auto entry = open.begin(); entry != open.end();) {
        entry = entry->second == captured ? open.erase(entry) : std::next(entry);
    }
    captures().finished[*model = captured.get()] = captured;
    return ACL_SUCCESS;
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream) {
    const auto held = lock();
    const std::shared_ptr<Model> found = find_model(__func__, model);
    if (!found) {
        return ACL_ERROR_RT_PARAM_INVALID;
    }
    for (const auto& [name, task] : found->tasks) {
        if (const aclError status = submit(stream, name, task)) {
            return status;
        }
    }
    return ACL_SUCCESS;
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI model, const char* path, uint32_t /*flags*/) {
    const auto held = lock();
    const std::shared_ptr<Model> found = find_model(__func__, model);
    if (!found) {
        return ACL_ERROR_RT_PARAM_INVALID;
    }
    boost::json::array names;
    for (const auto& task : found->tasks) {
        names.emplace_back(task.first);
    }
    std::ofstream file(path != nullptr ? path : "");
    file << boost::json::serialize(boost::json::object{{"format", 1}, {"tasks", names}}) << '\n' << std::flush;
    return file ? ACL_SUCCESS : fail(ACL_ERROR_INVALID_PARAM, "aclmdlRIDebugJsonPrint: the file cannot be written");
}

aclError aclmdlRIDestroy(aclmdlRI model) {
    const auto held = lock();
    return find_model(__func__, model) && captures().finished.erase(model) != 0 ? ACL_SUCCESS
                                                                                : ACL_ERROR_RT_PARAM_INVALID;
}
