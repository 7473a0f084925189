#include "models/isa/families/sort.h"

#include <numeric>
#include <vector>

#include "models/execute/repeat.h"

namespace ascsim::execute {
namespace {

// An integer that orders scores as numbers, with NaN beyond Inf of its sign.
std::int64_t rank_of(const std::uint8_t* score, DataType type) {
    const auto bits = static_cast<std::int64_t>(numerics::load_element(score, type, 0));
    const std::int64_t sign = std::int64_t{1} << (bits_of(type) - 1);
    return bits >= sign ? sign - bits : bits;
}

std::uint64_t score_offset(const isa::Instruction& in) {
    return isa::has_proposals(in.opcode) ? bytes_of(in.operands[1].type, isa::kScoreField) : 0;
}

void run_sort(const Context& context, const isa::SortFields& fields) {
    const isa::Instruction& in = context.instruction;
    const DataType type = in.operands[1].type;
    const std::uint64_t record = isa::record_bytes(in.opcode, type);
    const std::size_t group = in.opcode == isa::kSort32 ? 32 : 16;
    for (std::uint64_t first = 0; first < fields.repeats * group; first += group) {
        std::uint8_t records[2 * isa::kRepeatBytes] = {};
        std::int64_t ranks[32];
        for (std::size_t i = 0; i < group; ++i) {
            std::uint8_t* place = records + i * record;
            if (in.opcode == isa::kSort32) {
                std::memcpy(place, context.start_of(1) + bytes_of(type, first + i), bytes_of(type));
                std::memcpy(place + 4, context.start_of(2) + 4 * (first + i), 4);
            } else {
                std::memcpy(place, context.start_of(1) + (first + i) * record, record);
            }
            ranks[i] = rank_of(place + score_offset(in), type);
        }
        std::size_t order[32];
        std::iota(order, order + group, 0);
        std::sort(order, order + group,
                  [&](std::size_t a, std::size_t b) { return ranks[a] != ranks[b] ? ranks[a] > ranks[b] : a < b; });
        for (std::size_t i = 0; i < group; ++i) {
            std::memcpy(context.start_of(0) + (first + i) * record, records + order[i] * record, record);
        }
    }
}

// Appends one merge's records, and counts what it takes from each list. Ties go to the earlier list.
void merge(const Context& context, const isa::SortFields& fields, std::uint64_t offset, std::uint16_t* taken,
           std::vector<std::uint8_t>& merged) {
    const isa::Instruction& in = context.instruction;
    const DataType type = in.operands[1].type;
    const std::uint64_t record = isa::record_bytes(in.opcode, type);
    for (std::uint64_t left = fields.total(); left != 0; --left) {
        const std::uint8_t* best = nullptr;
        std::int64_t best_rank = 0;
        unsigned best_list = 0;
        for (unsigned list = 0; list < fields.lists(); ++list) {
            if (taken[list] == fields.lengths[list]) {
                if (fields.suspend) {
                    return;
                }
                continue;
            }
            const std::uint8_t* head = context.start_of(list + 1) + offset + taken[list] * record;
            const std::int64_t rank = rank_of(head + score_offset(in), type);
            if (best == nullptr || rank > best_rank) {
                best = head;
                best_rank = rank;
                best_list = list;
            }
        }
        merged.insert(merged.end(), best, best + record);
        ++taken[best_list];
    }
}

void run_merge(Context& context, const isa::SortFields& fields) {
    const isa::Instruction& in = context.instruction;
    std::uint16_t taken[4] = {};
    std::vector<std::uint8_t> merged;
    for (std::uint64_t repeat = 0; repeat < isa::merge_repeats(in, fields); ++repeat) {
        std::fill_n(taken, 4, 0);
        merge(context, fields, merged.size(), taken, merged);
    }
    if (in.operands[0].space == Space::SPR) {
        std::memcpy(context.start_of(0), taken, sizeof taken);
    } else if (!merged.empty()) {
        if (std::uint8_t* result = fields.suspend
                                       ? context.touch(0, isa::AccessKind::Write, in.operands[0].address, merged.size())
                                       : context.start_of(0)) {
            std::memcpy(result, merged.data(), merged.size());
        }
    }
}

void run_family(Context& context) {
    const auto fields = context.instruction.params<isa::SortFields>();
    const isa::Opcode opcode = context.instruction.opcode;
    opcode == isa::kSort32 || opcode == isa::kSortProposals ? run_sort(context, fields) : run_merge(context, fields);
}

const Registration kRegistration{isa::Family::Sort, run_family};

}  // namespace
}  // namespace ascsim::execute
