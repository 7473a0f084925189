// The Reg API among registers: masks, arithmetic, comparison, conversion, reduction and rearrangement.
#pragma once

#include "kernel_operator_vec_reduce_intf.h"
#include "kernel_operator_vec_unary_intf.h"
#include "kernel_reg_types.h"

#define ASCSIM_REG_TAKES(Name, types, Tensor)              \
    static_assert(sim::among(types, sim::kTypeIn<Tensor>), \
                  "[unsupported] Reg::" #Name " does not take this element type; cast to a type that it takes")

#define ASCSIM_REG_UNARY(Name, op, types)                                                                          \
    template <typename T = DefaultType, auto kMode = MaskMergeMode::ZEROING, typename U>                           \
    ASCSIM_REG_CALL sim::IfTensor<U> Name(U& dst, const U& src, const MaskReg& mask) {                             \
        ASCSIM_REG_TAKES(Name, types, U);                                                                          \
        sim::micro(sim::lanewise_form<U>(sim::LaneOp::op, sim::flags_of(kMode)), dst, sim::kNone, src, sim::kNone, \
                   sim::kNone, mask);                                                                              \
    }
#define ASCSIM_REG_BINARY(Name, op, types)                                                                    \
    template <typename T = DefaultType, auto kMode = MaskMergeMode::ZEROING, typename U>                      \
    ASCSIM_REG_CALL sim::IfTensor<U> Name(U& dst, const U& src0, const U& src1, const MaskReg& mask) {        \
        ASCSIM_REG_TAKES(Name, types, U);                                                                     \
        sim::micro(sim::lanewise_form<U>(sim::LaneOp::op, sim::flags_of(kMode)), dst, sim::kNone, src0, src1, \
                   sim::kNone, mask);                                                                         \
    }
#define ASCSIM_REG_WITH_SCALAR(Name, op, types)                                                                        \
    template <typename T = DefaultType, typename S = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING,        \
              typename U, typename Scalar>                                                                             \
    ASCSIM_REG_CALL void Name(U& dst, const U& src, Scalar scalar, const MaskReg& mask) {                              \
        ASCSIM_REG_TAKES(Name, types, U);                                                                              \
        sim::micro_with_scalar<typename U::ActualT>(sim::lanewise_form<U>(sim::LaneOp::op, sim::flags_of(kMode)), dst, \
                                                    src, sim::scalar_for<sim::LaneOp::op>(scalar), sim::kNone, mask);  \
    }
#define ASCSIM_REG_SHIFT(Name)                                                                                      \
    template <typename T = DefaultType, typename S = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING,     \
              typename U, typename V>                                                                               \
    ASCSIM_REG_CALL void Name(U& dst, const U& src, const V& distances, const MaskReg& mask) {                      \
        ASCSIM_REG_TAKES(Name, sim::kIntegers, U);                                                                  \
        static_assert(sim::kBitsIn<U> == sim::kBitsIn<V>,                                                           \
                      "[unsupported] Reg::" #Name                                                                   \
                      " does not take these types; make the distances as wide as the lanes");                       \
        sim::micro(sim::lanewise_form<U>(sim::LaneOp::Name, sim::flags_of(kMode)), dst, sim::kNone, src, distances, \
                   sim::kNone, mask);                                                                               \
    }
#define ASCSIM_REG_CARRY(Name, NameWithCarry, subtracts)                                                              \
    template <typename T = DefaultType, typename U>                                                                   \
    ASCSIM_REG_CALL void Name(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& mask) {            \
        ASCSIM_REG_TAKES(Name, sim::k32, U);                                                                          \
        sim::micro(sim::form_of(sim::MicroCode::Carry, sim::kTypeIn<U>, subtracts), dst, carry, src0, src1,           \
                   sim::kNone, mask);                                                                                 \
    }                                                                                                                 \
    template <typename T = DefaultType, typename U>                                                                   \
    ASCSIM_REG_CALL void NameWithCarry(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& carry_in, \
                                       const MaskReg& mask) {                                                         \
        ASCSIM_REG_TAKES(NameWithCarry, sim::k32, U);                                                                 \
        sim::micro(sim::form_of(sim::MicroCode::Carry, sim::kTypeIn<U>, subtracts), dst, carry, src0, src1, carry_in, \
                   mask);                                                                                             \
    }
#define ASCSIM_REG_LOGIC(Name)                                                                                        \
    ASCSIM_REG_BINARY(Name, Name, sim::kAny)                                                                          \
    ASCSIM_REG_CALL void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) {          \
        sim::micro(sim::form_of(sim::MicroCode::MaskLogic, sim::DataType::UInt8, sim::LaneOp::Name), dst, sim::kNone, \
                   src0, src1, sim::kNone, mask);                                                                     \
    }
