#include "models/memory/l2_cache.h"

#include <cwchar>
#include <utility>

#include "models/memory/late_answer.h"

namespace ascsim::memory {
namespace {

constexpr unsigned kTurnBits = 13;
constexpr std::uint64_t kWaysTogether = 4;

// Skewing the sets keeps a power-of-two stride from landing in few of them.
std::uint64_t skew_of(std::uint64_t round) { return round * 0x9e3779b97f4a7c15ULL >> 32U; }

// The host converts signed numbers in one step.
double to_double(Cycle cycles) { return static_cast<double>(static_cast<std::int64_t>(cycles)); }

ChipSpec::L2 in_core_cycles(const ChipSpec& chip) {
    ChipSpec::L2 spec = chip.l2;
    spec.latency_cycles = chip.from_memory_clock(spec.latency_cycles);
    spec.line_cycles *= chip.memory_cycle();
    spec.uncached_line_cycles *= chip.memory_cycle();
    return spec;
}

}  // namespace

L2Cache::L2Cache(const sc_core::sc_module_name& name, const ChipSpec& spec, const Clock& clock,
                 const isa::Observers& observers)
    : sc_module(name),
      spec_(in_core_cycles(spec)),
      pages_(spec),
      memory_bytes_(spec.hbm.size_bytes),
      clock_(clock),
      observers_(observers),
      sets_(spec_.size_bytes / spec_.line_bytes / spec_.ways),
      line_shift_(static_cast<unsigned>(__builtin_ctzll(spec_.line_bytes))),
      channel_(spec.bytes_per_cycle(spec_.bandwidth_gb_per_s)),
      tags_(static_cast<Tag*>(std::calloc(sets_ * spec_.ways, sizeof(Tag))), std::free),
      lines_(static_cast<Line*>(std::calloc(sets_ * round_up(spec_.ways, kWaysTogether), sizeof(Line))), std::free),
      turns_(std::size_t{1} << kTurnBits) {
    in.bind(*this);
    out.bind(*this);
}

void L2Cache::invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) {
    for (int i = 0; i < in.size(); ++i) {
        in[i]->invalidate_direct_mem_ptr(begin, end);
    }
}

void L2Cache::empty() {
    std::fill_n(tags_.get(), sets_ * spec_.ways, 0);
    for (Turn& turn : turns_) {
        turn.place = kNowhere;
    }
    pages_.forget();
}

void L2Cache::preload(isa::Interval bytes) {
    const std::uint64_t end = std::min(bytes.end, bytes.begin + spec_.size_bytes);
    for (std::uint64_t at = bytes.begin; at < end; at = ((at >> line_shift_) + 1) << line_shift_) {
        const Home home = locate(at >> line_shift_);
        pages_.learn(at);
        if (const std::uint64_t way = std::min(way_of(home.set, home.tag), way_of(home.set, 0)); way != spec_.ways) {
            tags_[home.set * spec_.ways + way] = home.tag;
            lines_[place_of(home.set, way)] = {0, ++uses_, 0};
        }
    }
}

// The first that has this tag, or the number of ways.
inline std::uint64_t L2Cache::way_of(std::uint64_t set, Tag tag) const {
    const Tag* tags = &tags_[set * spec_.ways];
    const Tag* found = std::wmemchr(tags, tag, spec_.ways);
    return found != nullptr ? static_cast<std::uint64_t>(found - tags) : spec_.ways;
}

// Later ways lie apart, so the host never maps those that a kernel does not fill.
inline std::uint32_t L2Cache::place_of(std::uint64_t set, std::uint64_t way) const {
    return static_cast<std::uint32_t>((way / kWaysTogether * sets_ + set) * kWaysTogether + way % kWaysTogether);
}

inline L2Cache::Turn& L2Cache::turn_of(std::uint64_t line) {
    return turns_[line * 0x9e3779b97f4a7c15ULL >> (64 - kTurnBits)];
}

inline L2Cache::Home L2Cache::locate(std::uint64_t line) {
    if (line - round_.first_line >= sets_) {
        const std::uint64_t number = line / sets_;
        round_ = {number * sets_, skew_of(number) % sets_, static_cast<Tag>(number + 1)};
    }
    const std::uint64_t set = round_.first_set + (line - round_.first_line);
    return {set - (set >= sets_ ? sets_ : 0), round_.tag};
}

