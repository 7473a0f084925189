#include "models/check/shadow_memory.h"

#include <numeric>

#include "models/spec/names.h"

namespace ascsim::check {

void ShadowMemory::reset(std::uint64_t size_bytes, Label label) {
    for (Chunk& chunk : chunks_) {
        chunk.label = kClean;
        chunk.pages.clear();
    }
    clean_ = {};
    spare_.resize(mixed_.size());
    std::iota(spare_.begin(), spare_.end(), kMixed);
    assign(isa::Interval{0, size_bytes}, label);
}

void ShadowMemory::fill_page(std::uint32_t& page, Label label) {
    if (page >= kMixed) {
        spare_.push_back(page);
    }
    page = label;
}

void ShadowMemory::assign_in_page(std::uint32_t& page, std::uint16_t begin, std::uint16_t end, Label label) {
    if (page < kMixed) {
        if (spare_.empty()) {
            spare_.push_back(kMixed + static_cast<std::uint32_t>(mixed_.size()));
            mixed_.emplace_back();
        }
        mixed_[spare_.back() - kMixed].assign(1, {kPage, static_cast<Label>(page)});
        page = spare_.back();
        spare_.pop_back();
    }
    std::vector<Run>& runs = mixed_[page - kMixed];
    auto first = run_at(runs, begin);
    if (first->label == label && first->end >= end) {
        return;
    }
    // The new runs replace [first, last): what is left of the first one, and the assigned bytes unless the next run
    // goes on with their label.
    const auto last = run_at(runs, end);
    Run fresh[2];
    std::ptrdiff_t count = 0;
    if ((first == runs.begin() ? 0 : std::prev(first)->end) < begin) {
        if (first->label != label) {
            fresh[count++] = {begin, first->label};
        }
    } else if (first != runs.begin() && std::prev(first)->label == label) {
        --first;
    }
    if (last == runs.end() || last->label != label) {
        fresh[count++] = {end, label};
    }
    const std::ptrdiff_t reused = std::min(count, last - first);
    const auto rest = runs.erase(std::copy_n(fresh, reused, first), last);
    runs.insert(rest, fresh + reused, fresh + count);
    if (runs.size() == 1) {
        fill_page(page, label);
    }
}

void ShadowMemory::note_clean(isa::Interval bytes) const {
    if (bytes.empty()) {
        return;
    }
    if (bytes.begin <= clean_.end && clean_.begin <= bytes.end) {
        clean_.include(bytes);
    } else if (bytes.end - bytes.begin > clean_.end - clean_.begin) {
        clean_ = bytes;
    }
}

bool ShadowMemory::search(isa::Interval bytes) const {
    const bool found = scan(bytes, [](isa::Interval /*piece*/, Label /*label*/) { return true; });
    if (!found) {
        note_clean(bytes);
    }
    return found;
}

void ShadowMemory::assign(isa::Interval bytes, Label label) {
    if (label == kClean) {
        if (is_known_clean(bytes)) {
            return;
        }
        note_clean(bytes);
    } else if (clean_.overlaps(bytes)) {
        clean_ = {};
    }
    if (label != kClean && chunks_.size() * kChunk < bytes.end) {
        chunks_.resize(ceil_div(bytes.end, kChunk));
    }
    const std::uint64_t end = std::min<std::uint64_t>(bytes.end, chunks_.size() * kChunk);
    for (std::uint64_t at = bytes.begin; at < end;) {
        Chunk& chunk = chunks_[at / kChunk];
        const std::uint64_t chunk_end = std::min(end, (at | (kChunk - 1)) + 1);
        if (chunk_end - at == kChunk || (chunk.pages.empty() && chunk.label == label)) {
            for (std::uint32_t& page : chunk.pages) {
                fill_page(page, label);
            }
            chunk.pages.clear();
            chunk.label = label;
            at = chunk_end;
            continue;
        }
        if (chunk.pages.empty()) {
            chunk.pages.assign(kChunk / kPage, chunk.label);
        }
        while (at < chunk_end) {
            const std::uint64_t length = std::min(chunk_end - at, kPage - at % kPage);
            std::uint32_t& page = chunk.pages[at % kChunk / kPage];
            if (length == kPage) {
                fill_page(page, label);
            } else if (page != label) {
                assign_in_page(page, at % kPage, at % kPage + length, label);
            }
            at += length;
        }
    }
}

void ShadowMemory::assign(const isa::Region& region, Label label) {
    if (region.rank() == 0) {
        assign(region.hull(), label);
    } else if (label != kClean || any(region.hull())) {
        region.for_each_run([&](isa::Interval run) { assign(run, label); });
    }
}

bool ShadowMemory::any(const isa::Region& region) const {
    if (region.rank() == 0) {
        return any(region.hull());
    }
    bool found = false;
    if (any(region.hull())) {
        region.for_each_run([&](isa::Interval run) { found = found || any(run); });
    }
    return found;
}

bool ShadowMemory::all(isa::Interval bytes) const {
    std::uint64_t reached = bytes.begin;
    scan(bytes, [&](isa::Interval piece, Label /*label*/) {
        const bool gap = piece.begin != reached;
        reached = gap ? reached : piece.end;
        return gap;
    });
    return reached == bytes.end;
}

}  // namespace ascsim::check
