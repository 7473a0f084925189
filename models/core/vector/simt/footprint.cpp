#include "models/core/vector/simt/footprint.h"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <utility>

namespace ascsim::core {
namespace {

using isa::AccessKind;
using isa::Interval;

constexpr std::size_t kMostStretches = 4096;
constexpr std::size_t kMostRegions = 256;

// Stretches of one length at one distance are one region.
void append(const std::vector<Interval>& list, Space space, AccessKind kind, std::vector<isa::Access>& accesses) {
    const auto length = [&](std::size_t i) { return list[i].end - list[i].begin; };
    const std::size_t limit = space == Space::GM ? accesses.size() + kMostRegions : SIZE_MAX;
    for (std::size_t first = 0, end = 0; first < list.size() && accesses.size() < limit; first = end) {
        const std::uint64_t stride = first + 1 < list.size() ? list[first + 1].begin - list[first].begin : 0;
        end = first + 1;
        // Allocations lie apart, so two stretches may not be of the same one.
        while (end < list.size() && length(end) == length(first) && list[end].begin - list[end - 1].begin == stride) {
            ++end;
        }
        end = space == Space::GM && end - first < 16 ? first + 1 : end;
        accesses.push_back({isa::Region(list[first].begin, length(first), {{end - first, stride}}), space, kind, 0,
                            isa::Access::kOfThreads});
    }
}

}  // namespace

Footprint::Footprint(std::uint64_t ub_bytes) {
    for (Bitmap& bitmap : ub_) {
        bitmap.words.resize(ub_bytes / 64 + 2);
    }
}

void Footprint::Stretches::merge() {
    boost::sort::spreadsort::integer_sort(
        list.begin(), list.end(), [](const Interval& a, unsigned shift) { return a.begin >> shift; },
        [](const Interval& a, const Interval& b) { return a.begin < b.begin; });
    std::size_t kept = 0;
    for (const Interval& next : list) {
        if (kept != 0 && next.begin <= list[kept - 1].end) {
            list[kept - 1].include(next);
        } else {
            list[kept++] = next;
        }
    }
    list.resize(kept);
}

void Footprint::add(const isa::WarpEvent& access) {
    const isa::SimtOperation operation = access.facts->operation;
    const AccessKind kind = operation.code == isa::SimtCode::Load    ? AccessKind::Read
                            : operation.code == isa::SimtCode::Store ? AccessKind::Write
                                                                     : AccessKind::Atomic;
    if (access.space == Space::UB) {
        Bitmap& bitmap = ub_[kind == AccessKind::Read ? 0 : 1];
        const std::uint64_t bits = (1U << operation.bytes) - 1;
        bitmap.hull.include(access.hull);
        isa::for_each_lane(access.lanes, [&](std::uint32_t lane) {
            bitmap.words[access.addresses[lane] / 64] |= bits << access.addresses[lane] % 64;
        });
        return;
    }
    Stretches& stretches = gm_[index_of(kind)];
    if (stretches.full) {
        return;
    }
    Interval run;
    isa::for_each_lane(access.lanes, [&](std::uint32_t lane) {
        const std::uint64_t address = access.addresses[lane];
        if (address < run.begin || address > run.end || run.empty()) {
            if (!run.empty()) {
                stretches.list.push_back(run);
            }
            run = {address, address};
        }
        run.end = std::max(run.end, address + operation.bytes);
    });
    stretches.list.push_back(run);
    if (stretches.list.size() >= kMostStretches) {
        stretches.merge();
        stretches.full = stretches.list.size() > kMostStretches / 2;
    }
}

void Footprint::take(std::vector<isa::Access>& accesses) {
    for (const AccessKind kind : {AccessKind::Read, AccessKind::Write}) {
        Bitmap& bitmap = ub_[kind == AccessKind::Read ? 0 : 1];
        std::vector<Interval> list;
        for (std::uint64_t index = bitmap.hull.begin / 64; index * 64 < bitmap.hull.end; ++index) {
            for (std::uint64_t word = std::exchange(bitmap.words[index], 0); word != 0;) {
                const std::uint64_t rest = word & (word + (word & -word));  // without its lowest run of ones
                const std::uint64_t begin = index * 64 + __builtin_ctzll(word);
                if (list.empty() || list.back().end != begin) {
                    list.push_back({begin, begin});
                }
                list.back().end += __builtin_popcountll(std::exchange(word, rest) ^ rest);
            }
        }
        bitmap.hull = {};
        append(list, Space::UB, kind, accesses);
    }
    for (const AccessKind kind : {AccessKind::Read, AccessKind::Write, AccessKind::Atomic}) {
        Stretches& stretches = gm_[index_of(kind)];
        stretches.merge();
        append(stretches.list, Space::GM, kind, accesses);
        stretches.list.clear();
        stretches.full = false;
    }
}

}  // namespace ascsim::core
