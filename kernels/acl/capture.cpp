#include "kernels/acl/capture.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <fstream>
#include <utility>

#include "kernels/acl/streams.h"

namespace ascsim::acl {
namespace {

struct Captures {
    std::vector<std::shared_ptr<Capture>> open;
    Handles<std::shared_ptr<Capture>> models{"model", ACL_ERROR_RT_PARAM_INVALID};
};

Captures& captures() {
    static auto* all = new Captures;
    return *all;
}

thread_local aclmdlRICaptureMode thread_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

aclError check_mode(const char* call, aclmdlRICaptureMode mode) {
    return static_cast<unsigned>(mode) <= ACL_MODEL_RI_CAPTURE_MODE_RELAXED
               ? ACL_SUCCESS
               : fail(ACL_ERROR_INVALID_PARAM, std::string(call) + ": the mode is no ACL_MODEL_RI_CAPTURE_MODE_ value");
}

}  // namespace

Capture* Capture::Point::open_capture() const {
    const std::shared_ptr<Capture> alive = capture.lock();
    return alive && alive->is_open() ? alive.get() : nullptr;
}

Capture::Capture(isa::StreamId origin, aclmdlRICaptureMode mode) : origin_(origin), mode_(mode), lanes_{{origin, {}}} {}

void Capture::add(const std::string& name, isa::StreamId stream, Work work) {
    ++lanes_.at(stream).clock[stream];
    steps_.push_back({name, stream, host_line(), std::move(work)});
}

Capture::Point Capture::record(isa::StreamId stream) {
    steps_.push_back({"", stream, host_line(), {}, {}, lanes_.at(stream).clock});
    return {weak_from_this(), steps_.size() - 1};
}

void Capture::wait(isa::StreamId stream, const Point& point) {
    const auto [lane, added] = lanes_.try_emplace(stream);
    lane->second.stand_in = added ? new_stream() : lane->second.stand_in;
    for (const auto& [other, count] : steps_[point.step].clock) {
        lane->second.clock[other] = std::max(lane->second.clock[other], count);
    }
    steps_.push_back({"", stream, host_line(), {}, point.step});
}

aclError Capture::spoil(aclError code, const std::string& message) {
    spoilt_ = true;
    return fail(code, message);
}

bool Capture::forbids_blocking(aclmdlRICaptureMode own) const {
    if (mode_ == ACL_MODEL_RI_CAPTURE_MODE_RELAXED || own == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) {
        return false;
    }
    return thread_ == std::this_thread::get_id() ||
           (mode_ == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL && own == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
}

aclError Capture::end(isa::StreamId stream) {
    if (stream != origin_) {
        return fail(
            ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED,
            "aclmdlRICaptureEnd: the capture began on another stream; pass the one that aclmdlRICaptureBegin had");
    }
    if (mode_ != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && thread_ != std::this_thread::get_id()) {
        return fail(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD,
                    "aclmdlRICaptureEnd: the capture began in another thread; end it there, or use the relaxed mode");
    }
    open_ = false;
    if (spoilt_) {
        return fail(
            ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED,
            "aclmdlRICaptureEnd: a call that a capture forbids has failed it; move that call out of the capture");
    }
    for (auto& [id, lane] : lanes_) {
        if (lanes_.at(origin_).clock[id] != lane.clock[id]) {
            return fail(ACL_ERROR_RT_STREAM_UNJOINED,
                        "aclmdlRICaptureEnd: a stream that joined the capture has not returned; record an event on it, "
                        "and let the first stream wait for that");
        }
    }
    return ACL_SUCCESS;
}

aclError Capture::replay(isa::StreamId stream) const {
    std::vector<std::shared_ptr<chip::StreamScheduler::Record>> records(steps_.size());
    for (std::size_t index = 0; index < steps_.size(); ++index) {
        const Step& step = steps_[index];
        const isa::StreamId target = step.stream == origin_ ? stream : lanes_.at(step.stream).stand_in;
        if (step.work) {
            if (const aclError status = step.work(target)) {
                return status;
            }
            continue;
        }
        process::run([&](Simulation& simulation) {
            if (step.awaits) {
                simulation.streams().wait_for(target, step.source, records[*step.awaits]);
            } else {
                records[index] = std::make_shared<chip::StreamScheduler::Record>();
                simulation.streams().record(target, step.source, records[index]);
            }
        });
    }
    return ACL_SUCCESS;
}

std::vector<std::string> Capture::names() const {
    std::vector<std::string> all;
    for (const Step& step : steps_) {
        if (step.work) {
            all.push_back(step.name);
        }
    }
    return all;
}

Capture* capture_of(isa::StreamId stream) {
    for (const std::shared_ptr<Capture>& capture : captures().open) {
        if (capture->holds(stream)) {
            return capture.get();
        }
    }
    return nullptr;
}

aclError check_outside_capture(const char* call, Forbidden kind) {
    for (const std::shared_ptr<Capture>& capture : captures().open) {
        if (kind == Forbidden::Always) {
            return capture->spoil(ACL_ERROR_RT_STREAM_CAPTURED,
                                  std::string(call) + ": a stream is being captured; call aclmdlRICaptureEnd first");
        }
        if (kind == Forbidden::DefaultStream) {
            return capture->spoil(
                ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
                std::string(call) + ": the default stream cannot be used during a capture; name a stream");
        }
        if (capture->forbids_blocking(thread_mode)) {
            return capture->spoil(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
                                  std::string(call) +
                                      ": the mode of an open capture forbids a call that blocks; copy "
                                      "asynchronously from aclrtMallocHost's memory, or use the relaxed mode");
        }
    }
    return ACL_SUCCESS;
}

}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
    const auto held = lock();
    if (stream == nullptr) {
        return fail(ACL_ERROR_RT_PARAM_INVALID,
                    "aclmdlRICaptureBegin: the default stream cannot be captured; create one");
    }
    aclError status = check_mode(__func__, mode);
    const std::optional<isa::StreamId> id =
        status == ACL_SUCCESS ? find_stream(__func__, stream, status) : std::nullopt;
    if (!id) {
        return status;
    }
    if (capture_of(*id) != nullptr) {
        return fail(ACL_ERROR_RT_STREAM_CAPTURED, "aclmdlRICaptureBegin: the stream is already being captured");
    }
    captures().open.push_back(std::make_shared<Capture>(*id, mode));
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* model) {
    const auto held = lock();
    aclError status = need_result(__func__, model);
    const std::optional<isa::StreamId> id =
        status == ACL_SUCCESS ? find_stream(__func__, stream, status) : std::nullopt;
    if (!id || model == nullptr) {
        return status;
    }
    if (capture_of(*id) == nullptr) {
        return fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED,
                    "aclmdlRICaptureEnd: the stream is not being captured; call aclmdlRICaptureBegin first");
    }
    const std::shared_ptr<Capture> capture = capture_of(*id)->shared_from_this();
    status = capture->end(*id);
    if (auto& open = captures().open; !capture->is_open()) {
        open.erase(std::find(open.begin(), open.end(), capture));
    }
    *model = status == ACL_SUCCESS ? captures().models.add(capture) : nullptr;
    return status;
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
    if (const aclError status = mode == nullptr ? need_result(__func__, mode) : check_mode(__func__, *mode)) {
        return status;
    }
    std::swap(*mode, thread_mode);
    return ACL_SUCCESS;
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream) {
    const auto held = lock();
    if (const aclError status = captures().models.check(__func__, model)) {
        return status;
    }
    return submit(__func__, stream,
                  [capture = captures().models.all.at(model)](isa::StreamId id) { return capture->replay(id); });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI model, const char* path, uint32_t /*flags*/) {
    const auto held = lock();
    if (const aclError status = captures().models.check(__func__, model)) {
        return status;
    }
    const boost::json::value names = boost::json::value_from(captures().models.all.at(model)->names());
    std::ofstream file(path != nullptr ? path : "");
    file << boost::json::serialize(boost::json::object{{"format", 1}, {"tasks", names}}) << '\n' << std::flush;
    return file ? ACL_SUCCESS : fail(ACL_ERROR_INVALID_PARAM, "aclmdlRIDebugJsonPrint: the file cannot be written");
}

aclError aclmdlRIDestroy(aclmdlRI model) {
    const auto held = lock();
    const aclError status = captures().models.check(__func__, model);
    captures().models.all.erase(model);
    return status;
}
