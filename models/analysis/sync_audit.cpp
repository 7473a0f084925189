#include "models/analysis/sync_audit.h"

#include <algorithm>
#include <tuple>

#include "models/analysis/source_text.h"
#include "models/isa/families/scalar.h"
#include "models/isa/families/sync.h"

namespace ascsim::analysis {
namespace {

constexpr std::uint64_t kSampledInstructions = 16384;
constexpr std::size_t kEdges = 16;  // at least this many are kept per pipe
constexpr std::size_t kUses = 48;
constexpr std::size_t kTokens = 512;
constexpr std::uint64_t kFlagBytes = 64;  // an access to GM this small may be a flag between cores
constexpr std::uint32_t kMutexKey = 1U << 31U;

bool may_reach_other_cores(const isa::Ticket& ticket) {
    const std::vector<isa::Access>& accesses = ticket.description.accesses;
    return isa::is_cache_control(ticket.instruction.opcode) ||
           std::any_of(accesses.begin(), accesses.end(), [](const isa::Access& access) {
               return (access.flags & isa::Access::kSynchronizing) != 0 || access.space == Space::SSBuffer ||
                      (access.space == Space::GM && access.writes() && access.region.bytes() <= kFlagBytes);
           });
}

}  // namespace

bool SyncVerdict::suspect() const {
    return source != 0 && !exempt && followed && waited && (pairs == 0 || opcode == isa::kBarrierAll);
}

void SyncAudit::launch_began() {
    verdicts_.clear();
    position_ = 0;
    active_ = true;
}

void SyncAudit::block_began(std::uint32_t core) {
    if (active_) {
        cores_[core] = {};
    }
}

std::vector<SyncVerdict> SyncAudit::suspects() const {
    std::vector<SyncVerdict> found;
    std::copy_if(verdicts_.begin(), verdicts_.end(), std::back_inserter(found),
                 [&](const SyncVerdict& verdict) { return active_ && verdict.suspect(); });
    return found;
}

bool SyncAudit::goes_on() {
    active_ = ++position_ % kSampledInstructions != 0 || !suspects().empty();
    return active_;
}

SyncVerdict& SyncAudit::verdict_of(CoreState& core, const isa::SyncRecord& sync) {
    const isa::SourceId source = sync.issuer.source;
    const isa::SyncParams& p = sync.params;
    verdicts_.resize(std::max<std::size_t>(verdicts_.size(), source + 1));
    SyncVerdict& verdict = verdicts_[source];
    if (verdict.source == 0) {
        verdict = {source, 0, sync.opcode, p.pipe, sync.pipe};
        verdict.exempt = !names_synchronisation(source);
    }
    verdict.exempt = verdict.exempt || sync.automatic || verdict.opcode != sync.opcode || verdict.opcode == isa::kLock;
    std::vector<isa::SourceId>& unfollowed = core.pipes[index_of(sync.pipe)].unfollowed;
    if (!verdict.followed && std::find(unfollowed.begin(), unfollowed.end(), source) == unfollowed.end()) {
        unfollowed.push_back(source);
    }
    return verdict;
}

// What the scalar unit waits for also comes before everything that it issues later.
void SyncAudit::learn(CoreState& core, Pipe pipe, Edge edge) const {
    for (std::size_t index = 0; index < kPipes; ++index) {
        if (pipe != Pipe::S && index != index_of(pipe)) {
            continue;
        }
        PipeState& state = core.pipes[index];
        for (std::size_t from = 0; from < kPipes; ++from) {
            state.known[from] = std::max(state.known[from], edge.clock[from]);
        }
        std::vector<Edge>& edges = edge.via == Pipe::None && !edge.all ? state.barriers : state.waits;
        if (edges.size() == 2 * kEdges) {
            edges.erase(edges.begin(), edges.begin() + kEdges);
        }
        edge.epoch = core.issued[index];
        edge.position = position_;
        edges.push_back(edge);
    }
}

void SyncAudit::signal(CoreState& core, const isa::SyncRecord& sync, std::uint32_t key) {
    const std::size_t pipe = index_of(sync.pipe);
    Edge edge{core.pipes[pipe].known, sync.issuer.source, sync.pipe};
    edge.clock[pipe] = core.issued[pipe];
    edge.set_position = position_;
    core.tokens.push_back({key, edge});
    active_ = core.tokens.size() <= kTokens;
}

void SyncAudit::wait(CoreState& core, const isa::SyncRecord& sync, std::uint32_t key) {
    const auto token =
        std::find_if(core.tokens.begin(), core.tokens.end(), [&](const Token& each) { return each.key == key; });
    if (token == core.tokens.end()) {
        // A mutex starts free. A flag that is set later in the program is beyond this audit.
        active_ = sync.opcode == isa::kLock;
        return;
    }
    Edge edge = token->edge;
    core.tokens.erase(token);
    verdict_of(core, sync).set_source = edge.source;
    edge.source = sync.issuer.source;
    learn(core, sync.pipe, edge);
}

void SyncAudit::visit(CoreState& core, const isa::SyncRecord& sync) {
    const isa::SyncParams& p = sync.params;
    const auto id = static_cast<std::uint32_t>(p.id);
    const auto flag = static_cast<std::uint32_t>((id * kPipes + index_of(p.pipe)) * kPipes + index_of(p.to));
    const std::size_t pipe = index_of(sync.pipe);
    Edge barrier{{}, sync.issuer.source};
    switch (sync.opcode) {
        case isa::kSetFlag:
            return signal(core, sync, flag);
        case isa::kUnlock:
            return signal(core, sync, kMutexKey | id);
        case isa::kWaitFlag:
            return wait(core, sync, flag);
        case isa::kLock:
            return wait(core, sync, kMutexKey | id);
        case isa::kPipeBarrier:
        case isa::kBarrierAll:
            barrier.all = sync.opcode == isa::kBarrierAll;
            barrier.clock = barrier.all ? core.issued : Clock{};
            barrier.clock[pipe] = core.issued[pipe];
            verdict_of(core, sync);
            return learn(core, sync.pipe, barrier);
        case isa::kCrossCoreWait:
            core.pipes[pipe].foreign = sync.pipe == Pipe::S ? 0 : ++core.issued[pipe];
            return;
        default:
            // The other core may rely on all that this pipe has waited for.
            Clock needs = core.pipes[pipe].known;
            needs[pipe] = 0;
            return require(core, sync.pipe, needs);
    }
}

void SyncAudit::touch(CoreState& core, Space space, const Use& use, bool dense, Clock& needs) {
    std::vector<Use>& uses = core.uses[index_of(space)];
    for (std::size_t i = 0; i < uses.size();) {
        const Use& old = uses[i];
        const bool overlaps = old.bytes.overlaps(use.bytes);
        const bool same_pipe = old.pipe == use.pipe;
        if (overlaps && (old.writes || use.writes) && !(same_pipe && (old.ordered || old.count == use.count))) {
            needs[index_of(old.pipe)] = std::max(needs[index_of(old.pipe)], old.count);
        }
        // Whatever conflicts with a use that this one covers will conflict with this one too.
        const bool covered =
            overlaps && old.bytes.begin >= use.bytes.begin && old.bytes.end <= use.bytes.end &&
            ((use.writes && dense) || (same_pipe && old.writes == use.writes && old.ordered == use.ordered));
        if (covered) {
            uses[i] = uses.back();
            uses.pop_back();
        } else {
            ++i;
        }
    }
    uses.push_back(use);
    if (uses.size() < kUses) {
        return;
    }
    // All but the most recent become one use per pipe and direction.
    std::sort(uses.begin(), uses.end(), [](const Use& a, const Use& b) {
        return std::tie(a.pipe, a.writes, a.count, a.bytes.begin) < std::tie(b.pipe, b.writes, b.count, b.bytes.begin);
    });
    const auto alike = [&](std::size_t a, std::size_t b) {
        return b < uses.size() && uses[a].pipe == uses[b].pipe && uses[a].writes == uses[b].writes;
    };
    constexpr std::size_t kRecent = 2;
    std::size_t kept = 0;
    for (std::size_t i = 1; i < uses.size(); ++i) {
        if (alike(kept, i) && alike(i, i + kRecent)) {
            uses[kept].bytes.include(uses[i].bytes);
            uses[kept].count = uses[i].count;
            uses[kept].ordered = uses[kept].ordered && uses[i].ordered;
        } else {
            uses[++kept] = uses[i];
        }
    }
    uses.resize(kept + 1);
}

void SyncAudit::visit(CoreState& core, const isa::Ticket& ticket) {
    const Pipe pipe = ticket.pipe();
    PipeState& state = core.pipes[index_of(pipe)];
    for (PipeState* holder : {&state, &core.pipes[index_of(Pipe::S)]}) {
        for (const isa::SourceId source : holder->unfollowed) {
            verdicts_[source].followed = true;
        }
        holder->unfollowed.clear();
    }
    if (ticket.issuer.source < verdicts_.size()) {
        verdicts_[ticket.issuer.source].exempt = true;
    }

    const Count count = ++core.issued[index_of(pipe)];
    const bool in_order = pipe == Pipe::S || (pipe == Pipe::V && spec_.vector.ordered);
    Clock needs = may_reach_other_cores(ticket) ? state.known : Clock{};
    for (std::size_t other = 0; other < kPipes; ++other) {
        needs[other] = std::max(needs[other], other == index_of(pipe) ? 0 : core.pipes[other].foreign);
    }
    for (const isa::Access& access : ticket.description.accesses) {
        const bool ordered = in_order || (access.flags & isa::Access::kOrderedInPipe) != 0;
        touch(core, access.space, {access.region.hull(), count, pipe, access.writes(), ordered},
              access.region.rank() == 0, needs);
    }
    const bool is_function = ticket.instruction.opcode >> 8U == index_of(isa::Family::VectorFunction);
    if (const Space space = is_function ? Space::UB : ticket.description.data_dependent; space != Space::None) {
        touch(core, space, {{0, spec_.size_of(space)}, count, pipe, true, in_order}, false, needs);
    }
    require(core, pipe, needs);
}

void SyncAudit::require(CoreState& core, Pipe pipe, const Clock& needs) {
    PipeState& state = core.pipes[index_of(pipe)];
    for (std::size_t from = 0; from < kPipes; ++from) {
        // A hull may overlap what the bytes do not. Then the order that there is may be all that is needed.
        const Count count = std::min(needs[from], state.known[from]);
        if (count > state.credited[from]) {
            state.credited[from] = count;
            credit(core, pipe, static_cast<Pipe>(from), count, position_);
        }
    }
}

void SyncAudit::credit(CoreState& core, Pipe pipe, Pipe from, Count count, Count before) {
    const std::size_t index = index_of(from);
    // The narrowest, then the one that waits for least, a direct flag before a barrier, the latest; of neighbours, the
    // first.
    const auto rank = [&](const Edge& edge) {
        const int detour = edge.via == from ? 0 : edge.via != Pipe::None ? 1 : 2;
        return std::make_tuple(edge.all, edge.clock[index], detour, ~edge.epoch,
                               edge.all ? ~edge.position : edge.position);
    };
    const Edge* best = nullptr;
    const PipeState& state = core.pipes[index_of(pipe)];
    for (const std::vector<Edge>* edges : {&state.waits, &state.barriers}) {
        for (const Edge& edge : *edges) {
            if (edge.clock[index] >= count && edge.position < before && (best == nullptr || rank(edge) < rank(*best))) {
                best = &edge;
            }
        }
    }
    if (best == nullptr) {
        // It is too long ago, and could have been any of them.
        for (SyncVerdict& verdict : verdicts_) {
            verdict.exempt = true;
        }
        return;
    }
    verdicts_[best->source].pairs |= std::uint64_t{1} << (index * kPipes + index_of(pipe));
    if (best->via != Pipe::None && best->via != from) {
        credit(core, best->via, from, count, best->set_position);
    }
}

}  // namespace ascsim::analysis
