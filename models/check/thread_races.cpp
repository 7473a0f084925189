#include "models/check/thread_races.h"

#include <cstring>

#include "models/check/touch.h"

namespace ascsim::check {
namespace {

using isa::kWarpSize;
using isa::SimtCode;
using isa::SimtOperation;

// A cell is a stamp's number, a bit for a write that changed nothing, and a lane.
constexpr unsigned kStampShift = 6;
constexpr std::uint32_t kIdle = kWarpSize;
constexpr std::size_t kMostStamps = std::size_t{1} << 25U;
constexpr std::uint64_t kMostHistoryBytes = 1ULL << 30U;
constexpr std::size_t kRecentStamps = 16;  // per warp

// By Kind: the first plane that remembers it, and the planes that it conflicts with.
constexpr unsigned kPlaneOf[] = {0, 1, 3, 5, 3};
constexpr unsigned kRivals[] = {0b1111111, 0b0011001, 0b0000111, 0b0000001, 0b0011111};

bool has_same_value(const void* a, const void* b, unsigned bytes) {
    return bytes == 4 ? std::memcmp(a, b, 4) == 0 : std::memcmp(a, b, bytes) == 0;
}

}  // namespace

void ThreadRaces::forget_accesses() {
    if (jobs_.empty()) {
        return;
    }
    threads_.clear();
    gm_ = {};
    cores_ = std::vector<Core>(cores_.size());
    jobs_.clear();
    stamps_.resize(1);
}

void ThreadRaces::begin_job(const isa::Ticket& function, const isa::SimtCall& call) {
    const std::uint32_t core = function.issuer.core;
    const std::uint32_t width = call.read(isa::SimtRegister::BlockDimX);
    const auto warps = static_cast<std::uint32_t>(ceil_div(call.threads(), kWarpSize));
    threads_.begin(core, static_cast<std::uint32_t>(jobs_.size()), warps);
    jobs_.push_back({order_.launch_of(core), function.issuer.serial, order_.run_of(core), core, function.issuer.block,
                     width, call.read(isa::SimtRegister::BlockDimY), width == call.threads()});
    cores_[core].serial = function.issuer.serial;
    cores_[core].recent.assign(warps * kRecentStamps, 0);
}

void ThreadRaces::step(const isa::Ticket& function, const isa::WarpEvent& event, isa::LaneMask unwritten) {
    const std::uint32_t core = function.issuer.core;
    if (cores_[core].serial != function.issuer.serial) {
        begin_job(function, *event.call);
    }
    const SimtOperation operation = event.facts->operation;
    if (event.space != Space::None) {
        access(function, event, unwritten);
    } else if (event.released != 0) {
        threads_.barrier(core, event.released);
    } else if (operation.code == SimtCode::Fence) {
        threads_.fence(core, event.warp, operation.has(SimtOperation::kDeviceWide));
    }
}

std::uint32_t ThreadRaces::number_of(const Stamp& stamp, Core& core, std::uint32_t step) {
    // Accesses that lie this far apart are not compared.
    if (stamps_.size() == kMostStamps || gm_.bytes() > kMostHistoryBytes) {
        gm_ = {};
        stamps_.resize(1);
        for (Core& each : cores_) {
            each.ub = {};
            std::fill(each.recent.begin(), each.recent.end(), 0);
        }
    }
    std::uint32_t& number = core.recent[stamp.warp * kRecentStamps + step % kRecentStamps];
    if (const Stamp& known = stamps_[number];
        number == 0 || known.time != stamp.time || known.source != stamp.source || known.kind != stamp.kind) {
        number = static_cast<std::uint32_t>(stamps_.size());
        stamps_.push_back(stamp);
    }
    return number;
}

inline bool ThreadRaces::is_ordered(Current& current, Cell earlier) {
    const std::uint32_t number = earlier >> kStampShift;
    if (number == current.number || number == 0) {
        return true;
    }
    if (number != current.known_number) {
        const Stamp& stamp = stamps_[number];
        const Job& theirs = jobs_[stamp.job];
        const Job& own = jobs_[current.stamp.job];
        // The order of launches is a matter of their streams, and has a rule of its own.
        const bool job_has_ended =
            stamp.job != current.stamp.job &&
            (current.event.space == Space::UB || theirs.run == own.run || theirs.launch != own.launch ||
             order_.clock_of(current.function).known(own.run, theirs.run, index_of(Pipe::V)) >= theirs.serial);
        current.known_number = number;
        current.known_ordered = job_has_ended || threads_.precedes({stamp.job, stamp.time, stamp.warp},
                                                                   current.function.issuer.core, current.event.warp);
    }
    return current.known_ordered;
}

// Keeps two accesses that are not in order, and of two blocks if there are such.
inline void ThreadRaces::remember(Current& current, ThreadHistory& history, ThreadHistory::Page& page,
                                  std::uint64_t index, Cell own) {
    const unsigned plane = kPlaneOf[index_of(current.stamp.kind)];
    Cell& first = history.plane(page, plane)[index];
    if (current.stamp.kind == Kind::Write || is_ordered(current, first)) {
        first = own;
        return;
    }
    Cell& second = history.plane(page, plane + 1)[index];
    if (is_ordered(current, second) || stamps_[first >> kStampShift].job == stamps_[second >> kStampShift].job) {
        second = own;
    }
}

// Lanes of one store that meet in an element leave any one of their values there.
void ThreadRaces::check_lanes_apart(const Current& current, std::uint32_t lane, Cell earlier) {
    const isa::WarpEvent& event = current.event;
    const std::uint32_t other = earlier % kWarpSize;
    if (other < lane && (event.lanes >> other & 1U) != 0 && event.addresses[other] == event.addresses[lane] &&
        !has_same_value(&event.values[other], &event.values[lane], event.facts->operation.bytes)) {
        report(current, lane, earlier, false);
    }
}

// Scattered lanes each lead to a cell and a stamp that the host has to fetch. This way it fetches them side by side.
void ThreadRaces::prefetch_history(const isa::WarpEvent& event) const {
    isa::for_each_lane(event.lanes, [&](std::uint32_t lane) {
        if (event.memory != nullptr) {
            __builtin_prefetch(event.memory + event.addresses[lane]);
        }
        gm_.for_each_cell(event.addresses[lane], [](const Cell& cell) { __builtin_prefetch(&cell); });
    });
    isa::for_each_lane(event.lanes, [&](std::uint32_t lane) {
        gm_.for_each_cell(event.addresses[lane], [&](Cell cell) { __builtin_prefetch(&stamps_[cell >> kStampShift]); });
    });
}

void ThreadRaces::access(const isa::Ticket& function, const isa::WarpEvent& event, isa::LaneMask unwritten) {
    const std::uint32_t core = function.issuer.core;
    const SimtOperation operation = event.facts->operation;
    const bool reads = operation.code != SimtCode::Store;
    const bool writes = operation.code != SimtCode::Load;
    const bool follows_fence = writes && threads_.take_fence(core, event.warp);
    const bool is_coherent = operation.code == SimtCode::Atomic || operation.has(SimtOperation::kCoherent);
    const Kind kind = is_coherent     ? (writes ? Kind::CoherentWrite : Kind::CoherentRead)
                      : follows_fence ? Kind::Flag
                                      : (writes ? Kind::Write : Kind::Read);
    if (threads_.any_fence() && (is_coherent || follows_fence)) {
        isa::for_each_lane(event.lanes, [&](std::uint32_t lane) {
            if (reads) {
                threads_.acquire(core, event.warp, event.space, event.addresses[lane]);
            }
            if (writes) {
                threads_.release(core, event.warp, event.space, event.addresses[lane]);
            }
        });
    }
    const WarpMoment now = threads_.now(core, event.warp);
    const Stamp stamp{now.job, now.time, event.source, static_cast<std::uint8_t>(event.warp), kind, event.started};
    Current current{function, event, stamp, number_of(stamp, cores_[core], event.step)};
    ThreadHistory& history = event.space == Space::GM ? gm_ : cores_[core].ub;
    if (event.space == Space::GM && event.hull.end - event.hull.begin > ThreadHistory::kPageBytes) {
        prefetch_history(event);
    }
    const auto shift = static_cast<unsigned>(__builtin_ctz(operation.bytes));
    const isa::LaneMask comparable = !reads && event.memory != nullptr ? ~unwritten : 0;
    isa::for_each_lane(event.lanes, [&](std::uint32_t lane) {
        // An access that is not aligned has had its report.
        const std::uint64_t address = event.addresses[lane] >> shift << shift;
        const bool is_idle = (comparable >> lane & 1U) != 0 &&
                             has_same_value(event.memory + address, &event.values[lane], operation.bytes);
        ThreadHistory::Page& page = history.page_at(address, shift);
        const std::uint64_t first = address % ThreadHistory::kPageBytes >> page.shift;
        for (std::uint64_t index = first; index < first + (operation.bytes >> page.shift); ++index) {
            for (unsigned planes = page.in_use & kRivals[index_of(kind)]; planes != 0; planes &= planes - 1) {
                const Cell earlier = page.planes[__builtin_ctz(planes)][index];
                if (!reads && earlier >> kStampShift == current.number) {
                    check_lanes_apart(current, lane, earlier);
                } else if (!is_ordered(current, earlier) &&
                           (kind != Kind::Flag || stamps_[earlier >> kStampShift].kind != Kind::CoherentWrite)) {
                    report(current, lane, earlier, is_idle || (!writes && (earlier & kIdle) != 0));
                } else if (event.cache != nullptr && kind == Kind::Read && earlier != 0) {
                    check_fresh(current, lane, earlier);
                }
            }
            remember(current, history, page, index, current.number << kStampShift | (is_idle ? kIdle : 0) | lane);
        }
    });
}

void ThreadRaces::check_fresh(const Current& current, std::uint32_t lane, Cell write) {
    const isa::WarpEvent& event = current.event;
    const Stamp& writer = stamps_[write >> kStampShift];
    const std::uint64_t address = event.addresses[lane];
    if (jobs_[writer.job].core == current.function.issuer.core || (write & kIdle) != 0 ||
        event.cache->fetched_at(address) >= writer.first ||
        !reported_.emplace(event.source, writer.source, false).second) {
        return;
    }
    isa::Fault fault{isa::Rule::Cache,
                     current.function.issuer,
                     name_of_thread(current.stamp, lane, true) + " reads " +
                         describe_bytes(Space::GM, {address, address + event.facts->operation.bytes}) +
                         " from a line that the data cache fetched before another core wrote it",
                     "read it with asc_ldcg or through a volatile pointer, or call asc_dcci_single first",
                     {{writer.source, "the write, by " + name_of_thread(writer, write % kWarpSize, true)}}};
    fault.issuer.source = event.source;
    faults_.report(std::move(fault));
}

std::string ThreadRaces::name_of_thread(const Stamp& stamp, std::uint32_t lane, bool with_block) const {
    const Job& job = jobs_[stamp.job];
    return isa::describe_thread(stamp.warp * kWarpSize + lane, job.width, job.height, job.is_flat) +
           (with_block ? " of block " + std::to_string(job.block) : "");
}

void ThreadRaces::report(const Current& current, std::uint32_t lane, Cell earlier, bool harmless) {
    const isa::WarpEvent& event = current.event;
    const Stamp& other = stamps_[earlier >> kStampShift];
    if (!harmless) {
        raced_.insert(jobs_[current.stamp.job].launch);
    }
    // Every lane of a million warps may do the same.
    if (!reported_.emplace(event.source, other.source, harmless).second) {
        return;
    }
    const bool between_blocks = other.job != current.stamp.job;
    const std::string rival = name_of_thread(other, earlier % kWarpSize, between_blocks);
    const std::uint64_t address = event.addresses[lane];
    isa::Fault fault{
        isa::Rule::Race,
        current.function.issuer,
        name_of_thread(current.stamp, lane, between_blocks) + " " + verb_of(event.facts->operation.code) + " " +
            describe_bytes(event.space, {address, address + event.facts->operation.bytes}) + " while " + rival +
            " may still be " + (other.writes() ? "writing" : "reading") + " it" +
            (harmless ? "; with these inputs the write changes nothing" : ""),
        between_blocks ? "give each block its own elements, use atomics, or publish the data with asc_threadfence() "
                         "and an atomic that the other block reads"
        : other.source == event.source && other.time == current.stamp.time
            ? "give each thread its own element, use an atomic, or put asc_syncthreads() between the turns of the loop"
            : "add asc_syncthreads() between them",
        {{other.source, std::string(other.writes() ? "the write" : "the read") + ", by " + rival}},
        harmless ? isa::Severity::Warning : isa::Severity::Error};
    fault.issuer.source = event.source;
    faults_.report(std::move(fault));
}

}  // namespace ascsim::check
