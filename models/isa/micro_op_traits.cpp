#include "models/isa/micro_op_traits.h"

#include <iterator>
#include <utility>

#include "models/numerics/lanewise.h"

namespace ascsim::isa {
namespace {

using numerics::LaneOp;

// The Reg API's call, where that is not the operation's own name.
const char* lanewise_name(LaneOp op, bool scalar) {
    static constexpr std::pair<LaneOp, const char*> kWithScalar[] = {{LaneOp::Add, "Adds"},
                                                                     {LaneOp::Mul, "Muls"},
                                                                     {LaneOp::Max, "Maxs"},
                                                                     {LaneOp::Min, "Mins"},
                                                                     {LaneOp::ShiftLeft, "ShiftLefts"},
                                                                     {LaneOp::ShiftRight, "ShiftRights"},
                                                                     {LaneOp::MulAdd, "Axpy"}};
    for (const auto& [listed, name] : kWithScalar) {
        if (scalar && listed == op) {
            return name;
        }
    }
    return op == LaneOp::Copy ? "Move" : op == LaneOp::LeakyRelu && !scalar ? "Prelu" : numerics::name_of(op);
}

}  // namespace

const char* name_of(const MicroForm& form) {
    // clang-format off
    static constexpr const char* kNames[] = {
        "LoadAlign", "LoadAlign", "LoadAlign", "LoadUnAlignPre", "LoadUnAlign", "Gather", "GatherB",
        "StoreAlign", "StoreAlign", "StoreAlign", "StoreUnAlign", "StoreUnAlign", "StoreUnAlign", "StoreUnAlignPost",
        "Scatter",
        "a scalar load", "a scalar store", "LocalMemBar", "ClearSpr", "",
        "", "Duplicate", "Arange", "Select", "Compare", "AddC", "Mull", "Cast", "Truncate", "ExpSub", "MulsCast", "Abs",
        "Duplicate", "Reduce", "ReduceDataBlock", "PairReduceElem", "Squeeze", "Unsqueeze", "Gather", "Interleave",
        "DeInterleave", "Pack", "UnPack", "Histograms",
        "CreateMask", "", "Select", "MoveMask", "MaskGenWithRegTensor", "Interleave", "DeInterleave", "Pack", "UnPack"};
    // clang-format on
    static_assert(std::size(kNames) == static_cast<unsigned>(MicroCode::MaskUnpack) + 1);
    switch (form.code) {
        case MicroCode::Lanewise:
        case MicroCode::MaskLogic:
            return lanewise_name(static_cast<LaneOp>(form.variant), (form.flags & MicroForm::kScalar) != 0);
        case MicroCode::Carry:
            return form.variant != 0 ? "SubC" : "AddC";
        case MicroCode::MakeMask:
            return (form.flags & MicroForm::kScalar) != 0 ? "UpdateMask" : "CreateMask";
        default:
            return kNames[static_cast<unsigned>(form.code)];
    }
}

const char* name_of(AccessClass kind) {
    static constexpr const char* kNames[] = {"VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD", ""};
    return kNames[static_cast<unsigned>(kind)];
}

std::uint32_t alignment_of(const MicroForm& form) {
    constexpr std::uint32_t kBlock = 32;
    const std::uint32_t element = lane_bytes(form.type);
    switch (form.code) {
        case MicroCode::Load: {
            const auto spread = static_cast<LoadSpread>(form.variant);
            return spread == LoadSpread::Element           ? element
                   : spread == LoadSpread::ElementPerBlock ? kRegisterBytes / kBlock * element
                                                           : kBlock;
        }
        case MicroCode::Store:
            return static_cast<StoreSpread>(form.variant) == StoreSpread::First ? element : kBlock;
        case MicroCode::LoadMask:
            return static_cast<MaskSpread>(form.variant) == MaskSpread::Twice ? kBlock / 2 : kBlock;
        case MicroCode::StoreMask:
            return static_cast<MaskSpread>(form.variant) == MaskSpread::EveryOther ? kBlock / 2 : kBlock;
        case MicroCode::StoreMaskUnaligned:
            return kBlock / element;
        case MicroCode::LoadBlocks:
        case MicroCode::StoreBlocks:
        case MicroCode::Gather:
        case MicroCode::GatherBlocks:
        case MicroCode::Scatter:
            return kBlock;
        default:
            return 1;
    }
}

}  // namespace ascsim::isa
