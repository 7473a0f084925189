// The descriptions of instructions that have come before. A loop issues the same ones at each turn, and all cores run
// the same kernel, so a chip's cores share them. Plain C++.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "models/isa/families/sync.h"
#include "models/isa/ticket.h"

namespace ascsim::core {

class Descriptions {
public:
    explicit Descriptions(const ChipSpec& spec) : spec_(spec) {}

    // Fills in the definition and the description, as isa::describe would. False if the opcode is unknown.
    bool describe(isa::Ticket& ticket);

    // The pipe of a flag, a barrier or a lock that has been found valid on such a core, and else none.
    Pipe pipe_of(CoreKind kind, isa::Opcode opcode, isa::SyncParams params) const {
        const std::uint64_t key = key_of(kind, opcode, params);
        const std::uint64_t known = valid_syncs_[slot_of(key)];
        return known >> 8U == key ? static_cast<Pipe>(known & 0xffU) : Pipe::None;
    }
    void learn(CoreKind kind, isa::Opcode opcode, isa::SyncParams params, Pipe pipe) {
        const std::uint64_t key = key_of(kind, opcode, params);
        valid_syncs_[slot_of(key)] = key << 8U | index_of(pipe);
    }

private:
    static constexpr unsigned kIndexBits = 8;
    static constexpr unsigned kSyncBits = 12;

    // 56 bits, never all zero. No valid ID is that wide, so it may as well be cut.
    static std::uint64_t key_of(CoreKind kind, isa::Opcode opcode, isa::SyncParams params) {
        const std::uint64_t id = std::min(static_cast<std::uint32_t>(params.id), 0xffffU);
        return id << 40U | std::uint64_t{params.mode} << 32U | index_of(params.to) << 24U |
               index_of(params.pipe) << 16U | (index_of(kind) + 1) << 8U | opcode;
    }
    static std::size_t slot_of(std::uint64_t key) { return key * 0x9e3779b97f4a7c15ULL >> (64 - kSyncBits); }

    struct Known {
        isa::Instruction instruction;
        isa::Description description;
    };
    struct Entry {
        std::uint64_t hash = 0;  // of the last instruction that fell here
        std::unique_ptr<Known> known;
    };

    void recall(isa::Ticket& ticket);

    const ChipSpec& spec_;
    std::array<std::uint64_t, 1U << kSyncBits> valid_syncs_{};  // a key, and a byte for its pipe
    std::array<Entry, 1U << kIndexBits> entries_;
};

}  // namespace ascsim::core
