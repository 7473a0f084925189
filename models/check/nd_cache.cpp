#include "models/check/nd_cache.h"

#include <utility>

#include "models/check/touch.h"
#include "models/isa/families/nd_copy.h"

namespace ascsim::check {
namespace {

// Older reads have probably left the cache, and a limit keeps the cost of each write to GM small.
constexpr std::size_t kRememberedWrites = 16;

}  // namespace

void NdCache::block_began(std::uint32_t core, std::uint64_t launch) {
    if (std::exchange(launches_[core], launch) != launch) {
        cores_.erase(core);
    }
}

void NdCache::dropped(std::uint32_t core) { cores_[core].dropped = true; }

void NdCache::issued(const isa::Ticket& ticket) {
    if (ticket.instruction.opcode == isa::kNdDma) {
        if (Cache& cache = cores_[ticket.issuer.core]; std::exchange(cache.dropped, false)) {
            cache.first_after_drop.push_back(ticket.issuer.serial);
        }
    }
}

void NdCache::read(const isa::Ticket& ticket, const isa::Region& bytes, Cache& cache) {
    for (const Held& held : cache.held) {
        for (const Overwrite& overwrite : held.overwrites) {
            const auto used =
                isa::find_overlap(bytes, {overwrite.bytes.begin, overwrite.bytes.end - overwrite.bytes.begin});
            if (!used) {
                continue;
            }
            // The vendor names only other cores' writes as the danger.
            const bool own = overwrite.writer.core == ticket.issuer.core;
            faults_.report({isa::Rule::Cache,
                            ticket.issuer,
                            describe_actor(ticket.definition->name, ticket.pipe()) + " reads " +
                                describe_bytes(Space::GM, *used) + ", of which the NDDMA cache may hold an old copy",
                            "call NdDmaDci before this copy",
                            {{overwrite.writer.source, "memory was written here"}},
                            own ? isa::Severity::Warning : isa::Severity::Error});
        }
    }
    if (cache.held.size() == kRememberedWrites) {
        cache.held.pop_front();
    }
    cache.held.push_back({bytes, {}});
}

void NdCache::write(const isa::Ticket& ticket, const isa::Region& bytes) {
    for (auto& entry : cores_) {
        for (Held& held : entry.second.held) {
            if (const auto stale = isa::find_overlap(held.bytes, bytes);
                stale && held.overwrites.size() < kRememberedWrites) {
                held.overwrites.push_back({*stale, ticket.issuer});
            }
        }
    }
}

void NdCache::finished(const isa::Ticket& ticket) {
    if (cores_.empty()) {
        return;
    }
    Cache* cache = ticket.instruction.opcode == isa::kNdDma ? &cores_[ticket.issuer.core] : nullptr;
    if (cache != nullptr && !cache->first_after_drop.empty() &&
        cache->first_after_drop.front() == ticket.issuer.serial) {
        cache->first_after_drop.pop_front();
        cache->held.clear();
    }
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.space == Space::GM && access.writes()) {
            write(ticket, access.region);
        } else if (access.space == Space::GM && cache != nullptr) {
            read(ticket, access.region, *cache);
        }
    }
}

}  // namespace ascsim::check
