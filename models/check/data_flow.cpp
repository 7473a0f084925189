#include "models/check/data_flow.h"

#include "models/check/touch.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/scalar.h"

namespace ascsim::check {
namespace {

using isa::AccessKind;
using isa::kBlockBytes;

// The first labelled bytes of a region.
std::pair<isa::Interval, Label> first_stretch(const ShadowMemory& memory, const isa::Region& region) {
    std::pair<isa::Interval, Label> first{{}, kClean};
    region.for_each_run([&](isa::Interval run) {
        if (first.second == kClean) {
            memory.for_each_stretch(run, [&](isa::Interval bytes, Label label) {
                first = first.second == kClean ? std::pair(bytes, label) : first;
            });
        }
    });
    return first;
}

}  // namespace

DataFlow::DataFlow(const ChipSpec& spec, FlowPolicy& policy)
    : spec_(spec),
      policy_(policy),
      cautious_(policy.is_cautious()),
      owners_(owners_of_memories(spec)),
      local_(spec.core_count()),
      registers_(spec.core_count()) {}

ShadowMemory* DataFlow::memory(std::uint32_t core, Space space) {
    const int owner = space == Space::None ? -1 : owners_[core][index_of(space)];
    if (owner < 0) {
        return space == Space::GM ? &gm_ : nullptr;
    }
    Local& local = local_[owner][index_of(memory_of(space))];
    if (!local.ready) {
        local.ready = true;
        local.shadow.reset(spec_.size_of(space), policy_.initial(memory_of(space)));
    }
    return &local.shadow;
}

void DataFlow::block_began(std::uint32_t core) {
    for (std::size_t space = 0; space < kSpaces; ++space) {
        // The cores that share an SSBuffer start at different times, and an earlier kernel may have prepared it.
        local_[core][space].ready &= space == index_of(Space::SSBuffer);
    }
}

void DataFlow::move_into(DataFlow& other) {
    for (std::uint32_t core = 0; core < local_.size(); ++core) {
        for (std::size_t index = 0; index < kSpaces; ++index) {
            const auto space = static_cast<Space>(index);
            if (Local& local = local_[core][index]; local.ready) {
                local.ready = false;
                local.shadow.for_each_stretch({0, spec_.size_of(space)}, [&](isa::Interval bytes, Label label) {
                    other.memory(core, space)->assign(bytes, label);
                });
            }
        }
    }
}

void DataFlow::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    std::unique_ptr<RegisterFlow>& registers = registers_[function.issuer.core];
    if (!registers) {
        registers = std::make_unique<RegisterFlow>(policy_);
    }
    if (!registers->is_in(function.issuer)) {
        registers->begin(function.issuer, *memory(function.issuer.core, Space::UB));
    }
    registers->follow(trace);
}

Use DataFlow::use_of(Space space, isa::Interval bytes) const {
    return {ticket_->issuer, ticket_->definition->name, ticket_->pipe(), space, bytes};
}

const ShadowMemory* DataFlow::mapped_source(Space space, isa::Interval bytes) {
    bool labelled = false;
    for (Source& source : sources_) {
        if (source.access->space == space && source.access->region.hull().overlaps(bytes)) {
            labelled = source.mapped = true;
        }
    }
    return labelled ? memory(ticket_->issuer.core, space) : nullptr;
}

bool DataFlow::follows(Space space, isa::Interval bytes) {
    const ShadowMemory* source = mapped_source(space, bytes);
    return source != nullptr && source->any(bytes);
}

const std::uint8_t* DataFlow::data(Space space, isa::Interval bytes) {
    const std::uintptr_t base = memories_ != nullptr ? memories_->look_at(space) : 0;
    return base == 0 || bytes.end > spec_.size_of(space) ? nullptr
                                                         : reinterpret_cast<const std::uint8_t*>(base + bytes.begin);
}

void DataFlow::add_result(const Result& result) {
    Result* last = results_.empty() ? nullptr : &results_.back();
    if (last != nullptr && last->bytes.end == result.bytes.begin && last->space == result.space &&
        last->label == result.label && last->padding == result.padding) {
        last->bytes.end = result.bytes.end;
    } else if (!result.bytes.empty()) {
        results_.push_back(result);
    }
}

