// The basic-API calls that the reference lists for some products only, and that no instruction's definition covers.
// The device pass reads this table too, so it needs no library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace ascsim::isa {

// A bit per instruction set. With kWithCube, the chip needs a cube too.
using InstructionSets = std::uint8_t;
constexpr InstructionSets k1001 = 1, k2002 = 2, k3002 = 4, k2201 = 8, k3510 = 16, kWithCube = 32;

constexpr InstructionSets instruction_set(std::uint64_t arch) {
    return arch == 1001 ? k1001 : arch == 2002 ? k2002 : arch == 3002 ? k3002 : arch == 2201 ? k2201 : k3510;
}

// What a call gets on the other products.
enum class Enforcement : std::uint8_t {
    Stops,    // it asks port::require_call itself, so it stops inside a library too
    Error,    // where the user's own code makes the call
    Warning,  // the same, for a harmless call that portable kernels make
};

struct ListedCalls {
    // With commas between them. "Name/3" is the overload with three parameters, and a class stands for its members.
    std::string_view names;
    InstructionSets sets;
    Enforcement enforcement;
};

constexpr InstructionSets kSplitSets = k2201 | k3510;
constexpr InstructionSets kSince3002 = kSplitSets | k3002;
constexpr InstructionSets kSince2002 = kSince3002 | k2002;
constexpr InstructionSets kBut3002 = kSplitSets | k1001 | k2002;
constexpr InstructionSets kSplitOr2002 = kSplitSets | k2002;

// Few pages list the Vector Core, not even Add's, so it counts as the AI Core of its instruction set.
// A call that the vendor's own example for a product makes counts as listed there.
inline constexpr ListedCalls kListedCalls[] = {
    {"Gemm,Conv2D", k1001 | k2002 | kWithCube, Enforcement::Stops},
    {"LoadUnzipIndex", k2002 | kWithCube, Enforcement::Stops},
    {"SetFmatrix,SetAippFunctions", kSince2002 | kWithCube, Enforcement::Stops},
    {"SetLoadDataBoundary", k2002 | k2201 | kWithCube, Enforcement::Stops},
    {"GetReduceRepeatMaxMinSpr", k2002 | k2201, Enforcement::Stops},
    {"CheckLocalMemoryIA", k2002 | k3002 | k2201, Enforcement::Stops},
    {"SetFixPipeAddr,SetFixPipeClipRelu", k3002, Enforcement::Stops},
    {"SetLoadDataRepeat,SetHF32Mode,SetHF32TransMode,SetMMLayoutTransform,SetFixPipeConfig,SetFixpipeNz2ndFlag,"
     "SetFixpipePreQuantFlag",
     kSince3002, Enforcement::Stops},
    {"SetSaturationFlag,GetSaturationFlag", k2201, Enforcement::Stops},
    {"GetCtrlSpr,SetCtrlSpr,SetOverflow,GetReduceRepeatSumSpr,CastDequant from int32_t", kSplitSets,
     Enforcement::Stops},
    {"ResetCtrlSpr,GetSpr,ClearSpr,SetLoadDataRepeatWithStride,Copy with a count,SyncAll with a SyncAllConfig,"
     "Fixpipe with FixpipeParamsArch3510",
     k3510, Enforcement::Stops},

    {"BroadCastVecToMM", k2002 | kWithCube, Enforcement::Error},
    {"GetReduceRepeatMaxMinSpr/1", k2002, Enforcement::Error},
    {"GetReduceRepeatMaxMinSpr/2", k2201, Enforcement::Error},
    {"TPipe::InitSpmBuffer/1", k1001 | k2002, Enforcement::Error},
    {"SyncAll/3,IBSet,IBWait,operator<,operator>,operator<=,operator>=,operator==,operator!=", kBut3002,
     Enforcement::Error},
    {"SetMaskCount,GetMrgSortResult,Transpose/4", kSince2002, Enforcement::Error},
    {"InitDetermineComputeWorkspace,WaitPreBlock,NotifyNextBlock,SetDeqScale/3,SetDeqScale/2", kSplitOr2002,
     Enforcement::Error},
    {"Mmad/5,SetMMRowMajor,SetMMColumnMajor,SetStoreAtomicConfig,GetStoreAtomicConfig", kSince3002, Enforcement::Error},
    {"ReadGmByPassDCache,WriteGmByPassDCache,GroupBarrier", kSplitSets, Enforcement::Error},
    {"ReleaseMutexID,Load3DBitModeParam,SetFMatrixBitModeParams,MmadBitModeParams", k3510, Enforcement::Error},

    {"GetDataBlockSizeInBytes,GetSysWorkSpacePtr,GetUserWorkspace,SetSysWorkspace,TBufPool,TPipe::InitBufPool,"
     "TPipe::GetBaseAddr,TPipe::InitSpmBuffer,TPipe::ReadSpmBuffer,TPipe::WriteSpmBuffer",
     kBut3002, Enforcement::Warning},
    {"SetMaskNorm,ResetMask,SetAtomicType,SetLoadDataPaddingValue,DataCacheCleanAndInvalid,DataCachePreload,DumpTensor",
     kSince2002, Enforcement::Warning},
    {"InitSocState,GetArchVersion,GetProgramCounter,GetTaskRatio,ICachePreLoad,SetDeqScale,DumpAccChkPoint,Trap,"
     "GetBitCount,GetSFFValue,CountLeadingZero,CountBitsCntSameAsSignBit,Cast/1,LocalMemAllocator,"
     "LocalTensor::LocalTensor/3,ListTensorDesc,TensorDesc",
     kSplitOr2002, Enforcement::Warning},
    {"DataSyncBarrier,PrintTimeStamp", kSince3002, Enforcement::Warning},
    {"GetSubBlockIdx,GetSubBlockNum,GetSystemCycle,GetICachePreloadStatus,MetricsProfStart,MetricsProfStop,GetVecLen,"
     "ToBfloat16,ToFloat,GlobalTensor::SetL2CacheHint,GlobalTensor::operator(),Layout,MakeLayout,MakeShape,MakeStride,"
     "MakeCoord,Crd2Idx,TensorTrait,MakeTensorTrait",
     kSplitSets, Enforcement::Warning},
    {"NumericLimits,Nop,GetUBSizeInBytes,GetRuntimeUBSize,MarkStamp,GlobalTensor::ReinterpretCast", k3510,
     Enforcement::Warning},
};

