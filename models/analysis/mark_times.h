// Finds when each stamp, and each end of a traced range, is reached by the pipes that it follows.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "models/isa/observer.h"

namespace ascsim::analysis {

struct TimedMark {
    isa::Issuer issuer;
    isa::Mark mark;
    Cycle cycle = 0;
    std::uint64_t range = 0;  // a start and its stop share it; they may come in either order
};

// Its owner passes these events on.
class MarkTimes {
public:
    MarkTimes(const ChipSpec& spec, std::function<void(const TimedMark&)> reached);

    void block_began(std::uint32_t core);
    void marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now);
    void issued(const isa::Issuer& issuer, Pipe pipe);
    void finished(const isa::Issuer& issuer, Pipe pipe, Cycle cycle);

private:
    // Waits for the instructions with a serial in (after, last] on the mark's pipe.
    struct Pending {
        TimedMark timed;
        std::uint64_t after = 0;
        std::uint64_t last = 0;
        std::uint64_t unfinished = 0;
    };
    struct OpenRange {
        std::uint64_t number = 0;  // 0: not started
        std::uint64_t after = 0;
        std::uint64_t unfinished = 0;
    };
    struct CoreMarks {
        std::array<std::uint64_t, kPipes> unfinished{};
        std::uint64_t last_serial = 0;
        std::array<OpenRange, isa::Mark::kTraces> ranges;
        std::vector<Pending> pending;
    };

    std::function<void(const TimedMark&)> reached_;
    std::vector<CoreMarks> cores_;
    std::uint64_t ranges_ = 0;
};

}  // namespace ascsim::analysis
