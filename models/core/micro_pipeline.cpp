#include "models/core/micro_pipeline.h"

#include <algorithm>
#include <cmath>

#include "models/numerics/lanewise.h"

namespace ascsim::core {
namespace {

using isa::AccessClass;
using isa::MicroCode;
using isa::MicroForm;
using Lane = isa::MicroEvent::Lane;
using numerics::LaneOp;

constexpr std::uint32_t kBlockBytes = 32;
constexpr std::uint32_t kPageBlocks = isa::kRegisterBytes / kBlockBytes;
constexpr std::uint32_t kLongestStep = 32;  // longer reservations are made in steps

unsigned lowest(std::uint64_t bits) { return static_cast<unsigned>(__builtin_ctzll(bits)); }

// How many instructions the compiler makes of a call that the hardware lacks. These are estimates.
std::uint32_t sequence_length(const MicroForm& form) {
    const auto op = static_cast<LaneOp>(form.variant);
    const bool complex = form.type == DataType::Complex32 || form.type == DataType::Complex64;
    if (op == LaneOp::Div && !is_float(form.type)) {
        return bits_of(form.type) == 64 && !complex ? 16 : 8;
    }
    if ((op == LaneOp::Mul || op == LaneOp::MulAdd) && (complex || bits_of(form.type) == 64)) {
        return 3;
    }
    return (op == LaneOp::Log2 || op == LaneOp::Log10 ? 2 : 1) + ((form.flags & MicroForm::kSubnormals) != 0 ? 4 : 0) +
           ((form.flags & MicroForm::kPrecise) != 0 ? 6 : 0);
}

}  // namespace

MicroPipeline::MicroPipeline(const ChipSpec& spec)
    : spec_(spec.vector_function),
      ub_(spec.memory(Space::UB)),
      dispatch_ticks_(ceil_div(kTicks, spec_.dispatch_width)),
      scalar_ticks_(static_cast<Cycle>(std::llround(spec_.scalar_cycles_per_operation * kTicks))),
      banks_of_page_(ceil_div(ub_.size_bytes, isa::kRegisterBytes)),
      window_(spec_.window) {
    for (std::size_t i = 0; i < rates_.size(); ++i) {
        rates_[i] = static_cast<std::uint32_t>(std::ceil(spec.vector.cycles_per_repeat[i]));
    }
    bank_of_block_.resize(banks_of_page_.size() * kPageBlocks);
    for (std::size_t page = 0; page < banks_of_page_.size(); ++page) {
        std::uint64_t groups = 0;
        for (std::size_t block = page * kPageBlocks; block < (page + 1) * kPageBlocks; ++block) {
            const std::uint64_t group = block * kBlockBytes / ub_.row_bytes % ub_.bank_groups;
            const std::uint64_t bank = block * kBlockBytes / ub_.bank_interleave_bytes % ub_.banks_per_group;
            bank_of_block_[block] = static_cast<std::uint8_t>((bank * ub_.bank_groups + group) % 64);
            banks_of_page_[page] |= std::uint64_t{1} << bank_of_block_[block];
            groups |= std::uint64_t{1} << group % 64;
        }
        banks_of_page_[page] = __builtin_popcountll(groups) == kPageBlocks ? banks_of_page_[page] : 0;
    }
}

// Time only grows, so what earlier functions reserved lies in the past.
void MicroPipeline::begin(Cycle now) {
    front_ = now * kTicks;
    bank_stalls_ = 0;
    registers_.assign(1, {});
    std::fill(std::begin(done_), std::end(done_), 0);
    std::fill(std::begin(held_until_), std::end(held_until_), 0);
}

inline MicroPipeline::Page& MicroPipeline::page(Cycle number) {
    Page& found = pages_[number % pages_.size()];
    if (found.number != number) {
        found = {number};
    }
    return found;
}

// A bit for each cycle from which the resource is free for `cycles`.
inline std::uint64_t MicroPipeline::View::openings(unsigned resource, std::uint32_t cycles) const {
    std::uint64_t free = ~(low.busy[resource] >> shift | high.busy[resource] << 1U << (63 - shift));
    for (std::uint32_t i = 1; i < cycles; ++i) {
        free &= free >> 1U;
    }
    return free;
}

inline void MicroPipeline::View::reserve(unsigned resource, unsigned offset, std::uint32_t cycles) const {
    const std::uint64_t bits = ((std::uint64_t{1} << cycles) - 1) << offset;
    low.busy[resource] |= bits << shift;
    high.busy[resource] |= bits >> 1U >> (63 - shift);
}

inline MicroPipeline::Cost MicroPipeline::lanewise_cost(const MicroForm& form) const {
    const auto rate = [&](VectorClass kind) { return rates_[index_of(kind)]; };
    const bool narrow = bits_of(form.type) == 16;
    // Integer arithmetic passes through its port twice.
    const std::uint32_t arithmetic = rate(VectorClass::Simple) * (is_float(form.type) ? 1 : 2);
    Cost cost{rate(VectorClass::Simple), 0, spec_.simple_latency_cycles};
    switch (static_cast<LaneOp>(form.variant)) {
        case LaneOp::Add:
        case LaneOp::Sub:
        case LaneOp::Abs:
        case LaneOp::Neg:
        case LaneOp::AbsSub:
            cost.port_cycles = arithmetic;
            return cost;
        case LaneOp::Mul:
        case LaneOp::LeakyRelu:
            cost = {arithmetic, 0, spec_.multiply_latency_cycles};
            break;
        case LaneOp::MulAdd:
            cost = {rate(VectorClass::Fused) * (is_float(form.type) ? 1 : 2), 0, spec_.multiply_latency_cycles};
            break;
        case LaneOp::Div:
            cost = {1, rate(narrow ? VectorClass::Divide16 : VectorClass::Divide32), 0};
            break;
        case LaneOp::Exp:
        case LaneOp::ExpSub:
        case LaneOp::Ln:
        case LaneOp::Log2:
        case LaneOp::Log10:
        case LaneOp::Sqrt:
            cost = {1, rate(narrow ? VectorClass::Transcendental16 : VectorClass::Transcendental32), 0};
            break;
        default:
            return cost;
    }
    if (cost.special_cycles != 0) {
        // Twice the lanes take twice as long to go in.
        cost.latency = spec_.transcendental_latency_cycles + (narrow ? cost.special_cycles / 2 : 0);
    }
    const std::uint32_t more = sequence_length(form) - 1;
    cost.port_cycles += more * arithmetic;
    cost.latency +=
        more * (spec_.simple_latency_cycles - std::min(spec_.forwarding_cycles, spec_.simple_latency_cycles));
    return cost;
}

inline MicroPipeline::Cost MicroPipeline::cost_of(const MicroForm& form) const {
    const auto rate = [&](VectorClass kind) { return rates_[index_of(kind)]; };
    const std::uint32_t simple = rate(VectorClass::Simple);
    const Cycle latency = spec_.simple_latency_cycles;
    switch (form.code) {
        case MicroCode::Lanewise:
            return lanewise_cost(form);
        case MicroCode::Carry:
        case MicroCode::MultiplyLong:
        case MicroCode::Truncate:
            return {2 * simple, 0, spec_.multiply_latency_cycles};
        case MicroCode::Cast: {
            const auto plain = [](DataType type) { return is_float(type) && bits_of(type) >= 16; };
            return {rate(VectorClass::Cast) * (plain(form.type) && plain(form.source_type) ? 1 : 2), 0, latency};
        }
        case MicroCode::MulsCast:
            return {rate(VectorClass::Cast), 0, spec_.multiply_latency_cycles};
        case MicroCode::ExpSub:
        case MicroCode::Modulus:
            return {1, rate(VectorClass::Transcendental32), spec_.transcendental_latency_cycles};
        case MicroCode::Reduce:
        case MicroCode::ReduceBlocks:
            return {simple, 0,
                    static_cast<LaneOp>(form.variant) == LaneOp::Add ? spec_.reduce_latency_cycles
                                                                     : spec_.transcendental_latency_cycles,
                    true};
        case MicroCode::Squeeze:
        case MicroCode::Unsqueeze:
            return {rate(VectorClass::Compress), 0, latency + rate(VectorClass::Compress), true};
        case MicroCode::Permute:
        case MicroCode::Histogram:
        case MicroCode::MaskFromRegister:
            return {4 * simple, 0, latency + Cycle{4} * simple, true};
        case MicroCode::ReducePairs:
        case MicroCode::Interleave:
        case MicroCode::Deinterleave:
        case MicroCode::Pack:
        case MicroCode::Unpack:
            return {simple, 0, latency, true};
        default:
            return {simple, 0, latency, form.code >= MicroCode::MaskInterleave};
    }
}

// A bank serves one row a cycle, and a group as many as it has ports.
inline MicroPipeline::BankUse MicroPipeline::bank_use(isa::MicroRuns runs, bool writes) const {
    if (runs.count == 1 && runs.first->bytes == isa::kRegisterBytes && runs.first->address % isa::kRegisterBytes == 0) {
        if (const std::uint64_t banks = banks_of_page_[runs.first->address / isa::kRegisterBytes]; banks != 0) {
            return {banks};
        }
    }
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

// Takes the entry that is free first. std::pop_heap and push_heap would walk the heap twice.
inline void MicroPipeline::occupy_window(Cycle until) {
    Cycle* heap = window_.data();
    const std::size_t size = window_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; hole = child, child = 2 * child + 1) {
        child += child + 1 < size && heap[child + 1] < heap[child] ? 1 : 0;
        if (heap[child] >= until) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = until;
}

inline MicroTiming MicroPipeline::place_execute(Cycle ready, const Cost& cost) {
    const std::uint32_t cycles = std::min(cost.port_cycles, kLongestStep);
    const std::uint32_t special = std::min(cost.special_cycles, kLongestStep);
    for (;; ready += 64 - kLongestStep) {
        const View ahead = view(ready);
        unsigned offset = 64;
        unsigned port = 0;
        // Ties go to the last port, which leaves the first to what can run nowhere else.
        for (auto p = static_cast<unsigned>(cost.single ? 1 : spec_.execute_ports); p-- > 0 && offset != 0;) {
            const std::uint64_t free = ahead.openings(kExecute + p, cycles) &
                                       (special == 0 ? UINT64_MAX : ahead.openings(kSpecial + p, special));
            if (free != 0 && lowest(free) < offset) {
                offset = lowest(free);
                port = p;
            }
        }
        if (offset > 64 - kLongestStep) {
            continue;
        }
        ahead.reserve(kExecute + port, offset, cycles);
        if (special != 0) {
            ahead.reserve(kSpecial + port, offset, special);
        }
        return {ready + offset, ready + offset + cost.latency, cycles, Lane::Execute, static_cast<std::uint8_t>(port)};
    }
}

inline MicroTiming MicroPipeline::place_access(Cycle ready, bool stores, const Cost& cost, BankUse use) {
    const std::uint32_t cycles = std::min(cost.port_cycles, kLongestStep);
    const unsigned first = stores ? kStore : kLoad;
    const auto ports = static_cast<unsigned>(stores ? spec_.store_ports : cost.single ? 1 : spec_.load_ports);
    const auto ways = static_cast<unsigned>(std::min<std::uint64_t>(ub_.group_ports, kPorts));
    for (;; ready += 64 - kLongestStep) {
        const View ahead = view(ready);
        std::uint64_t on_port[kPorts];
        std::uint64_t on_way[kPorts];
        std::uint64_t any_port = 0;
        std::uint64_t any_way = 0;
        for (unsigned p = 0; p < ports; ++p) {
            any_port |= on_port[p] = ahead.openings(first + p, cycles);
        }
        for (unsigned w = 0; w < ways; ++w) {
            any_way |= on_way[w] = ahead.openings(kMemory + w, cycles);
        }
        const std::uint64_t candidates = any_port & any_way & UINT64_MAX >> kLongestStep;
        for (std::uint64_t rest = candidates; rest != 0; rest &= rest - 1) {
            const unsigned offset = lowest(rest);
            std::uint64_t taken = 0;
            for (std::uint32_t i = 0; i < cycles; ++i) {
                taken |= ahead.banks(offset + i);
            }
            if ((taken & use.banks) != 0) {
                continue;
            }
            const auto first_open = [&](const std::uint64_t* openings) {
                unsigned index = 0;
                while (((openings[index] >> offset) & 1U) == 0) {
                    ++index;
                }
                return index;
            };
            const unsigned port = first_open(on_port);
            ahead.reserve(first + port, offset, cycles);
            ahead.reserve(kMemory + first_open(on_way), offset, cycles);
            for (std::uint32_t i = 0; i < cycles; ++i) {
                ahead.banks(offset + i) |= use.banks;
            }
            bank_stalls_ += rest != candidates ? 1 : 0;
            return {ready + offset, ready + offset + cycles - 1 + cost.latency, cycles,
                    stores ? Lane::Store : Lane::Load, static_cast<std::uint8_t>(port)};
        }
    }
}

namespace {

// Reserves what is longer than one step piece by piece.
template <typename Cost, typename Place>
MicroTiming in_steps(Cycle ready, Cost cost, Place place) {
    MicroTiming whole = place(ready, cost);
    while (std::max(cost.port_cycles, cost.special_cycles) > kLongestStep) {
        cost.port_cycles = std::max(cost.port_cycles, kLongestStep + 1) - kLongestStep;
        cost.special_cycles = std::max(cost.special_cycles, kLongestStep) - kLongestStep;
        const MicroTiming rest = place(ready = std::max(ready, whole.started) + kLongestStep, cost);
        whole.finished = rest.finished;
        whole.busy = static_cast<std::uint32_t>(rest.started + rest.busy - whole.started);
    }
    return whole;
}

}  // namespace

inline MicroTiming MicroPipeline::vector_access(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle ready) {
    const MicroForm& form = record.form;
    const bool stores = class_of(form.code) == AccessClass::VectorStore;
    const isa::MovedRegisters moved = moved_registers(record);
    RegisterTimes& first = registers_[moved.first];
    RegisterTimes& second = registers_[moved.second];
    ready = std::max({ready, first.loaded, second.loaded, stores ? std::max(first.stored, second.stored) : 0});

    Cost cost{1, 0, stores ? spec_.store_latency_cycles : spec_.load_latency_cycles};
    if (form.code == MicroCode::Gather || form.code == MicroCode::Scatter) {
        cost.port_cycles = rates_[index_of(VectorClass::Gather32)];
    } else if (form.code == MicroCode::GatherBlocks || form.code == MicroCode::LoadBlocks ||
               form.code == MicroCode::StoreBlocks) {
        cost.port_cycles = rates_[index_of(VectorClass::GatherBlocks)];
    }
    cost.single = cost.port_cycles > 1 || (runs.count != 0 && runs.first->bytes > isa::kRegisterBytes);
    const BankUse use = bank_use(runs, stores);
    bank_stalls_ += std::max(use.cycles, cost.port_cycles) - cost.port_cycles;
    cost.port_cycles = std::max(cost.port_cycles, use.cycles);
    const MicroTiming timing =
        in_steps(ready, cost, [&](Cycle from, const Cost& part) { return place_access(from, stores, part, use); });

    (stores ? first.stored : first.loaded) = timing.started + (stores ? timing.busy : 0);
    (stores ? second.stored : second.loaded) = stores ? first.stored : first.loaded;
    return timing;
}

MicroTiming MicroPipeline::scalar_operation(const isa::MicroRecord& record, Cycle ready) {
    const MicroForm& form = record.form;
    MicroTiming timing{ready, ready + 1, 1, Lane::Scalar};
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
        front_ = timing.finished * kTicks;
    }
    return timing;
}

MicroTiming MicroPipeline::schedule(const isa::MicroRecord& record, isa::MicroRuns runs, Cycle not_before) {
    const MicroForm& form = record.form;
    if (record.registers >= registers_.size()) {
        registers_.resize(record.registers + 1U);
    }
    const bool free = (form.flags & MicroForm::kFree) != 0 || form.code == MicroCode::Idle;
    const bool executes = !free && form.code >= MicroCode::Lanewise;
    front_ += std::max(free ? 0 : dispatch_ticks_, record.scalar_operations * scalar_ticks_);
    front_ = std::max(front_, free ? 0 : window_[0] * kTicks);
    const Cycle ready = std::max({front(), registers_[record.sources[0]].ready, registers_[record.sources[1]].ready,
                                  registers_[record.sources[2]].ready, registers_[record.mask].ready,
                                  registers_[(form.flags & MicroForm::kMerge) != 0 ? record.results[0] : 0].ready});
    const AccessClass kind = class_of(form.code);
    MicroTiming timing{ready, ready};
    if (executes) {
        timing =
            in_steps(ready, cost_of(form), [&](Cycle from, const Cost& part) { return place_execute(from, part); });
    } else if (kind != AccessClass::None) {
        const Cycle allowed = std::max({ready, not_before, held_until_[index_of(kind)]});
        timing = form.code < MicroCode::ScalarLoad ? vector_access(record, runs, allowed)
                                                   : scalar_operation(record, allowed);
        done_[index_of(kind)] = std::max(done_[index_of(kind)], timing.finished);
    } else if (!free) {
        timing = scalar_operation(record, ready);
    }

    // A store's only result is its unaligned-access register, which the next store can use at once.
    const Cycle released = timing.started + timing.busy;
    const Cycle forwarded =
        isa::is_store(kind) ? released
                            : std::max(released + spec_.forwarding_cycles, timing.finished) - spec_.forwarding_cycles;
    registers_[record.results[0]].ready = registers_[record.results[1]].ready = forwarded;
    registers_[0] = {};
    end_ = std::max(end_, timing.finished);
    if (!free && timing.started > front()) {
        occupy_window(timing.started);
    }
    return timing;
}

}  // namespace ascsim::core
