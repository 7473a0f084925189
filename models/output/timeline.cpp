#include "models/output/timeline.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <cmath>

#include "models/analysis/source_text.h"
#include "models/isa/simt_run.h"

namespace ascsim::output {
namespace {

constexpr std::uint64_t kFirstStreamThread = 100000;  // above the threads of every core
constexpr std::uint64_t kFirstWarpThread = 1000000;

std::string json_text(const std::string& text) {
    return boost::json::serialize(boost::json::string_view(analysis::valid_utf8(text)));
}

}  // namespace

Timeline::Timeline(const ChipSpec& spec, const std::filesystem::path& file, Selection selection)
    : PipeStates(spec),
      selection_(std::move(selection)),
      file_(file),
      labelled_(spec.core_count()),
      marks_(spec, [this](const analysis::TimedMark& timed) { write_mark(timed); }) {
    file_ << R"({"displayTimeUnit":"ns","otherData":{"format":1,"platform":)" << json_text(spec.name)
          << R"(,"clock_mhz":)" << fmt::format("{:f}", spec.chip.clock_mhz) << "},\"traceEvents\":[\n"
          << R"({"ph":"M","name":"process_name","pid":1,"tid":0,"args":{"name":"launches"}})"
          << "\n";
}

void Timeline::finish() {
    file_ << "]}\n";
    file_.close();
}

// Perfetto counts whole nanoseconds. Rounding both ends here keeps neighbouring slices from overlapping there.
std::uint64_t Timeline::nanoseconds(Cycle cycle) const {
    return static_cast<std::uint64_t>(std::llround(spec_.microseconds(cycle) * 1000));
}

void Timeline::write_time(std::uint64_t nanoseconds) {
    const std::uint64_t rest = nanoseconds % 1000;
    file_ << nanoseconds / 1000 << (rest < 10 ? ".00" : rest < 100 ? ".0" : ".") << rest;
}

void Timeline::open_event(const char* phase, std::string_view name, const char* category, const Moment& moment) {
    // Thread numbers are unique across processes, as an operating system's are.
    file_ << R"(,{"ph":")" << phase << R"(","name":")" << name << R"(","cat":")" << category << R"(","pid":)"
          << (moment.core + 1) * 10ULL << R"(,"tid":)" << (moment.core + 1) * 10ULL + 1 + index_of(moment.pipe)
          << R"(,"ts":)";
    write_time(nanoseconds(moment.cycle));
}

void Timeline::write_label(const char* what, std::uint64_t process, std::uint64_t thread, const std::string& name) {
    file_ << R"(,{"ph":"M","name":")" << what << R"(_name","pid":)" << process << R"(,"tid":)" << thread
          << R"(,"args":{"name":)" << json_text(name) << "}}\n";
    file_ << R"(,{"ph":"M","name":")" << what << R"(_sort_index","pid":)" << process << R"(,"tid":)" << thread
          << R"(,"args":{"sort_index":)" << thread << "}}\n";
}

// Opens the event's arguments.
void Timeline::write_place(isa::SourceId source) {
    while (places_.size() <= source) {
        places_.push_back(json_text(analysis::place_of(static_cast<isa::SourceId>(places_.size()))));
    }
    file_ << R"(,"args":{"code":)" << places_[source];
}

void Timeline::write_slice(const analysis::Span& span, std::string_view name, const char* category) {
    open_event("X", name, category, {span.core, span.pipe, span.begin});
    file_ << R"(,"dur":)";
    write_time(nanoseconds(span.end) - nanoseconds(span.begin));
    write_place(span.source);
    file_ << R"(,"cycles":)" << span.cycles();
    if (span.wait != nullptr) {
        file_ << R"(,"serial":)" << span.wait->issuer.serial;
    } else if (span.ticket != nullptr) {
        const std::pair<const char*, std::uint64_t> details[] = {{"serial", span.ticket->issuer.serial},
                                                                 {"bytes", span.ticket->description.work.bytes},
                                                                 {"bank_conflict_cycles", span.bank},
                                                                 {"memory_cycles", span.memory}};
        for (const auto& [key, value] : details) {
            if (value != 0) {
                file_ << ",\"" << key << "\":" << value;
            }
        }
    }
    file_ << "}}\n";
}

void Timeline::write_mark(const analysis::TimedMark& timed) {
    const std::uint32_t core = timed.issuer.core;
    const std::string id = std::to_string(timed.mark.id);
    if (timed.mark.kind == isa::Mark::Kind::Stamp) {
        if (selection_.holds(core, timed.cycle)) {
            const bool own_thread = timed.mark.pipe != Pipe::None && has_pipe(core, timed.mark.pipe);
            open_event("i", "stamp " + id, "mark", {core, own_thread ? timed.mark.pipe : Pipe::S, timed.cycle});
            write_place(timed.issuer.source);
            file_ << R"(,"cycle":)" << timed.cycle << "}}\n";
        }
        return;
    }
    const auto [other, is_first] = range_ends_.try_emplace(timed.range, timed);
    if (is_first) {
        return;
    }
    const bool stops = timed.mark.kind == isa::Mark::Kind::TraceStop;
    const analysis::TimedMark start = stops ? other->second : timed;
    analysis::Span range{core, Pipe::S, analysis::State::Work, start.cycle, stops ? timed.cycle : other->second.cycle};
    range_ends_.erase(other);
    if (!selection_.clip(range)) {
        return;
    }
    // Ranges overlap each other and the pipes' slices, so they are asynchronous events of the core.
    for (const auto& [phase, cycle] : {std::pair{"b", range.begin}, {"e", range.end}}) {
        open_event(phase, "USER_DEFINE_" + id, "mark", {core, Pipe::S, cycle});
        file_ << R"(,"id2":{"local":")" << timed.range << "\"}";
        write_place(start.issuer.source);
        file_ << R"(,"cycle":)" << cycle << "}}\n";
    }
}