#define ASCSIM_REG_SHUFFLE(Name, code)                                                                              \
    template <typename T = DefaultType, typename U>                                                                 \
    ASCSIM_REG_CALL sim::IfTensor<U> Name(U& dst0, U& dst1, const U& src0, const U& src1) {                         \
        sim::micro(sim::form_of(sim::MicroCode::code, sim::kBitsIn<U>), dst0, dst1, src0, src1, sim::kNone,         \
                   sim::kNone);                                                                                     \
    }                                                                                                               \
    template <typename T>                                                                                           \
    ASCSIM_REG_CALL void Name(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {             \
        sim::micro(sim::form_of(sim::MicroCode::Mask##code, sim::unsigned_type(sizeof(T))), dst0, dst1, src0, src1, \
                   sim::kNone, sim::kNone);                                                                         \
    }
// The modes of a function whose only option is to keep subnormals.
#define ASCSIM_REG_MODE(Name)                           \
    using AscendC::Name##Algo;                          \
    struct Name##SpecificMode {                         \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
        Name##Algo algo = Name##Algo::INTRINSIC;        \
    };

#pragma ascsim on_demand Reg MicroAPI LogAlgo Log2Algo Log10Algo LogConfig Log2Config Log10Config

namespace AscendC {

using LogAlgo = LnAlgo;
using Log2Algo = LnAlgo;
using Log10Algo = LnAlgo;
using LogConfig = LnConfig;
using Log2Config = LnConfig;
using Log10Config = LnConfig;
inline constexpr LnConfig DEFAULT_Log_CONFIG{}, DEFAULT_Log2_CONFIG{}, DEFAULT_Log10_CONFIG{};

}  // namespace AscendC

namespace AscendC::Reg {

using AscendC::DivAlgo, AscendC::ReduceType, AscendC::SqrtAlgo;

ASCSIM_REG_MODE(Exp)
ASCSIM_REG_MODE(Ln)
ASCSIM_REG_MODE(Log)
ASCSIM_REG_MODE(Log2)
ASCSIM_REG_MODE(Log10)

struct DivSpecificMode {
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
    bool precisionMode = false;
    DivAlgo algo = DivAlgo::INTRINSIC;
};
struct SqrtSpecificMode {
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
    bool precisionMode = false;
    SqrtAlgo algo = SqrtAlgo::INTRINSIC;
};

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};

enum class MaskPattern : std::uint8_t {
    ALL,
    VL1,
    VL2,
    VL3,
    VL4,
    VL8,
    VL16,
    VL32,
    VL64,
    VL128,
    M3,
    M4,
    H,
    Q,
    ALLF = 15
};
enum class PairReduce : std::uint8_t { SUM };
enum class GatherMaskMode : std::uint8_t { NO_STORE_REG, STORE_REG };
enum class IndexOrder : std::uint8_t { INCREASE_ORDER, DECREASE_ORDER };
enum class HistogramsBinType : std::uint8_t { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class StoreMode : std::uint8_t { NOSTORED, STORED };
enum class RoundControl : std::uint8_t { NO_ROUND, ROUND };
enum class HistogramsType : std::uint8_t { FREQUENCY, ACCUMULATE };

}  // namespace AscendC::Reg

namespace ascsim::api {

constexpr unsigned flags_of(AscendC::Reg::MaskMergeMode mode) {
    return mode == AscendC::Reg::MaskMergeMode::MERGING ? MicroForm::kMerge : 0;
}
template <typename Mode>
constexpr unsigned flags_of(const Mode* mode) {
    return flags_of(mode->mrgMode) |
           (mode->algo == decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE ? MicroForm::kSubnormals : 0);
}
constexpr unsigned flags_of(const AscendC::Reg::DivSpecificMode* mode) {
    using A = AscendC::DivAlgo;
    const bool precise = mode->precisionMode || mode->algo == A::DIFF_COMPENSATION ||
                         mode->algo == A::PRECISION_0ULP_FTZ_TRUE || mode->algo == A::PRECISION_0ULP_FTZ_FALSE;
    return flags_of(mode->mrgMode) | (precise ? MicroForm::kPrecise : 0) |
           (mode->algo >= A::PRECISION_0ULP_FTZ_FALSE ? MicroForm::kSubnormals : 0);
}
constexpr unsigned flags_of(const AscendC::Reg::SqrtSpecificMode* mode) {
    using A = AscendC::SqrtAlgo;
    const bool precise =
        mode->precisionMode || mode->algo == A::FAST_INVERSE || mode->algo == A::PRECISION_0ULP_FTZ_FALSE;
    return flags_of(mode->mrgMode) | (precise ? MicroForm::kPrecise : 0) |
           (precise || mode->algo == A::PRECISION_1ULP_FTZ_FALSE ? MicroForm::kSubnormals : 0);
}

template <typename Tensor>
constexpr MicroForm lanewise_form(LaneOp op, unsigned flags) {
    const bool bitwise =
        op == LaneOp::Copy || op == LaneOp::Not || op == LaneOp::And || op == LaneOp::Or || op == LaneOp::Xor;
    return form_of(MicroCode::Lanewise, bitwise ? kBitsIn<Tensor> : kTypeIn<Tensor>, op, flags);
}

// A shift's distance must survive conversion to an 8-bit lane.
template <LaneOp kOp, typename Scalar>
ASCSIM_REG_CALL Scalar scalar_for(Scalar scalar) {
    if constexpr (kOp == LaneOp::ShiftLeft || kOp == LaneOp::ShiftRight) {
        return scalar > 64 ? 64 : scalar;
    } else {
        return scalar;
    }
}

// With RegTraitNumTwo, a mask counts half-elements.
template <typename T, const AscendC::Reg::RegTrait& kTrait>
inline constexpr std::uint32_t kMaskLaneBytes = sizeof(T) / kTrait.REG_NUM;

constexpr std::uint32_t lanes_of(AscendC::Reg::MaskPattern pattern, std::uint32_t all) {
    const std::uint32_t counts[] = {all, 1, 2, 3, 4, 8, 16, 32, 64, 128, all, all, all / 2, all / 4, 0, 0};
    return counts[index_of(pattern)];
}

constexpr bool can_cast(DataType to, DataType from) {
    using std::int16_t, std::int32_t, std::int64_t, std::uint16_t, std::uint32_t, std::uint8_t;
    constexpr uint32_t kFp4 = kTypes<fp4x2_e2m1_t, fp4x2_e1m2_t>;
    constexpr uint32_t kFp8 = kTypes<fp8_e4m3fn_t, fp8_e5m2_t>;
    constexpr uint32_t kTable[][2] = {
        {kTypes<int4b_t>, kTypes<int16_t, half, bfloat16_t>},
        {kTypes<std::int8_t>, kTypes<int16_t, half, int32_t>},
        {kTypes<uint8_t>, kTypes<uint16_t, half, uint32_t>},
        {kFp4 | kTypes<fp8_e8m0_t>, kBf16},
        {kTypes<hifloat8_t>, kFloats},
        {kFp8, kTypes<float>},
        {kTypes<int16_t>, kTypes<int4b_t, uint8_t> | k32 | kFloats},
        {kTypes<uint16_t>, kTypes<uint8_t, uint32_t>},
        {kTypes<half>, k8 | kTypes<int4b_t, hifloat8_t, int16_t, bfloat16_t, int32_t, float>},
        {kBf16, kFp4 | kTypes<fp8_e8m0_t, int32_t> | kFloats},
        {kTypes<int32_t>, k16 | kTypes<uint8_t, float, int64_t>},
        {kTypes<uint32_t>, k16 | kTypes<uint8_t>},
        {kTypes<float>, kFp8 | kTypes<hifloat8_t, int16_t, half, bfloat16_t, int32_t, int64_t>},
        {kTypes<int64_t>, kTypes<int32_t, float>}};
    for (const auto& row : kTable) {
        if (among(row[0], from)) {
            return among(row[1], to);
        }
    }
    return false;
}

template <typename Source>
constexpr MicroForm reduce_form(MicroCode code, AscendC::Reg::ReduceType type) {
    using R = AscendC::Reg::ReduceType;
    // Sums of 16-bit integers have 32 bits.
    const bool widens = type == R::SUM && among(reg_types::k16, kTypeIn<Source>);
    const DataType wide = kTypeIn<Source> == DataType::Int16 ? DataType::Int32 : DataType::UInt32;
    return form_of(code, widens ? wide : kTypeIn<Source>,
                   type == R::SUM   ? LaneOp::Add
                   : type == R::MAX ? LaneOp::Max
                                    : LaneOp::Min,
                   0, kTypeIn<Source>);
}

}  // namespace ascsim::api

// `T` and its like name types for the reader's sake: the registers' own types decide.
namespace AscendC::Reg {

template <typename T, MaskPattern kPattern = MaskPattern::ALL, const RegTrait& kTrait = RegTraitNumOne>
ASCSIM_REG_CALL MaskReg CreateMask() {
    constexpr std::uint32_t kBytes = sim::kMaskLaneBytes<T, kTrait>;
    constexpr int kEvery = kPattern == MaskPattern::M3 ? 3 : kPattern == MaskPattern::M4 ? 4 : 0;
    MaskReg mask;
    sim::micro(sim::form_of(sim::MicroCode::MakeMask, sim::unsigned_type(kBytes), kEvery), mask, sim::kNone, sim::kNone,
               sim::kNone, sim::kNone, sim::kNone, sim::lanes_of(kPattern, ascsim::isa::kRegisterBytes / kBytes));
    return mask;
}

template <typename T, const RegTrait& kTrait = RegTraitNumOne>
ASCSIM_REG_CALL MaskReg UpdateMask(std::uint32_t& count) {
    constexpr std::uint32_t kBytes = sim::kMaskLaneBytes<T, kTrait>;
    MaskReg mask;
    sim::micro(sim::form_of(sim::MicroCode::MakeMask, sim::unsigned_type(kBytes), 0, sim::MicroForm::kScalar), mask,
               sim::kNone, sim::kNone, sim::kNone, sim::kNone, sim::kNone, count);
    count = count < ascsim::isa::kRegisterBytes / kBytes ? 0 : count - ascsim::isa::kRegisterBytes / kBytes;
    return mask;
}

template <typename T>
ASCSIM_REG_CALL MaskReg MoveMask() {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4,
                  "[unsupported] Reg::MoveMask takes 16- and 32-bit types; use CreateMask");
    MaskReg mask;
    sim::micro(sim::form_of(sim::MicroCode::MaskFromControl, sim::unsigned_type(sizeof(T))), mask, sim::kNone,
               sim::kNone, sim::kNone, sim::kNone, sim::kNone);
    return mask;
}

template <typename T = DefaultType, std::int16_t kOffset, typename U>
ASCSIM_REG_CALL void MaskGenWithRegTensor(MaskReg& dst, const U& src) {
    constexpr int kBytes = sizeof(typename U::ActualT);
    static_assert(
        (kBytes == 2 || kBytes == 4) && kOffset >= 0 && kOffset < 8 * kBytes,
        "[parameter] MaskGenWithRegTensor has no such part; use 0..15 for 16-bit lanes, 0..31 for 32-bit ones");
    sim::micro(sim::form_of(sim::MicroCode::MaskFromRegister, sim::kBitsIn<U>), dst, sim::kNone, src, sim::kNone,
               sim::kNone, sim::kNone, kOffset);
}

ASCSIM_REG_UNARY(Abs, Abs, sim::kSigned | sim::kFloats)
ASCSIM_REG_UNARY(Neg, Neg, sim::kSigned | sim::kFloats)
ASCSIM_REG_UNARY(Relu, Relu, (sim::kFloats | sim::kTypes<std::int32_t, std::int64_t>))
ASCSIM_REG_UNARY(Exp, Exp, sim::kFloats)
ASCSIM_REG_UNARY(Sqrt, Sqrt, sim::kFloats)
ASCSIM_REG_UNARY(Ln, Ln, sim::kFloats)
ASCSIM_REG_UNARY(Log, Ln, sim::kFloats)
ASCSIM_REG_UNARY(Log2, Log2, sim::kFloats)
ASCSIM_REG_UNARY(Log10, Log10, sim::kFloats)
ASCSIM_REG_UNARY(Not, Not, sim::kAny)
ASCSIM_REG_BINARY(Add, Add, sim::kOrdered | sim::kComplex)
ASCSIM_REG_BINARY(Sub, Sub, sim::kOrdered | sim::kComplex)
ASCSIM_REG_BINARY(Mul, Mul, (sim::kOrdered & ~sim::k8) | sim::kComplex)
ASCSIM_REG_BINARY(Div, Div, (sim::kIntegers & ~sim::k8) | sim::kFloats | sim::kComplex)
ASCSIM_REG_BINARY(Max, Max, sim::kOrdered)
ASCSIM_REG_BINARY(Min, Min, sim::kOrdered)
ASCSIM_REG_BINARY(Prelu, LeakyRelu, sim::kFloats)
ASCSIM_REG_BINARY(AbsSub, AbsSub, sim::kFloats | sim::kTypes<std::int64_t>)
ASCSIM_REG_WITH_SCALAR(Adds, Add, sim::kOrdered | sim::kComplex)
ASCSIM_REG_WITH_SCALAR(Muls, Mul, (sim::kIntegers & ~sim::k8) | sim::kFloats | sim::kComplex)
ASCSIM_REG_WITH_SCALAR(Maxs, Max, sim::kOrdered)
ASCSIM_REG_WITH_SCALAR(Mins, Min, sim::kOrdered)
ASCSIM_REG_WITH_SCALAR(LeakyRelu, LeakyRelu, sim::kFloats)
ASCSIM_REG_WITH_SCALAR(ShiftLefts, ShiftLeft, sim::kIntegers)
ASCSIM_REG_WITH_SCALAR(ShiftRights, ShiftRight, sim::kIntegers)
ASCSIM_REG_SHIFT(ShiftLeft)
ASCSIM_REG_SHIFT(ShiftRight)
ASCSIM_REG_CARRY(Add, AddC, false)
ASCSIM_REG_CARRY(Sub, SubC, true)
ASCSIM_REG_LOGIC(And)
ASCSIM_REG_LOGIC(Or)
ASCSIM_REG_LOGIC(Xor)
ASCSIM_REG_SHUFFLE(Interleave, Interleave)
ASCSIM_REG_SHUFFLE(DeInterleave, Deinterleave)

ASCSIM_REG_CALL void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
    sim::micro(sim::form_of(sim::MicroCode::MaskLogic, sim::DataType::UInt8, sim::LaneOp::Not), dst, sim::kNone, src,
               sim::kNone, sim::kNone, mask);
}

