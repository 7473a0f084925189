// Happens-before order between the warps of SIMT functions. One warp's steps are in order. Barriers order a block's
// warps, and a fence orders what came before it for whoever later reads a flag or an atomic that follows it.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "models/isa/simt_run.h"

namespace ascsim::check {

// A job is one call of a SIMT function. Its clock ticks at each of its fences and barriers.
struct WarpMoment {
    std::uint32_t job = 0;
    std::uint32_t time = 0;
    std::uint32_t warp = 0;
};

class ThreadOrder {
public:
    // A core runs one job at a time.
    void begin(std::uint32_t core, std::uint32_t job, std::uint32_t warps);
    void clear();

    WarpMoment now(std::uint32_t core, std::uint32_t warp) const {
        return {blocks_[core].job, blocks_[core].warps[warp].time, warp};
    }
    // Whether an access of the same job, or one that a fence has published, comes before what the warp does now.
    bool precedes(const WarpMoment& earlier, std::uint32_t core, std::uint32_t warp) {
        const Block& block = blocks_[core];
        return (earlier.job == block.job && (earlier.warp == warp || earlier.time < block.barrier)) ||
               (block.warps[warp].known != kNothing && has_learnt(earlier, core, warp));
    }

    void barrier(std::uint32_t core, std::uint64_t warps);  // a bit for each
    void fence(std::uint32_t core, std::uint32_t warp, bool device_wide);
    // Whether the warp has made a fence since this was last asked.
    bool take_fence(std::uint32_t core, std::uint32_t warp);

    // Until a fence is made, no place carries order.
    bool any_fence() const { return facts_.size() > 1; }
    void release(std::uint32_t core, std::uint32_t warp, Space space, std::uint64_t address);
    void acquire(std::uint32_t core, std::uint32_t warp, Space space, std::uint64_t address);

private:
    // Knowledge is a graph that only grows, so passing it on is a step. It is searched only to judge a conflict.
    using Knowledge = std::uint32_t;
    static constexpr Knowledge kNothing = 0;
    static constexpr std::uint32_t kNoJob = UINT32_MAX;

    // The warp's accesses before `moment` are done, and its whole block's before `barrier`. So is all in `parts`.
    struct Fact {
        WarpMoment moment{kNoJob};
        std::uint32_t barrier = 0;
        Knowledge parts[2] = {};
    };
    // What a search of one warp's knowledge has found so far.
    struct Search {
        Knowledge root = kNothing;
        std::vector<Knowledge> pending;
        std::unordered_set<Knowledge> seen;
        std::unordered_map<std::uint64_t, std::uint32_t> times;  // by job and warp, or by job alone
    };
    struct Warp {
        std::uint32_t time = 0;
        Knowledge known = kNothing;
        Knowledge for_block = kNothing;  // what its flags publish
        Knowledge for_device = kNothing;
        bool fenced = false;
        Search search;
    };
    struct Block {
        std::uint32_t job = 0;
        std::uint32_t time = 0;
        std::uint32_t barrier = 0;  // when all its warps last met
        std::vector<Warp> warps;
        std::unordered_map<std::uint64_t, Knowledge> places;  // by address and space
    };

    bool has_learnt(const WarpMoment& earlier, std::uint32_t core, std::uint32_t warp);
    Knowledge add(const Fact& fact);
    Knowledge join(Knowledge a, Knowledge b);
    Knowledge tick(Block& block, std::uint32_t warp);

    std::vector<Block> blocks_;  // by core
    std::vector<Fact> facts_{1};
    std::unordered_map<std::uint64_t, Knowledge> gm_places_;
};

}  // namespace ascsim::check