void Timeline::marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) { marks_.marked(issuer, mark, now); }

void Timeline::requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    PipeStates::requested(issuer, pipe, cycle);
    marks_.issued(issuer, pipe);
}

void Timeline::span(const analysis::Span& span) {
    analysis::Span part = span;
    if (span.state == analysis::State::Idle || span.state == analysis::State::Starved || !selection_.clip(part)) {
        return;
    }
    if (span.state == analysis::State::Work) {
        const char* nameless = span.pipe == Pipe::S ? "scalar code" : "unfinished";
        write_slice(part, span.ticket != nullptr ? span.ticket->definition->name : nameless, "busy");
    } else {
        write_slice(part, key_of(span.state), "stall");
    }
}

// If the task lies in the window, writes its slice up to the last of its arguments.
bool Timeline::open_task(const char* category, const std::string& name, isa::StreamId stream, isa::Interval cycles) {
    const Cycle begin = std::max(cycles.begin, selection_.begin);
    const Cycle end = std::min(cycles.end, selection_.end);
    if (begin >= end) {
        return false;
    }
    const std::uint64_t thread = kFirstStreamThread + stream;
    if (labelled_streams_.insert(stream).second) {
        write_label("thread", 1, thread, stream == 0 ? "default stream" : fmt::format("stream {}", stream));
    }
    file_ << fmt::format(R"(,{{"ph":"X","cat":"{}","pid":1,"tid":{},"name":{},"ts":)", category, thread,
                         json_text(name));
    write_time(nanoseconds(begin));
    file_ << R"(,"dur":)";
    write_time(nanoseconds(end) - nanoseconds(begin));
    file_ << R"(,"args":{"cycles":)" << end - begin;
    return true;
}

void Timeline::task_ended(const isa::Task& task) {
    const bool copies = task.kind == isa::Task::Kind::Copy;
    if (task.kind != isa::Task::Kind::Launch &&
        open_task(copies ? "copy" : "wait", task.name, task.stream, {task.begin, task.end})) {
        file_ << R"(,"code":)" << json_text(analysis::place_of(task.source))
              << (copies ? fmt::format(R"(,"bytes":{})", task.bytes) : "") << "}}\n";
    }
}

void Timeline::launch_ended(const isa::Launch& launch) {
    PipeStates::launch_ended(launch);
    if (!any_launch()) {
        range_ends_.clear();
    }
    if (open_task("launch", launch.kernel, launch.stream, {launch.begin, launch_end()})) {
        file_ << R"(,"blocks":)" << launch.blocks << "}}\n";
    }
}

