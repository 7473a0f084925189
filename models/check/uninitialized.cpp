#include "models/check/uninitialized.h"

#include "models/check/touch.h"
#include "models/isa/families/scalar.h"
#include "models/isa/reserve.h"

namespace ascsim::check {
namespace {

constexpr std::uint64_t kBlock = 32;

}  // namespace

void Uninitialized::block_began(std::uint32_t core) {
    for (std::size_t space = 0; space < kSpaces; ++space) {
        // The cores that share an SSBuffer start at different times, and an earlier kernel may have prepared it.
        Memory& memory = memories_[core][space];
        memory.fresh = memory.fresh && space == index_of(Space::SSBuffer);
    }
}

Uninitialized::Memory* Uninitialized::memory_of_space(Space space) {
    const int owner = space == Space::GM || space == Space::SPR ? -1 : spec_.owner_of(ticket_->issuer.core, space);
    if (owner < 0) {
        return nullptr;
    }
    Memory& memory = memories_[owner][index_of(memory_of(space))];
    if (!memory.fresh) {
        memory.fresh = true;
        memory.unwritten.reset(spec_.size_of(space), true);
        memory.origins.clear();
    }
    return &memory;
}

Uninitialized::OriginId Uninitialized::origin_of(const Memory& memory, Space space, isa::Interval bytes) {
    const OriginId inherited = bytes.begin / kBlock < memory.origins.size() ? memory.origins[bytes.begin / kBlock] : 0;
    if (inherited != 0 || ticket_->definition->engine == isa::Engine::Transfer || ticket_->pipe() == Pipe::S) {
        return inherited;
    }
    return add_origin(space, bytes, false);
}

Uninitialized::OriginId Uninitialized::add_origin(Space space, isa::Interval bytes, bool overwrote) {
    const auto [entry, added] =
        origin_ids_.try_emplace({ticket_->issuer.source, overwrote}, static_cast<OriginId>(origins_.size()));
    if (added) {
        origins_.push_back({ticket_->issuer,
                            describe_actor(ticket_->definition->name, ticket_->pipe()) +
                                (overwrote ? " overwrites " : " reads ") + describe_bytes(space, bytes),
                            overwrote});
    }
    return entry->second;
}

void Uninitialized::feed(Space to, std::uint64_t to_address, unsigned to_bits, Space from, std::uint64_t from_address,
                         unsigned from_bits, std::uint64_t count) {
    const Memory* memory = memory_of_space(from);
    if (memory == nullptr || from_bits == 0) {
        return;
    }
    memory->unwritten.for_each_stretch(
        {from_address, from_address + ceil_div(count * from_bits, 8)}, [&](isa::Interval bytes) {
            const std::uint64_t first = (bytes.begin - from_address) * 8 / from_bits;
            const std::uint64_t end = std::min(count, ceil_div((bytes.end - from_address) * 8, from_bits));
            // A byte of packed results counts as written if any of its lanes is.
            const Taint taint{to,
                              {to_address + ceil_div(first * to_bits, 8), to_address + end * to_bits / 8},
                              origin_of(*memory, from, bytes)};
            Taint* last = taints_.empty() ? nullptr : &taints_.back();
            if (last != nullptr && last->space == to && last->origin == taint.origin &&
                last->bytes.end == taint.bytes.begin) {
                last->bytes.end = taint.bytes.end;
            } else {
                taints_.push_back(taint);
            }
        });
}

void Uninitialized::spoil(Memory& memory, const Taint& taint) {
    memory.unwritten.assign(taint.bytes, true);
    const std::uint64_t end = ceil_div(std::min(taint.bytes.end, spec_.size_of(taint.space)), kBlock);
    memory.origins.resize(std::max<std::size_t>(memory.origins.size(), end));
    for (std::uint64_t block = taint.bytes.begin / kBlock; block < end; ++block) {
        memory.origins[block] = taint.origin;
    }
}

void Uninitialized::forget(const isa::Ticket& ticket, isa::Interval bytes) {
    ticket_ = &ticket;
    spoil(*memory_of_space(Space::UB), {Space::UB, bytes, 0});
}

void Uninitialized::overwrite_scratch() {
    const isa::Interval scratch = ticket_->description.scratch;
    Memory* memory = scratch.empty() ? nullptr : memory_of_space(Space::UB);
    if (memory == nullptr) {
        return;
    }
    for (std::uint64_t at = memory->unwritten.find(scratch, false); at < scratch.end;) {
        const std::uint64_t end = memory->unwritten.find({at, scratch.end}, true);
        spoil(*memory, {Space::UB, {at, end}, add_origin(Space::UB, scratch, true)});
        at = memory->unwritten.find({end, scratch.end}, false);
    }
}

// For calls whose lanes are not followed: the kernel wrote these bytes, so it is taken to need them.
void Uninitialized::report_overwritten_sources() {
    for (const isa::Access& access : ticket_->description.accesses) {
        if (access.writes() || access.space != Space::UB) {
            continue;
        }
        const Memory& memory = *memory_of_space(Space::UB);
        access.region.for_each_run([&](isa::Interval run) {
            memory.unwritten.for_each_stretch(run, [&](isa::Interval bytes) {
                const std::uint64_t block = bytes.begin / kBlock;
                if (block < memory.origins.size() && origins_[memory.origins[block]].overwrote) {
                    escape(memory.origins[block], "reads " + describe_bytes(Space::UB, bytes));
                }
            });
        });
    }
}

void Uninitialized::follow_moves() {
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
                for (std::uint64_t i = 0; i < s[0].count; ++i) {
                    feed(to.space, to.address + move.to + k * s[2].to + j * s[1].to + i * s[0].to, 8, from.space,
                         from.address + move.from + k * s[2].from + j * s[1].from + i * s[0].from, 8, move.run);
                }
            }
        }
    }
}