ASCSIM_REG_CALL void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
    sim::micro(sim::form_of(sim::MicroCode::MaskLogic, sim::DataType::UInt8, sim::LaneOp::Copy), dst, sim::kNone, src,
               sim::kNone, sim::kNone, mask);
}

ASCSIM_REG_CALL void Move(MaskReg& dst, const MaskReg& src) {
    sim::micro(sim::form_of(sim::MicroCode::MaskLogic, sim::DataType::UInt8, sim::LaneOp::Copy), dst, sim::kNone, src,
               sim::kNone, sim::kNone, sim::kNone);
}

ASCSIM_REG_CALL void Select(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) {
    sim::micro({sim::MicroCode::MaskSelect}, dst, sim::kNone, src0, src1, sim::kNone, mask);
}

template <HighLowPart kPart = HighLowPart::LOWEST>
ASCSIM_REG_CALL void Pack(MaskReg& dst, const MaskReg& src) {
    sim::micro(sim::form_of(sim::MicroCode::MaskPack, sim::DataType::UInt8, 0, 0, sim::DataType::None, int(kPart)), dst,
               sim::kNone, src, sim::kNone, sim::kNone, sim::kNone);
}

template <HighLowPart kPart = HighLowPart::LOWEST>
ASCSIM_REG_CALL void UnPack(MaskReg& dst, const MaskReg& src) {
    sim::micro(sim::form_of(sim::MicroCode::MaskUnpack, sim::DataType::UInt8, 0, 0, sim::DataType::None, int(kPart)),
               dst, sim::kNone, src, sim::kNone, sim::kNone, sim::kNone);
}

