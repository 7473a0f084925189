#include "models/check/gm_history.h"

#include <algorithm>
#include <utility>

#include "models/check/polls.h"

namespace ascsim::check {
namespace {

// More than a chip has cores, so that each can find its own write among them.
constexpr std::size_t kMostWrites = 128;

bool are_alike(const GmHistory::Entry& a, const GmHistory::Entry& b) {
    return a.stamp.same_actor(b.stamp) && a.stamp.issuer.source == b.stamp.issuer.source &&
           a.stamp.name == b.stamp.name && !a.small && !b.small;
}

}  // namespace

// Returns the first segment that ends after the address.
GmHistory::Segments::iterator GmHistory::first_reaching(std::uint64_t address) {
    const auto next = segments_.upper_bound(address);
    return next != segments_.begin() && std::prev(next)->second.end > address ? std::prev(next) : next;
}

bool GmHistory::may_have_writes(isa::Interval bytes) {
    const auto segment = first_reaching(bytes.begin);
    return segment != segments_.end() && segment->first < bytes.end;
}

// Returns the first segment that begins at or after the address.
GmHistory::Segments::iterator GmHistory::split_at(std::uint64_t address) {
    const auto next = segments_.lower_bound(address);
    if (next == segments_.begin() || std::prev(next)->second.end <= address) {
        return next;
    }
    Segment& before = std::prev(next)->second;
    const auto rest = segments_.emplace_hint(next, address, before);
    before.end = address;
    return rest;
}

void GmHistory::meet(const Segment& segment, isa::Interval bytes, const Stamp& stamp, const Visit& visit) {
    for (const Entry& write : segment.writes) {
        visit(write, bytes, segment.writes);
    }
    for (const Entry& other : segment.others) {
        if (other.stamp.kind != stamp.kind) {
            visit(other, bytes, segment.writes);
        }
    }
}

void GmHistory::overwrite(Segment& segment, isa::Interval bytes, const Entry& entry, const Visit& visit) {
    Writes kept;
    for (const Entry& write : segment.writes) {
        // After a write that changes nothing, it is still an earlier one that a reader has to wait for.
        const bool stays = visit(write, bytes, segment.writes) || (entry.effect.is_idle() && !write.effect.is_idle());
        if (stays && kept.size() == kMostWrites) {
            kept.erase(kept.begin() + 1);
        }
        if (stays) {
            kept.push_back(write);
        }
    }
    segment.others.erase(std::remove_if(segment.others.begin(), segment.others.end(),
                                        [&](const Entry& other) { return !visit(other, bytes, segment.writes); }),
                         segment.others.end());
    kept.push_back(entry);
    segment.writes = std::move(kept);
}

// Returns whether the write is to bytes without a history, straight after one of its like.
bool GmHistory::continue_writes(isa::Interval run, const Entry& entry) {
    const auto next = segments_.lower_bound(run.begin);
    if (next == segments_.begin() || (next != segments_.end() && next->first < run.end)) {
        return false;
    }
    Segment& before = std::prev(next)->second;
    if (before.end != run.begin || before.writes.size() != 1 || !before.others.empty() ||
        !are_alike(before.writes[0], entry)) {
        return false;
    }
    folded_ += before.steps.empty() ? 1 : 0;
    before.steps.push_back({std::exchange(before.end, run.end),
                            std::exchange(before.writes[0].stamp.issuer.serial, entry.stamp.issuer.serial),
                            std::exchange(before.writes[0].effect, entry.effect)});
    return true;
}

// Gives each write to these bytes a segment of its own.
void GmHistory::unfold(isa::Interval bytes) {
    if (folded_ == 0) {
        return;
    }
    for (auto segment = first_reaching(bytes.begin); segment != segments_.end() && segment->first < bytes.end;
         ++segment) {
        if (segment->second.steps.empty()) {
            continue;
        }
        --folded_;
        const std::vector<Step> steps = std::exchange(segment->second.steps, {});
        const Segment last = segment->second;
        for (const Step& step : steps) {
            segment->second.end = step.end;
            segment->second.writes[0].stamp.issuer.serial = step.serial;
            segment->second.writes[0].effect = step.effect;
            segment = segments_.emplace_hint(std::next(segment), step.end, last);
        }
    }
}

void GmHistory::add_run(isa::Interval run, const Entry& entry, const Visit* visit) {
    unfold(run);
    auto segment = split_at(run.begin);
    Segment* only_written = nullptr;  // the one before, if it has nothing but this write
    for (std::uint64_t at = run.begin; at < run.end;) {
        if (segment == segments_.end() || segment->first > at) {
            segment = segments_.emplace_hint(
                segment, at, Segment{segment == segments_.end() ? run.end : std::min(run.end, segment->first), {}, {}});
        } else if (segment->second.end > run.end) {
            split_at(run.end);
        }
        Segment& bytes = segment->second;
        if (entry.stamp.kind == isa::AccessKind::Write) {
            overwrite(bytes, {at, bytes.end}, entry, *visit);
        } else {
            if (visit != nullptr) {
                meet(bytes, {at, bytes.end}, entry.stamp, *visit);
            }
            const auto same = std::find_if(bytes.others.begin(), bytes.others.end(),
                                           [&](const Entry& other) { return other.stamp.same_actor(entry.stamp); });
            (same != bytes.others.end() ? *same : bytes.others.emplace_back()) = entry;
        }
        at = bytes.end;
        const bool alone = bytes.writes.size() == 1 && bytes.others.empty();
        if (alone && only_written != nullptr) {
            only_written->end = at;
            segment = segments_.erase(segment);
        } else {
            only_written = alone ? &bytes : nullptr;
            ++segment;
        }
    }
}

void GmHistory::spread_reads() {
    if (unspread_reads_.touches().empty()) {
        return;
    }
    for (const Touch& read : unspread_reads_.touches()) {
        const Entry entry{read.stamp, read.region.bytes() <= kFlagBytes};
        read.region.for_each_run([&](isa::Interval run) { add_run(run, entry, nullptr); });
    }
    unspread_reads_ = {};
}

void GmHistory::add(const Entry& entry, const isa::Region& region, const Visit& visit) {
    if (segments_.empty() && !entry.stamp.writes()) {
        unspread_reads_.add(entry.stamp, region);
        return;
    }
    spread_reads();
    if (entry.stamp.kind != isa::AccessKind::Write || region.rank() != 0 || region.empty() ||
        !continue_writes(region.hull(), entry)) {
        region.for_each_run([&](isa::Interval run) { add_run(run, entry, &visit); });
    }
}

void GmHistory::look_up(const Stamp& stamp, isa::Interval bytes, const Visit& visit) {
    if (stamp.writes()) {
        spread_reads();
    }
    unfold(bytes);
    for (auto segment = first_reaching(bytes.begin); segment != segments_.end() && segment->first < bytes.end;
         ++segment) {
        meet(segment->second, {std::max(bytes.begin, segment->first), std::min(bytes.end, segment->second.end)}, stamp,
             visit);
    }
}

}  // namespace ascsim::check
