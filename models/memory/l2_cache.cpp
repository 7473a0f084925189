#include "models/memory/l2_cache.h"

#include <cwchar>
#include <utility>

#include "models/memory/late_answer.h"

namespace ascsim::memory {
namespace {

constexpr unsigned kTurnBits = 13;
constexpr std::uint64_t kWaysTogether = 4;
constexpr std::size_t kMostPrefetched = 64;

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
      filled_(sets_),
      tags_(static_cast<Tag*>(std::calloc(sets_ * spec_.ways, sizeof(Tag))), std::free),
      lines_(static_cast<Line*>(std::calloc(sets_ * round_up(spec_.ways + 1, kWaysTogether), sizeof(Line))), std::free),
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
    std::fill(filled_.begin(), filled_.end(), 0);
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
        if (const std::uint64_t way = way_of(home); way != spec_.ways) {
            filled_[home.set] += way == filled_[home.set] ? 1 : 0;
            tags_[home.set * spec_.ways + way] = home.tag;
            lines_[place_of(home.set, way)] = {0, ++uses_ << 1U};
        }
    }
}

// The one that has this tag, or the number of those that are filled.
inline std::uint64_t L2Cache::way_of(Home home) const {
    const Tag* tags = &tags_[home.set * spec_.ways];
    const std::uint64_t filled = filled_[home.set];
    const Tag* found = std::wmemchr(tags, home.tag, filled);
    return found != nullptr ? static_cast<std::uint64_t>(found - tags) : filled;
}

// Later ways lie apart, so the host never maps those that a kernel does not fill. A prefetch may name one more.
inline std::uint32_t L2Cache::place_of(std::uint64_t set, std::uint64_t way) const {
    return static_cast<std::uint32_t>((way / kWaysTogether * sets_ + set) * kWaysTogether + way % kWaysTogether);
}

inline L2Cache::Home L2Cache::locate(std::uint64_t line) {
    if (line - round_.first_line >= sets_) {
        const std::uint64_t number = line / sets_;
        round_ = {number * sets_, skew_of(number) % sets_, static_cast<Tag>(number)};
    }
    const std::uint64_t set = round_.first_set + (line - round_.first_line);
    return {set - (set >= sets_ ? sets_ : 0), round_.tag};
}

// Runs that follow each other within one line are one request, for the bytes from the first to the last.
inline void L2Cache::add_run(isa::Interval run) {
    const unsigned shift = line_shift_;
    while (!run.empty()) {
        const std::uint64_t line = run.begin >> shift;
        const isa::Interval bytes{run.begin, std::min(run.end, (line + 1) << shift)};
        if (!ranges_.empty() && (ranges_.back().first.begin >> shift) + ranges_.back().count - 1 == line) {
            if (ranges_.back().count == 1) {
                ranges_.back().first.include(bytes);
            }
            run.begin = bytes.end;
        } else {
            const std::uint64_t whole = bytes.begin == line << shift ? (run.end >> shift) - line : 0;
            ranges_.push_back({bytes, std::max<std::uint64_t>(whole, 1), 1});
            run.begin = whole != 0 ? (line + whole) << shift : bytes.end;
        }
    }
}

void L2Cache::cut_into_ranges(const Burst::Request& request, isa::GmTraffic& traffic) {
    const isa::Region& region = request.region;
    const std::uint64_t stride = region.axis(0).stride;
    const std::uint64_t within = (std::uint64_t{1} << line_shift_) - 1;
    ranges_.clear();
    if (!request.is<Lines>() && region.rank() == 1 && (stride & within) == 0 &&
        (region.base() & within) + region.run() <= within + 1) {
        // The rows of a tile, each within a line of its own.
        traffic.bytes = region.bytes();
        ranges_.push_back({{region.base(), region.base() + region.run()}, region.runs(), stride >> line_shift_});
        return;
    }
    request.for_each_run([&](isa::Interval run) {
        traffic.bytes += run.end - run.begin;
        add_run(run);
    });
}

