// The names that the Reg API had as MicroAPI.
#pragma once

#include "kernel_reg_compute.h"
#include "kernel_reg_memory.h"

// For calls whose template arguments are that many types, then modes.
#define ASCSIM_REG_RENAME_0(Old, New)                                                \
    template <auto... kModes, typename... Arguments>                                 \
    ASCSIM_REG_CALL sim::IfAnyRegister<Arguments...> Old(Arguments&&... arguments) { \
        if constexpr (sizeof...(kModes) == 0) {                                      \
            Reg::New(arguments...);                                                  \
        } else {                                                                     \
            Reg::New<kModes...>(arguments...);                                       \
        }                                                                            \
    }
#define ASCSIM_REG_RENAME_1(Old, New)                                                \
    template <typename T = DefaultType, auto... kModes, typename... Arguments>       \
    ASCSIM_REG_CALL sim::IfAnyRegister<Arguments...> Old(Arguments&&... arguments) { \
        Reg::New<T, kModes...>(arguments...);                                        \
    }
#define ASCSIM_REG_RENAME_2(Old, New)                                                                    \
    template <typename T = DefaultType, typename U = DefaultType, auto... kModes, typename... Arguments> \
    ASCSIM_REG_CALL sim::IfAnyRegister<Arguments...> Old(Arguments&&... arguments) {                     \
        Reg::New<T, U, kModes...>(arguments...);                                                         \
    }
#define ASCSIM_REG_RENAME_3(Old, New)                                                                       \
    template <typename T = DefaultType, typename U = DefaultType, typename V = DefaultType, auto... kModes, \
              typename... Arguments>                                                                        \
    ASCSIM_REG_CALL sim::IfAnyRegister<Arguments...> Old(Arguments&&... arguments) {                        \
        Reg::New<T, U, V, kModes...>(arguments...);                                                         \
    }
// One old name loads if a register comes first, and stores if a pointer does.
#define ASCSIM_REG_RENAME_COPY(Old, Load, Store)                                                           \
    template <typename T = DefaultType, auto... kModes, typename First, typename... Arguments>             \
    ASCSIM_REG_CALL sim::IfAnyRegister<First, Arguments...> Old(First&& first, Arguments&&... arguments) { \
        if constexpr (std::is_pointer_v<std::decay_t<First>>) {                                            \
            Reg::Store<T, kModes...>(first, arguments...);                                                 \
        } else {                                                                                           \
            Reg::Load<T, kModes...>(first, arguments...);                                                  \
        }                                                                                                  \
    }
#define ASCSIM_REG_RENAME_REDUCTION(Old, New, type)                                                             \
    template <typename T = DefaultType, typename S = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, \
              typename U, typename V>                                                                           \
    ASCSIM_REG_CALL void Old(U& dst, const V& src, const MaskReg& mask) {                                       \
        Reg::New<type>(dst, src, mask);                                                                         \
    }                                                                                                           \
    template <typename T, MaskMergeMode kMode, typename U, typename V>                                          \
    ASCSIM_REG_CALL void Old(U& dst, const V& src, const MaskReg& mask) {                                       \
        Reg::New<type>(dst, src, mask);                                                                         \
    }

#pragma ascsim on_demand Reg MicroAPI

namespace ascsim::api {

template <typename T>
inline constexpr bool kHoldsRegisters =
    std::is_base_of_v<Register, std::conditional_t<std::is_class_v<T>, T, NoRegister>>;
template <typename T, const AscendC::Reg::RegTrait& kTrait>
inline constexpr bool kHoldsRegisters<AscendC::Reg::RegTensor<T, kTrait>> = true;

// Keeps these catch-all forms away from the memory API's calls of the same names.
template <typename... Arguments>
using IfAnyRegister = std::enable_if_t<(kHoldsRegisters<std::decay_t<Arguments>> || ...)>;

}  // namespace ascsim::api

namespace AscendC::Reg {

ASCSIM_REG_RENAME_COPY(DataCopy, LoadAlign, StoreAlign)
ASCSIM_REG_RENAME_COPY(DataCopyUnAlign, LoadUnAlign, StoreUnAlign)
ASCSIM_REG_RENAME_1(DataCopyUnAlignPre, LoadUnAlignPre)
ASCSIM_REG_RENAME_1(DataCopyUnAlignPost, StoreUnAlignPost)
ASCSIM_REG_RENAME_3(DataCopyGather, Gather)
ASCSIM_REG_RENAME_1(DataCopyGatherB, GatherB)
ASCSIM_REG_RENAME_2(DataCopyScatter, Scatter)
ASCSIM_REG_RENAME_1(Copy, Move)
ASCSIM_REG_RENAME_1(CompareScalar, Compares)
ASCSIM_REG_RENAME_1(GatherMask, Squeeze)
ASCSIM_REG_RENAME_1(PrefixSum, Unsqueeze)
ASCSIM_REG_RENAME_1(AddCarryOut, Add)
ASCSIM_REG_RENAME_1(AddCarryOuts, AddC)
ASCSIM_REG_RENAME_1(SubCarryOut, Sub)
ASCSIM_REG_RENAME_1(SubCarryOuts, SubC)
ASCSIM_REG_RENAME_1(Mula, MulAddDst)
ASCSIM_REG_RENAME_1(FusedAbsSub, AbsSub)
ASCSIM_REG_RENAME_1(FusedMulDstAdd, MulDstAdd)
ASCSIM_REG_RENAME_2(FusedExpSub, ExpSub)
ASCSIM_REG_RENAME_3(FusedMulsCast, MulsCast)
ASCSIM_REG_RENAME_0(MaskAnd, And)
ASCSIM_REG_RENAME_0(MaskOr, Or)
ASCSIM_REG_RENAME_0(MaskXor, Xor)
ASCSIM_REG_RENAME_0(MaskNot, Not)
ASCSIM_REG_RENAME_0(MaskMov, Move)
ASCSIM_REG_RENAME_0(MaskSel, Select)
ASCSIM_REG_RENAME_0(MaskPack, Pack)
ASCSIM_REG_RENAME_0(MaskUnPack, UnPack)
ASCSIM_REG_RENAME_1(MaskInterleave, Interleave)
ASCSIM_REG_RENAME_1(MaskDeInterleave, DeInterleave)
ASCSIM_REG_RENAME_REDUCTION(ReduceSum, Reduce, ReduceType::SUM)
ASCSIM_REG_RENAME_REDUCTION(ReduceMax, Reduce, ReduceType::MAX)
ASCSIM_REG_RENAME_REDUCTION(ReduceMin, Reduce, ReduceType::MIN)
ASCSIM_REG_RENAME_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock, ReduceType::SUM)
ASCSIM_REG_RENAME_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock, ReduceType::MAX)
ASCSIM_REG_RENAME_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock, ReduceType::MIN)
ASCSIM_REG_RENAME_REDUCTION(PairReduceSum, PairReduceElem, PairReduce::SUM)

}  // namespace AscendC::Reg

namespace AscendC {

// Cast traits that kernels use without defining them.
inline constexpr Reg::CastTrait layoutZMrgZ{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                            RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                     Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC
