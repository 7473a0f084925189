#include "models/memory/l2_cache.h"

#include <utility>

namespace ascsim::memory {
namespace {

constexpr unsigned kTurnBits = 13;

}  // namespace

L2Cache::L2Cache(const sc_core::sc_module_name& name, const ChipSpec& spec, const Clock& clock,
                 const isa::Observers& observers)
    : sc_module(name),
      spec_(spec.l2),
      memory_bytes_(spec.hbm.size_bytes),
      least_request_bytes_(spec.hbm.least_request_bytes),
      clock_(clock),
      observers_(observers),
      sets_(spec_.size_bytes / spec_.line_bytes / spec_.ways),
      line_shift_(static_cast<unsigned>(__builtin_ctzll(spec_.line_bytes))),
      channel_(spec.bytes_per_cycle(spec_.bandwidth_gb_per_s)),
      tags_(static_cast<std::uint32_t*>(std::calloc(sets_ * spec_.ways, sizeof(std::uint32_t))), std::free),
      lines_(static_cast<Line*>(std::calloc(sets_ * spec_.ways, sizeof(Line))), std::free),
      turns_(std::size_t{1} << kTurnBits) {
    in.bind(*this);
    out.bind(*this);
}

void L2Cache::invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) {
    for (int i = 0; i < in.size(); ++i) {
        in[i]->invalidate_direct_mem_ptr(begin, end);
    }
}

// Requests to one line are served one after the other, whether or not it is cached.
Cycle L2Cache::take_turn(std::uint64_t line, Cycle arrival) {
    Turn& turn = turns_[line * 0x9e3779b97f4a7c15ULL >> (64 - kTurnBits)];
    const double start = std::max(static_cast<double>(arrival), turn.line == line ? turn.free_at : 0);
    turn = {line, start + spec_.line_cycles};
    return static_cast<Cycle>(start);
}

void L2Cache::look_up(std::uint64_t line, std::uint64_t bytes, const Burst::Request& request, Lookup& lookup) {
    isa::GmTraffic& traffic = lookup.traffic;
    const std::uint64_t round = line / sets_;
    const auto tag = static_cast<std::uint32_t>(round + 1);
    // Skewing the sets keeps a power-of-two stride from landing in few of them.
    const std::uint64_t first = (line + (round * 0x9e3779b97f4a7c15ULL >> 32U)) % sets_ * spec_.ways;
    std::uint32_t* tags = &tags_[first];
    Line* lines = &lines_[first];
    auto way = static_cast<std::uint64_t>(std::find(tags, tags + spec_.ways, tag) - tags);
    if (way < spec_.ways) {
        ++traffic.hits;
        lookup.ready = std::max(lookup.ready, lines[way].ready);
    } else {
        ++traffic.misses;
        if (request.bypass_l2) {
            (traffic.writes ? traffic.hbm_write_bytes : traffic.hbm_read_bytes) +=
                std::max(bytes, least_request_bytes_);
            return;
        }
        traffic.hbm_read_bytes += traffic.writes ? 0 : spec_.line_bytes;
        way = static_cast<std::uint64_t>(
            std::min_element(lines, lines + spec_.ways, [](const Line& a, const Line& b) { return a.used < b.used; }) -
            lines);
        traffic.hbm_write_bytes += lines[way].dirty != 0 ? spec_.line_bytes : 0;
        tags[way] = tag;
        lines[way] = {};
        if (!traffic.writes) {
            lookup.filling.push_back(&lines[way]);
        }
    }
    lines[way].used = ++uses_;
    lines[way].dirty |= traffic.writes ? 1U : 0U;
}

// The fills, or the write-backs, of one burst go as one transaction of their total size, near the burst's address.
Cycle L2Cache::reach_memory(bool writes, const Burst::Request& request, std::uint64_t bytes, Cycle when) {
    if (bytes == 0) {
        return when;
    }
    if (pool_.empty()) {
        pool_.push_back(std::make_unique<Transaction>());
    }
    std::unique_ptr<Transaction> access = std::move(pool_.back());
    pool_.pop_back();
    bytes = std::min(bytes, memory_bytes_);
    access->prepare(writes, Space::GM,
                    {std::min(request.region.base() >> line_shift_ << line_shift_, memory_bytes_ - bytes), bytes},
                    nullptr, request.core);
    sc_core::sc_time delay = clock_.delay_to(when);
    out->b_transport(access->payload, delay);
    pool_.push_back(std::move(access));
    return clock_.cycle_of(delay);
}

void L2Cache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    Burst& burst = burst_of(payload);
    Burst::Request& request = burst.request;
    const Cycle arrival = clock_.cycle_of(delay);
    const bool untimed = std::exchange(request.untimed, true);
    sc_core::sc_time ignored;
    out->b_transport(payload, ignored);
    request.untimed = untimed;
    if (untimed || !payload.is_response_ok()) {
        return;
    }

    Lookup lookup{{request.core, payload.is_write()}, 0, std::move(spare_)};
    lookup.filling.clear();
    std::uint64_t previous = UINT64_MAX;
    Cycle last_turn = arrival;
    request.region.for_each_run([&](isa::Interval run) {
        for (std::uint64_t line = run.begin >> line_shift_; line << line_shift_ < run.end; ++line) {
            if (std::exchange(previous, line) != line) {
                last_turn = std::max(last_turn, take_turn(line, arrival));
                look_up(line, std::min(run.end, (line + 1) << line_shift_) - std::max(run.begin, line << line_shift_),
                        request, lookup);
            }
        }
    });
    isa::GmTraffic& traffic = lookup.traffic;
    traffic.bytes = request.region.bytes();
    const Cycle evicted = reach_memory(true, request, traffic.hbm_write_bytes, arrival);
    const Cycle filled = reach_memory(false, request, traffic.hbm_read_bytes, arrival);
    for (Line* line : lookup.filling) {
        line->ready = filled;
    }
    spare_ = std::move(lookup.filling);

    const Cycle served = std::max({channel_.reserve(clock_.now(), arrival, static_cast<double>(traffic.bytes)),
                                   last_turn, evicted, filled, lookup.ready});
    traffic.begin = arrival;
    traffic.end = served + spec_.latency_cycles;
    burst.response.stall = served - arrival;
    delay = clock_.delay_to(traffic.end);
    observers_.publish(&isa::Observer::gm_traffic, traffic);
}

}  // namespace ascsim::memory
