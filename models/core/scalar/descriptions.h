// The descriptions of instructions that have come before. A loop issues the same ones at each turn, and all cores run
// the same kernel, so a chip's cores share them. Plain C++.
#pragma once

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

    // For a flag or a pipe's barrier: a bit for each event ID that has been described, and found valid on such a core.
    std::uint32_t& valid_ids(CoreKind kind, isa::Opcode opcode, Pipe pipe, Pipe to) {
        return valid_ids_[index_of(kind)][opcode][index_of(pipe)][index_of(to)];
    }

private:
    static constexpr unsigned kIndexBits = 8;

    struct Known {
        isa::Instruction instruction;
        isa::Description description;
    };
    struct Entry {
        std::uint64_t hash = 0;  // of the last instruction that fell here
        std::unique_ptr<Known> known;
    };

    const ChipSpec& spec_;
    std::uint32_t valid_ids_[3][isa::kPipeBarrier + 1][kPipes][kPipes] = {};
    std::array<Entry, 1U << kIndexBits> entries_;
};

}  // namespace ascsim::core
