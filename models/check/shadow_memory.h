// A label for each byte of a memory. Its size follows the number of changes of label, and not the memory's.
#pragma once

#include <algorithm>
#include <vector>

#include "models/isa/region.h"

namespace ascsim::check {

using Label = std::uint16_t;
constexpr Label kClean = 0;

class ShadowMemory {
public:
    // Gives the first `size_bytes` this label. Bytes beyond them are clean.
    void reset(std::uint64_t size_bytes, Label label);
    void assign(isa::Interval bytes, Label label);
    void assign(const isa::Region& region, Label label);

    bool any(isa::Interval bytes) const { return !is_known_clean(bytes) && search(bytes); }
    bool any(const isa::Region& region) const;
    bool all(isa::Interval bytes) const;

    // visit(Interval, Label) for each longest stretch of one label, other than kClean, within the interval.
    template <typename Visit>
    void for_each_stretch(isa::Interval bytes, Visit&& visit) const {
        isa::Interval open;
        Label open_label = kClean;
        scan(bytes, [&](isa::Interval piece, Label label) {
            if (label != open_label || piece.begin != open.end) {
                if (open_label != kClean) {
                    visit(open, open_label);
                }
                open.begin = piece.begin;
                open_label = label;
            }
            open.end = piece.end;
            return false;
        });
        if (open_label != kClean) {
            visit(open, open_label);
        }
    }

private:
    static constexpr std::uint64_t kPage = 1024;
    static constexpr std::uint64_t kChunk = 256 * kPage;
    // A page is a label, or this plus an index into `mixed_`.
    static constexpr std::uint32_t kMixed = 1U << 16U;

    struct Run {
        std::uint16_t end;  // within the page
        Label label;
    };
    struct Chunk {
        Label label = kClean;  // of all its bytes, while it has no pages
        std::vector<std::uint32_t> pages;
    };

    // Calls found(Interval, Label) on the labelled pieces in order, until it returns true.
    template <typename Found>
    bool scan(isa::Interval bytes, Found&& found) const {
        const std::uint64_t end = std::min<std::uint64_t>(bytes.end, chunks_.size() * kChunk);
        for (std::uint64_t at = bytes.begin, stop = 0; at < end; at = stop) {
            const Chunk& chunk = chunks_[at / kChunk];
            const std::uint64_t unit_end = chunk.pages.empty() ? (at | (kChunk - 1)) + 1 : (at | (kPage - 1)) + 1;
            const std::uint32_t page = chunk.pages.empty() ? chunk.label : chunk.pages[at % kChunk / kPage];
            stop = std::min(end, unit_end);
            if (page < kMixed) {
                if (page != kClean && found(isa::Interval{at, stop}, static_cast<Label>(page))) {
                    return true;
                }
                continue;
            }
            const std::uint64_t base = unit_end - kPage;
            for (auto run = run_at(mixed_[page - kMixed], at - base); at < stop; at = base + run++->end) {
                if (run->label != kClean && found(isa::Interval{at, std::min(stop, base + run->end)}, run->label)) {
                    return true;
                }
            }
        }
        return false;
    }

    template <typename Runs>
    static auto run_at(Runs& runs, std::uint64_t offset) -> decltype(runs.begin()) {
        return std::upper_bound(runs.begin(), runs.end(), offset,
                                [](std::uint64_t byte, const Run& run) { return byte < run.end; });
    }
    bool is_known_clean(isa::Interval bytes) const { return bytes.begin >= clean_.begin && bytes.end <= clean_.end; }
    void note_clean(isa::Interval bytes) const;
    bool search(isa::Interval bytes) const;
    void fill_page(std::uint32_t& page, Label label);
    void assign_in_page(std::uint32_t& page, std::uint16_t begin, std::uint16_t end, Label label);

    // Kernels use the same buffers again and again, and those are soon clean. One such stretch answers most questions.
    mutable isa::Interval clean_;
    std::vector<Chunk> chunks_;
    std::vector<std::vector<Run>> mixed_;
    std::vector<std::uint32_t> spare_;  // entries of `mixed_`
};

}  // namespace ascsim::check
