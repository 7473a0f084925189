#include "models/core/vector/micro_pipeline.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "models/isa/device_state.h"
#include "models/spec/bank_map.h"

namespace ascsim::core {
namespace {

using isa::AccessClass;
using isa::MicroCode;
using isa::MicroForm;
using Lane = isa::MicroEvent::Lane;

constexpr std::uint32_t kBlockBytes = 32;
constexpr std::uint32_t kPageBlocks = isa::kRegisterBytes / kBlockBytes;

std::uint64_t bits_in(const MicroForm& form) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &form, sizeof form);
    return bits;
}

template <typename Cache>
auto& entry_for(Cache& cache, std::uint64_t key) {
    return cache[(key * 0x9e3779b97f4a7c15ULL) / (UINT64_MAX / cache.size() + 1)];
}

}  // namespace

MicroPipeline::MicroPipeline(const ChipSpec& spec)
    : chip_(spec),
      spec_(spec.vector_function),
      ub_(spec.memory(Space::UB)),
      dispatch_ticks_(ceil_div(kTicks, spec_.dispatch_width)),
      scalar_ticks_(static_cast<Cycle>(std::llround(spec_.scalar_cycles_per_operation * kTicks))),
      banks_of_page_(ceil_div(ub_.size_bytes, isa::kRegisterBytes)),
      registers_(isa::kMaxRegisters) {
    bank_of_block_.resize(banks_of_page_.size() * kPageBlocks);
    for (std::size_t page = 0; page < banks_of_page_.size(); ++page) {
        std::uint64_t groups = 0;
        for (std::size_t block = page * kPageBlocks; block < (page + 1) * kPageBlocks; ++block) {
            const BankAddress at = bank_address(ub_, block * kBlockBytes);
            bank_of_block_[block] = static_cast<std::uint8_t>((at.bank * ub_.bank_groups + at.group) % 64);
            banks_of_page_[page] |= std::uint64_t{1} << bank_of_block_[block];
            groups |= std::uint64_t{1} << at.group % 64;
        }
        banks_of_page_[page] = __builtin_popcountll(groups) == kPageBlocks ? banks_of_page_[page] : 0;
    }
}

// Earlier functions have ended, and leave nothing behind, so a schedule follows from its own function alone.
void MicroPipeline::begin(Cycle now) {
    advance_to(horizon_);
    front_ = horizon_ = now;
    ticks_ = turn_began_ = 0;
    for (Demand& demand : demands_) {
        demand.busy = {};
    }
    for (AccessSearch& search : searches_) {
        search.busy = {};
    }
    bank_stalls_ = 0;
}

void MicroPipeline::prepare(Demand& demand, const MicroForm& form) const {
    const MicroCost cost = cost_of(form, chip_);
    const AccessClass kind = class_of(form.code);
    const std::uint64_t ports = kind == AccessClass::VectorStore  ? spec_.store_ports
                                : cost.single                     ? 1
                                : kind == AccessClass::VectorLoad ? spec_.load_ports
                                                                  : spec_.execute_ports;
    demand = {bits_in(form),
              cost,
              std::min(cost.port_cycles, kLongestHold),
              std::min(cost.special_cycles, kLongestHold),
              static_cast<std::uint32_t>(std::min<Cycle>(cost.latency, kLongestHold)),
              static_cast<std::uint8_t>((1U << ports) - 1),
              static_cast<std::uint8_t>(std::min<std::uint64_t>(vector_results_of(form), spec_.register_write_ports)),
              cost.instructions > 1 || std::max(cost.port_cycles, cost.special_cycles) > kLongestHold};
}

inline MicroPipeline::Demand& MicroPipeline::demand_of(const MicroForm& form) {
    Demand& demand = entry_for(demands_, bits_in(form));
    if (demand.form != bits_in(form)) {
        prepare(demand, form);
    }
    return demand;
}

inline MicroPipeline::BankUse MicroPipeline::bank_use(isa::MicroRuns runs, bool writes) const {
    if (runs.count == 1 && runs.first->bytes == isa::kRegisterBytes && runs.first->address % isa::kRegisterBytes == 0) {
        if (const std::uint64_t banks = banks_of_page_[runs.first->address / isa::kRegisterBytes]; banks != 0) {
            return {banks};
        }
    }
    return scattered_bank_use(runs, writes);
}