template <typename T = DefaultType, MaskMergeMode kMode = MaskMergeMode::MERGING, typename U>
ASCSIM_REG_CALL sim::IfTensor<U> Move(U& dst, const U& src, const MaskReg& mask) {
    sim::micro(sim::lanewise_form<U>(sim::LaneOp::Copy, sim::flags_of(kMode)), dst, sim::kNone, src, sim::kNone,
               sim::kNone, mask);
}

template <typename T = DefaultType, typename U>
ASCSIM_REG_CALL sim::IfTensor<U> Move(U& dst, const U& src) {
    sim::micro(sim::lanewise_form<U>(sim::LaneOp::Copy, 0), dst, sim::kNone, src, sim::kNone, sim::kNone, sim::kNone);
}

// The moduli of one register of complex numbers fill the lower half of `dst`.
template <typename T = DefaultType, typename C = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U,
          typename V>
ASCSIM_REG_CALL std::enable_if_t<sim::among(sim::kComplex, sim::kTypeIn<V>)> Abs(U& dst, const V& src,
                                                                                 const MaskReg& mask) {
    static_assert(
        sim::among(sim::kFloats, sim::kTypeIn<U>) && 2 * sim::bits_of(sim::kTypeIn<U>) == sim::bits_of(sim::kTypeIn<V>),
        "[unsupported] Reg::Abs does not take these types; the modulus has the type of the parts");
    sim::micro(sim::form_of(sim::MicroCode::Modulus, sim::kTypeIn<U>, 0, 0, sim::kTypeIn<V>), dst, sim::kNone, src,
               sim::kNone, sim::kNone, mask);
    if constexpr (V::REG_NUM == 1) {
        sim::micro(sim::form_of(sim::MicroCode::Pack, sim::kBitsIn<U>), dst, sim::kNone, dst, sim::kNone, sim::kNone,
                   sim::kNone);
    }
}