void DataFlow::feed(Space to, std::uint64_t to_address, unsigned to_bits, Space from, std::uint64_t from_address,
                    unsigned from_bits, std::uint64_t count) {
    const isa::Interval all{from_address, from_address + ceil_div(count * from_bits, 8)};
    const ShadowMemory* source = mapped_source(from, all);
    if (source == nullptr) {
        return;
    }
    const bool computes =
        ticket_->definition->engine != isa::Engine::Transfer && ticket_->instruction.opcode != isa::kVectorCopy;
    source->for_each_stretch(all, [&](isa::Interval bytes, Label label) {
        const std::uint64_t first = (bytes.begin - from_address) * 8 / from_bits * to_bits;
        const std::uint64_t end = std::min(count, ceil_div((bytes.end - from_address) * 8, from_bits)) * to_bits;
        // A byte of packed results may have lanes of both kinds.
        const isa::Interval offsets =
            cautious_ ? isa::Interval{first / 8, ceil_div(end, 8)} : isa::Interval{ceil_div(first, 8), end / 8};
        add_result({to,
                    {to_address + offsets.begin, to_address + offsets.end},
                    computes ? policy_.computed(use_of(from, bytes), label) : label,
                    false});
    });
}

void DataFlow::copy(Space to, std::uint64_t to_address, Space from, std::uint64_t from_address, std::uint64_t bytes) {
    const isa::Interval all{from_address, from_address + bytes};
    if (const ShadowMemory* source = mapped_source(from, all)) {
        source->for_each_stretch(all, [&](isa::Interval stretch, Label label) {
            // A copy moves whole blocks, so it cannot leave out the rest of one in which a row's data ends.
            const std::uint64_t block = stretch.begin - (stretch.begin - from_address) % kBlockBytes;
            const std::uint64_t block_end = std::min(all.end, block + kBlockBytes);
            const bool pads =
                to == Space::GM && !source->all({block, stretch.begin}) && source->all({stretch.begin, block_end});
            const std::uint64_t split = pads ? std::min(stretch.end, block_end) : stretch.begin;
            const std::uint64_t shift = to_address - from_address;
            add_result({to, {stretch.begin + shift, split + shift}, label, true});
            add_result({to, {split + shift, stretch.end + shift}, label, false});
        });
    }
}

void DataFlow::follow_load() {
    const isa::Opcode opcode = ticket_->instruction.opcode;
    if (opcode == isa::kInspect) {
        return;
    }
    const isa::Access& load = *sources_.front().access;
    const ShadowMemory& source = *memory(ticket_->issuer.core, load.space);
    // An exchange is mostly a store, and a library's own handshake may expect to find anything.
    const bool may_be_unused =
        opcode == isa::kAtomicExchange || (ticket_->instruction.operands[0].flags & isa::Operand::kAnyValue) != 0;
    const bool whole = !may_be_unused && source.all(load.region.hull());
    source.for_each_stretch(load.region.hull(), [&](isa::Interval /*bytes*/, Label label) {
        policy_.loaded(use_of(load.space, load.region.hull()), label, whole);
    });
}

void DataFlow::follow_moves() {
    const isa::Operand* operands = ticket_->instruction.operands;
    for (const isa::Move& move : ticket_->description.moves) {
        if (move.source == isa::Move::kFill) {
            continue;
        }
        const isa::Operand& to = operands[move.destination];
        const isa::Operand& from = operands[move.source];
        const isa::Move::Step* s = move.steps;
        for (std::uint64_t k = 0; k < s[2].count; ++k) {
            for (std::uint64_t j = 0; j < s[1].count; ++j) {
                const std::uint64_t target = to.address + move.to + k * s[2].to + j * s[1].to;
                const std::uint64_t source = from.address + move.from + k * s[2].from + j * s[1].from;
                if (s[0].count > 1 &&
                    !follows(from.space, {source, source + (s[0].count - 1) * s[0].from + move.run})) {
                    continue;
                }
                for (std::uint64_t i = 0; i < s[0].count; ++i) {
                    copy(to.space, target + i * s[0].to, from.space, source + i * s[0].from, move.run);
                }
            }
        }
    }
}

void DataFlow::follow_unmapped(const isa::Access& source) {
    const std::vector<isa::Access>& accesses = ticket_->description.accesses;
    const ShadowMemory& shadow = *memory(ticket_->issuer.core, source.space);
    const auto is_partly_clean = [&](const isa::Access& access) {
        return access.operand == source.operand && access.space == source.space && !access.writes() &&
               !shadow.all(access.region.hull());
    };
    if (!cautious_ && std::any_of(accesses.begin(), accesses.end(), is_partly_clean)) {
        return;
    }
    const auto [bytes, found] = first_stretch(shadow, source.region);
    const bool only_moves = ticket_->definition->engine == isa::Engine::Transfer && source.operand == 1;
    const Label label = only_moves ? found : policy_.computed(use_of(source.space, bytes), found);
    for (const isa::Access& access : accesses) {
        if (access.writes() && (cautious_ || access.space != Space::SPR)) {
            access.region.for_each_run([&](isa::Interval run) { add_result({access.space, run, label, false}); });
        }
    }
}

// Reductions and the like also leave their result in a special register.
void DataFlow::follow_into_registers() {
    for (const isa::Access& access : ticket_->description.accesses) {
        if (access.space == Space::SPR && access.writes() && access.operand != 0 && cautious_ && !results_.empty()) {
            add_result({Space::SPR, access.region.hull(), results_.back().label, false});
        }
    }
}

void DataFlow::read_sources(const isa::Ticket& ticket, const isa::Memories* memories) {
    ticket_ = &ticket;
    memories_ = memories;
    sources_.clear();
    results_.clear();
    const std::unique_ptr<RegisterFlow>& registers = registers_[ticket.issuer.core];
    followed_inside_ = registers && registers->is_in(ticket.issuer);
    // ThreadFlow has followed a SIMT function's never-written bytes.
    const std::vector<isa::Access>& all = ticket.description.accesses;
    followed_inside_ |= !cautious_ && !all.empty() && (all.back().flags & isa::Access::kOfThreads) != 0;
    if (followed_inside_) {
        return;
    }
    const bool scalar = ticket.pipe() == Pipe::S;
    for (const isa::Access& access : ticket.description.accesses) {
        const bool reads = access.kind == AccessKind::Read || (scalar && access.kind == AccessKind::Atomic);
        const ShadowMemory* source = reads ? memory(ticket.issuer.core, access.space) : nullptr;
        if (source != nullptr && source->any(access.region)) {
            sources_.push_back({&access, false});
        }
    }
    if (sources_.empty()) {
        return;
    }
    if (scalar) {
        follow_load();
        return;
    }
    if (!ticket.description.moves.empty()) {
        follow_moves();
        return;
    }
    if (ticket.definition->lanes != nullptr) {
        ticket.definition->lanes(ticket.instruction, spec_, *this);
        follow_into_registers();
    }
    // One is enough, since it labels all results.
    const std::size_t mapped = results_.size();
    for (auto source = sources_.begin(); source != sources_.end() && results_.size() == mapped; ++source) {
        if (!source->mapped) {
            follow_unmapped(*source->access);
        }
    }
}

void DataFlow::write_results() {
    if (followed_inside_) {
        return;
    }
    const std::uint32_t core = ticket_->issuer.core;
    bool accumulates = false;
    for (const isa::Access& access : ticket_->description.accesses) {
        ShadowMemory* target = access.writes() ? memory(core, access.space) : nullptr;
        if (target != nullptr && access.kind == AccessKind::Atomic && ticket_->pipe() != Pipe::S) {
            accumulates = true;
            // What memory held goes into the sum.
            if (target->any(access.region.hull())) {
                access.region.for_each_run([&](isa::Interval run) {
                    target->for_each_stretch(
                        run, [&](isa::Interval bytes, Label label) { add_result({Space::GM, bytes, label, false}); });
                });
            }
        } else if (target != nullptr) {
            target->assign(access.region, kClean);
        }
    }
    for (const Result& result : results_) {
        Label label = result.label;
        if (result.space == Space::GM) {
            const Use use = use_of(Space::GM, result.bytes);
            label = policy_.stored(use, accumulates ? policy_.computed(use, label) : label, result.padding);
        }
        if (ShadowMemory* target = memory(core, result.space)) {
            target->assign(result.bytes, label);
        }
    }
}

}  // namespace ascsim::check