// A bank serves one row a cycle, and a group as many as it has ports.
MicroPipeline::BankUse MicroPipeline::scattered_bank_use(isa::MicroRuns runs, bool writes) const {
    BankUse use;
    std::uint16_t in_bank[64] = {};
    std::uint16_t in_group[64] = {};
    std::uint32_t last_block[64];
    std::uint32_t busiest_group = 0;
    const auto groups = static_cast<std::uint32_t>(ub_.bank_groups);
    for (const isa::MicroRun& run : runs) {
        for (std::uint32_t block = run.address / kBlockBytes; block * kBlockBytes < run.address + run.bytes; ++block) {
            const unsigned bank = bank_of_block_[block];
            if (in_bank[bank] == 0 || last_block[bank] != block) {
                last_block[bank] = block;
                use.banks |= std::uint64_t{1} << bank;
                use.cycles = std::max<std::uint32_t>(use.cycles, ++in_bank[bank]);
                busiest_group = std::max<std::uint32_t>(busiest_group, ++in_group[bank % groups]);
            }
        }
    }
    use.cycles = std::max(use.cycles, static_cast<std::uint32_t>(ceil_div(busiest_group, writes ? 1 : ub_.read_ports)));
    return use;
}

inline void MicroPipeline::advance_to(Cycle cycle) {
    for (Cycle passed = front_, end = std::min(cycle, horizon_); passed < end; ++passed) {
        waiting_ -= slot(passed).leaving;
        slot(passed) = {};
    }
    front_ = std::max(front_, cycle);
}

// Moves the front past the micro-operation, and returns when its operands are ready.
inline Cycle MicroPipeline::dispatch(const isa::MicroRecord& record, bool takes_entry) {
    Cycle ticks = ticks_;
    if (record.loop_marks != 0) {
        // A loop makes at most one turn a cycle.
        turn_began_ = std::max(front_ * kTicks + ticks, turn_began_ + kTicks) +
                      record.loop_marks / isa::kLoopStart * spec_.loop_start_cycles * kTicks;
        ticks = turn_began_ - front_ * kTicks;
    }
    ticks += std::max(takes_entry ? dispatch_ticks_ : 0, record.scalar_operations * scalar_ticks_);
    if (ticks >= kTicks) {
        advance_to(front_ + ticks / kTicks);
        ticks %= kTicks;
    }
    for (; takes_entry && waiting_ == spec_.window; ticks = 0) {
        advance_to(front_ + 1);
    }
    ticks_ = ticks;
    const RegisterTimes* times = registers_.data();
    const isa::RegisterId kept = (record.form.flags & MicroForm::kMerge) != 0 ? record.results[0] : 0;
    return std::max(std::max(std::max(front_, times[record.sources[0]].ready),
                             std::max(times[record.sources[1]].ready, times[record.sources[2]].ready)),
                    std::max(times[record.mask].ready, times[kept].ready));
}

// Makes sure that a search from `ready`, and what it reserves, stay within the slots.
inline Cycle MicroPipeline::within_reach(Cycle ready) {
    const Cycle furthest = std::max(ready, horizon_) + 2 * Cycle{kLongestHold};
    if (furthest < front_ + kAhead) {
        return ready;
    }
    advance_to(furthest - kAhead + 1);
    return std::max(ready, front_);
}

inline void MicroPipeline::occupy_window(Cycle until) {
    if (until > front_) {
        ++slot(until - 1).leaving;
        ++waiting_;
    }
}

inline void MicroPipeline::complete(const isa::MicroRecord& record, const MicroTiming& timing, bool forwards) {
    // A store's only result is its unaligned-access register, which the next store can use at once.
    const Cycle released = timing.started + timing.busy;
    const Cycle ready =
        forwards ? std::max(released + spec_.forwarding_cycles, timing.finished) - spec_.forwarding_cycles : released;
    RegisterTimes* times = registers_.data();
    times[record.results[0]].ready = times[record.results[1]].ready = ready;
    times[0].ready = 0;
    end_ = std::max(end_, timing.finished);
}

