#include "models/isa/families/sort.h"

#include "models/isa/families/lane_maps.h"
#include "models/isa/lanes.h"

namespace ascsim::isa {
namespace {

using namespace types;

bool check_repeats(const Instruction& in, const SortFields& fields, Description& d) {
    d.work.repeats = fields.repeats;
    d.work.vector_class = VectorClass::Sort;
    return d.require_range("repeatTime", fields.repeats, 0, 255) && d.require_space(in, 1, {Space::UB});
}

void describe_sort(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto fields = in.params<SortFields>();
    if (!check_repeats(in, fields, d) || !d.require_space(in, 0, {Space::UB})) {
        return;
    }
    const DataType type = in.operands[1].type;
    const std::uint64_t group = in.opcode == kSort32 ? 32 : 16;
    const std::uint64_t result = group * record_bytes(in.opcode, type);
    const std::uint64_t steps[] = {result, in.opcode == kSort32 ? bytes_of(type, group) : result, 4 * group};
    d.write(in, 0, {0, fields.repeats * result});
    for (std::uint8_t source = 1; source <= (in.opcode == kSort32 ? 2 : 1); ++source) {
        if (!d.require_space(in, source, {Space::UB})) {
            return;
        }
        d.read(in, source, {0, fields.repeats * steps[source]});
        const auto bytes_in = [&](unsigned operand) {
            return [&, operand](std::uint64_t repeat, auto emit) {
                const std::uint64_t begin = in.operands[operand].address + repeat * steps[operand];
                emit(Interval{begin, begin + steps[operand]});
            };
        };
        if (may_overlap(d, source)) {
            forbid_reading_results(d, fields.repeats, bytes_in(source), bytes_in(0));
        }
    }
}

void describe_merge(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto fields = in.params<SortFields>();
    const bool counts = in.opcode == kMergeCounts || in.opcode == kMergeProposalCounts;
    if (fields.valid != 3 && fields.valid != 7 && fields.valid != 15) {
        d.refuse(Rule::Parameter, "has validBit = " + std::to_string(fields.valid),
                 "use 3, 7 or 15, for 2, 3 or 4 lists");
    }
    if (d.refused() || !check_repeats(in, fields, d) || !d.require_space(in, 0, {counts ? Space::SPR : Space::UB})) {
        return;
    }
    if (in.opcode == kMergeProposals && fields.repeats == 0) {
        d.object(Rule::Parameter, "has repeatTimes = 0", "use 1 to 255");
    }
    const std::uint64_t record = record_bytes(in.opcode, in.operands[1].type);
    const std::uint64_t repeats = merge_repeats(in, fields);
    const std::uint64_t step = fields.total() * record;
    for (std::uint8_t list = 0; list < fields.lists(); ++list) {
        const auto operand = static_cast<std::uint8_t>(list + 1);
        if (!d.require_range("elementLengths", fields.lengths[list], 0, 4095) ||
            (fields.lengths[list] != 0 && !d.require_space(in, operand, {Space::UB}))) {
            return;
        }
        d.alignment[operand] = static_cast<std::uint32_t>(record);
        d.read(in, operand, {0, fields.lengths[list] * record, {{repeats, step}}});
    }
    d.work.repeats = counts ? 0 : ceil_div(repeats * fields.total(), has_proposals(in.opcode) ? 16 : 32);
    if (counts) {
        d.write(in, 0, {0, sizeof fields.lengths}, Access::kOrderedInPipe);
        return;
    }
    d.alignment[0] = has_proposals(in.opcode) ? static_cast<std::uint32_t>(record) : 0;
    if (fields.suspend) {
        d.data_dependent = Space::UB;
    } else {
        d.write(in, 0, {0, repeats * step});
    }
    if (repeats != static_cast<std::uint64_t>(fields.repeats)) {
        d.object(Rule::Parameter, "runs once, although it has repeatTimes = " + std::to_string(fields.repeats),
                 "repeat only over four equal lists side by side, without ifExhaustedSuspension");
    }
}

void describe_field(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto fields = in.params<SortFields>();
    if (!check_repeats(in, fields, d) || !d.require_space(in, 0, {Space::UB}) ||
        !d.require_range("modeNumber", fields.field, 0, 5)) {
        return;
    }
    const std::uint64_t size = bytes_of(in.operands[1].type);
    const std::uint64_t count = std::uint64_t{16} * fields.repeats;
    const std::uint64_t offset = fields.field * size;
    d.move(in, in.opcode == kProposalConcat ? Move{offset, 0, size, {{count, kProposalFields * size, size}}}
                                            : Move{0, offset, size, {{count, size, kProposalFields * size}}});
    d.work.vector_class = VectorClass::Simple;
}

const Layout kLayout{
    "sort",
    {ASCSIM_FIELD(SortFields, lengths), ASCSIM_FIELD(SortFields, repeats), ASCSIM_FIELD(SortFields, field),
     ASCSIM_FIELD(SortFields, valid), ASCSIM_FIELD(SortFields, suspend)}};

Definition define(Opcode opcode, const char* name,
                  void (*describe)(const Instruction&, const ChipSpec&, Description&)) {
    Support support = has_proposals(opcode) ? Support{kF16, kFloats} : Support{0, 0, kFloats, kFloats, kFloats};
    support.operand = 1;
    return {opcode,
            name,
            Engine::Vector,
            support,
            &kLayout,
            describe,
            describe == describe_sort ? Overlap::Custom : Overlap::Forbidden,
            sort_family_lanes};
}

const Registration kRegistration{{
    define(kSort32, "Sort32", describe_sort),
    define(kMergeSort, "MrgSort", describe_merge),
    define(kMergeCounts, "the counts of MrgSort", describe_merge),
    define(kSortProposals, "RpSort16", describe_sort),
    define(kMergeProposals, "MrgSort4", describe_merge),
    define(kMergeProposalCounts, "the counts of MrgSort4", describe_merge),
    define(kProposalConcat, "ProposalConcat", describe_field),
    define(kProposalExtract, "ProposalExtract", describe_field),
}};

}  // namespace
}  // namespace ascsim::isa
