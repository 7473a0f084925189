// Compares what an RTL unit writes with what the model says, for each command in flight.
#pragma once

#include <deque>

#include "models/capi/extents.h"
#include "models/capi/recording.h"

namespace ascsim::cosim {

class Scoreboard {
public:
    using Image = std::function<const std::uint8_t*(Space space, std::uint64_t address)>;

    // `outputs` are sorted, and apart from those of the other commands in flight. `before` is memory until now.
    void expect(const isa::Instruction& instruction, const isa::Description& description,
                std::vector<capi::Segment> outputs, const Image& before);
    // These throw a Violation.
    void observe_write(const capi::Extent& place, const std::uint8_t* data);
    void finish_oldest();

private:
    struct Stretch {
        capi::Segment expected;
        std::vector<std::uint8_t> actual;
        std::vector<std::uint8_t> owed;  // 1 for a byte that is still to be written

        capi::Extent extent() const { return {expected.space, expected.address, expected.bytes.size()}; }
    };
    struct Expectation {
        std::vector<Stretch> stretches;
        std::uint64_t element_bytes = 1;
        bool rewrites = false;  // it may write some bytes more than once, so only their last values count

        Stretch* find(const capi::Extent& place);
        void compare(const Stretch& stretch, std::uint64_t offset, std::uint64_t bytes, std::size_t command) const;
    };

    std::deque<Expectation> commands_;
};

}  // namespace ascsim::cosim
