// Sorting by descending score. A record is a score with its index, or on older products a region proposal.
#pragma once

#include "models/isa/families/special.h"

namespace ascsim::isa {

enum SortOpcode : Opcode {
    kSort32 = first_opcode(Family::Sort),
    kMergeSort,    // of the lists in operands 1 to 4
    kMergeCounts,  // what that merge takes from each list, into the register that is operand 0
    kSortProposals,
    kMergeProposals,
    kMergeProposalCounts,
    kProposalConcat,
    kProposalExtract,
};

struct SortFields {
    std::uint16_t lengths[4] = {};
    std::int32_t repeats = 0;
    std::int32_t field = 0;   // of a proposal
    std::uint16_t valid = 0;  // a bit per list
    bool suspend = false;     // stop when a list runs out

    constexpr unsigned lists() const { return valid == 3 ? 2 : valid == 7 ? 3 : 4; }
    constexpr std::uint64_t total() const {
        return std::uint64_t{lengths[0]} + lengths[1] + (lists() > 2 ? lengths[2] : 0) + (lists() > 3 ? lengths[3] : 0);
    }
};

constexpr std::uint32_t kProposalFields = 8;
constexpr std::uint32_t kScoreField = 4;

constexpr bool has_proposals(Opcode opcode) { return opcode >= kSortProposals; }
constexpr std::uint64_t record_bytes(Opcode opcode, DataType type) {
    return has_proposals(opcode) ? bytes_of(type, kProposalFields) : 8;
}

// A merge repeats only over four equal lists that lie side by side; otherwise it runs once.
constexpr std::uint64_t merge_repeats(const Instruction& in, const SortFields& fields) {
    const std::uint64_t bytes = fields.lengths[0] * record_bytes(in.opcode, in.operands[1].type);
    bool regular = fields.valid == 15 && !fields.suspend;
    for (unsigned list = 1; list < 4; ++list) {
        regular = regular && fields.lengths[list] == fields.lengths[0] &&
                  in.operands[list + 1].address == in.operands[list].address + bytes;
    }
    return regular || fields.repeats == 0 ? fields.repeats : 1;
}

}  // namespace ascsim::isa
