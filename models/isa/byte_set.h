// A set of the bytes of a local memory, a bit each.
#pragma once

#include <algorithm>
#include <vector>

#include "models/isa/region.h"

namespace ascsim::isa {

class ByteSet {
public:
    void reset(std::uint64_t size_bytes, bool full) {
        words_.assign(size_bytes / 64 + 1, full ? ~std::uint64_t{0} : 0);
    }
    bool sized() const { return !words_.empty(); }

    // The first byte of the interval that is in the set, or that is not; else the interval's end.
    std::uint64_t find(Interval bytes, bool member) const {
        const std::uint64_t flip = member ? 0 : ~std::uint64_t{0};
        const std::uint64_t end = std::min<std::uint64_t>(bytes.end, words_.size() * 64);
        if (bytes.begin >= end) {
            return bytes.end;
        }
        std::size_t index = bytes.begin / 64;
        std::uint64_t word = (words_[index] ^ flip) >> (bytes.begin % 64) << (bytes.begin % 64);
        for (const std::size_t last = (end - 1) / 64; word == 0 && index < last;) {
            word = words_[++index] ^ flip;
        }
        return word == 0 ? bytes.end : std::min(bytes.end, index * 64 + __builtin_ctzll(word));
    }
    bool any(Interval bytes) const { return find(bytes, true) != bytes.end; }
    bool all(Interval bytes) const { return find(bytes, false) == bytes.end; }
    bool any(const Region& region) const {
        bool found = any(region.hull());
        if (found && region.rank() != 0) {
            found = false;
            region.for_each_run([&](Interval run) { found = found || any(run); });
        }
        return found;
    }

    void assign(Interval bytes, bool member) {
        bytes.end = std::min<std::uint64_t>(bytes.end, words_.size() * 64);
        if (bytes.empty()) {
            return;
        }
        const std::uint64_t value = member ? ~std::uint64_t{0} : 0;
        const auto blend = [&](std::size_t index, std::uint64_t mask) {
            words_[index] = (words_[index] & ~mask) | (value & mask);
        };
        const std::size_t first = bytes.begin / 64;
        const std::size_t last = (bytes.end - 1) / 64;
        const std::uint64_t head = ~std::uint64_t{0} << (bytes.begin % 64);
        const std::uint64_t tail = ~std::uint64_t{0} >> (63 - (bytes.end - 1) % 64);
        blend(first, first == last ? head & tail : head);
        if (first != last) {
            std::fill(&words_[first + 1], &words_[last], value);
            blend(last, tail);
        }
    }
    void assign(const Region& region, bool member) {
        region.for_each_run([&](Interval run) { assign(run, member); });
    }

    // visit(Interval) for each stretch of members within the interval.
    template <typename Visit>
    void for_each_stretch(Interval bytes, Visit&& visit) const {
        for (std::uint64_t at = find(bytes, true); at < bytes.end;) {
            const std::uint64_t end = find({at, bytes.end}, false);
            visit(Interval{at, end});
            at = find({end, bytes.end}, true);
        }
    }

private:
    std::vector<std::uint64_t> words_;
};

}  // namespace ascsim::isa
