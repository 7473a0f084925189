// A set of the bytes of a local memory. It keeps a state per KiB, and a bit per byte only where that is mixed.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "models/isa/region.h"

namespace ascsim::isa {

class ByteSet {
public:
    void reset(std::uint64_t size_bytes, bool full) {
        states_.assign(size_bytes / kPage + 1, state_of(full));
        pages_.clear();
    }
    bool sized() const { return !states_.empty(); }

    // The first byte of the interval that is in the set, or that is not; else the interval's end.
    std::uint64_t find(Interval bytes, bool member) const {
        const std::uint64_t end = std::min(bytes.end, limit());
        for (std::uint64_t at = bytes.begin; at < end; at = (at / kPage + 1) * kPage) {
            const State state = states_[at / kPage];
            if (state == state_of(member)) {
                return at;
            }
            if (state == State::Mixed) {
                if (const std::uint64_t found = find_in_page(at, end, member); found < end) {
                    return found;
                }
            }
        }
        return bytes.end;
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
        const std::uint64_t end = std::min(bytes.end, limit());
        for (std::uint64_t at = bytes.begin; at < end;) {
            if (const std::uint64_t whole = at % kPage == 0 ? (end - at) / kPage : 0; whole != 0) {
                std::fill_n(&states_[at / kPage], whole, state_of(member));
                at += whole * kPage;
                continue;
            }
            const std::uint64_t stop = std::min(end, (at / kPage + 1) * kPage);
            State& state = states_[at / kPage];
            if (state != state_of(member)) {
                state = assign_in_page({at, stop}, member);
            }
            at = stop;
        }
    }
    void assign(const Region& region, bool member) {
        if (region.rank() == 0 || find(region.hull(), !member) != region.hull().end) {
            region.for_each_run([&](Interval run) { assign(run, member); });
        }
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
    static constexpr std::uint64_t kPage = 1024;
    static constexpr std::uint64_t kOnes = ~std::uint64_t{0};
    using Page = std::array<std::uint64_t, kPage / 64>;
    enum class State : std::uint8_t { Empty, Full, Mixed };

    static State state_of(bool member) { return member ? State::Full : State::Empty; }
    std::uint64_t limit() const { return states_.size() * kPage; }

    // Looks from `at` to the end of its page; gives `end` or more if there is none before `end`.
    std::uint64_t find_in_page(std::uint64_t at, std::uint64_t end, bool member) const {
        const Page& page = pages_[at / kPage];
        for (const std::uint64_t stop = std::min(end, (at / kPage + 1) * kPage); at < stop; at = (at / 64 + 1) * 64) {
            if (const std::uint64_t word = (page[at % kPage / 64] ^ (member ? 0 : kOnes)) >> (at % 64); word != 0) {
                return at + static_cast<unsigned>(__builtin_ctzll(word));
            }
        }
        return end;
    }

    // Returns the page's new state.
    State assign_in_page(Interval bytes, bool member) {
        const std::size_t index = bytes.begin / kPage;
        const std::uint64_t value = member ? kOnes : 0;
        pages_.resize(std::max(pages_.size(), index + 1));
        Page& page = pages_[index];
        if (states_[index] != State::Mixed) {
            page.fill(~value);
        }
        for (std::uint64_t at = bytes.begin; at < bytes.end; at = (at / 64 + 1) * 64) {
            const std::uint64_t count = std::min(bytes.end - at, 64 - at % 64);
            const std::uint64_t mask = kOnes >> (64 - count) << (at % 64);
            std::uint64_t& word = page[at % kPage / 64];
            word = (word & ~mask) | (value & mask);
        }
        // From the back, since memory is mostly filled from the front.
        const bool uniform = std::all_of(page.rbegin(), page.rend(), [&](std::uint64_t word) { return word == value; });
        return uniform ? state_of(member) : State::Mixed;
    }

    std::vector<State> states_;
    std::vector<Page> pages_;  // up to the last one that has been mixed
};

}  // namespace ascsim::isa
