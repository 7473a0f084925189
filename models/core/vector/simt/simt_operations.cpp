// The operation that ends a warp's step: an access, an exchange between lanes, a barrier or a fence.
#include "models/core/vector/simt/simt_engine.h"
#include "models/execute/simt.h"
#include "models/spec/text.h"

namespace ascsim::core {
namespace {

using isa::for_each_lane;
using isa::kWarpSize;
using isa::LaneMask;
using isa::SimtCode;
using isa::SimtFunction;

// What a lane gets from one that is not active: on silicon, whatever its register holds.
constexpr std::uint64_t kGarbage = 0x5a3c96e15a3c96e1;

}  // namespace

void SimtEngine::perform(Warp& warp, const Operands& operands) {
    event_.pointers = operands.rows[0];
    event_.values = operands.rows[1];
    switch (event_.facts->operation.code) {
        case SimtCode::Load:
        case SimtCode::Store:
        case SimtCode::Atomic:
            access(warp, operands);
            return;
        case SimtCode::Barrier:
            arrive(warp);
            return;
        case SimtCode::Shuffle:
        case SimtCode::Ballot:
        case SimtCode::Reduce:
            exchange(warp, operands);
            break;
        case SimtCode::Fence:
            warp.ready = std::max({warp.ready, warp.results, warp.stores});
            break;
        case SimtCode::Invalidate:
            for_each_lane(event_.lanes, [&](std::uint32_t lane) {
                const std::uint64_t pointer = operands.rows[0][lane] & ((1ULL << isa::kPointerBits) - 1);
                pointer == 0 ? timing_.drop_lines() : timing_.drop_line(pointer - call_->gm_window);
            });
            break;
        case SimtCode::Nop:
            warp.ready += spec_.nop_cycles;
            break;
        case SimtCode::None:
            break;
    }
    event_.finished = static_cast<Cycle>(warp.ready);
    publish();
}

void SimtEngine::access(Warp& warp, const Operands& operands) {
    const isa::SimtOperation operation = event_.facts->operation;
    ThreadMemory::Lanes found;
    memory_.locate(operands.rows[0], event_.lanes, operation.bytes, found);
    event_.addresses = found.addresses;
    const auto deed = [&](LaneMask lanes) {
        return name_of_thread(event_.warp, lanes) + " " + verb_of(operation.code) + " " +
               std::to_string(operation.bytes) + " B ";
    };
    const auto refuse = [&](isa::Rule rule, std::string message, const char* fix) {
        isa::Fault fault{rule, ticket_->issuer, std::move(message), fix};
        fault.issuer.source = event_.source;
        raise(std::move(fault), false);
    };
    if (found.stray != 0) {
        const std::uint64_t pointer = found.addresses[isa::first_lane(found.stray)];
        const auto offset = static_cast<std::int64_t>(pointer - call_->ub_window);
        const bool near_ub = offset >= INT32_MIN && offset <= UINT32_MAX;
        refuse(isa::Rule::Bounds,
               deed(found.stray) +
                   (near_ub ? "at UB " + std::string(offset < 0 ? "-" : "") + hex(std::abs(offset)) + ", outside UB"
                            : "through a pointer that lies neither in GM nor in UB"),
               "check the index; memory that a kernel is given must come from aclrtMalloc");
        for_each_lane(found.stray, [&](std::uint32_t lane) { operands.results[lane] = 0; });
    }
    if (operation.code == SimtCode::Atomic && found.own != 0) {
        refuse(isa::Rule::Parameter, deed(found.own) + "of its own variables with an atomic",
               "atomics work on GM and UB; declare the variable __ubuf__");
        found.own = 0;
    }
    if (operation.code == SimtCode::Atomic && operation.bytes == 8 && found.ub != 0) {
        refuse(isa::Rule::Unsupported, deed(found.ub) + "of UB, where atomics have 32 bits at most",
               "use a 32-bit type, or keep the value in GM");
    }
    for (const auto& [space, lanes] :
         {std::pair{Space::GM, found.gm}, {Space::UB, found.ub}, {Space::None, found.own}}) {
        if (lanes != 0) {
            access_in(space, lanes, warp, operands);
        }
    }
}

void SimtEngine::access_in(Space space, LaneMask lanes, Warp& warp, const Operands& operands) {
    const isa::SimtOperation operation = event_.facts->operation;
    event_.space = space;
    event_.lanes = lanes;
    event_.cache = nullptr;
    if (space != Space::None) {
        std::uint64_t least = UINT64_MAX;
        std::uint64_t most = 0;
        for_each_lane(lanes, [&](std::uint32_t lane) {
            least = std::min(least, event_.addresses[lane]);
            most = std::max(most, event_.addresses[lane]);
        });
        event_.hull = {least, most + operation.bytes};
        event_.memory = memory_.bytes_of(space);
        const AccessTiming::Times times = timing_.time(event_, warp.ready);
        const bool has_result = operation.code != SimtCode::Store && !operation.has(isa::SimtOperation::kUnused);
        double& done = has_result ? warp.results : warp.stores;
        done = std::max(done, times.done);
        warp.ready = times.accepted;
        event_.finished = static_cast<Cycle>(times.done);
        reaches_gm_ = reaches_gm_ || space == Space::GM;
        footprint_.add(event_);
    }
    publish();
    memory_.move(event_, operands.rows[2], operands.results);
    // The step has been issued once.
    event_.started = event_.issued;
}

void SimtEngine::exchange(Warp& warp, const Operands& operands) {
    const isa::SimtOperation operation = event_.facts->operation;
    const LaneMask lanes = event_.lanes;
    const std::uint64_t* values = operands.rows[1];
    std::uint64_t common = 0;
    if (operation.code == SimtCode::Ballot) {
        for_each_lane(lanes, [&](std::uint32_t lane) { common |= (values[lane] != 0 ? 1U : 0U) << lane; });
    } else if (operation.code == SimtCode::Reduce) {
        common = execute::reduce_lanes(operation, values, lanes);
    }
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const std::uint64_t from = operands.rows[0][lane] % kWarpSize;
        operands.results[lane] = operation.code != SimtCode::Shuffle ? common
                                 : (lanes >> from & 1U) != 0         ? values[from]
                                                                     : kGarbage;
    });
    // Lanes meet in the crossbar in front of UB.
    warp.results = std::max(warp.results, warp.ready + spec_.ub_latency_cycles);
}

