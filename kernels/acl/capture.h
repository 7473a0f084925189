// While a stream is captured, its work joins a model, which can be queued any number of times.
#pragma once

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "kernels/acl/errors.h"

namespace ascsim::acl {

// Queues a task on the stream.
using Work = std::function<aclError(isa::StreamId)>;

class Capture : public std::enable_shared_from_this<Capture> {
public:
    // Where an event was recorded.
    struct Point {
        std::weak_ptr<Capture> capture;
        std::size_t step = 0;

        Capture* open_capture() const;
    };

    Capture(isa::StreamId origin, aclmdlRICaptureMode mode);

    void add(const std::string& name, isa::StreamId stream, Work work);
    Point record(isa::StreamId stream);
    // A stream that waits for a captured event is captured too.
    void wait(isa::StreamId stream, const Point& point);
    // Fails the call, and with it the capture.
    aclError spoil(aclError code, const std::string& message);

    bool is_open() const { return open_; }
    bool holds(isa::StreamId stream) const { return lanes_.count(stream) != 0; }
    // Whether the calling thread may not block on a copy, given its own mode.
    bool forbids_blocking(aclmdlRICaptureMode own) const;
    aclError end(isa::StreamId stream);

    aclError replay(isa::StreamId stream) const;
    std::vector<std::string> names() const;

private:
    // For each captured stream, how much of its work is known to have ended.
    using Clock = std::map<isa::StreamId, std::size_t>;
    struct Lane {
        Clock clock;
        isa::StreamId stand_in = 0;  // runs its part of the model, unless it is the origin
    };
    struct Step {
        std::string name;
        isa::StreamId stream = 0;
        isa::SourceId source = 0;
        Work work;                          // empty for an event
        std::optional<std::size_t> awaits;  // the step of the record; nothing for the record itself
        Clock clock;                        // of a record
    };

    const isa::StreamId origin_;
    const aclmdlRICaptureMode mode_;
    const std::thread::id thread_ = std::this_thread::get_id();
    std::map<isa::StreamId, Lane> lanes_;
    std::vector<Step> steps_;
    bool open_ = true;
    bool spoilt_ = false;
};

// Null unless the stream is being captured.
Capture* capture_of(isa::StreamId stream);

enum class Forbidden : std::uint8_t { Always, DefaultStream, BlockingCopy };
// Refuses a call that an open capture forbids.
aclError check_outside_capture(const char* call, Forbidden kind);

}  // namespace ascsim::acl
