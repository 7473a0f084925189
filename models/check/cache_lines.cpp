#include "models/check/cache_lines.h"

#include <algorithm>

#include "models/check/polls.h"
#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

constexpr const char* kFlushFirst = "call DataCacheCleanAndInvalid on the line after the store";
constexpr const char* kFlushBeforeSignal =
    "call DataCacheCleanAndInvalid on the line after the store, and before the barrier or flag that follows it";
constexpr const char* kOwnLine = "give each core a line of its own, or write with DataCopyPad or WriteGmByPassDCache";

// The serial of the write-back that the end of a block brings.
constexpr std::uint64_t kAtEnd = UINT64_MAX;

}  // namespace

CacheLines::Mask CacheLines::mask_of(std::uint64_t line, const isa::Region& region) const {
    const std::uint64_t unit = ceil_div(line_bytes_, 64);
    Mask mask = 0;
    for_each_overlap({line, line_bytes_}, region, [&](isa::Interval bytes) {
        const std::uint64_t first = (bytes.begin - line) / unit;
        mask |= ~Mask{0} >> (64 - (ceil_div(bytes.end - line, unit) - first)) << first;
    });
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

// Up to which serial the scalar accesses of that run come before the instruction.
std::uint64_t CacheLines::known_of(const isa::Ticket& ticket, RunId run) const {
    return order_.clock_of(ticket).known(order_.run_of(ticket.issuer.core), run, kIssueLane);
}

bool CacheLines::may_overtake(const isa::Ticket& ticket, const Line& line) const {
    const WriteBack* last = line.write_back.get();
    return last != nullptr && last->launch == order_.launch_of(ticket.issuer.core) &&
           known_of(ticket, last->run) < last->serial;
}

// The store was in memory in time here, but nothing says that it has to be. If not even the store comes first, that is
// a race.
void CacheLines::check_written_back(const isa::Ticket& ticket, const Lines::value_type& entry, Mask bytes,
                                    bool writes) {
    const Line& line = entry.second;
    if ((writes ? bytes : bytes & line.written.bytes) != 0 && may_overtake(ticket, line) &&
        known_of(ticket, line.write_back->run) >= line.written.first) {
        report(
            ticket, entry.first,
            writes ? "which a data cache may later write back over it" : "whose new value may still be in a data cache",
            {line.written.source, "the store"}, kFlushBeforeSignal);
    }
}

void CacheLines::cached_access(const isa::Ticket& ticket, const isa::Access& access, std::uint64_t address) {
    const std::uint32_t core = ticket.issuer.core;
    const Mask bytes = mask_of(address, access.region);
    Lines::value_type& entry = *lines_.try_emplace(address).first;
    Line& line = entry.second;
    Copy* own = nullptr;
    for (Copy& copy : line.copies) {
        if (copy.core == core) {
            own = &copy;
        } else if (access.writes() && copy.dirty.bytes != 0) {
            report(ticket, address, "into which another core stores too; each writes back the whole line",
                   {copy.dirty.source, "the other core's store"}, kOwnLine);
        } else if ((copy.dirty.bytes & bytes) != 0 && known_of(ticket, order_.run_of(copy.core)) >= copy.dirty.first) {
            report(ticket, address, "whose new value is still in another core's data cache",
                   {copy.dirty.source, "the store"}, kFlushBeforeSignal);
        }
    }
    if (own == nullptr) {
        own = &line.copies.emplace_back();
        own->core = core;
        if (held_[core].empty() || held_[core].back() != address) {
            held_[core].push_back(address);
        }
    }
    if ((own->stale & (access.writes() ? ~bytes : bytes)) != 0) {
        report(ticket, address, "of which this core still caches an old copy",
               {own->overwrite, "memory was written here"},
               "call DataCacheCleanAndInvalid on the line before this access");
    }
    if (!access.writes()) {
        check_written_back(ticket, entry, bytes, false);
        return;
    }
    if (may_overtake(ticket, line)) {
        report(ticket, address, "into which another block stores too; each writes back the whole line",
               {line.written.source, "the other block's store"}, kOwnLine);
    }
    own->dirty = {own->dirty.bytes | bytes, own->dirty.bytes != 0 ? own->dirty.first : ticket.issuer.serial,
                  ticket.issuer.source};
    own->stale &= ~bytes;
}

void CacheLines::direct_access(const isa::Ticket& ticket, const isa::Access& access) {
    const isa::Interval hull = access.region.hull();
    const bool may_poll = !access.writes() && access.region.bytes() <= kFlagBytes;
    for (auto line = lines_.lower_bound(hull.begin / line_bytes_ * line_bytes_);
         line != lines_.end() && line->first < hull.end; ++line) {
        const bool matters = !line->second.copies.empty() || may_overtake(ticket, line->second);
        const Mask bytes = matters ? mask_of(line->first, access.region) : 0;
        if (bytes == 0) {
            continue;
        }
        check_written_back(ticket, *line, bytes, access.writes());
        for (Copy& copy : line->second.copies) {
            const bool dirty = (access.writes() ? copy.dirty.bytes : copy.dirty.bytes & bytes) != 0;
            // A poll may come between another core's store and its flush.
            if (dirty && (!may_poll || copy.core == ticket.issuer.core ||
                          known_of(ticket, order_.run_of(copy.core)) >= copy.dirty.first)) {
                report(ticket, line->first,
                       access.writes() ? "which a data cache will later write back over it"
                                       : "whose new value is still in a data cache",
                       {copy.dirty.source, "the store"},
                       copy.core == ticket.issuer.core ? kFlushFirst : kFlushBeforeSignal);
            }
            if (access.writes()) {
                copy.stale |= bytes;
                copy.overwrite = ticket.issuer.source;
            }
        }
    }
}

void CacheLines::flush(std::uint32_t core, std::uint64_t address, std::uint64_t serial,
                       std::shared_ptr<const WriteBack>& made) {
    const auto entry = lines_.find(address);
    if (entry == lines_.end()) {
        return;
    }
    Line& line = entry->second;
    const auto own =
        std::find_if(line.copies.begin(), line.copies.end(), [&](const Copy& copy) { return copy.core == core; });
    if (own == line.copies.end()) {
        return;
    }
    const Stores dirty = own->dirty;
    line.copies.erase(own);
    if (dirty.bytes != 0) {
        if (!made) {
            made = std::make_shared<WriteBack>(
                WriteBack{order_.scalar_clock(core, serial), order_.run_of(core), order_.launch_of(core), serial});
        }
        line.write_back = made;
        line.written = dirty;
        for (Copy& copy : line.copies) {
            copy.stale |= dirty.bytes;
            copy.overwrite = dirty.source;
        }
    } else if (line.copies.empty() && !line.write_back) {
        lines_.erase(entry);
    }
}

void CacheLines::flush_all(std::uint32_t core, std::uint64_t serial) {
    std::shared_ptr<const WriteBack> made;
    for (const std::uint64_t address : held_[core]) {
        flush(core, address, serial, made);
    }
    held_[core].clear();
}

std::shared_ptr<const Clock> CacheLines::written_back_with(std::uint64_t address, const Stamp& store) const {
    const auto entry = lines_.find(address / line_bytes_ * line_bytes_);
    if (entry == lines_.end()) {
        return nullptr;
    }
    const std::shared_ptr<const WriteBack>& last = entry->second.write_back;
    return last && last->run == store.run && last->serial > store.issuer.serial
               ? std::shared_ptr<const Clock>(last, &last->clock)
               : nullptr;
}

void CacheLines::finished(const isa::Ticket& ticket) {
    const isa::Opcode opcode = ticket.instruction.opcode;
    const isa::Operand& place = ticket.instruction.operands[0];
    if (opcode == isa::kCacheFlushAll || opcode == isa::kCacheDropAll) {
        flush_all(ticket.issuer.core, ticket.issuer.serial);
    } else if (opcode == isa::kCacheFlushLine && place.space == Space::GM) {
        std::shared_ptr<const WriteBack> made;
        flush(ticket.issuer.core, place.address / line_bytes_ * line_bytes_, ticket.issuer.serial, made);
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

void CacheLines::block_ended(std::uint32_t core) { flush_all(core, kAtEnd); }

void CacheLines::forget_accesses() {
    lines_.clear();
    held_.assign(held_.size(), {});
}

}  // namespace ascsim::check
