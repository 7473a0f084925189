#include "models/core/vector/simt/access_timing.h"

#include <bitset>
#include <limits>
#include <utility>

namespace ascsim::core {
namespace {

using isa::for_each_lane;
using isa::kWarpSize;
using isa::SimtCode;
using isa::SimtOperation;

constexpr std::uint64_t kSubBankBytes = 8;

}  // namespace

AccessTiming::AccessTiming(const ChipSpec& spec, OperandPort& port)
    : spec_(spec.simt),
      sub_banks_(ceil_div(spec.memory(Space::UB).bank_groups * spec.memory(Space::UB).row_bytes, kSubBankBytes)),
      line_shift_(static_cast<unsigned>(63 - __builtin_clzll(spec.simt.cache_line_bytes))),
      gm_bytes_(spec.size_of(Space::GM)),
      port_(port) {}

void AccessTiming::begin(const isa::Ticket& ticket, std::uint64_t cache_bytes) {
    ticket_ = &ticket;
    cache_.reset(cache_bytes >> line_shift_);
    ub_cycles_ = 0;
}

void AccessTiming::drop_line(std::uint64_t address) {
    if (DataCache::Line* line = cache_.find(address >> line_shift_)) {
        *line = {};
    }
}

Cycle AccessTiming::fetched_at(std::uint64_t address) {
    const DataCache::Line* line = cache_.find(address >> line_shift_);
    return line != nullptr ? line->fetched : std::numeric_limits<Cycle>::max();
}

std::uint32_t AccessTiming::count_bank_turns(const isa::WarpEvent& access) const {
    if ((access.hull.end - 1) / kSubBankBytes - access.hull.begin / kSubBankBytes < sub_banks_) {
        return 1;
    }
    std::uint32_t words[kWarpSize];
    std::uint32_t banks[kWarpSize];
    std::uint32_t count = 0;
    std::uint32_t most = 0;
    for_each_lane(access.lanes, [&](std::uint32_t lane) {
        const auto word = static_cast<std::uint32_t>(access.addresses[lane] / kSubBankBytes);
        if (std::find(words, words + count, word) == words + count) {
            const auto bank = word % static_cast<std::uint32_t>(sub_banks_);
            words[count] = word;
            banks[count++] = bank;
            most = std::max(most, static_cast<std::uint32_t>(std::count(banks, banks + count, bank)));
        }
    });
    return most;
}

AccessTiming::Times AccessTiming::time_ub(isa::WarpEvent& access, double start) {
    const SimtOperation operation = access.facts->operation;
    const bool is_atomic = operation.code == SimtCode::Atomic;
    const double turn = !is_atomic                              ? spec_.bank_cycles
                        : operation.has(SimtOperation::kUnused) ? spec_.ub_atomic_cycles
                                                                : spec_.ub_fetch_atomic_cycles;
    access.turns = is_atomic ? isa::count_lanes(access.lanes) : count_bank_turns(access);
    access.lost = whole_cycles((access.turns - 1) * turn);
    ub_cycles_ += access.turns * turn;
    path_free_ = start + access.turns * turn;
    return {start, path_free_ + spec_.ub_latency_cycles};
}

void AccessTiming::find_lines(const isa::WarpEvent& access) {
    lines_.clear();
    if (access.hull.begin >> line_shift_ == (access.hull.end - 1) >> line_shift_) {
        lines_.push_back(access.hull.begin >> line_shift_);
        return;
    }
    std::bitset<512> maybe_seen;
    for_each_lane(access.lanes, [&](std::uint32_t lane) {
        const std::uint64_t line = access.addresses[lane] >> line_shift_;
        const std::uint64_t hash = line * 0x9e3779b97f4a7c15ULL >> 55U;
        if (!maybe_seen[hash] || std::find(lines_.rbegin(), lines_.rend(), line) == lines_.rend()) {
            maybe_seen[hash] = true;
            lines_.push_back(line);
        }
    });
}

// Dense lanes may straddle one line more than their bytes fill.
void AccessTiming::weigh_lines(isa::WarpEvent& access, double cycles) const {
    const std::uint64_t bytes = std::uint64_t{isa::count_lanes(access.lanes)} * access.facts->operation.bytes;
    const std::uint64_t dense = ((bytes - 1) >> line_shift_) + 2;
    access.turns = static_cast<std::uint32_t>(lines_.size());
    access.lost = access.turns > dense ? whole_cycles(cycles * (access.turns - dense + 1) / access.turns) : 0;
}

void AccessTiming::request(std::uint64_t line) {
    const isa::Interval bytes{line << line_shift_, std::min((line + 1) << line_shift_, gm_bytes_)};
    if (!requests_.empty() && requests_.back().end == bytes.begin) {
        requests_.back().end = bytes.end;
    } else {
        requests_.push_back(bytes);
    }
}

double AccessTiming::send_requests(isa::AccessKind kind, double when, Cycle hold) {
    const isa::Interval first = requests_.front();
    const Cycle done = port_.send(
        *ticket_, {{first.begin, first.end - first.begin}, Space::GM, kind}, nullptr,
        requests_.size() == 1 ? memory::Message(memory::Transfer{false, 0, hold}) : memory::Lines{&requests_},
        whole_cycles(when));
    requests_.clear();
    return static_cast<double>(done) + spec_.gm_latency_cycles;
}

AccessTiming::Times AccessTiming::time_load(isa::WarpEvent& access, double start) {
    const bool is_cached = !access.facts->operation.has(SimtOperation::kUncached);
    double done = path_free_;
    double link = 0;
    access.cache = is_cached ? this : nullptr;
    filling_.clear();
    for (const std::uint64_t number : lines_) {
        if (const DataCache::Line* line = is_cached ? cache_.find(number) : nullptr) {
            done = std::max(done, line->ready);
            continue;
        }
        request(number);
        link += spec_.fill_line_cycles;
        if (is_cached) {
            filling_.push_back(&cache_.allocate(number, access.started));
        }
    }
    weigh_lines(access, std::max(link, path_free_ - start));
    if (!requests_.empty()) {
        const double sent = std::max(start, fill_free_);
        fill_free_ = sent + link;
        const double filled = send_requests(isa::AccessKind::Read, sent) + link;
        for (DataCache::Line* line : filling_) {
            line->ready = filled;
        }
        done = std::max(done, filled);
    }
    return {start, done + spec_.cache_latency_cycles};
}

AccessTiming::Times AccessTiming::time_store(isa::WarpEvent& access, double start) {
    const double width = access.facts->operation.bytes == 8 ? spec_.wide_store_factor : 1;
    const double link = static_cast<double>(lines_.size()) * spec_.store_line_cycles * width;
    const double sent = std::max(start, store_free_);
    store_free_ = sent + link;
    weigh_lines(access, link);
    std::for_each(lines_.begin(), lines_.end(), [&](std::uint64_t line) { request(line); });
    return {sent, send_requests(isa::AccessKind::Write, sent) + link};
}

AccessTiming::Times AccessTiming::time_atomic(isa::WarpEvent& access, double start) {
    const SimtOperation operation = access.facts->operation;
    // Without a result, 32-bit lanes that go to different words of a line share a request.
    const bool merges = operation.has(SimtOperation::kUnused) && operation.bytes <= 4;
    const double sent = std::max(start, store_free_);
    store_free_ = sent + static_cast<double>(lines_.size()) * spec_.store_line_cycles;
    double done = 0;
    access.turns = 0;
    for (const std::uint64_t line : lines_) {
        std::uint64_t addresses[kWarpSize];
        std::uint32_t count = 0;
        std::uint32_t repeats = 0;
        for_each_lane(access.lanes, [&](std::uint32_t lane) {
            if (const std::uint64_t address = access.addresses[lane]; address >> line_shift_ == line) {
                addresses[count++] = address;
                repeats = std::max<std::uint32_t>(repeats, std::count(addresses, addresses + count, address));
            }
        });
        const std::uint32_t turns = merges ? repeats : count;
        const Cycle hold = whole_cycles(turns * (merges ? spec_.gm_reduce_cycles : spec_.gm_atomic_cycles));
        request(line);
        done = std::max(done, send_requests(isa::AccessKind::Write, sent, hold));
        if (merges) {
            reduce_free_ = std::max(sent, std::exchange(reduced_line_, line) == line ? reduce_free_ : 0) +
                           turns * spec_.gm_reduce_interval_cycles;
            done = std::max(done, reduce_free_);
        }
        access.turns = std::max(access.turns, turns);
        access.lost = std::max(access.lost, hold);
    }
    // It has lost no more than it has waited, beyond an atomic that meets nobody.
    const double alone = sent + spec_.gm_latency_cycles + 2 * spec_.gm_atomic_cycles;
    access.lost = std::min(access.lost, whole_cycles(std::max(0.0, done - alone)));
    return {sent, done};
}

AccessTiming::Times AccessTiming::time(isa::WarpEvent& access, double issued) {
    const double start = std::max(issued, path_free_);
    if (access.space == Space::UB) {
        return time_ub(access, start);
    }
    const SimtOperation operation = access.facts->operation;
    find_lines(access);
    path_free_ = start + std::max(static_cast<double>(lines_.size()) * spec_.cache_line_cycles,
                                  operation.bytes < 4 ? spec_.narrow_cycles : 0);
    return operation.code == SimtCode::Load    ? time_load(access, start)
           : operation.code == SimtCode::Store ? time_store(access, start)
                                               : time_atomic(access, start);
}

}  // namespace ascsim::core
