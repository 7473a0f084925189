#include "models/check/cache_lines.h"

#include <algorithm>

#include "models/check/touch.h"
#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

constexpr const char* kFlushFirst = "call DataCacheCleanAndInvalid on the line after the store";
constexpr const char* kOwnLine = "give each core a line of its own, or write with DataCopyPad or WriteGmByPassDCache";

}  // namespace

CacheLines::Mask CacheLines::mask_of(std::uint64_t line, const isa::Region& region) const {
    Mask mask;
    for (std::uint64_t at = line, end = line + line_bytes_; at < end;) {
        const std::optional<isa::Interval> bytes = isa::find_overlap(region, {at, end - at});
        if (!bytes) {
            break;
        }
        mask |= Mask().set() >> (mask.size() - (bytes->end - bytes->begin)) << (bytes->begin - line);
        at = bytes->end;
    }
    return mask;
}

void CacheLines::report(const isa::Ticket& ticket, std::uint64_t line, const char* problem, isa::Fault::Note other,
                        const char* fix) {
    faults_.report({isa::Rule::Cache,
                    ticket.issuer,
                    describe_actor(ticket.definition->name, ticket.pipe()) + " uses the cache line " +
                        describe_bytes(Space::GM, {line, line + line_bytes_}) + ", " + problem,
                    fix,
                    {std::move(other)}});
}

void CacheLines::cached_access(const isa::Ticket& ticket, const isa::Access& access, std::uint64_t address) {
    const std::uint32_t core = ticket.issuer.core;
    const Mask bytes = mask_of(address, access.region);
    Line& line = lines_[address];
    Copy* own = nullptr;
    for (Copy& copy : line.copies) {
        if (copy.core == core) {
            own = &copy;
        } else if (access.writes() && copy.dirty.any()) {
            report(ticket, address, "into which another core stores too; each writes back the whole line",
                   {copy.store, "the other core's store"}, kOwnLine);
        } else if ((copy.dirty & bytes).any() &&
                   order_.clock_of(ticket).known(order_.run_of(core), order_.run_of(copy.core), kIssueLane) != 0) {
            report(ticket, address, "whose new value is still in another core's data cache", {copy.store, "the store"},
                   kFlushFirst);
        }
    }
    if (own == nullptr) {
        own = &line.copies.emplace_back(Copy{core});
        held_[core].insert(address);
    }
    if (access.writes() ? (own->stale & ~bytes).any() : (own->stale & bytes).any()) {
        report(ticket, address, "of which this core still caches an old copy",
               {own->overwrite, "memory was written here"},
               "call DataCacheCleanAndInvalid on the line before this access");
    }
    if (access.writes()) {
        const RunId run = order_.run_of(core);
        if (line.writer != Clock::kNoRun && line.writer != run &&
            order_.clock_of(ticket).known(run, line.writer, kIssueLane) < line.written_back) {
            report(ticket, address, "into which another block stores too; each writes back the whole line",
                   {line.store, "the other block's store"}, kOwnLine);
        }
        own->dirty |= bytes;
        own->stale &= ~bytes;
        own->store = ticket.issuer.source;
    }
}

void CacheLines::direct_access(const isa::Ticket& ticket, const isa::Access& access) {
    const isa::Interval hull = access.region.hull();
    for (auto line = lines_.lower_bound(hull.begin / line_bytes_ * line_bytes_);
         line != lines_.end() && line->first < hull.end; ++line) {
        const Mask bytes = line->second.copies.empty() ? Mask() : mask_of(line->first, access.region);
        for (Copy& copy : line->second.copies) {
            if (bytes.any() && copy.dirty.any() && (access.writes() || (copy.dirty & bytes).any())) {
                report(ticket, line->first,
                       access.writes() ? "which a data cache will later write back over it"
                                       : "whose new value is still in a data cache",
                       {copy.store, "the store"}, kFlushFirst);
            }
            if (bytes.any() && access.writes()) {
                copy.stale |= bytes;
                copy.overwrite = ticket.issuer.source;
            }
        }
    }
}

void CacheLines::flush(std::uint32_t core, std::uint64_t address, std::uint64_t serial) {
    Line& line = lines_[address];
    const auto own =
        std::find_if(line.copies.begin(), line.copies.end(), [&](const Copy& copy) { return copy.core == core; });
    const Copy flushed = *own;
    line.copies.erase(own);
    if (flushed.dirty.any()) {
        line.writer = order_.run_of(core);
        line.written_back = serial;
        line.store = flushed.store;
        for (Copy& copy : line.copies) {
            copy.stale |= flushed.dirty;
            copy.overwrite = flushed.store;
        }
    } else if (line.copies.empty() && line.writer == Clock::kNoRun) {
        lines_.erase(address);
    }
}

void CacheLines::flush_all(std::uint32_t core, std::uint64_t serial) {
    for (const std::uint64_t address : held_[core]) {
        flush(core, address, serial);
    }
    held_[core].clear();
}

void CacheLines::finished(const isa::Ticket& ticket) {
    const isa::Opcode opcode = ticket.instruction.opcode;
    const isa::Operand& place = ticket.instruction.operands[0];
    if (opcode == isa::kCacheFlushAll) {
        flush_all(ticket.issuer.core, ticket.issuer.serial);
    } else if (opcode == isa::kCacheFlushLine && place.space == Space::GM &&
               held_[ticket.issuer.core].erase(place.address / line_bytes_ * line_bytes_) != 0) {
        flush(ticket.issuer.core, place.address / line_bytes_ * line_bytes_, ticket.issuer.serial);
    }
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.space != Space::GM || opcode == isa::kInspect) {
            continue;
        }
        if (!isa::is_cached(opcode)) {
            direct_access(ticket, access);
            continue;
        }
        for (std::uint64_t line = access.region.base() / line_bytes_ * line_bytes_; line < access.region.hull().end;
             line += line_bytes_) {
            cached_access(ticket, access, line);
        }
    }
}

void CacheLines::block_ended(std::uint32_t core) { flush_all(core, UINT64_MAX); }

void CacheLines::launch_ended() {
    lines_.clear();
    held_.assign(held_.size(), {});
}

}  // namespace ascsim::check
