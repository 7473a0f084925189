#include "models/isa/families/sync.h"

#include "models/isa/definition.h"

namespace ascsim::isa {
namespace {

const Layout kLayout{"sync",
                     {ASCSIM_FIELD(SyncParams, id), ASCSIM_FIELD(SyncParams, pipe), ASCSIM_FIELD(SyncParams, to),
                      ASCSIM_FIELD(SyncParams, mode)}};

constexpr std::uint8_t kPairMode = 4;

bool check_id(Description& d, const char* kind, std::int32_t id, std::uint64_t count, const ChipSpec& spec) {
    if (id >= 0 && static_cast<std::uint64_t>(id) < count) {
        return true;
    }
    d.refuse(Rule::Event,
             std::string("uses ") + kind + " ID " + std::to_string(id) + ", but " + spec.name + " has 0.." +
                 std::to_string(count - 1),
             "use a lower ID; one ID may serve different pairs of pipes");
    return false;
}

bool check_pipe(Description& d, Pipe pipe) {
    if (pipe < Pipe::None) {
        return true;
    }
    d.refuse(Rule::Parameter, "does not name a single pipe", "name one pipe, not PIPE_ALL");
    return false;
}

void describe_flag(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<SyncParams>();
    if (check_pipe(d, p.pipe) && check_pipe(d, p.to) && check_id(d, "event", p.id, spec.sync.event_ids, spec)) {
        d.pipe = in.opcode == kSetFlag ? p.pipe : p.to;
    }
}

void describe_barrier(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<SyncParams>();
    if (in.opcode == kPipeBarrier && p.pipe == Pipe::S) {
        d.refuse(Rule::Parameter, "names PIPE_S, which has no barrier",
                 "remove the call: the scalar unit keeps its own order");
    }
    if (check_pipe(d, p.pipe)) {
        d.pipe = in.opcode == kBarrierAll ? Pipe::S : p.pipe;
    }
}

void describe_cross_core(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<SyncParams>();
    const bool stops_issue = in.opcode == kCrossCoreWait && spec.sync.cross_core_wait_stops_issue;
    if (!stops_issue && p.mode > 2 && (p.mode != kPairMode || !spec.has(Feature::CrossCorePairs))) {
        d.refuse(p.mode == kPairMode ? Rule::Unsupported : Rule::Parameter,
                 "has no mode " + std::to_string(p.mode) + " on " + spec.name, "use mode 0, 1 or 2");
    } else if (in.opcode == kCrossCoreSet && p.pipe == Pipe::S && p.mode != kPairMode) {
        d.refuse(Rule::Parameter, "cannot signal from PIPE_S in mode " + std::to_string(p.mode),
                 "name the pipe whose work the other cores wait for, such as PIPE_MTE3 or PIPE_FIX");
    } else if (stops_issue || check_pipe(d, p.pipe)) {
        // In mode 4 a cube core adds 16 to the ID for each further vector core.
        const bool offset =
            p.mode == kPairMode && p.id >= 0 && static_cast<std::uint64_t>(p.id / 16) < spec.chip.vector_cores_per_core;
        check_id(d, "cross-core", offset ? p.id % 16 : p.id, spec.sync.cross_core_ids, spec);
        d.pipe = stops_issue ? Pipe::S : p.pipe;
    }
}

void describe_mutex(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<SyncParams>();
    if (check_pipe(d, p.pipe) && check_id(d, "mutex", p.id, spec.sync.mutexes, spec)) {
        d.pipe = p.pipe;
    }
}

constexpr Support kCrossCore = everywhere(types::kAny, Feature::CrossCoreFlags);
constexpr Support kMutex = everywhere(types::kAny, Feature::Mutex);

const Registration kRegistration{{
    {kSetFlag, "SetFlag", Engine::Sync, everywhere(), &kLayout, describe_flag},
    {kWaitFlag, "WaitFlag", Engine::Sync, everywhere(), &kLayout, describe_flag},
    {kPipeBarrier, "PipeBarrier", Engine::Sync, everywhere(), &kLayout, describe_barrier},
    {kBarrierAll, "PipeBarrier<PIPE_ALL>", Engine::Sync, everywhere(), &kLayout, describe_barrier},
    {kCrossCoreSet, "CrossCoreSetFlag", Engine::Sync, kCrossCore, &kLayout, describe_cross_core},
    {kCrossCoreWait, "CrossCoreWaitFlag", Engine::Sync, kCrossCore, &kLayout, describe_cross_core},
    {kLock, "Mutex::Lock", Engine::Sync, kMutex, &kLayout, describe_mutex},
    {kUnlock, "Mutex::Unlock", Engine::Sync, kMutex, &kLayout, describe_mutex},
}};

}  // namespace
}  // namespace ascsim::isa