// Where lanes are not followed one by one, an operand of which nothing was written still spoils the whole result.
void Uninitialized::follow_whole_operands() {
    const std::vector<isa::Access>& accesses = ticket_->description.accesses;
    for (std::uint8_t operand = 1; operand < isa::kMaxOperands; ++operand) {
        const isa::Access* source = nullptr;
        bool unwritten = true;
        for (const isa::Access& access : accesses) {
            if (access.operand != operand || access.writes()) {
                continue;
            }
            const Memory* memory = memory_of_space(access.space);
            source = &access;
            unwritten = unwritten && memory != nullptr && memory->unwritten.all(access.region.hull());
        }
        if (source == nullptr || !unwritten) {
            continue;
        }
        const OriginId origin = origin_of(*memory_of_space(source->space), source->space, source->region.hull());
        for (const isa::Access& access : accesses) {
            if (access.writes()) {
                access.region.for_each_run([&](isa::Interval run) { taints_.push_back({access.space, run, origin}); });
            }
        }
    }
}

void Uninitialized::escape(OriginId origin, const std::string& how) {
    const isa::Issuer& issuer = origin != 0 ? origins_[origin].issuer : ticket_->issuer;
    for (isa::Fault& known : pending_) {
        if (known.issuer.source == issuer.source) {
            ++known.count;
            return;
        }
    }
    const std::string actor = describe_actor(ticket_->definition->name, ticket_->pipe());
    isa::Fault fault{isa::Rule::Uninitialized,
                     issuer,
                     {},
                     "write those bytes first, for example with Duplicate, or leave them out of the result"};
    if (origins_[origin].overwrote) {
        fault.rule = isa::Rule::Capacity;
        fault.message = origins_[origin].deed + " in the reserve, where the kernel has data that it still needs";
        fault.fix = "keep the kernel's tensors within the first " +
                    std::to_string(isa::usable_bytes(spec_, Space::UB, {})) + " bytes of UB";
        fault.related.push_back({ticket_->issuer.source, actor + " " + how});
    } else if (origin != 0) {
        fault.message = origins_[origin].deed + ", which nothing has written, and its result is used";
        fault.related.push_back({ticket_->issuer.source, actor + " " + how});
    } else {
        fault.message = actor + " " + how + ", but nothing has written its source";
    }
    pending_.push_back(std::move(fault));
}

void Uninitialized::finished(const isa::Ticket& ticket) {
    ticket_ = &ticket;
    const isa::Description& description = ticket.description;
    taints_.clear();
    overwrite_scratch();
    bool reads_unwritten = false;
    for (const isa::Access& access : description.accesses) {
        const Memory* memory = access.writes() ? nullptr : memory_of_space(access.space);
        reads_unwritten = reads_unwritten || (memory != nullptr && memory->unwritten.any(access.region));
    }
    if (reads_unwritten && ticket.pipe() == Pipe::S) {
        const isa::Access& load = description.accesses.front();
        const Memory& memory = *memory_of_space(load.space);
        if (ticket.instruction.opcode != isa::kInspect && memory.unwritten.all(load.region.hull())) {
            escape(origin_of(memory, load.space, load.region.hull()),
                   "reads " + describe_bytes(load.space, load.region.hull()));
        }
    } else if (reads_unwritten && !description.moves.empty()) {
        follow_moves();
    } else if (reads_unwritten) {
        if (ticket.definition->lanes != nullptr) {
            ticket.definition->lanes(ticket.instruction, spec_, *this);
        } else if (ticket.definition->engine == isa::Engine::Vector && description.data_dependent == Space::None) {
            report_overwritten_sources();
        }
        if (ticket.definition->engine == isa::Engine::Cube ||
            (ticket.definition->engine == isa::Engine::Transfer && ticket.definition->lanes == nullptr)) {
            follow_whole_operands();
        }
    }
    for (const isa::Access& access : description.accesses) {
        if (Memory* memory = access.writes() ? memory_of_space(access.space) : nullptr) {
            memory->unwritten.assign(access.region, false);
        }
    }
    bool escaped = false;
    for (const Taint& taint : taints_) {
        if (Memory* memory = taint.bytes.empty() ? nullptr : memory_of_space(taint.space)) {
            spoil(*memory, taint);
        } else if (taint.space == Space::GM && !escaped && !taint.bytes.empty() &&
                   taint.bytes.end - taint.bytes.begin >= std::min(kBlock, description.work.bytes)) {
            // Less than a block is the padding that a copy of whole blocks cannot leave out.
            escaped = true;
            escape(taint.origin, "writes " + describe_bytes(Space::GM, taint.bytes));
        }
    }
}

void Uninitialized::launch_ended(bool raced) {
    for (isa::Fault& fault : pending_) {
        if (!raced) {
            faults_.report(std::move(fault));
        }
    }
    pending_.clear();
}

}  // namespace ascsim::check