// Runs that follow each other within one line are one request, for the bytes from the first to the last.
// All are known before any is looked up, so that the host fetches what they need side by side.
void L2Cache::cut_into_pieces(const Burst::Request& request, isa::GmTraffic& traffic) {
    pieces_.clear();
    const unsigned shift = line_shift_;
    std::uint64_t last_line = UINT64_MAX;
    std::uint64_t total = 0;
    request.for_each_run([&](isa::Interval run) __attribute__((always_inline)) {
        total += run.end - run.begin;
        while (!run.empty()) {
            const std::uint64_t line = run.begin >> shift;
            const std::uint64_t end = std::min(run.end, (line + 1) << shift);
            if (std::exchange(last_line, line) == line) {
                pieces_.back().include({run.begin, end});
            } else {
                pieces_.emplace_back() = {run.begin, end};
                __builtin_prefetch(&turn_of(line));
            }
            run.begin = end;
        }
    });
    traffic.bytes = total;
    for (const isa::Interval& piece : pieces_) {
        const std::uint64_t line = piece.begin >> shift;
        if (const Turn& turn = turn_of(line); turn.line == line && turn.place != kNowhere) {
            __builtin_prefetch(&lines_[turn.place]);
        } else {
            const std::uint64_t set = locate(line).set;
            __builtin_prefetch(&tags_[set * spec_.ways]);
            __builtin_prefetch(&lines_[place_of(set, 0)]);
        }
    }
}

std::uint32_t L2Cache::find(std::uint64_t line) {
    const Home home = locate(line);
    const std::uint64_t way = way_of(home.set, home.tag);
    return way != spec_.ways ? place_of(home.set, way) : kNowhere;
}

// For a miss. Returns the line's place, if it gets one.
std::uint32_t L2Cache::bring_in(isa::Interval piece, bool bypass, Lookup& lookup) {
    const bool writes = lookup.traffic.writes;
    ++lookup.traffic.misses;
    if (bypass) {
        (writes ? lookup.writes : lookup.reads).push_back(piece);
        return kNowhere;
    }
    const auto whole = [&](std::uint64_t line) {
        return isa::Interval{line << line_shift_, (line + 1) << line_shift_};
    };
    const std::uint64_t number = piece.begin >> line_shift_;
    const auto [set, tag] = locate(number);
    Tag* tags = &tags_[set * spec_.ways];
    std::uint64_t way = way_of(set, 0);
    if (way == spec_.ways) {
        way = 0;
        for (std::uint64_t other = 1; other < spec_.ways; ++other) {
            way = lines_[place_of(set, other)].used < lines_[place_of(set, way)].used ? other : way;
        }
        const std::uint64_t round = static_cast<std::uint32_t>(tags[way]) - 1;
        const std::uint64_t evicted = round * sets_ + (set + sets_ - skew_of(round) % sets_) % sets_;
        if (lines_[place_of(set, way)].dirty != 0) {
            lookup.writes.push_back(whole(evicted));
        }
        if (Turn& turn = turn_of(evicted); turn.line == evicted) {
            turn.place = kNowhere;
        }
    }
    tags[way] = tag;
    const std::uint32_t place = place_of(set, way);
    lines_[place] = {0, ++uses_, writes ? 1U : 0U};
    if (!writes) {
        lookup.reads.push_back(whole(number));
        lookup.filling.push_back(&lines_[place]);
    }
    return place;
}

