// The bytes that a SIMT function has touched, for the rules that hold it against other pipes and other streams.
// UB's are exact. Of GM's, each kind of access keeps a sample once it is too scattered.
#pragma once

#include <array>
#include <vector>

#include "models/isa/description.h"
#include "models/isa/simt_run.h"

namespace ascsim::core {

class Footprint {
public:
    explicit Footprint(std::uint64_t ub_bytes);

    void add(const isa::WarpEvent& access);
    // Appends all, and starts anew.
    void take(std::vector<isa::Access>& accesses);

private:
    struct Bitmap {
        std::vector<std::uint64_t> words;
        isa::Interval hull;
    };
    struct Stretches {
        std::vector<isa::Interval> list;
        bool full = false;

        void merge();
    };

    std::array<Bitmap, 2> ub_;     // reads and writes
    std::array<Stretches, 3> gm_;  // by AccessKind
};

}  // namespace ascsim::core