// So that the host fetches what the lines need side by side, and not one after the other.
void L2Cache::prefetch_lines() {
    const Turn* const turns = turns_.data();
    std::array<Home, kMostPrefetched> rows;
    std::size_t count = 0;
    for (const Range range : ranges_) {
        std::uint64_t line = range.first.begin >> line_shift_;
        // The first line stands for its range: if that was used lately, the turns know the places.
        const bool is_recent = (range.count > 1 || ranges_.size() > 1) && turns[turn_index(line)].line == line;
        for (std::uint64_t left = range.count; left != 0; --left, line += range.step) {
            __builtin_prefetch(&turns[turn_index(line)]);
            if (is_recent) {
                continue;
            }
            const Home home = locate(line);
            __builtin_prefetch(&tags_[home.set * spec_.ways]);
            if (range.step == 1 && (range.count > 1 || ranges_.size() == 1)) {
                // A stream mostly brings its lines in.
                __builtin_prefetch(&lines_[place_of(home.set, filled_[home.set])]);
            } else if (count != rows.size()) {
                rows[count++] = home;
            }
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        __builtin_prefetch(&lines_[place_of(rows[i].set, way_of(rows[i]))]);
    }
}

// Returns the way that is now free.
[[gnu::noinline]] std::uint64_t L2Cache::evict(std::uint64_t set, Lookup& lookup) {
    std::uint64_t way = 0;
    std::uint64_t oldest = UINT64_MAX;
    for (std::uint64_t other = 0; other < spec_.ways; ++other) {
        const std::uint64_t use = lines_[place_of(set, other)].use;
        way = use < oldest ? other : way;
        oldest = std::min(oldest, use);
    }
    const std::uint64_t round = static_cast<std::uint32_t>(tags_[set * spec_.ways + way]);
    const std::uint64_t line = round * sets_ + (set + sets_ - skew_of(round) % sets_) % sets_;
    if ((oldest & 1U) != 0) {
        lookup.writes.push_back({line << line_shift_, (line + 1) << line_shift_});
    }
    if (Turn& turn = turns_[turn_index(line)]; turn.line == line) {
        turn.place = kNowhere;
    }
    return way;
}

// Returns the line's place, if it has or gets one.
[[gnu::noinline]] std::uint32_t L2Cache::find_or_bring_in(isa::Interval bytes, bool bypass, Lookup& lookup) {
    const std::uint64_t line = bytes.begin >> line_shift_;
    const Home home = locate(line);
    std::uint64_t way = way_of(home);
    if (way != filled_[home.set]) {
        return place_of(home.set, way);
    }
    const bool writes = lookup.traffic.writes;
    ++lookup.traffic.misses;
    if (bypass) {
        (writes ? lookup.writes : lookup.reads).push_back(bytes);
        return kNowhere;
    }
    if (way == spec_.ways) {
        way = evict(home.set, lookup);
    } else {
        ++filled_[home.set];
    }
    tags_[home.set * spec_.ways + way] = home.tag;
    const std::uint32_t place = place_of(home.set, way);
    lines_[place] = {};
    if (!writes) {
        isa::Interval& read = lookup.reads.emplace_back();
        read.begin = line << line_shift_;
        read.end = (line + 1) << line_shift_;
        lookup.filling.push_back(&lines_[place]);
    }
    return place;
}

// Requests to one line are served one after the other, whether or not it is cached. Atomics `hold` it for longer.
void L2Cache::look_up(bool bypass, Cycle hold, Lookup& lookup) {
    isa::GmTraffic& traffic = lookup.traffic;
    const std::uint32_t core = traffic.core;
    const double begin = to_double(traffic.begin);
    const unsigned dirties = traffic.writes ? 1 : 0;
    const double held = to_double(hold);
    double last_turn = begin;
    // The compiler would read these again after every store.
    const double line_cycles = spec_.line_cycles;
    Turn* const turns = turns_.data();
    Line* const lines = lines_.get();
    std::uint64_t uses = uses_;
    for (const Range range : ranges_) {
        const std::uint64_t first = range.first.begin >> line_shift_;
        traffic.hits += static_cast<std::uint32_t>(range.count);
        for (std::uint64_t number = first, left = range.count; left != 0; --left, number += range.step) {
            Turn& turn = turns[turn_index(number)];
            double start = begin;
            std::uint32_t place = kNowhere;
            if (turn.line == number) {
                place = turn.place;
                start = std::max(std::max(start, turn.free_at), turn.core == core ? 0 : turn.shared_at);
            }
            if (place == kNowhere) {
                const std::uint64_t offset = (number - first) << line_shift_;
                place = find_or_bring_in({range.first.begin + offset, range.first.end + offset}, bypass, lookup);
            }
            if (place != kNowhere) {
                Line& line = lines[place];
                start = std::max(start, to_double(line.ready));
                line.use = ++uses << 1U | (line.use & 1U) | dirties;
            }
            start += held;
            turn = {number, start + line_cycles, place == kNowhere ? start + spec_.uncached_line_cycles : 0, core,
                    place};
            last_turn = std::max(last_turn, start);
        }
    }
    uses_ = uses;
    traffic.hits -= traffic.misses;
    lookup.last_turn = static_cast<Cycle>(static_cast<std::int64_t>(last_turn));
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
    cut_into_ranges(request, traffic);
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