template <typename T = DefaultType, typename U>
ASCSIM_REG_CALL void Mull(U& low, U& high, const U& src0, const U& src1, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Mull, sim::k32, U);
    sim::micro(sim::form_of(sim::MicroCode::MultiplyLong, sim::kTypeIn<U>), low, high, src0, src1, sim::kNone, mask);
}

template <typename T = DefaultType, typename S = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U,
          typename Scalar>
ASCSIM_REG_CALL void Axpy(U& dst, const U& src, Scalar scalar, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Axpy, sim::kFloats | sim::k64, U);
    sim::micro_with_scalar<typename U::ActualT>(sim::lanewise_form<U>(sim::LaneOp::MulAdd, sim::flags_of(kMode)), dst,
                                                src, scalar, dst, mask);
}

template <typename T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U>
ASCSIM_REG_CALL void MulAddDst(U& dst, const U& src0, const U& src1, const MaskReg& mask) {
    ASCSIM_REG_TAKES(MulAddDst, sim::kOrdered & ~sim::k8, U);
    sim::micro(sim::lanewise_form<U>(sim::LaneOp::MulAdd, sim::flags_of(kMode)), dst, sim::kNone, src0, src1, dst,
               mask);
}

template <typename T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U>
ASCSIM_REG_CALL void MulDstAdd(U& dst, const U& src0, const U& src1, const MaskReg& mask) {
    ASCSIM_REG_TAKES(MulDstAdd, sim::kFloats | sim::kBf16, U);
    sim::micro(sim::lanewise_form<U>(sim::LaneOp::MulAdd, sim::flags_of(kMode)), dst, sim::kNone, dst, src0, src1,
               mask);
}

