#include "models/check/stream_order.h"

#include <fmt/format.h>

#include <boost/icl/interval_map.hpp>

#include "models/check/polls.h"
#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

namespace icl = boost::icl;
using isa::AccessKind;

constexpr isa::StreamId kHostCalls = UINT32_MAX;

template <typename Clock>
isa::TaskId known_of(const Clock& clock, isa::StreamId stream) {
    const auto found = clock.find(stream);
    return found == clock.end() ? 0 : found->second;
}

template <typename Clock>
void join(Clock& clock, const Clock& other) {
    for (const auto& [stream, task] : other) {
        clock[stream] = std::max(clock[stream], task);
    }
}

}  // namespace

struct StreamOrder::Use {
    // Its task. A blocking call has the number of the task that the host will queue next.
    isa::TaskId position = 0;
    isa::StreamId stream = 0;
    isa::SourceId call = 0;  // the host's line
    const char* caller = "";
    isa::SourceId source = 0;           // the kernel's line
    const char* instruction = nullptr;  // null for a copy or a free
    AccessKind kind = AccessKind::Read;
    bool frees = false;
    bool small = false;  // no larger than a flag
    bool polls = false;  // it reads in a way that is meant to see what others write meanwhile

    auto fields() const {
        return std::tie(position, stream, call, caller, source, instruction, kind, frees, small, polls);
    }
    bool operator==(const Use& other) const { return fields() == other.fields(); }

    bool writes() const { return kind != AccessKind::Read; }
    // A copy that races with an atomic clears a counter too late; it raises no flag.
    bool reads_flag_of(const Use& writer) const {
        return polls && writer.small && writer.writes() && !writer.frees &&
               (writer.instruction != nullptr || !writes());
    }
    std::string who() const {
        return stream == kHostCalls ? caller
               : stream == 0        ? fmt::format("{} on the default stream", caller)
                                    : fmt::format("{} on stream {}", caller, stream);
    }
};

// A stream's last use of each byte, of each kind: if any use is unordered with another stream's, the last one is.
struct StreamOrder::History {
    using Span = icl::right_open_interval<std::uint64_t>;
    using Uses = icl::interval_map<std::uint64_t, Use, icl::partial_enricher, std::less, icl::inplace_identity,
                                   icl::inter_section, Span>;

    std::array<Uses, 3>& of(bool in_gm) { return uses[in_gm ? 1 : 0]; }

    std::array<std::array<Uses, 3>, 2> uses;
};

StreamOrder::StreamOrder(const ChipSpec& spec, isa::FaultLog& faults) : faults_(faults), cores_(spec.core_count()) {}
StreamOrder::~StreamOrder() = default;

bool StreamOrder::host_follows(isa::StreamId stream, isa::TaskId task) const {
    return task <= settled_ || task <= known_of(host_, stream);
}

// Most programs have one stream and wait for it, and then pay nothing.
bool StreamOrder::can_race(const Stream& stream) const {
    return streams_.size() > 1 || stream.awaited < stream.task.id;
}

void StreamOrder::host_learns(const Clock& clock) {
    join(host_, clock);
    host_since_[queued_ + 1] = host_;
}

void StreamOrder::forget_if_settled() {
    const auto followed = [&](const auto& entry) { return host_follows(entry.first, entry.second.last_queued); };
    if (unfinished_ == 0 && std::all_of(streams_.begin(), streams_.end(), followed)) {
        settled_ = queued_;
        streams_.clear();
        host_.clear();
        host_since_.clear();
        records_.clear();
    }
}

void StreamOrder::task_queued(const isa::Task& task) {
    queued_ = streams_[task.stream].last_queued = task.id;
    ++unfinished_;
}

void StreamOrder::task_began(const isa::Task& task) {
    Stream& stream = streams_.at(task.stream);
    stream.task = task;
    if (const auto later = host_since_.upper_bound(task.id); later != host_since_.begin()) {
        join(stream.clock, std::prev(later)->second);
    }
    join(stream.clock, Clock{{kHostCalls, task.id}});
}

void StreamOrder::task_ended(const isa::Task& task) {
    Stream& stream = streams_.at(task.stream);
    stream.clock[task.stream] = stream.last_ended = task.id;
    if (task.kind == isa::Task::Kind::Record) {
        records_[task.id] = stream.clock;
    } else if (const auto record = records_.find(task.awaited); record != records_.end()) {
        join(stream.clock, record->second);
    }
    if (stream.awaited == task.id) {
        host_learns(stream.clock);
    }
    --unfinished_;
    forget_if_settled();
}

void StreamOrder::host_awaited(isa::StreamId id, isa::TaskId task) {
    if (task <= settled_) {
        return;
    }
    Stream& stream = streams_.at(id);
    if (task > stream.last_ended) {
        stream.awaited = task;
    } else if (const auto record = records_.find(task); record != records_.end()) {
        host_learns(record->second);
    } else {
        host_learns(stream.clock);
    }
    forget_if_settled();
}

void StreamOrder::host_accessed(const isa::HostAccess& access) {
    const isa::TaskId task = access.issuer.serial;
    if (streams_.empty()) {
        return;
    }
    Use use{task != 0 ? task : queued_ + 1, kHostCalls, access.issuer.source, access.name};
    use.kind = access.writes ? AccessKind::Write : AccessKind::Read;
    use.frees = access.frees;
    use.small = access.region.bytes() <= kFlagBytes;
    if (task == 0) {
        Stream& calls = streams_[kHostCalls];
        calls.clock = host_;
        use_bytes(calls, use, access.in_gm, access.region);
        return;
    }
    for (auto& [id, stream] : streams_) {
        if (stream.task.id == task && can_race(stream)) {
            use.stream = id;
            use_bytes(stream, use, access.in_gm, access.region);
        }
    }
}