// Requests to one line are served one after the other, whether or not it is cached. Atomics `hold` it for longer.
void L2Cache::look_up(bool bypass, Cycle hold, Lookup& lookup) {
    isa::GmTraffic& traffic = lookup.traffic;
    const std::uint32_t core = traffic.core;
    const Cycle begin = traffic.begin;
    const unsigned dirties = traffic.writes ? 1 : 0;
    const double held = to_double(hold);
    double last_turn = 0;
    for (const isa::Interval& piece : pieces_) {
        const std::uint64_t number = piece.begin >> line_shift_;
        Turn& turn = turn_of(number);
        const bool follows = turn.line == number;
        std::uint32_t place = follows && turn.place != kNowhere ? turn.place : find(number);
        Cycle ready = begin;
        if (place != kNowhere) {
            Line& line = lines_[place];
            ready = std::max(ready, line.ready);
            line.used = ++uses_;
            line.dirty |= dirties;
        } else {
            place = bring_in(piece, bypass, lookup);
        }
        double start = to_double(ready);
        if (follows) {
            start = std::max(std::max(start, turn.free_at), turn.core == core ? 0 : turn.shared_at);
        }
        start += held;
        turn = {number, start + spec_.line_cycles, place == kNowhere ? start + spec_.uncached_line_cycles : 0, core,
                place};
        last_turn = std::max(last_turn, start);
    }
    traffic.hits = static_cast<std::uint32_t>(pieces_.size()) - traffic.misses;
    lookup.last_turn = std::max(begin, static_cast<Cycle>(static_cast<std::int64_t>(last_turn)));
}

// The fills, or the write-backs, of one burst go as one transaction. If it fails, so does the burst.
Cycle L2Cache::reach_memory(bool writes, Lookup& lookup, tlm::tlm_generic_payload& cause) {
    const std::vector<isa::Interval>& pieces = writes ? lookup.writes : lookup.reads;
    if (pieces.empty()) {
        return 0;
    }
    std::uint64_t& total = writes ? lookup.traffic.hbm_write_bytes : lookup.traffic.hbm_read_bytes;
    for (const isa::Interval& piece : pieces) {
        total += piece.end - piece.begin;
    }
    const isa::Interval first = pieces.front();
    const isa::Region region(first.begin, std::min(first.end, memory_bytes_) - first.begin);
    lookup.access.prepare(writes, Space::GM, region, nullptr, lookup.traffic.core, Lines{&pieces});
    sc_core::sc_time delay = clock_.delay_to(lookup.traffic.begin);
    lookup.access.payload.set_extension(cause.get_extension<LateAnswer>());
    out->b_transport(lookup.access.payload, delay);
    lookup.access.payload.clear_extension<LateAnswer>();
    if (!lookup.access.payload.is_response_ok()) {
        cause.set_response_status(lookup.access.payload.get_response_status());
    }
    return clock_.cycle_of(delay);
}

void L2Cache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    Burst& burst = burst_of(payload);
    Burst::Request& request = burst.request;
    const Cycle arrival = clock_.cycle_of(delay);
    if (request.is<Untimed>() || request.is<Watch>()) {
        out->b_transport(payload, delay);
        return;
    }
    // The bytes move at once, and the lines decide the time.
    const Message message = std::exchange(request.message, Untimed{});
    sc_core::sc_time ignored;
    out->b_transport(payload, ignored);
    request.message = message;
    if (!payload.is_response_ok()) {
        return;
    }

    if (pool_.empty()) {
        pool_.push_back(std::make_unique<Lookup>());
    }
    std::unique_ptr<Lookup> lookup = std::move(pool_.back());
    pool_.pop_back();
    isa::GmTraffic& traffic = lookup->traffic = {request.core, payload.is_write()};
    traffic.begin = pages_.translate(request.region.base(), arrival);
    lookup->filling.clear();
    lookup->reads.clear();
    lookup->writes.clear();
    cut_into_pieces(request, traffic);
    const auto* transfer = request.as<Transfer>();
    look_up(transfer != nullptr && transfer->bypass_l2, transfer != nullptr ? transfer->hold : 0, *lookup);
    const Cycle evicted = reach_memory(true, *lookup, payload);
    const Cycle filled = reach_memory(false, *lookup, payload);
    for (Line* line : lookup->filling) {
        line->ready = filled;
    }

    const Cycle served = std::max({channel_.reserve(clock_.now(), arrival, static_cast<double>(traffic.bytes)),
                                   lookup->last_turn, evicted, filled});
    traffic.end = served + spec_.latency_cycles;
    burst.response.stall = served - arrival;
    if (auto* late = payload.get_extension<LateAnswer>()) {
        late->return_cycles += spec_.latency_cycles;
    }
    delay = clock_.delay_to(traffic.end);
    observers_.publish<&isa::Observer::gm_traffic>(traffic);
    pool_.push_back(std::move(lookup));
}

}  // namespace ascsim::memory
