#include "models/analysis/wait_audit.h"

#include <algorithm>
#include <utility>

namespace ascsim::analysis {
namespace {

constexpr std::uint64_t kSampledStalls = 512;  // stalls per line
constexpr std::uint32_t kWatched = 16;         // instructions per stall

isa::Interval in_gm(const isa::Ticket& ticket) {
    const std::vector<isa::Access>& accesses = ticket.description.accesses;
    const auto found = std::find_if(accesses.begin(), accesses.end(),
                                    [](const isa::Access& access) { return access.space == Space::GM; });
    return found != accesses.end() ? found->region.hull() : isa::Interval{};
}

}  // namespace

void WaitAudit::launch_began() {
    std::fill(cores_.begin(), cores_.end(), CoreState{});
    std::fill(watched_.begin(), watched_.end(), 0);
    waits_.clear();
    numbers_.clear();
    visits_.clear();
}

void WaitAudit::sync_released(const isa::SyncRecord& signal, isa::SyncPoint point) {
    if (isa::is_cross_core(signal.opcode)) {
        return;
    }
    if (point >= signallers_.size()) {
        signallers_.resize(point + 1);
    }
    signallers_[point] = signal.pipe;
}

void WaitAudit::started(const isa::Ticket& ticket) {
    CoreState& core = cores_[ticket.issuer.core];
    if (((watched_[ticket.issuer.core] >> index_of(ticket.pipe())) & 1U) != 0) {
        watch(ticket, core.turns[index_of(ticket.pipe())]);
    }
    if (ticket.description.work.to == Space::GM) {
        core.written = in_gm(ticket);
    }
}

void WaitAudit::stalled(const isa::SyncRecord& sync, isa::SyncPoint acquired) {
    if (isa::is_cross_core(sync.opcode) || acquired >= signallers_.size()) {
        return;
    }
    const Pipe signaller = signallers_[acquired];
    const Pipe pipe = sync.pipe;
    const std::size_t key = sync.issuer.source * kPipes + index_of(pipe);
    if (key >= numbers_.size()) {
        numbers_.resize(key + 1);
    }
    if (numbers_[key] == 0) {
        waits_.push_back({sync.issuer.source, pipe, signaller, sync.automatic});
        numbers_[key] = waits_.size();
    }
    WaitFigures& wait = waits_[numbers_[key] - 1];
    if (++wait.stalls <= kSampledStalls && wait.follows_later_stage()) {
        // The vector unit reuses its temporaries however many buffers there are, so the copy out is watched instead.
        const bool copies_out = pipe == Pipe::V;
        const std::size_t watched = index_of(copies_out ? signaller : pipe);
        watched_[sync.issuer.core] |= 1U << watched;
        cores_[sync.issuer.core].turns[watched] = {++turns_, numbers_[key] - 1, kWatched,
                                                   static_cast<std::uint8_t>(copies_out ? 1 : 0)};
    }
}

// A line may fill its buffer in pieces, so only its first instruction of a turn counts.
[[gnu::noinline]] void WaitAudit::watch(const isa::Ticket& ticket, Turn& turn) {
    if (--turn.remaining == 0) {
        watched_[ticket.issuer.core] &= ~(1U << index_of(ticket.pipe()));
    }
    WaitFigures& wait = waits_[turn.wait];
    Visit& last = visits_[{ticket.issuer.core, ticket.issuer.source}];
    if (last.turn == turn.number) {
        return;
    }
    const Visit before = std::exchange(last, {turn.number, ticket.instruction.operands[turn.operand].address});
    if (ticket.description.work.from == Space::GM && in_gm(ticket).overlaps(cores_[ticket.issuer.core].written)) {
        ++wait.read_backs;
    } else if (before.turn != 0) {
        ++(before.address == last.address ? wait.refills : wait.changes);
    }
}

}  // namespace ascsim::analysis
