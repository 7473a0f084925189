#include "models/capi/micro_format.h"

#include <algorithm>
#include <sstream>

#include "models/capi/memories.h"
#include "models/isa/micro_op_traits.h"
#include "models/numerics/lanewise.h"
#include "models/spec/text.h"

namespace ascsim::capi {
namespace {

using isa::MicroCode;
using isa::MicroForm;
using isa::MicroRecord;
using numerics::LaneOp;

// `names` lists an enumeration from its first value to `last`.
template <typename Enumeration>
void add_values(Section& section, const std::string& prefix, Enumeration last, const char* names) {
    std::istringstream words(names);
    std::uint64_t value = 0;
    for (std::string word; words >> word; ++value) {
        section.constants.push_back({prefix + word, value});
    }
    if (value != index_of(last) + 1) {
        throw std::logic_error("the names of " + prefix + " are not those of its enumeration");
    }
}

template <typename Enumeration>
bool is_among(std::uint8_t variant, std::initializer_list<Enumeration> allowed) {
    return std::find(allowed.begin(), allowed.end(), static_cast<Enumeration>(variant)) != allowed.end();
}

bool has_known_variant(const MicroForm& form) {
    const std::uint32_t width = isa::lane_bytes(form.type);
    const auto up_to = [&](auto last) { return form.variant <= index_of(last); };
    switch (form.code) {
        case MicroCode::Load:
            return up_to(isa::LoadSpread::Deinterleave);
        case MicroCode::Store: {
            const auto spread = static_cast<isa::StoreSpread>(form.variant);
            return up_to(isa::StoreSpread::Interleave) && (spread != isa::StoreSpread::Narrow2 || width >= 2) &&
                   (spread != isa::StoreSpread::Narrow4 || width >= 4);
        }
        case MicroCode::LoadMask:
        case MicroCode::StoreMask:
            return up_to(isa::MaskSpread::EveryOther);
        case MicroCode::Gather:
        case MicroCode::Scatter:
            return form.variant >= 1 && form.variant <= width;
        case MicroCode::ScalarLoad:
        case MicroCode::ScalarStore:
            return form.variant >= 1 && form.variant <= sizeof(std::uint64_t);
        case MicroCode::Lanewise:
            return form.variant < std::size(numerics::kLaneOps);
        case MicroCode::Compare:
            return up_to(numerics::Comparison::NotEqual);
        case MicroCode::Cast:
            return up_to(isa::Saturation::On);
        case MicroCode::Reduce:
        case MicroCode::ReduceBlocks:
        case MicroCode::ReducePairs:
            return is_among(form.variant, {LaneOp::Add, LaneOp::Max, LaneOp::Min});
        case MicroCode::MaskLogic:
            return is_among(form.variant, {LaneOp::Copy, LaneOp::Not, LaneOp::And, LaneOp::Or, LaneOp::Xor});
        default:
            return true;
    }
}

bool has_fitting_types(const MicroRecord& record) {
    const MicroForm& form = record.form;
    const unsigned to = bits_of(form.type);
    const unsigned from = form.source_type <= DataType::Bit ? 0 : bits_of(form.source_type);
    switch (form.code) {
        case MicroCode::Gather:
        case MicroCode::Scatter:
            return from >= 16;
        case MicroCode::GatherBlocks:
            return from == 32;
        case MicroCode::MultiplyLong:
            return to == 32;
        case MicroCode::Cast:
            return from != 0 && (std::min(to, from) > 4 || std::max(to, from) <= 32);
        case MicroCode::Truncate:
            return is_float(form.type);
        case MicroCode::ExpSub:
            return form.type == DataType::Float && (from == 16 || from == 32);
        case MicroCode::MulsCast:
            return to == 16 && from == 32;
        case MicroCode::Modulus:
            return is_float(form.type) && to >= 16 && from == 2 * to;
        case MicroCode::Reduce:
        case MicroCode::ReduceBlocks:
        case MicroCode::ReducePairs:
            return from >= 8 && (to == from || (to == 2 * from && record.sources[1] == 0));
        case MicroCode::Permute:
            return from >= 8 && from <= to;
        case MicroCode::Unpack:
            return from >= 8 && to == 2 * from;
        default:
            return true;
    }
}

void require(bool holds, const char* field, std::uint64_t value) {
    if (!holds) {
        throw UsageError(std::string("the micro-operation cannot have the ") + field + " " + hex(value) +
                         "; use the values of the generated command format, as models/isa/micro_op.h pairs them");
    }
}

}  // namespace

isa::Instruction micro_command(const isa::Instruction& function, const MicroRecord& record) {
    const auto own = function.params<isa::VectorFunctionParams>();
    MicroParams params{record,
                       {own.mask[0], own.mask[1]},
                       static_cast<std::uint8_t>(own.casts_saturate_alone),
                       static_cast<std::uint8_t>(own.casts_keep_nan)};
    params.record.form.flags &= ~MicroForm::kComputed;
    isa::Instruction command = isa::make_instruction(kMicroOperation, params);
    command.mode = function.mode;
    command.mode.atomic = isa::AtomicOp::None;
    return command;
}

const isa::Layout& micro_layout() {
    static const auto* const layout = [] {
        auto* built = new isa::Layout{
            "micro",
            {ASCSIM_FIELD(MicroForm, code), ASCSIM_FIELD(MicroForm, type), ASCSIM_FIELD(MicroForm, variant),
             ASCSIM_FIELD(MicroForm, flags), ASCSIM_FIELD(MicroForm, source_type), ASCSIM_FIELD(MicroForm, layout),
             ASCSIM_FIELD(MicroForm, rounding), ASCSIM_FIELD(MicroRecord, results), ASCSIM_FIELD(MicroRecord, sources),
             ASCSIM_FIELD(MicroRecord, mask), ASCSIM_FIELD(MicroRecord, address), ASCSIM_FIELD(MicroRecord, scalar),
             ASCSIM_FIELD(MicroParams, control_mask), ASCSIM_FIELD(MicroParams, casts_saturate_alone),
             ASCSIM_FIELD(MicroParams, casts_keep_nan)}};
        static_assert(offsetof(MicroParams, record) == 0 && offsetof(MicroRecord, form) == 0);
        return built;
    }();
    return *layout;
}

std::vector<Section> micro_values() {
    Section values{"Values of a micro-operation's code, flags and variant."};
    add_values(
        values, "MICRO_CODE_", MicroCode::MaskUnpack,
        "LOAD LOAD_BLOCKS LOAD_MASK LOAD_PRIME LOAD_UNALIGNED GATHER GATHER_BLOCKS STORE STORE_BLOCKS STORE_MASK "
        "STORE_UNALIGNED STORE_MASK_UNALIGNED STORE_SQUEEZED STORE_FLUSH SCATTER SCALAR_LOAD SCALAR_STORE "
        "BARRIER CLEAR_ADDRESS IDLE LANEWISE FILL ARANGE SELECT COMPARE CARRY MULTIPLY_LONG CAST TRUNCATE "
        "EXP_SUB MULS_CAST MODULUS BROADCAST REDUCE REDUCE_BLOCKS REDUCE_PAIRS SQUEEZE UNSQUEEZE PERMUTE "
        "INTERLEAVE DEINTERLEAVE PACK UNPACK HISTOGRAM MAKE_MASK MASK_LOGIC MASK_SELECT MASK_FROM_CONTROL "
        "MASK_FROM_REGISTER MASK_INTERLEAVE MASK_DEINTERLEAVE MASK_PACK MASK_UNPACK");
    values.constants.insert(values.constants.end(), {{"MICRO_FLAG_MERGE", MicroForm::kMerge},
                                                     {"MICRO_FLAG_SCALAR", MicroForm::kScalar},
                                                     {"MICRO_FLAG_SUBNORMALS", MicroForm::kSubnormals},
                                                     {"MICRO_FLAG_PRECISE", MicroForm::kPrecise},
                                                     {"MICRO_FLAG_HYBRID", MicroForm::kHybrid},
                                                     {"MICRO_FLAG_FREE", MicroForm::kFree}});
    for (std::size_t i = 0; i < std::size(numerics::kLaneOps); ++i) {
        values.constants.push_back({"LANE_OP_" + identifier(numerics::kLaneOps[i].name), i});
    }
    add_values(values, "COMPARISON_", numerics::Comparison::NotEqual,
               "LESS GREATER EQUAL LESS_EQUAL GREATER_EQUAL NOT_EQUAL");
    add_values(values, "LOAD_SPREAD_", isa::LoadSpread::Deinterleave,
               "NORMAL ELEMENT BLOCK ELEMENT_PER_BLOCK TWICE EVERY_OTHER WIDEN2 WIDEN4 DEINTERLEAVE");
    add_values(values, "STORE_SPREAD_", isa::StoreSpread::Interleave, "NORMAL FIRST NARROW2 NARROW4 INTERLEAVE");
    add_values(values, "MASK_SPREAD_", isa::MaskSpread::EveryOther, "NORMAL TWICE EVERY_OTHER");
    add_values(values, "SATURATION_", isa::Saturation::On, "UNSTATED OFF ON");
    values.constants.push_back({"SPACE_REGISTERS", index_of(kRegisters)});
    return {values,
            {"Register n lies at n x REGISTER_BYTES in SPACE_REGISTERS. Number 0 is none.",
             {},
             16,
             {{"REGISTER_BYTES", isa::kRegisterBytes},
              {"REGISTER_COUNT", isa::kMaxRegisters},
              {"REGISTERS_SQUEEZED_ADDRESS", kSqueezedAddress},
              {"REGISTERS_LOADED_ADDRESS", kLoadedAddress},
              {"SPR_AR_ADDRESS", isa::kAddressRegister.address}}}};
}

void check_micro_record(const MicroRecord& record) {
    const MicroForm& form = record.form;
    require(form.code <= MicroCode::MaskUnpack, "code", index_of(form.code));
    require(form.type > DataType::Bit && form.type < DataType::Count, "type", index_of(form.type));
    require(form.source_type < DataType::Count, "source type", index_of(form.source_type));
    require(form.rounding <= Rounding::Odd, "rounding", index_of(form.rounding));
    require(has_known_variant(form), "variant", form.variant);
    if (!has_fitting_types(record)) {
        throw UsageError(std::string("the micro-operation ") + name_of(form) + " cannot have the type " +
                         name_of(form.type) + " with the source type " + name_of(form.source_type) +
                         "; use the types of the Reg call");
    }
    for (const isa::RegisterId id :
         {record.results[0], record.results[1], record.sources[0], record.sources[1], record.sources[2], record.mask}) {
        require(id < isa::kMaxRegisters, "register", id);
    }
}

}  // namespace ascsim::capi