void StreamOrder::launch_began(const isa::Launch& launch) {
    if (launch.task != 0 && can_race(streams_.at(launch.stream))) {
        launches_[launch.number] = &streams_.at(launch.stream);
    }
}

void StreamOrder::launch_ended(const isa::Launch& launch) { launches_.erase(launch.number); }

void StreamOrder::block_began(std::uint32_t core, const isa::Block& block, Cycle /*now*/) {
    const auto launch = launches_.find(block.launch);
    cores_[core] = {launch != launches_.end() ? launch->second : nullptr};
}

void StreamOrder::finished(const isa::Ticket& ticket) {
    CoreState& core = cores_[ticket.issuer.core];
    if (core.stream == nullptr || ticket.instruction.opcode == isa::kInspect) {
        return;
    }
    const bool is_scalar = ticket.definition->engine == isa::Engine::Scalar;
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.space != Space::GM) {
            continue;
        }
        const isa::Task& task = core.stream->task;
        Use use{task.id,
                task.stream,
                task.source,
                names_.insert(task.name).first->c_str(),
                ticket.issuer.source,
                ticket.definition->name,
                access.kind};
        use.small = access.region.bytes() <= kFlagBytes;
        use.polls = is_scalar && access.kind != AccessKind::Write &&
                    ((access.flags & isa::Access::kSynchronizing) != 0 || core.just_invalidated);
        use_bytes(*core.stream, use, true, access.region);
    }
    if (is_scalar) {
        core.just_invalidated = isa::is_cache_control(ticket.instruction.opcode);
    }
}

void StreamOrder::use_bytes(Stream& user, const Use& use, bool in_gm, const isa::Region& region) {
    const isa::Interval hull = region.hull();
    for (const auto& entry : streams_) {
        const Stream& other = entry.second;
        if (&other == &user || !other.history) {
            continue;
        }
        for (const AccessKind kind : {AccessKind::Read, AccessKind::Write, AccessKind::Atomic}) {
            const History::Uses& uses = other.history->of(in_gm)[index_of(kind)];
            if ((kind == use.kind && kind != AccessKind::Write) ||
                !icl::intersects(uses, History::Span(hull.begin, hull.end))) {
                continue;
            }
            region.for_each_run([&](isa::Interval run) {
                for (auto [known, end] = uses.equal_range({run.begin, run.end}); known != end; ++known) {
                    meet(user, use, other, known->second, in_gm,
                         {std::max(run.begin, known->first.lower()), std::min(run.end, known->first.upper())});
                }
            });
        }
    }
    // Only tasks that are queued already can race with a blocking call.
    if (use.stream == kHostCalls && unfinished_ == 0) {
        return;
    }
    if (!user.history) {
        user.history = std::make_unique<History>();
    }
    History::Uses& own = user.history->of(in_gm)[index_of(use.kind)];
    region.for_each_run([&](isa::Interval run) { own.set({History::Span(run.begin, run.end), use}); });
}

void StreamOrder::meet(Stream& user, const Use& use, const Stream& other, const Use& known, bool in_gm,
                       isa::Interval bytes) {
    if (known.position <= known_of(user.clock, known.stream) || known.reads_flag_of(use)) {
        return;
    }
    if (use.reads_flag_of(known)) {
        // Which of the writer's accesses the flag vouches for is for the rule within launches to judge.
        join(user.clock, other.clock);
        join(user.clock, Clock{{known.stream, known.position}});
        return;
    }
    const bool known_is_later =
        use.stream != kHostCalls && (known.stream == kHostCalls || known.position > use.position);
    known_is_later ? report(use, known, in_gm, bytes) : report(known, use, in_gm, bytes);
}

void StreamOrder::report(const Use& earlier, const Use& later, bool in_gm, isa::Interval bytes) {
    const auto verb = [](const Use& use) { return use.frees ? "frees" : use.writes() ? "writes" : "reads"; };
    const std::string place = in_gm ? fmt::format("GM {:#x}..{:#x}", bytes.begin, bytes.end - 1)
                                    : fmt::format("{} bytes of host memory", bytes.end - bytes.begin);
    // A program that was compiled without our headers has no lines of the host.
    const isa::SourceId blamed = later.call != 0 ? later.call : later.source != 0 ? later.source : earlier.source;
    isa::Fault fault{isa::Rule::Race,
                     {blamed, 0, isa::kHost},
                     fmt::format("{} {} {} while {} may still be {} it", later.who(), verb(later), place, earlier.who(),
                                 earlier.writes() ? "writing" : "reading")};
    fault.fix =
        later.stream == kHostCalls
            ? "call aclrtSynchronizeStream on that stream before this call"
            : "put both on one stream, or call aclrtRecordEvent after the first and aclrtStreamWaitEvent before "
              "the second";
    if (earlier.call != 0) {
        fault.related.push_back({earlier.call, earlier.who() + " is queued here"});
    }
    for (const Use* use : {&earlier, &later}) {
        if (use->instruction != nullptr) {
            fault.related.push_back(
                {use->source, fmt::format("{} {} it here, with {}", use->who(), verb(*use), use->instruction)});
        }
    }
    faults_.report(std::move(fault));
}

}  // namespace ascsim::check
