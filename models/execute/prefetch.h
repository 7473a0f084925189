// With dozens of simulated cores taking turns, little is still in the host's cache when a core's turn comes again.
// Asking for memory early lets the host wait for many lines at once.
#pragma once

#include <cstdint>

#include "models/execute/execute.h"

namespace ascsim::execute {

inline void prefetch_line(std::uintptr_t address) { __builtin_prefetch(reinterpret_cast<const void*>(address)); }

inline void prefetch(std::uintptr_t begin, std::size_t bytes) {
    constexpr std::uintptr_t kLine = 64;
    for (std::uintptr_t line = begin & ~(kLine - 1); line < begin + bytes; line += kLine) {
        prefetch_line(line);
    }
}

template <typename T>
void prefetch(const T* objects, std::size_t count = 1) {
    prefetch(reinterpret_cast<std::uintptr_t>(objects), count * sizeof(T));
}

// Layout changes walk their operands in an order that the host cannot guess. Larger ones would push themselves out.
inline void prefetch_operand(const isa::Access& access, const Bases& bases) {
    constexpr std::uint64_t kMostBytes = 64U << 10U;
    if (access.region.bytes() <= kMostBytes) {
        const std::uintptr_t base = bases[index_of(access.space)];
        access.region.for_each_run([&](isa::Interval run) { prefetch(base + run.begin, run.end - run.begin); });
    }
}

}  // namespace ascsim::execute
