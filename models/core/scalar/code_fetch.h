// The instruction cache of a core, which is empty when a launch begins.
//
// The kernel runs as host code, so its size on silicon is estimated as it goes: the first time that the core comes from
// one call to the next, the scalar operations between them and the call itself are new code. Each
// scalar.code_fetch_bytes of that stall the scalar unit for scalar.code_miss_cycles.
#pragma once

#include <bitset>

#include "models/isa/ticket.h"

namespace ascsim::core {

class CodeFetch {
public:
    explicit CodeFetch(const ChipSpec::Scalar& spec)
        : fetch_bytes_(spec.code_fetch_bytes), miss_cycles_(spec.code_miss_cycles) {}

    // The first fetch is a part of scalar.start_cycles.
    void begin_block(std::uint64_t launch) {
        if (launch != launch_) {
            launch_ = launch;
            seen_.reset();
            used_ = 0;
            fetched_ = fetch_bytes_;
        }
        last_call_ = operations_ = 0;
    }
    void count(std::uint64_t operations) { operations_ += operations; }
    // ICachePreLoad: so many fetches happen in the background.
    void preload(std::uint64_t fetches) { fetched_ = std::max(fetched_, used_ + fetches * fetch_bytes_); }

    // Returns the cycles for which the scalar unit waits for the code that leads to this call.
    Cycle reach(isa::SourceId source, isa::Opcode opcode, bool has_operands) {
        const std::uint64_t call = std::uint64_t{source} << 16U | opcode;
        const std::size_t step = (call + 31 * last_call_) * 0x9e3779b97f4a7c15ULL >> (64 - kStepBits);
        const std::uint64_t operations = std::min(operations_, kLongestStretch);
        last_call_ = call;
        operations_ = 0;
        return seen_[step] ? 0 : fetch(step, operations + (has_operands ? kWordsPerCall : 1));
    }

private:
    [[gnu::noinline]] Cycle fetch(std::size_t step, std::uint64_t words) {
        seen_[step] = true;
        used_ += kWordBytes * words;
        const std::uint64_t misses = used_ > fetched_ ? ceil_div(used_ - fetched_, fetch_bytes_) : 0;
        fetched_ += misses * fetch_bytes_;
        return misses * miss_cycles_;
    }

    static constexpr unsigned kStepBits = 12;
    static constexpr std::uint64_t kWordBytes = 4;
    static constexpr std::uint64_t kWordsPerCall = 24;     // it fills the instruction's registers first
    static constexpr std::uint64_t kLongestStretch = 256;  // more operations than this have run in a loop

    const std::uint64_t fetch_bytes_;
    const Cycle miss_cycles_;
    std::uint64_t launch_ = UINT64_MAX;
    std::uint64_t last_call_ = 0;
    std::uint64_t operations_ = 0;
    std::uint64_t used_ = 0;
    std::uint64_t fetched_ = 0;
    std::bitset<1U << kStepBits> seen_;
};

}  // namespace ascsim::core
