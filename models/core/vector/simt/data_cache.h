// The tags of the data cache that SIMT threads read GM through. Stores go through to L2 and allocate no line.
#pragma once

#include <algorithm>
#include <vector>

#include "models/spec/names.h"

namespace ascsim::core {

class DataCache {
public:
    struct Line {
        std::uint64_t tag = 0;  // 1 + the line's number
        double ready = 0;       // when its bytes arrive
        Cycle fetched = 0;
    };

    void reset(std::uint64_t lines) {
        sets_ = std::max<std::uint64_t>(1, lines / kWays);
        clear();
    }
    void clear() {
        lines_.assign(sets_ * kWays, {});
        oldest_.assign(sets_, 0);
    }

    Line* find(std::uint64_t number) {
        Line* ways = &lines_[set_of(number) * kWays];
        Line* found = std::find_if(ways, ways + kWays, [&](const Line& line) { return line.tag == number + 1; });
        return found != ways + kWays ? found : nullptr;
    }
    // In place of the set's oldest line.
    Line& allocate(std::uint64_t number, Cycle now) {
        const std::uint64_t set = set_of(number);
        return lines_[set * kWays + oldest_[set]++ % kWays] = {number + 1, 0, now};
    }

private:
    static constexpr std::uint64_t kWays = 4;

    // Hashed, so that a power-of-two stride uses all sets.
    std::uint64_t set_of(std::uint64_t number) const { return (number * 0x9e3779b97f4a7c15ULL >> 32U) * sets_ >> 32U; }

    std::uint64_t sets_ = 1;
    std::vector<Line> lines_;
    std::vector<std::uint8_t> oldest_;
};

}  // namespace ascsim::core
