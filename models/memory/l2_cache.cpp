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

std::size_t turn_index(std::uint64_t line) { return line * 0x9e3779b97f4a7c15ULL >> (64 - kTurnBits); }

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
            lines_[place_of(home.set, way)] = {0, ++uses_ << 1U};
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

inline L2Cache::Home L2Cache::locate(std::uint64_t line) {
    if (line - round_.first_line >= sets_) {
        const std::uint64_t number = line / sets_;
        round_ = {number * sets_, skew_of(number) % sets_, static_cast<Tag>(number + 1)};
    }
    const std::uint64_t set = round_.first_set + (line - round_.first_line);
    return {set - (set >= sets_ ? sets_ : 0), round_.tag};
}

// Runs that follow each other within one line are one request, for the bytes from the first to the last.
void L2Cache::cut_into_pieces(const Burst::Request& request, isa::GmTraffic& traffic) {
    const unsigned shift = line_shift_;
    const isa::Region& region = request.region;
    const std::uint64_t first = region.base();
    const std::uint64_t length = region.run();
    const std::uint64_t stride = region.axis(0).stride;
    const std::uint64_t within = (std::uint64_t{1} << shift) - 1;
    if (!request.is<Lines>() && region.rank() == 1 && (stride & within) == 0 &&
        (first & within) + length <= within + 1) {
        // The rows of a tile, each within a line of its own.
        traffic.bytes = region.bytes();
        pieces_.resize(region.runs(), boost::container::default_init);
        std::uint64_t at = first;
        for (Piece& piece : pieces_) {
            piece = {at, at + length};
            __builtin_prefetch(&turns_[turn_index(at >> shift)]);
            at += stride;
        }
        return;
    }
    pieces_.clear();
    std::uint64_t last_line = UINT64_MAX;
    request.for_each_run([&](isa::Interval run) {
        traffic.bytes += run.end - run.begin;
        while (!run.empty()) {
            const std::uint64_t line = run.begin >> shift;
            const std::uint64_t end = std::min(run.end, (line + 1) << shift);
            if (std::exchange(last_line, line) == line) {
                pieces_.back() = {std::min(pieces_.back().begin, run.begin), std::max(pieces_.back().end, end)};
            } else {
                pieces_.push_back({run.begin, end});
                __builtin_prefetch(&turns_[turn_index(line)]);
            }
            run.begin = end;
        }
    });
}

// So that the host fetches what the lines need side by side, and not one after the other.
void L2Cache::prefetch_lines() {
    const unsigned shift = line_shift_;
    const Turn* const turns = turns_.data();
    const Line* const lines = lines_.get();
    for (const Piece& piece : pieces_) {
        const std::uint64_t line = piece.begin >> shift;
        if (const Turn& turn = turns[turn_index(line)]; turn.line == line && turn.place != kNowhere) {
            __builtin_prefetch(&lines[turn.place]);
        } else {
            const std::uint64_t set = locate(line).set;
            __builtin_prefetch(&tags_[set * spec_.ways]);
            __builtin_prefetch(&lines[place_of(set, 0)]);
        }
    }
}

[[gnu::noinline]] std::uint32_t L2Cache::find(std::uint64_t line) {
    const Home home = locate(line);
    const std::uint64_t way = way_of(home.set, home.tag);
    return way != spec_.ways ? place_of(home.set, way) : kNowhere;
}

// For a miss. Returns the line's place, if it gets one, for the caller to fill.
std::uint32_t L2Cache::bring_in(Piece piece, bool bypass, Lookup& lookup) {
    const bool writes = lookup.traffic.writes;
    ++lookup.traffic.misses;
    if (bypass) {
        (writes ? lookup.writes : lookup.reads).push_back({piece.begin, piece.end});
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
            way = lines_[place_of(set, other)].use < lines_[place_of(set, way)].use ? other : way;
        }
        const std::uint64_t round = static_cast<std::uint32_t>(tags[way]) - 1;
        const std::uint64_t evicted = round * sets_ + (set + sets_ - skew_of(round) % sets_) % sets_;
        if ((lines_[place_of(set, way)].use & 1U) != 0) {
            lookup.writes.push_back(whole(evicted));
        }
        if (Turn& turn = turns_[turn_index(evicted)]; turn.line == evicted) {
            turn.place = kNowhere;
        }
    }
    tags[way] = tag;
    const std::uint32_t place = place_of(set, way);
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
    // The compiler would read these again after every store.
    const unsigned shift = line_shift_;
    const double line_cycles = spec_.line_cycles;
    Turn* const turns = turns_.data();
    Line* const lines = lines_.get();
    std::uint64_t uses = uses_;
    for (const Piece& piece : pieces_) {
        const std::uint64_t number = piece.begin >> shift;
        Turn& turn = turns[turn_index(number)];
        const bool follows = turn.line == number;
        std::uint32_t place = follows && turn.place != kNowhere ? turn.place : find(number);
        Cycle ready = begin;
        if (place != kNowhere) {
            Line& line = lines[place];
            ready = std::max(ready, line.ready);
            line.use = ++uses << 1U | (line.use & 1U) | dirties;
        } else if (place = bring_in(piece, bypass, lookup); place != kNowhere) {
            lines[place] = {0, ++uses << 1U | dirties};
        }
        double start = to_double(ready);
        if (follows) {
            start = std::max(std::max(start, turn.free_at), turn.core == core ? 0 : turn.shared_at);
        }
        start += held;
        turn = {number, start + line_cycles, place == kNowhere ? start + spec_.uncached_line_cycles : 0, core, place};
        last_turn = std::max(last_turn, start);
    }
    uses_ = uses;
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
    prefetch_lines();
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