template <typename T = DefaultType, typename S = DefaultType, RegLayout kLayout = RegLayout::ZERO,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U, typename V>
ASCSIM_REG_CALL void ExpSub(U& dst, const V& src0, const V& src1, const MaskReg& mask) {
    ASCSIM_REG_TAKES(ExpSub, sim::kTypes<float>, U);
    ASCSIM_REG_TAKES(ExpSub, sim::kFloats, V);
    sim::micro(sim::kTypeIn<V> == sim::DataType::Float
                   ? sim::lanewise_form<U>(sim::LaneOp::ExpSub, sim::flags_of(kMode))
                   : sim::form_of(sim::MicroCode::ExpSub, sim::kTypeIn<U>, 0, sim::flags_of(kMode), sim::kTypeIn<V>,
                                  int(kLayout)),
               dst, sim::kNone, src0, src1, sim::kNone, mask);
}

template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2 = DefaultType,
          RegLayout kLayout = RegLayout::ZERO, typename U, typename V, typename Scalar>
ASCSIM_REG_CALL void MulsCast(U& dst, const V& src, Scalar scalar, const MaskReg& mask) {
    ASCSIM_REG_TAKES(MulsCast, sim::kTypes<half>, U);
    ASCSIM_REG_TAKES(MulsCast, sim::kTypes<float>, V);
    sim::micro_with_scalar<float>(sim::form_of(sim::MicroCode::MulsCast, sim::kTypeIn<U>, 0, 0, sim::kTypeIn<V>,
                                               int(kLayout), sim::Rounding::NearestAway),
                                  dst, src, scalar, sim::kNone, mask);
}

template <typename T = DefaultType, CMPMODE kMode = CMPMODE::EQ, typename U>
ASCSIM_REG_CALL void Compare(MaskReg& dst, const U& src0, const U& src1, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Compare, sim::kOrdered, U);
    sim::micro(sim::form_of(sim::MicroCode::Compare, sim::kTypeIn<U>, kMode), dst, sim::kNone, src0, src1, sim::kNone,
               mask);
}

template <typename T = DefaultType, CMPMODE kMode = CMPMODE::EQ, typename U, typename Scalar>
ASCSIM_REG_CALL void Compares(MaskReg& dst, const U& src, Scalar scalar, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Compares, sim::kOrdered, U);
    sim::micro_with_scalar<typename U::ActualT>(sim::form_of(sim::MicroCode::Compare, sim::kTypeIn<U>, kMode), dst, src,
                                                scalar, sim::kNone, mask);
}

template <typename T = DefaultType, typename U>
ASCSIM_REG_CALL sim::IfTensor<U> Select(U& dst, const U& src0, const U& src1, const MaskReg& mask) {
    sim::micro(sim::form_of(sim::MicroCode::Select, sim::kBitsIn<U>), dst, sim::kNone, src0, src1, sim::kNone, mask);
}

template <typename T = DefaultType, GatherMaskMode kStore = GatherMaskMode::NO_STORE_REG, typename U>
ASCSIM_REG_CALL void Squeeze(U& dst, const U& src, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Squeeze, sim::kAny & ~(sim::k64 | sim::kComplex), U);
    sim::micro(sim::form_of(sim::MicroCode::Squeeze, sim::kBitsIn<U>, kStore), dst, sim::kNone, src, sim::kNone,
               sim::kNone, mask);
}

