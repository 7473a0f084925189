#include "models/cosim/rtl_memory.h"

#include <algorithm>

#include "models/isa/families/vector_params.h"

namespace ascsim::cosim {

MemoryRig& RtlMemory::rig() {
    if (rig_ == nullptr) {
        const auto made = std::make_shared<MemoryRig>(replacement_.plugin, environment_.spec, replacement_.block.memory,
                                                      replacement_.settings, replacement_.lockstep,
                                                      replacement_.add_instance(core_, environment_.spec));
        replacement_.rigs.push_back(made);
        rig_ = made.get();
    }
    return *rig_;
}

void RtlMemory::started(const isa::Ticket& ticket) {
    const std::uint32_t group = environment_.spec.cores_per_group();
    if (ticket.issuer.core / group == core_ / group) {
        running_.push_back(&ticket);
        last_issuer_ = ticket.issuer.core == core_ ? ticket.issuer : last_issuer_;
    }
}

void RtlMemory::finished(const isa::Ticket& ticket) {
    running_.erase(std::remove(running_.begin(), running_.end(), &ticket), running_.end());
}

const isa::Ticket* RtlMemory::user_of(const memory::Burst::Request& request, bool writes) const {
    const auto matches = [&](const isa::Access& access) {
        return access.space == request.space && (access.writes() || !writes) &&
               isa::find_overlap(access.region, request.region);
    };
    const auto found = std::find_if(running_.rbegin(), running_.rend(), [&](const isa::Ticket* ticket) {
        const auto& accesses = ticket->description.accesses;
        return ticket->issuer.core == request.core && std::any_of(accesses.begin(), accesses.end(), matches);
    });
    return found != running_.rend() ? *found : nullptr;
}

// A repeat's writes come together with the reads of a later repeat. Reads of one block merge.
void RtlMemory::add_streams(const memory::VectorOperands& operands) {
    const MemorySpec& memory = environment_.spec.memory(replacement_.block.memory);
    std::vector<std::uint64_t> blocks;
    for (std::uint64_t repeat = 0; repeat < operands.repeats; ++repeat) {
        for (const bool writes : {false, true}) {
            const std::uint64_t at = writes ? repeat : (repeat + memory.write_lag_repeats) % operands.repeats;
            blocks.clear();
            for (const isa::Stream& stream : *operands.streams) {
                for (std::uint64_t block = 0; stream.writes == writes && block < 8; ++block) {
                    const std::uint64_t address = stream.base + at * stream.repeat_stride + block * stream.block_stride;
                    if (((stream.blocks >> block) & 1U) != 0 && address + isa::kBlockBytes <= memory.size_bytes &&
                        std::find(blocks.begin(), blocks.end(), address) == blocks.end()) {
                        rig_->add(writes, blocks.emplace_back(address), isa::kBlockBytes, nullptr);
                    }
                }
            }
        }
        rig_->end_group();
    }
}

void RtlMemory::remember(const isa::Region& region, bool writes, const std::uint8_t* bytes, Cycle cycle) {
    capi::Record record{capi::encode({}),
                        std::string(writes ? "a write" : "a read") + " in cycle " + std::to_string(cycle)};
    region.for_each_run([&](isa::Interval run) {
        const std::uint8_t* first = bytes + (run.begin - region.base());
        (writes ? record.inputs : record.outputs)
            .push_back({replacement_.block.memory, run.begin, {first, first + (run.end - run.begin)}});
    });
    replacement_.history.add(core_, std::move(record));
}

Cycle RtlMemory::pass(Cycle start) {
    const Cycle cycles = rig_->pass(start);
    replacement_.clocked_cycles += cycles;
    return cycles;
}

Cycle RtlMemory::serve(const memory::Burst::Request& request, bool writes, std::uint8_t* bytes, Cycle start) {
    const isa::Region& region = request.region;
    if (environment_.faults.stopped() || region.bytes() == 0) {
        return 0;
    }
    try {
        MemoryRig& memory = rig();
        Cycle cycles = 0;
        if (bytes != nullptr || request.is<memory::Transfer>()) {
            if (bytes != nullptr && replacement_.lockstep) {
                remember(region, writes, bytes, start);
            }
            region.for_each_run([&](isa::Interval run) {
                memory.add(writes, run.begin, run.end - run.begin,
                           bytes != nullptr ? bytes + (run.begin - region.base()) : nullptr);
            });
            cycles = pass(start);
            replacement_.rtl_commands[writes ? "write" : "read"] += bytes != nullptr ? 1 : 0;
        }
        if (const auto* operands = request.as<memory::VectorOperands>()) {
            add_streams(*operands);
            cycles = pass(start);
        }
        return cycles;
    } catch (const Violation& violation) {
        const isa::Ticket* user = user_of(request, writes);
        replacement_.report(environment_, core_, violation, start, user != nullptr ? user->issuer : last_issuer_,
                            user != nullptr ? user->definition->name : "an access after this call");
        return 0;
    }
}

}  // namespace ascsim::cosim
