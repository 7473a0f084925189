// With dozens of simulated cores taking turns, little is still in the host's cache when a core's turn comes again.
// Asking for memory early lets the host wait for many lines at once.
#pragma once

#include <cstdint>

#include "models/execute/execute.h"

namespace ascsim::execute {

inline void prefetch(std::uintptr_t begin, std::size_t bytes) {
    constexpr std::uintptr_t kLine = 64;
    for (std::uintptr_t line = begin & ~(kLine - 1); line < begin + bytes; line += kLine) {
        __builtin_prefetch(reinterpret_cast<const void*>(line));
    }
}

template <typename T>
void prefetch(const T* objects, std::size_t count = 1) {
    prefetch(reinterpret_cast<std::uintptr_t>(objects), count * sizeof(T));
}

// Layout changes walk their operands in an order that the host cannot guess. Larger ones would push themselves out.
inline void prefetch_region(std::uintptr_t base, const isa::Region& region) {
    constexpr std::uint64_t kMostBytes = 64U << 10U;
    if (region.bytes() <= kMostBytes) {
        region.for_each_run([&](isa::Interval run) { prefetch(base + run.begin, run.end - run.begin); });
    }
}

inline void prefetch_operand(const isa::Access& access, const Bases& bases) {
    prefetch_region(bases[index_of(access.space)], access.region);
}

inline void prefetch_source(const isa::Move& located) {
    const isa::Move::Step* s = located.steps;
    prefetch_region(located.from,
                    {0, located.run, {{s[0].count, s[0].from}, {s[1].count, s[1].from}, {s[2].count, s[2].from}}});
}

}  // namespace ascsim::execute