// Whether a name of the tables stands for `call`, which is spelt as AscsimSite::call is.
constexpr bool stands_for(std::string_view name, std::string_view call) {
    return call.substr(0, name.size()) == name &&
           (call.size() == name.size() || call[name.size()] == '/' || call[name.size()] == ':');
}

constexpr std::string_view without_count(std::string_view name) { return name.substr(0, name.find('/')); }

// "Name/3" as a message spells it.
inline std::string spelt(std::string_view name) {
    const std::string call(without_count(name));
    const std::string count(name.substr(std::min(call.size() + 1, name.size())));
    return count.empty() ? call : call + " with " + count + (count == "1" ? " argument" : " arguments");
}

template <typename Visit>
void for_each_name(std::string_view names, Visit visit) {
    for (std::size_t first = 0; first < names.size();) {
        const std::size_t end = std::min(names.find(',', first), names.size());
        visit(names.substr(first, end - first));
        first = end + 1;
    }
}

struct UnlistedCall {
    std::string_view name;
    const ListedCalls* row = nullptr;  // null if the call is listed
};

// The first row that denies `call` to a chip, which is given as its instruction set and whether it has a cube.
inline UnlistedCall find_unlisted_call(std::string_view call, InstructionSets chip) {
    UnlistedCall found;
    for (const ListedCalls& row : kListedCalls) {
        const bool listed = (row.sets & chip & ~kWithCube) != 0 && (row.sets & ~chip & kWithCube) == 0;
        for_each_name(listed ? "" : row.names, [&](std::string_view name) {
            found = found.row == nullptr && stands_for(name, call) ? UnlistedCall{name, &row} : found;
        });
    }
    return found;
}

}  // namespace ascsim::isa
