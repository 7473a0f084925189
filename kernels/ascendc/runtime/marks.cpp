// The ranges and the pairing of a kernel's marks.
#include <string>

#include "kernel_trace_marks.h"

namespace ascsim::api {
namespace {

using port::Mark;

struct Traces {
    bool started[Mark::kTraces];
};

// A mark changes no result, so a wrong one is left out and the run goes on.
bool is_in_range(const std::string& call, std::int64_t id, std::uint32_t count) {
    const bool in_range = id >= 0 && id < count;
    if (!in_range) {
        port::warn(isa::Rule::Parameter, ("use an ID from 0 to " + std::to_string(count - 1)).c_str(),
                   (call + " has ID " + std::to_string(id) + ", and is not recorded").c_str());
    }
    return in_range;
}

}  // namespace

void mark_stamp(Pipe pipe, std::int64_t id) {
    if (is_in_range("a stamp", id, Mark::kStamps)) {
        port::mark({Mark::Kind::Stamp, pipe, static_cast<std::uint32_t>(id)});
    }
}

void mark_trace(bool starts, Pipe pipe, std::int64_t id) {
    if (!is_in_range(starts ? "TRACE_START" : "TRACE_STOP", id, Mark::kTraces)) {
        return;
    }
    bool& started = state<Traces>().started[id];
    if (started == starts) {
        port::warn(isa::Rule::Event, "let TRACE_START and TRACE_STOP of one ID alternate, on one core",
                   starts ? "TRACE_START finds its range already started, and is not recorded"
                          : "TRACE_STOP finds no started range, and is not recorded");
        return;
    }
    started = starts;
    port::mark({starts ? Mark::Kind::TraceStart : Mark::Kind::TraceStop,
                port::instruction_set().traces_single_pipes ? pipe : Pipe::None, static_cast<std::uint32_t>(id)});
}

}  // namespace ascsim::api
