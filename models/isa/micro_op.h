// The micro-operation record: what the body of a vector function hands to the vector unit. It holds no host pointer.
// Kernels compile this header, so it stays light.
#pragma once

#include <cstdint>

#include "models/numerics/data_type.h"

namespace ascsim::isa {

constexpr std::uint32_t kRegisterBytes = 256;

// Vector, mask and unaligned-access registers share one numbering, from 1 in each function. 0 is none.
using RegisterId = std::uint16_t;
constexpr std::uint32_t kMaxRegisters = 1024;

// The comments say what `variant`, `scalar` and unusual operands mean.
enum class MicroCode : std::uint8_t {
    // From UB.
    Load,           // LoadSpread
    LoadBlocks,     // scalar: bytes between blocks
    LoadMask,       // MaskSpread
    LoadPrime,      // result 1: the unaligned-access register
    LoadUnaligned,  // result 1: the unaligned-access register, or none
    Gather,         // source 0: indices, of `source_type`; variant: bytes of an element in UB
    GatherBlocks,
    // To UB. Source 2 and result 0 are the unaligned-access register, where there is one.
    Store,           // StoreSpread
    StoreBlocks,     // scalar: bytes between blocks
    StoreMask,       // MaskSpread
    StoreUnaligned,  // scalar: bytes
    StoreMaskUnaligned,
    StoreSqueezed,  // variant: 1 keeps the address register's advance
    StoreFlush,     // source 0: the unaligned-access register
    Scatter,        // source 1: indices, of `source_type`
    // The function's own scalar unit.
    ScalarLoad,  // variant: bytes; scalar: the value
    ScalarStore,
    Barrier,  // variant: the earlier AccessClasses, a bit each; layout: the later ones
    ClearAddress,
    Idle,  // only carries scalar work
    // Each lane of the result comes from the same lane of the sources.
    Lanewise,  // numerics::LaneOp
    Fill,
    Arange,  // variant: 1 descends
    Select,
    Compare,  // numerics::Comparison
    Carry,    // variant: 1 subtracts; source 2: the carry in; result 1: the carry out
    MultiplyLong,
    Cast,  // Saturation
    Truncate,
    ExpSub,
    MulsCast,
    Modulus,
    // Lanes cross.
    Broadcast,
    Reduce,  // numerics::LaneOp; sources 1 and 2: a second register and its mask
    ReduceBlocks,
    ReducePairs,
    Squeeze,  // variant: 1 adds its bytes to the address register
    Unsqueeze,
    Permute,
    Interleave,
    Deinterleave,
    Pack,  // layout: 1 for the upper half
    Unpack,
    Histogram,  // variant: 1 accumulates; layout: 1 for the upper bins
    // Masks.
    MakeMask,   // scalar: lanes; variant: only every n-th of them
    MaskLogic,  // numerics::LaneOp
    MaskSelect,
    MaskFromControl,
    MaskFromRegister,  // scalar: which part of it
    MaskInterleave,
    MaskDeinterleave,
    MaskPack,  // layout: 1 for the upper half
    MaskUnpack,
};

enum class LoadSpread : std::uint8_t {
    Normal,
    Element,
    Block,
    ElementPerBlock,
    Twice,
    EveryOther,
    Widen2,
    Widen4,
    Deinterleave,
};
enum class StoreSpread : std::uint8_t { Normal, First, Narrow2, Narrow4, Interleave };
enum class MaskSpread : std::uint8_t { Normal, Twice, EveryOther };
enum class Saturation : std::uint8_t { Unstated, Off, On };

// What LocalMemBar tells apart.
enum class AccessClass : std::uint8_t { VectorStore, VectorLoad, ScalarStore, ScalarLoad, None };
constexpr unsigned kAccessClasses = 4;

// The part of a micro-operation that is known when the kernel is compiled.
struct MicroForm {
    enum Flag : std::uint8_t {
        kMerge = 1,       // masked lanes keep their value instead of becoming zero
        kScalar = 2,      // `scalar` stands for source 1
        kComputed = 4,    // `scalar` is no constant, so it may come from an earlier scalar load
        kSubnormals = 8,  // the slower sequence that keeps subnormals
        kPrecise = 16,    // the slower sequence that rounds correctly
        kHybrid = 32,     // HiFloat8's hybrid rounding
        kFree = 64,       // a renaming that the compiler resolves: it takes no port and no time
    };

    MicroCode code = MicroCode::Idle;
    DataType type = DataType::UInt8;
    std::uint8_t variant = 0;
    std::uint8_t flags = 0;
    DataType source_type = DataType::None;  // where it differs from `type`
    std::uint8_t layout = 0;                // which narrow element of each wide lane
    Rounding rounding = Rounding::NearestEven;
    std::uint8_t reserved = 0;
};

struct MicroRecord {
    MicroForm form;
    RegisterId results[2] = {};
    RegisterId sources[3] = {};
    RegisterId mask = 0;                  // none enables every lane
    RegisterId registers = 0;             // how many the function has named so far; a new one holds zeros
    std::uint16_t loop_marks = 0;         // ascsim_loop_marks
    std::uint32_t scalar_operations = 0;  // of the body's own code, since the record before
    std::uint32_t source = 0;             // a SourceId
    std::int64_t address = 0;             // bytes from the start of UB
    std::uint64_t scalar = 0;
};

constexpr AccessClass class_of(MicroCode code) {
    return code < MicroCode::Store          ? AccessClass::VectorLoad
           : code < MicroCode::ScalarLoad   ? AccessClass::VectorStore
           : code == MicroCode::ScalarLoad  ? AccessClass::ScalarLoad
           : code == MicroCode::ScalarStore ? AccessClass::ScalarStore
                                            : AccessClass::None;
}
constexpr bool is_store(AccessClass kind) {
    return kind == AccessClass::VectorStore || kind == AccessClass::ScalarStore;
}
constexpr bool keeps_lanes(MicroCode code) { return code >= MicroCode::Lanewise && code < MicroCode::Broadcast; }

// Whether the data in UB can decide what the micro-operation, or one after it, touches or costs.
constexpr bool depends_on_data(MicroCode code) {
    switch (code) {
        case MicroCode::LoadMask:
        case MicroCode::Gather:
        case MicroCode::GatherBlocks:
        case MicroCode::StoreSqueezed:
        case MicroCode::Scatter:
        case MicroCode::ScalarLoad:
        case MicroCode::ClearAddress:
        case MicroCode::Idle:
        case MicroCode::Compare:
        case MicroCode::Carry:
        case MicroCode::Squeeze:
        case MicroCode::MaskFromControl:
        case MicroCode::MaskFromRegister:
            return true;
        default:
            return false;
    }
}

// Elements under a byte travel in pairs.
constexpr std::uint32_t lane_bytes(DataType type) { return (bits_of(type) + 7) / 8; }

}  // namespace ascsim::isa
