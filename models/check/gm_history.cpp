#include "models/check/gm_history.h"

#include <algorithm>

namespace ascsim::check {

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

void GmHistory::add_run(isa::Interval run, const Entry& entry, const Visit* visit) {
    const isa::AccessKind kind = entry.stamp.kind;
    auto segment = split_at(run.begin);
    for (std::uint64_t at = run.begin; at < run.end;) {
        if (segment == segments_.end() || segment->first > at) {
            segment = segments_.emplace_hint(
                segment, at, Segment{segment == segments_.end() ? run.end : std::min(run.end, segment->first), {}, {}});
        } else if (segment->second.end > run.end) {
            split_at(run.end);
        }
        Segment& bytes = segment->second;
        const bool written = bytes.write.stamp.pipe != Pipe::None;
        if (visit != nullptr) {
            const bool own = written && bytes.write.stamp.run == entry.stamp.run;
            if (written) {
                (*visit)(bytes.write, {at, bytes.end}, own);
            }
            for (const Entry& other : bytes.others) {
                if (other.stamp.kind != kind) {
                    (*visit)(other, {at, bytes.end}, own);
                }
            }
        }
        at = bytes.end;
        if (kind != isa::AccessKind::Write) {
            const auto same = std::find_if(bytes.others.begin(), bytes.others.end(),
                                           [&](const Entry& other) { return other.stamp.same_actor(entry.stamp); });
            (same != bytes.others.end() ? *same : bytes.others.emplace_back()) = entry;
            ++segment;
        } else if (at < run.end) {
            segment = segments_.erase(segment);
        } else {
            // The run becomes one segment.
            bytes.write = entry;
            bytes.others.clear();
            if (segment->first != run.begin) {
                auto node = segments_.extract(segment++);
                node.key() = run.begin;
                segments_.insert(segment, std::move(node));
            }
        }
    }
}

void GmHistory::add(const Touch& touch, std::shared_ptr<const Clock> published, const Visit& visit) {
    if (segments_.empty() && !touch.stamp.writes()) {
        unspread_reads_.add(touch);
        return;
    }
    for (const Touch& read : unspread_reads_.touches()) {
        const Entry entry{read.stamp, read.region.bytes() <= kFlagBytes, nullptr};
        read.region.for_each_run([&](isa::Interval run) { add_run(run, entry, nullptr); });
    }
    if (!unspread_reads_.touches().empty()) {
        unspread_reads_ = {};
    }
    const Entry entry{touch.stamp, touch.region.bytes() <= kFlagBytes, std::move(published)};
    touch.region.for_each_run([&](isa::Interval run) { add_run(run, entry, &visit); });
}

}  // namespace ascsim::check
