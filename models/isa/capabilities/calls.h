// The calls that the reference lists for some products only, and that no instruction's definition covers.
// The device pass reads these rows too, so they need no library.
#pragma once

#include "models/isa/capabilities/capability.h"

namespace ascsim::isa {

constexpr Support with(Feature feature) { return everywhere(types::kAny, feature); }
inline bool has_cube(const ChipSpec& spec) { return spec.has_cube(); }
inline bool has_ssbuffer(const ChipSpec& spec) { return spec.has(Space::SSBuffer); }
inline bool is_split(const ChipSpec& spec) { return spec.is_split(); }

// Few pages list the Vector Core, not even Add's, so it counts as the AI Core of its instruction set.
// A call that the vendor's own example for a product makes counts as listed there.
inline constexpr Capability kCalls[] = {
    {"Gemm,Conv2D", only(k1001 | k2002), Enforcement::Stops, has_cube},
    {"LoadUnzipIndex", only(k2002), Enforcement::Stops, has_cube},
    {"SetFmatrix,SetAippFunctions", only(kSince2002), Enforcement::Stops, has_cube},
    {"SetLoadDataBoundary", only(k2002 | k2201), Enforcement::Stops, has_cube},
    {"GetReduceRepeatMaxMinSpr", only(k2002 | k2201), Enforcement::Stops},
    {"CheckLocalMemoryIA", only(k2002 | k3002 | k2201), Enforcement::Stops},
    {"SetFixPipeAddr,SetFixPipeClipRelu", only(k3002), Enforcement::Stops},
    {"SetLoadDataRepeat,SetHF32Mode,SetHF32TransMode,SetMMLayoutTransform,SetFixPipeConfig,SetFixpipeNz2ndFlag,"
     "SetFixpipePreQuantFlag",
     only(kSince3002), Enforcement::Stops},
    {"SetSaturationFlag,GetSaturationFlag", only(k2201), Enforcement::Stops},
    {"GetCtrlSpr,SetCtrlSpr,SetOverflow,GetReduceRepeatSumSpr,CastDequant from int32_t", only(kSplitSets),
     Enforcement::Stops},
    {"ResetCtrlSpr,GetSpr,ClearSpr,SetLoadDataRepeatWithStride,Copy with a count,SyncAll with a SyncAllConfig,"
     "Fixpipe with FixpipeParamsArch3510",
     only(k3510), Enforcement::Stops},
    {"GetBroadcastTilingInfo,PowerAlgo::DOUBLE_FLOAT_TECH,RADIAN_REDUCTION,AscendAntiQuant with a policy,AntiQuantize,"
     "AscendDequant with a policy,Dequantize,AscendQuant to a type of choice,AscendQuant with a policy,Quantize,"
     "PhiloxRandom,Sort with a SortConfig,Transpose of this transposeType",
     only(k3510), Enforcement::Stops},
    {"Te::Copy,Te::Mmad", only(k3510), Enforcement::Stops},
    {"A reduction with a Pattern", only(kSplitSets), Enforcement::Stops},
    {"DataCacheCleanAndInvalid with CACHELINE_ATOMIC", with(Feature::ScalarAtomics), Enforcement::Stops},
    {"SetPadValue", with(Feature::CopyPad), Enforcement::Stops},
    {"NdDmaDci,SetLoopModePara,ResetLoopModePara", with(Feature::NdDma), Enforcement::Stops},
    {"SyncAll without a workspace", with(Feature::CrossCoreFlags), Enforcement::Stops},
    {"AllocMutexID", with(Feature::Mutex), Enforcement::Stops},
    {"SetAtomicMax,SetAtomicMin", with(Feature::AtomicMinMax), Enforcement::Stops},
    {"Async,CreateCubeResGroup", everywhere(), Enforcement::Stops, is_split},
    {"GetSsbufBaseAddr", everywhere(), Enforcement::Stops, has_ssbuffer},

    // The reference also names LayerNorm, TopK and AscendAntiQuant, but not which of their many forms.
    {"Digamma,Lgamma,Power,Sign,DropOut,Select", only(kAllSets & ~k2201), Enforcement::NeedsReserve},
    {"AdjustSoftMaxRes,GET_TILING_DATA,printing in a vector function", only(kAllSets & ~k3510),
     Enforcement::NeedsReserve},

    {"BroadCastVecToMM", only(k2002), Enforcement::Error, has_cube},
    {"GetReduceRepeatMaxMinSpr/1", only(k2002), Enforcement::Error},
    {"GetReduceRepeatMaxMinSpr/2", only(k2201), Enforcement::Error},
    {"TPipe::InitSpmBuffer/1", only(k1001 | k2002), Enforcement::Error},
    {"SyncAll/3,IBSet,IBWait,operator<,operator>,operator<=,operator>=,operator==,operator!=", only(kBut3002),
     Enforcement::Error},
    {"SetMaskCount,GetMrgSortResult,Transpose/4", only(kSince2002), Enforcement::Error},
    {"InitDetermineComputeWorkspace,WaitPreBlock,NotifyNextBlock,SetDeqScale/3,SetDeqScale/2", only(kSplitOr2002),
     Enforcement::Error},
    {"Mmad/5,SetMMRowMajor,SetMMColumnMajor,SetStoreAtomicConfig,GetStoreAtomicConfig", only(kSince3002),
     Enforcement::Error},
    {"ReadGmByPassDCache,WriteGmByPassDCache,GroupBarrier", only(kSplitSets), Enforcement::Error},
    {"ReleaseMutexID,Load3DBitModeParam,SetFMatrixBitModeParams,MmadBitModeParams", only(k3510), Enforcement::Error},

    {"GetDataBlockSizeInBytes,GetSysWorkSpacePtr,GetUserWorkspace,SetSysWorkspace,TBufPool,TPipe::InitBufPool,"
     "TPipe::GetBaseAddr,TPipe::InitSpmBuffer,TPipe::ReadSpmBuffer,TPipe::WriteSpmBuffer",
     only(kBut3002), Enforcement::Warning},
    {"SetMaskNorm,ResetMask,SetAtomicType,SetLoadDataPaddingValue,DataCacheCleanAndInvalid,DataCachePreload,DumpTensor",
     only(kSince2002), Enforcement::Warning},
    {"InitSocState,GetArchVersion,GetProgramCounter,GetTaskRatio,ICachePreLoad,SetDeqScale,DumpAccChkPoint,Trap,"
     "GetBitCount,GetSFFValue,CountLeadingZero,CountBitsCntSameAsSignBit,Cast/1,LocalMemAllocator,"
     "LocalTensor::LocalTensor/3,ListTensorDesc,TensorDesc",
     only(kSplitOr2002), Enforcement::Warning},
    {"DataSyncBarrier,PrintTimeStamp", only(kSince3002), Enforcement::Warning},
    {"GetSubBlockIdx,GetSubBlockNum,GetSystemCycle,GetICachePreloadStatus,MetricsProfStart,MetricsProfStop,GetVecLen,"
     "ToBfloat16,ToFloat,GlobalTensor::SetL2CacheHint,GlobalTensor::operator(),Layout,MakeLayout,MakeShape,MakeStride,"
     "MakeCoord,Crd2Idx,TensorTrait,MakeTensorTrait",
     only(kSplitSets), Enforcement::Warning},
    {"NumericLimits,Nop,GetUBSizeInBytes,GetRuntimeUBSize,MarkStamp,GlobalTensor::ReinterpretCast", only(k3510),
     Enforcement::Warning},
};

// Whether the user's own use of `call` has to be checked when it runs on some chip of this instruction set.
inline bool needs_check(std::string_view call, const InstructionSet& set) {
    bool found = false;
    for (const Capability& row : kCalls) {
        if ((row.enforcement == Enforcement::Error || row.enforcement == Enforcement::Warning) &&
            (row.support.in(set) == 0 || row.support.feature != Feature::None || row.needs != nullptr)) {
            row.for_each_name([&](std::string_view name) { found = found || stands_for(name, call); });
        }
    }
    return found;
}

}  // namespace ascsim::isa