inline void MicroPipeline::execute(Demand& demand, Cycle ready, MicroTiming& timing) {
    const std::uint32_t cycles = demand.port_cycles;
    const std::uint32_t special = demand.special_cycles;
    const std::uint32_t delay = demand.write_delay;
    const std::uint64_t most_writes = spec_.register_write_ports - demand.writes;
    Cycle start = demand.busy.skip(within_reach(ready));
    unsigned free = 0;
    for (;; ++start) {
        unsigned taken = slot(start).execute;
#pragma GCC unroll 1
        for (std::uint32_t i = 1; i < cycles && (demand.ports & ~taken) != 0; ++i) {
            taken |= slot(start + i).execute;
        }
#pragma GCC unroll 1
        for (std::uint32_t i = 0; i < special; ++i) {
            taken |= slot(start + i).special;
        }
        free = demand.ports & ~taken;
        if (free != 0 && slot(start + delay).writes <= most_writes) {
            break;
        }
    }
    demand.busy.end = start;
    // The last port goes first, which leaves the first to what can run nowhere else.
    const auto port = static_cast<std::uint8_t>(31 - __builtin_clz(free));
    const auto bit = static_cast<std::uint8_t>(1U << port);
#pragma GCC unroll 1
    for (std::uint32_t i = 0; i < cycles; ++i) {
        slot(start + i).execute |= bit;
    }
#pragma GCC unroll 1
    for (std::uint32_t i = 0; i < special; ++i) {
        slot(start + i).special |= bit;
    }
    slot(start + delay).writes += demand.writes;
    horizon_ = std::max(horizon_, start + std::max({cycles, special, delay + 1}));
    timing = {start, start + demand.cost.latency, cycles, Lane::Execute, port};
    occupy_window(start);
    if (demand.unusual) {
        hold_front(demand.cost, timing);
    }
}

// Each instruction of a sequence waits in the window for the one before it, so a long sequence keeps later work out.
void MicroPipeline::hold_front(const MicroCost& cost, MicroTiming& timing) {
    for (std::uint32_t i = 1; i < cost.instructions; ++i) {
        while (waiting_ == spec_.window) {
            advance_to(front_ + 1);
        }
        const Cycle start = within_reach(timing.started + cost.latency * i / cost.instructions);
        horizon_ = std::max(horizon_, start);
        occupy_window(start);
    }
    // So does work that outlasts its reservation.
    if (const std::uint32_t longest = std::max(cost.port_cycles, cost.special_cycles); longest > kLongestHold) {
        timing.busy = std::max(timing.busy, cost.port_cycles);
        timing.finished = std::max(timing.finished, timing.started + longest);
        advance_to(timing.started + longest);
    }
}

inline unsigned MicroPipeline::free_ports(const Demand& demand, Cycle start, bool stores, std::uint32_t cycles) {
    unsigned free = demand.ports;
#pragma GCC unroll 1
    for (std::uint32_t i = 0; i < cycles; ++i) {
        const Slot& taken = slot(start + i);
        free &= taken.accesses < ub_.group_ports ? ~unsigned{taken.ports[stores ? 1 : 0]} : 0;
    }
    const Slot& arrival = slot(start + cycles - 1 + demand.write_delay);
    return arrival.writes + demand.writes <= spec_.register_write_ports ? free : 0;
}