template <typename T = DefaultType, typename U>
ASCSIM_REG_CALL void Unsqueeze(U& dst, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Unsqueeze, sim::k8 | sim::k16 | sim::k32, U);
    sim::micro(sim::form_of(sim::MicroCode::Unsqueeze, sim::kBitsIn<U>), dst, sim::kNone, sim::kNone, sim::kNone,
               sim::kNone, mask);
}

inline constexpr CastTrait kDefaultCast{RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

template <typename T = DefaultType, typename S = DefaultType, const CastTrait& kTrait = kDefaultCast, typename U,
          typename V>
ASCSIM_REG_CALL void Cast(U& dst, const V& src, const MaskReg& mask) {
    static_assert(sim::can_cast(sim::kTypeIn<U>, sim::kTypeIn<V>),
                  "[unsupported] Reg::Cast does not convert between these types; go through half, float or int32_t");
    constexpr unsigned kFlags =
        sim::flags_of(kTrait.mrgMode) | (kTrait.roundMode == RoundMode::CAST_HYBRID ? sim::MicroForm::kHybrid : 0);
    sim::micro(sim::form_of(sim::MicroCode::Cast, sim::kTypeIn<U>, int(kTrait.satMode) + 1, kFlags, sim::kTypeIn<V>,
                            int(kTrait.layoutMode), sim::rounding_of(kTrait.roundMode)),
               dst, sim::kNone, src, sim::kNone, sim::kNone, mask);
}

template <typename T = DefaultType, RoundMode kRound = RoundMode::CAST_NONE,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U>
ASCSIM_REG_CALL void Truncate(U& dst, const U& src, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Truncate, sim::kFloats | sim::kBf16, U);
    sim::micro(sim::form_of(sim::MicroCode::Truncate, sim::kTypeIn<U>, 0, sim::flags_of(kMode), sim::DataType::None, 0,
                            sim::rounding_of(kRound)),
               dst, sim::kNone, src, sim::kNone, sim::kNone, mask);
}

template <ReduceType kType = ReduceType::SUM, typename T = DefaultType, typename S = DefaultType,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U, typename V>
ASCSIM_REG_CALL void Reduce(U& dst, const V& src, const MaskReg& mask) {
    ASCSIM_REG_TAKES(Reduce, (sim::kIntegers & ~sim::k8) | sim::kFloats, V);
    static_assert(kMode != MaskMergeMode::MERGING, "[unsupported] a reduction does not merge; use ZEROING");
    sim::micro(sim::reduce_form<V>(sim::MicroCode::Reduce, kType), dst, sim::kNone, src, sim::kNone, sim::kNone, mask);
}

template <ReduceType kType = ReduceType::SUM, typename T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING,
          typename U, typename V>
ASCSIM_REG_CALL void ReduceDataBlock(U& dst, const V& src, const MaskReg& mask) {
    ASCSIM_REG_TAKES(ReduceDataBlock, sim::k16 | sim::k32 | sim::kFloats, V);
    static_assert(kMode != MaskMergeMode::MERGING, "[unsupported] a reduction does not merge; use ZEROING");
    sim::micro(sim::reduce_form<V>(sim::MicroCode::ReduceBlocks, kType), dst, sim::kNone, src, sim::kNone, sim::kNone,
               mask);
}

template <PairReduce kType = PairReduce::SUM, typename T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING,
          typename U>
ASCSIM_REG_CALL void PairReduceElem(U& dst, const U& src, const MaskReg& mask) {
    ASCSIM_REG_TAKES(PairReduceElem, sim::kFloats, U);
    static_assert(kMode != MaskMergeMode::MERGING, "[unsupported] a reduction does not merge; use ZEROING");
    sim::micro(sim::reduce_form<U>(sim::MicroCode::ReducePairs, ReduceType::SUM), dst, sim::kNone, src, sim::kNone,
               sim::kNone, mask);
}

template <typename T = DefaultType, typename Scalar, typename U>
ASCSIM_REG_CALL void Duplicate(U& dst, Scalar scalar) {
    sim::micro_with_scalar<typename U::ActualT>(sim::form_of(sim::MicroCode::Fill, sim::kBitsIn<U>), dst, sim::kNone,
                                                scalar, sim::kNone, sim::kNone);
}

