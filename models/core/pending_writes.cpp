#include "models/core/pending_writes.h"

namespace ascsim::core {

void PendingWrites::settle_others(isa::Interval bytes, const Holder* own) {
    for (auto at = stretches_.upper_bound(bytes.begin); at != stretches_.end() && at->second.begin < bytes.end;) {
        const std::uint64_t end = at->first;
        if (at->second.queue != own) {
            at->second.queue->settle();
        }
        at = stretches_.upper_bound(end);
    }
}

void PendingWrites::add(isa::Interval bytes, Holder& queue) {
    // The queue's stretches that touch these bytes become one with them.
    auto at = stretches_.lower_bound(bytes.begin);
    decltype(stretches_)::node_type node;
    while (at != stretches_.end() && at->second.begin <= bytes.end) {
        if (at->second.queue == &queue) {
            bytes.include({at->second.begin, at->first});
            node = stretches_.extract(at++);
        } else {
            ++at;
        }
    }
    if (node.empty()) {
        stretches_.emplace(bytes.end, Stretch{bytes.begin, &queue});
        return;
    }
    node.key() = bytes.end;
    node.mapped().begin = bytes.begin;
    stretches_.insert(std::move(node));
}

void PendingWrites::remove(isa::Interval bytes) {
    for (auto at = stretches_.upper_bound(bytes.begin); at != stretches_.end() && at->second.begin < bytes.end;) {
        at = stretches_.erase(at);
    }
}

}  // namespace ascsim::core
