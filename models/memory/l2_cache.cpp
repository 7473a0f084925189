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
    pages_.forget();
}

void L2Cache::preload(isa::Interval bytes) {
    const std::uint64_t end = std::min(bytes.end, bytes.begin + spec_.size_bytes);
    for (std::uint64_t at = bytes.begin; at < end; at = ((at >> line_shift_) + 1) << line_shift_) {
        const Piece piece = locate({at, at + 1});
        pages_.learn(at);
        if (const std::uint64_t way = std::min(way_of(piece.set, piece.tag), way_of(piece.set, 0)); way != spec_.ways) {
            tags_[piece.set * spec_.ways + way] = piece.tag;
            line_at(piece.set, way) = {0, ++uses_, 0};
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
L2Cache::Line& L2Cache::line_at(std::uint64_t set, std::uint64_t way) {
    return lines_[(way / kWaysTogether * sets_ + set) * kWaysTogether + way % kWaysTogether];
}

L2Cache::Turn& L2Cache::turn_of(std::uint64_t line) { return turns_[line * 0x9e3779b97f4a7c15ULL >> (64 - kTurnBits)]; }

inline L2Cache::Piece L2Cache::locate(isa::Interval bytes) {
    const std::uint64_t line = bytes.begin >> line_shift_;
    if (line - round_.first_line >= sets_) {
        const std::uint64_t number = line / sets_;
        round_ = {number * sets_, skew_of(number) % sets_, static_cast<Tag>(number + 1)};
    }
    std::uint64_t set = round_.first_set + (line - round_.first_line);
    set -= set >= sets_ ? sets_ : 0;
    __builtin_prefetch(&tags_[set * spec_.ways]);
    __builtin_prefetch(&line_at(set, 0));
    __builtin_prefetch(&turn_of(line));
    return {bytes, set, round_.tag};
}

// A burst's lines are all located before any is looked up, so that the host fetches their tags side by side.
// Runs that follow each other within one line are one request, for the bytes from the first to the last.
void L2Cache::locate_all(const Burst::Request& request, Lookup& lookup) {
    std::vector<Piece>& pieces = lookup.pieces;
    pieces.clear();
    std::uint64_t last_line = UINT64_MAX;
    request.for_each_run([&](isa::Interval run) {
        lookup.traffic.bytes += run.end - run.begin;
        while (!run.empty()) {
            const std::uint64_t line = run.begin >> line_shift_;
            const isa::Interval bytes{run.begin, std::min(run.end, (line + 1) << line_shift_)};
            if (std::exchange(last_line, line) == line) {
                pieces.back().bytes.include(bytes);
            } else {
                pieces.emplace_back() = locate(bytes);
            }
            run.begin = bytes.end;
        }
    });
}

// Requests to one line are served one after the other, whether or not it is cached.
inline void L2Cache::take_turn(std::uint64_t line, Cycle ready, bool uncached, Lookup& lookup) {
    Turn& turn = turn_of(line);
    const std::uint32_t core = lookup.traffic.core;
    auto start = to_double(std::max(lookup.traffic.begin, ready));
    if (turn.line == line) {
        start = std::max({start, turn.free_at, turn.core == core ? 0 : turn.shared_at});
    }
    start += to_double(lookup.hold);
    turn = {line, start + spec_.line_cycles, uncached ? start + spec_.uncached_line_cycles : 0, core};
    lookup.last_turn = std::max(lookup.last_turn, static_cast<Cycle>(static_cast<std::int64_t>(start)));
}

inline void L2Cache::look_up(const Piece& piece, bool bypass, Lookup& lookup) {
    isa::GmTraffic& traffic = lookup.traffic;
    const std::uint64_t number = piece.bytes.begin >> line_shift_;
    const std::uint64_t set = piece.set;
    Tag* tags = &tags_[set * spec_.ways];
    const auto whole = [&](std::uint64_t line) {
        return isa::Interval{line << line_shift_, (line + 1) << line_shift_};
    };
    std::uint64_t way = way_of(set, piece.tag);
    const bool hits = way != spec_.ways;
    ++(hits ? traffic.hits : traffic.misses);
    take_turn(number, hits ? line_at(set, way).ready : 0, bypass && !hits, lookup);
    if (hits) {
        Line& line = line_at(set, way);
        line.used = ++uses_;
        line.dirty |= traffic.writes ? 1U : 0U;
        return;
    }
    if (bypass) {
        (traffic.writes ? lookup.writes : lookup.reads).push_back(piece.bytes);
        return;
    }
    way = way_of(set, 0);
    if (way == spec_.ways) {
        way = 0;
        for (std::uint64_t other = 1; other < spec_.ways; ++other) {
            way = line_at(set, other).used < line_at(set, way).used ? other : way;
        }
        if (line_at(set, way).dirty != 0) {
            const std::uint64_t old = static_cast<std::uint32_t>(tags[way]) - 1;
            lookup.writes.push_back(whole(old * sets_ + (set + sets_ - skew_of(old) % sets_) % sets_));
        }
    }
    tags[way] = piece.tag;
    Line& line = line_at(set, way) = {0, ++uses_, traffic.writes ? 1U : 0U};
    if (!traffic.writes) {
        lookup.reads.push_back(whole(number));
        lookup.filling.push_back(&line);
    }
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
    traffic.begin = lookup->last_turn = pages_.translate(request.region.base(), arrival);
    lookup->filling.clear();
    lookup->reads.clear();
    lookup->writes.clear();
    locate_all(request, *lookup);
    const auto* transfer = request.as<Transfer>();
    lookup->hold = transfer != nullptr ? transfer->hold : 0;
    for (const Piece& piece : lookup->pieces) {
        look_up(piece, transfer != nullptr && transfer->bypass_l2, *lookup);
    }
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
    observers_.publish(&isa::Observer::gm_traffic, traffic);
    pool_.push_back(std::move(lookup));
}

}  // namespace ascsim::memory
