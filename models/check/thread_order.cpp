#include "models/check/thread_order.h"

#include <algorithm>
#include <utility>

namespace ascsim::check {
namespace {

constexpr std::uint32_t kWholeBlock = UINT32_MAX;

std::uint64_t actor(std::uint32_t job, std::uint32_t warp) { return std::uint64_t{job} << 32U | warp; }
std::uint64_t place_of(Space space, std::uint64_t address) { return 2 * address + (space == Space::GM ? 1 : 0); }

}  // namespace

void ThreadOrder::begin(std::uint32_t core, std::uint32_t job, std::uint32_t warps) {
    blocks_.resize(std::max<std::size_t>(blocks_.size(), core + 1));
    blocks_[core] = {job, 0, 0, std::vector<Warp>(warps)};
}

void ThreadOrder::clear() { *this = {}; }

ThreadOrder::Knowledge ThreadOrder::add(const Fact& fact) {
    facts_.push_back(fact);
    return static_cast<Knowledge>(facts_.size() - 1);
}

ThreadOrder::Knowledge ThreadOrder::join(Knowledge a, Knowledge b) {
    const auto holds = [&](Knowledge whole, Knowledge part) {
        return part == kNothing || whole == part || facts_[whole].parts[0] == part || facts_[whole].parts[1] == part;
    };
    return holds(a, b) ? a : holds(b, a) ? b : add({{kNoJob}, 0, {a, b}});
}

// All that the warp has done and knows.
ThreadOrder::Knowledge ThreadOrder::tick(Block& block, std::uint32_t warp) {
    Warp& own = block.warps[warp];
    own.time = ++block.time;
    return add({{block.job, own.time, warp}, block.barrier, {own.known}});
}

void ThreadOrder::barrier(std::uint32_t core, std::uint64_t warps) {
    Block& block = blocks_[core];
    const bool is_whole = static_cast<std::size_t>(__builtin_popcountll(warps)) == block.warps.size();
    Knowledge known = kNothing;
    Knowledge for_block = kNothing;
    Knowledge for_device = kNothing;
    for (std::uint64_t rest = warps; rest != 0; rest &= rest - 1) {
        const auto index = static_cast<std::uint32_t>(__builtin_ctzll(rest));
        known = join(known, is_whole ? block.warps[index].known : tick(block, index));
        for_block = join(for_block, block.warps[index].for_block);
        for_device = join(for_device, block.warps[index].for_device);
    }
    block.barrier = is_whole ? ++block.time : block.barrier;
    for (std::uint64_t rest = warps; rest != 0; rest &= rest - 1) {
        Warp& warp = block.warps[__builtin_ctzll(rest)];
        warp.time = block.time;
        warp.known = known;
        warp.for_block = for_block;
        warp.for_device = for_device;
    }
}

void ThreadOrder::fence(std::uint32_t core, std::uint32_t warp, bool device_wide) {
    Warp& own = blocks_[core].warps[warp];
    own.for_block = tick(blocks_[core], warp);
    own.for_device = device_wide ? own.for_block : own.for_device;
    own.fenced = true;
}

bool ThreadOrder::take_fence(std::uint32_t core, std::uint32_t warp) {
    return std::exchange(blocks_[core].warps[warp].fenced, false);
}

void ThreadOrder::release(std::uint32_t core, std::uint32_t warp, Space space, std::uint64_t address) {
    const Warp& own = blocks_[core].warps[warp];
    const Knowledge shared = space == Space::GM ? own.for_device : kNothing;
    if (shared != kNothing) {
        Knowledge& place = gm_places_[address];
        place = join(place, shared);
    }
    if (own.for_block != shared) {
        Knowledge& place = blocks_[core].places[place_of(space, address)];
        place = join(place, own.for_block);
    }
}

void ThreadOrder::acquire(std::uint32_t core, std::uint32_t warp, Space space, std::uint64_t address) {
    Block& block = blocks_[core];
    Knowledge& known = block.warps[warp].known;
    if (const auto place = block.places.find(place_of(space, address)); place != block.places.end()) {
        known = join(known, place->second);
    }
    if (const auto place = gm_places_.find(address); space == Space::GM && place != gm_places_.end()) {
        known = join(known, place->second);
    }
}

// The newest facts are searched first, and the next search goes on where this one stops.
bool ThreadOrder::has_learnt(const WarpMoment& earlier, std::uint32_t core, std::uint32_t warp) {
    Warp& own = blocks_[core].warps[warp];
    Search& search = own.search;
    const auto visit = [&](Knowledge knowledge) {
        if (knowledge != kNothing && search.seen.insert(knowledge).second) {
            search.pending.push_back(knowledge);
            std::push_heap(search.pending.begin(), search.pending.end());
        }
    };
    if (std::exchange(search.root, own.known) != own.known) {
        visit(own.known);
    }
    // References into the map stay valid as it grows.
    const std::uint32_t& of_warp = search.times[actor(earlier.job, earlier.warp)];
    const std::uint32_t& of_block = search.times[actor(earlier.job, kWholeBlock)];
    while (earlier.time >= std::max(of_warp, of_block) && !search.pending.empty()) {
        std::pop_heap(search.pending.begin(), search.pending.end());
        const Fact& fact = facts_[search.pending.back()];
        search.pending.pop_back();
        visit(fact.parts[0]);
        visit(fact.parts[1]);
        if (fact.moment.job != kNoJob) {
            for (const auto& [who, time] :
                 {std::pair{fact.moment.warp, fact.moment.time}, {kWholeBlock, fact.barrier}}) {
                std::uint32_t& known = search.times[actor(fact.moment.job, who)];
                known = std::max(known, time);
            }
        }
    }
    return earlier.time < std::max(of_warp, of_block);
}

}  // namespace ascsim::check