void Timeline::block_began(std::uint32_t core, const isa::Block& block, Cycle now) {
    PipeStates::block_began(core, block, now);
    marks_.block_began(core);
    if (!selection_.cores[core] || labelled_[core]) {
        return;
    }
    labelled_[core] = true;
    const std::uint64_t process = (core + 1) * 10ULL;
    write_label("process", process, process, spec_.core_name(core));
    for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
        if (has_pipe(core, static_cast<Pipe>(pipe))) {
            write_label("thread", process, process + 1 + pipe, name_of(static_cast<Pipe>(pipe)));
        }
    }
}

// A warp is a thread of its core. A slice is the issue of one step, and the gaps are its waits.
void Timeline::warp_step(const isa::Ticket& function, const isa::WarpEvent& event) {
    static constexpr const char* kNames[] = {"compute", "load",    "store", "atomic",     "shuffle", "vote",
                                             "reduce",  "barrier", "fence", "invalidate", "nop"};
    const std::uint32_t core = function.issuer.core;
    if (event.started == event.issued || !selection_.holds(core, event.started)) {
        return;
    }
    const std::uint64_t process = (core + 1) * 10ULL;
    const std::uint64_t thread = kFirstWarpThread + core * 100ULL + event.warp;
    if (labelled_warps_.insert(thread).second) {
        write_label("thread", process, thread, fmt::format("warp {}", event.warp));
    }
    file_ << R"(,{"ph":"X","cat":"warp","name":")" << kNames[index_of(event.facts->operation.code)] << R"(","pid":)"
          << process << R"(,"tid":)" << thread << R"(,"ts":)";
    write_time(nanoseconds(event.started));
    file_ << R"(,"dur":)";
    write_time(nanoseconds(event.issued) - nanoseconds(event.started));
    write_place(event.source);
    file_ << R"(,"lanes":)" << std::uint64_t{isa::count_lanes(event.lanes)};
    if (event.space != Space::None) {
        file_ << (event.space == Space::GM ? R"(,"gm_turns":)" : R"(,"ub_turns":)") << std::uint64_t{event.turns}
              << R"(,"latency_cycles":)" << event.finished - event.issued;
    }
    file_ << "}}\n";
}

void Timeline::finished(const isa::Ticket& ticket) {
    PipeStates::finished(ticket);
    marks_.finished(ticket.issuer, ticket.pipe(), ticket.times.finished);
}

// Arrows attach to slices, so each flag has one of no length. Returns whether it lies in the selection.
bool Timeline::finish_sync(const isa::SyncRecord& sync, Cycle cycle) {
    marks_.finished(sync.issuer, sync.pipe, cycle);
    if (!selection_.holds(sync.issuer.core, cycle)) {
        return false;
    }
    write_slice({sync.issuer.core, sync.pipe, analysis::State::Work, cycle, cycle, sync.issuer.source, nullptr, &sync},
                isa::find_definition(sync.opcode)->name, sync.automatic ? "sync,automatic" : "sync");
    return true;
}

void Timeline::sync_released(const isa::SyncRecord& signal, const isa::Release& release) {
    PipeStates::sync_released(signal, release);
    finish_sync(signal, release.cycle);
    if (release.point == isa::kNoPoint) {
        return;
    }
    sets_.resize(std::max<std::size_t>(sets_.size(), release.point + 1));
    if (release.first) {
        sets_[release.point].clear();
    }
    sets_[release.point].push_back({signal.issuer.core, signal.pipe, release.cycle});
}

void Timeline::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    PipeStates::sync_passed(sync, passage);
    if (isa::is_signal(sync.opcode) || !finish_sync(sync, passage.passed) || passage.acquired == isa::kNoPoint) {
        return;
    }
    // Where all cores meet, the last to come stands for the rest.
    const std::vector<Moment>& sets = sets_[passage.acquired];
    for (auto set = sets.size() > spec_.cores_per_group() ? sets.end() - 1 : sets.begin(); set != sets.end(); ++set) {
        if (selection_.holds(set->core, set->cycle)) {
            open_event("s", "flag", "flow", *set);
            file_ << R"(,"id":)" << ++arrows_ << "}\n";
            open_event("f", "flag", "flow", {sync.issuer.core, sync.pipe, passage.passed});
            file_ << R"(,"bp":"e","id":)" << arrows_ << "}\n";
        }
    }
}

}  // namespace ascsim::output