inline void MicroPipeline::vector_access(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle ready,
                                         MicroTiming& timing) {
    const bool stores = class_of(record.form.code) == AccessClass::VectorStore;
    const isa::MovedRegisters moved = moved_registers(record);
    RegisterTimes& first = registers_[moved.first];
    RegisterTimes& second = registers_[moved.second];
    ready = std::max({ready, first.loaded, second.loaded, stores ? std::max(first.stored, second.stored) : 0});

    const Demand& demand = demand_of(record.form);
    const BankUse use = bank_use(runs, stores);
    const std::uint32_t cycles = std::max(demand.port_cycles, use.cycles);
    AccessSearch& search = entry_for(searches_, demand.form + use.banks);
    if (search.form != demand.form || search.use.banks != use.banks || search.use.cycles != use.cycles) {
        search = {demand.form, use};
    }
    Cycle start = search.busy.skip(within_reach(ready));
    unsigned free = 0;
    bool conflicts = false;
    for (;; ++start) {
        free = free_ports(demand, start, stores, cycles);
        std::uint64_t banks = 0;
#pragma GCC unroll 1
        for (std::uint32_t i = 0; i < use.cycles; ++i) {
            banks |= slot(start + i).banks;
        }
        if (free != 0 && (banks & use.banks) == 0) {
            break;
        }
        conflicts = conflicts || free != 0;
    }
    search.busy.end = start;
    const auto port = static_cast<std::uint8_t>(__builtin_ctz(free));
#pragma GCC unroll 1
    for (std::uint32_t i = 0; i < cycles; ++i) {
        Slot& taken = slot(start + i);
        taken.ports[stores ? 1 : 0] |= 1U << port;
        taken.banks |= i < use.cycles ? use.banks : 0;
        ++taken.accesses;
    }
    slot(start + cycles - 1 + demand.write_delay).writes += demand.writes;
    horizon_ = std::max(horizon_, start + cycles + demand.write_delay);
    bank_stalls_ += cycles - demand.port_cycles + (conflicts ? 1 : 0);
    timing = {start, start + cycles - 1 + demand.cost.latency, cycles, stores ? Lane::Store : Lane::Load, port};
    occupy_window(start);
    if (demand.unusual) {
        hold_front(demand.cost, timing);
    }

    const Cycle left = start + (stores ? timing.busy : 0);
    (stores ? first.stored : first.loaded) = (stores ? second.stored : second.loaded) = left;
    registers_[0] = {};
}

void MicroPipeline::scalar_operation(const isa::MicroRecord& record, Cycle ready, MicroTiming& timing) {
    const MicroForm& form = record.form;
    timing = {ready, ready + 1, 1, Lane::Scalar};
    if (form.code == MicroCode::Barrier) {
        for (unsigned kind = 0; kind < isa::kAccessClasses; ++kind) {
            timing.finished = std::max(timing.finished, ((form.variant >> kind) & 1U) != 0 ? done_[kind] : 0);
        }
        timing.finished += spec_.barrier_cycles;
        for (unsigned kind = 0; kind < isa::kAccessClasses; ++kind) {
            held_until_[kind] = std::max(held_until_[kind], ((form.layout >> kind) & 1U) != 0 ? timing.finished : 0);
        }
    } else if (form.code == MicroCode::ScalarStore) {
        timing.started = std::max(ready, scalar_free_);
        timing.finished = timing.started + spec_.store_latency_cycles;
        scalar_free_ = timing.started + 1;
    } else if (form.code == MicroCode::ScalarLoad) {
        // Scalar accesses keep their order, and the body cannot go on without the value.
        timing.started = std::max(ready, done_[index_of(AccessClass::ScalarStore)]);
        timing.finished = timing.started + spec_.load_latency_cycles;
        advance_to(timing.finished);
        ticks_ = 0;
    }
    within_reach(timing.started);
    horizon_ = std::max(horizon_, timing.started);
    occupy_window(timing.started);
}

void MicroPipeline::schedule(const isa::MicroRecord& record, MicroTiming& timing) {
    const MicroForm& form = record.form;
    const bool free = (form.flags & MicroForm::kFree) != 0 || form.code == MicroCode::Idle;
    const Cycle ready = dispatch(record, !free);
    if (free) {
        timing = {ready, ready};
    } else if (form.code >= MicroCode::Lanewise) {
        execute(demand_of(form), ready, timing);
    } else {
        scalar_operation(record, ready, timing);
    }
    complete(record, timing, true);
}

void MicroPipeline::schedule(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle not_before,
                             MicroTiming& timing) {
    const AccessClass kind = class_of(record.form.code);
    const Cycle ready = std::max({dispatch(record, true), not_before, held_until_[index_of(kind)]});
    if (record.form.code < MicroCode::ScalarLoad) {
        vector_access(record, runs, ready, timing);
    } else {
        scalar_operation(record, ready, timing);
    }
    done_[index_of(kind)] = std::max(done_[index_of(kind)], timing.finished);
    complete(record, timing, !is_store(kind));
}

}  // namespace ascsim::core