template <typename T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, typename Scalar, typename U>
ASCSIM_REG_CALL std::enable_if_t<!std::is_same_v<Scalar, U>> Duplicate(U& dst, Scalar scalar, const MaskReg& mask) {
    sim::micro_with_scalar<typename U::ActualT>(
        sim::form_of(sim::MicroCode::Fill, sim::kBitsIn<U>, 0, sim::flags_of(kMode)), dst, sim::kNone, scalar,
        sim::kNone, mask);
}

template <typename T = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, typename U>
ASCSIM_REG_CALL void Duplicate(U& dst, const U& src, const MaskReg& mask) {
    static_assert(kPart == HighLowPart::LOWEST,
                  "[unsupported] Reg::Duplicate repeats the lowest lane only; use Gather");
    sim::micro(sim::form_of(sim::MicroCode::Broadcast, sim::kBitsIn<U>, 0, sim::flags_of(kMode)), dst, sim::kNone, src,
               sim::kNone, sim::kNone, mask);
}

template <typename T = DefaultType, IndexOrder kOrder = IndexOrder::INCREASE_ORDER, typename Scalar, typename U>
ASCSIM_REG_CALL void Arange(U& dst, Scalar first) {
    ASCSIM_REG_TAKES(Arange, sim::kSigned | sim::kFloats, U);
    sim::micro_with_scalar<typename U::ActualT>(sim::form_of(sim::MicroCode::Arange, sim::kTypeIn<U>, kOrder), dst,
                                                sim::kNone, first, sim::kNone, sim::kNone);
}

template <typename T = DefaultType, typename I = DefaultType, typename U, typename Index>
ASCSIM_REG_CALL void Gather(U& dst, const U& src, const Index& index) {
    static_assert(sim::kBitsIn<U> == sim::kBitsIn<Index> && sizeof(typename U::ActualT) <= 4 && U::REG_NUM == 1,
                  "[unsupported] Reg::Gather does not take these types; give it indices as wide as its lanes, of 32 "
                  "bits or less");
    sim::micro(sim::form_of(sim::MicroCode::Permute, sim::kBitsIn<U>, 0, 0, sim::kBitsIn<U>), dst, sim::kNone, src,
               index, sim::kNone, sim::kNone);
}

template <typename T = DefaultType, typename S = DefaultType, HighLowPart kPart = HighLowPart::LOWEST, typename U,
          typename V>
ASCSIM_REG_CALL sim::IfTensor<U> Pack(U& dst, const V& src) {
    static_assert(
        2 * sizeof(typename U::ActualT) == sizeof(typename V::ActualT) &&
            (V::REG_NUM == 1 || kPart == HighLowPart::LOWEST),
        "[unsupported] Reg::Pack does not take these operands; it halves the width, and packs two registers as LOWEST");
    sim::micro(sim::form_of(sim::MicroCode::Pack, sim::kBitsIn<U>, 0, 0, sim::kBitsIn<V>, int(kPart)), dst, sim::kNone,
               src, sim::kNone, sim::kNone, sim::kNone);
}

template <typename T = DefaultType, typename S = DefaultType, HighLowPart kPart = HighLowPart::LOWEST, typename U,
          typename V>
ASCSIM_REG_CALL sim::IfTensor<U> UnPack(U& dst, const V& src) {
    ASCSIM_REG_TAKES(UnPack, sim::kIntegers, U);
    ASCSIM_REG_TAKES(UnPack, sim::kIntegers, V);
    static_assert(sizeof(typename U::ActualT) == 2 * sizeof(typename V::ActualT) &&
                      (U::REG_NUM == 1 || kPart == HighLowPart::LOWEST),
                  "[unsupported] Reg::UnPack does not take these operands; it doubles the width, and fills two "
                  "registers as LOWEST");
    sim::micro(sim::form_of(sim::MicroCode::Unpack, sim::kTypeIn<U>, 0, 0, sim::kTypeIn<V>, int(kPart)), dst,
               sim::kNone, src, sim::kNone, sim::kNone, sim::kNone);
}

template <typename T = DefaultType, typename S = DefaultType, HistogramsBinType kBins, HistogramsType kType, typename U,
          typename V>
ASCSIM_REG_CALL void Histograms(U& dst, const V& src, const MaskReg& mask) {
    static_assert(kBins <= HistogramsBinType::BIN1,
                  "[unsupported] a register holds half of the 256 bins; use BIN0 or BIN1");
    ASCSIM_REG_TAKES(Histograms, sim::kTypes<std::uint16_t>, U);
    ASCSIM_REG_TAKES(Histograms, sim::kTypes<std::uint8_t>, V);
    sim::micro(sim::form_of(sim::MicroCode::Histogram, sim::kTypeIn<U>, kType, 0, sim::kTypeIn<V>, int(kBins)), dst,
               sim::kNone, src, dst, sim::kNone, mask);
}

}  // namespace AscendC::Reg