void SimtEngine::arrive(Warp& warp) {
    const std::uint32_t threads = call_->threads();
    const auto size = static_cast<std::uint32_t>(event_.pointers[isa::first_lane(event_.lanes)]);
    const std::uint32_t first = size == 0 ? 0 : event_.warp * kWarpSize / size * size;
    const std::uint32_t count = size == 0 ? threads : std::min(size, threads - first);
    warp.waiters.push_back({{event_.step, event_.lanes}, first, count});
    auto meeting = std::find_if(meetings_.begin(), meetings_.end(),
                                [&](const Meeting& open) { return open.first == first && open.count == count; });
    if (meeting == meetings_.end()) {
        meeting = meetings_.insert(meeting, {first, count});
    }
    meeting->arrived += isa::count_lanes(event_.lanes);
    meeting->last = std::max({meeting->last, warp.ready, warp.results});
    if (meeting->arrived == count) {
        release(*meeting);
        meetings_.erase(meeting);
    }
    publish();
}

std::uint64_t SimtEngine::meeting_result(const Meeting& meeting, SimtFunction function, std::uint64_t rank) const {
    const auto value_of = [&](std::uint64_t thread) {
        return warps_[thread / kWarpSize].frame->operands[1][thread % kWarpSize];
    };
    if (function == SimtFunction::Pick) {
        return value_of(meeting.first + rank % meeting.count);
    }
    std::uint32_t votes = 0;
    for (std::uint32_t thread = 0; thread < meeting.count; ++thread) {
        votes += value_of(meeting.first + thread) != 0 ? 1 : 0;
    }
    return (function == SimtFunction::And ? votes == meeting.count : votes != 0) ? 1 : 0;
}

void SimtEngine::release(const Meeting& meeting) {
    const SimtFunction function = event_.facts->operation.function;
    const bool votes = function == SimtFunction::And || function == SimtFunction::Or;
    const std::uint64_t verdict = votes ? meeting_result(meeting, function, 0) : 0;
    for (std::uint32_t index = meeting.first / kWarpSize; index * kWarpSize < meeting.first + meeting.count; ++index) {
        Warp& warp = warps_[index];
        const bool is_idle = warp.paths.empty() && index != event_.warp;
        for (const Waiter& waiter : warp.waiters) {
            const isa::SimtStepFacts& facts = steps_[waiter.path.step].facts;
            for_each_lane(function == SimtFunction::None ? 0 : waiter.path.lanes, [&](std::uint32_t lane) {
                results_of(warp, facts)[lane] =
                    votes ? verdict : meeting_result(meeting, function, warp.frame->operands[2][lane]);
            });
            go_to(warp, {facts.next, waiter.path.lanes});
        }
        warp.waiters.clear();
        warp.ready = meeting.last + spec_.barrier_cycles;
        event_.released |= 1ULL << index;
        if (is_idle) {
            enqueue(index);
        }
    }
    event_.finished = static_cast<Cycle>(meeting.last + spec_.barrier_cycles);
}

// When no warp can run. A thread that is still waiting has been missed by one that has returned, or waits elsewhere.
void SimtEngine::check_barriers() {
    const auto stuck =
        std::find_if(warps_.begin(), warps_.end(), [](const Warp& warp) { return !warp.waiters.empty(); });
    if (stuck == warps_.end()) {
        return;
    }
    const Waiter& waiter = stuck->waiters.front();
    std::vector<std::uint32_t> missing;
    for (std::uint32_t rank = waiter.first; rank < waiter.first + waiter.count; ++rank) {
        const std::vector<Waiter>& others = warps_[rank / kWarpSize].waiters;
        if (std::none_of(others.begin(), others.end(), [&](const Waiter& other) {
                return other.count == waiter.count && (other.path.lanes >> rank % kWarpSize & 1U) != 0;
            })) {
            missing.push_back(rank);
        }
    }
    raise(fault_at(isa::Rule::Deadlock, waiter.path.step,
                   name_of_thread(static_cast<std::uint32_t>(stuck - warps_.begin()), waiter.path.lanes) +
                       " waits at a barrier that " + describe_thread(*call_, missing.front()) +
                       (missing.size() > 1 ? " and " + std::to_string(missing.size() - 1) + " more never reach"
                                           : " never reaches"),
                   "let every thread reach the barrier: guard the work with the condition, and not the barrier"),
          true);
}

}  // namespace ascsim::core
