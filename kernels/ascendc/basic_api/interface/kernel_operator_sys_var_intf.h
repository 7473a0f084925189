// Which core a kernel runs on, and the state that it starts from.
#pragma once

#include "kernel_prelude.h"

namespace AscendC {

constexpr std::int32_t MIX = 0;
constexpr std::int32_t AIC = 1;
constexpr std::int32_t AIV = 2;
constexpr std::int32_t ONE_BLK_SIZE = 32;
constexpr std::int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr std::int32_t BLOCK_CUBE = 16;
constexpr std::int32_t DEFAULT_C0_SIZE = 32;

inline std::int64_t GetBlockNum() { return ascsim::port::block().count; }
inline std::int64_t GetSubBlockIdx() { return ascsim::port::block().sub_index; }
inline std::int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }
inline std::int64_t GetSubBlockNum() { return ascsim::port::block().sub_count; }
inline std::int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline std::int64_t GetTaskRation() { return GetSubBlockNum(); }
inline std::int64_t GetBlockIdx() {
    const ascsim::port::Block& block = ascsim::port::block();
    return std::int64_t{block.index} * block.sub_count + block.sub_index;
}
constexpr std::uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }
constexpr std::int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
std::int64_t GetSystemCycle();
void GetArchVersion(std::uint32_t& version);
// Kernels have no instruction addresses here: this is the call's source line.
std::int64_t GetProgramCounter();
void* GetSsbufBaseAddr();
[[noreturn]] void Trap();

void InitSocState();
std::uint8_t* GetSysWorkSpacePtr();
std::uint8_t* GetUserWorkspace(std::uint8_t* workspace);
inline void SetSysWorkspace(std::uint8_t* workspace) { ascsim::api::adopt_workspace(workspace); }
inline void SetSysWorkspaceForce(std::uint8_t* workspace) { SetSysWorkspace(workspace); }

enum class EngineType : std::uint8_t { AIC = 1, AIV = 2 };

}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;
inline void SetSysWorkSpacePtr(std::uint8_t* workspace) { AscendC::SetSysWorkspace(workspace); }

// A coupled core is neither, so a portable kernel can start with `if ASCEND_IS_AIC { return; }`.
#define ASCEND_IS_AIC (::ascsim::port::block().kind == ::ascsim::CoreKind::Cube)
#define ASCEND_IS_AIV (::ascsim::port::block().kind == ::ascsim::CoreKind::Vector)
#define ASCEND_IS_NOT_AIC (::ascsim::port::block().kind != ::ascsim::CoreKind::Cube)
#define ASCEND_IS_NOT_AIV (::ascsim::port::block().kind != ::ascsim::CoreKind::Vector)

// The translator takes the kernel's shape from the arguments of these two calls.
#define KERNEL_TASK_TYPE_DEFAULT(type) ascsim_task_type(ASCSIM_SHAPE_OF(type))
#define KERNEL_TASK_TYPE(key, type) ascsim_keyed_task_type(TILING_KEY_IS(key), ASCSIM_SHAPE_OF(type))
#define ASCSIM_SHAPE_OF(type) \
    ::ascsim::api::cubes_of(type), ::ascsim::api::vectors_of(type), ::ascsim::api::takes_standalone(type)

#pragma ascsim on_demand ascsim_task_type ascsim_keyed_task_type KERNEL_TYPE_* KernelMetaType g_coreType Async

enum KernelMetaType : std::uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_HARD_SYNC,
    KERNEL_TYPE_MIX_AIC_HARD_SYNC,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX
};

constexpr void ascsim_task_type(int /*cubes*/, int /*vectors*/, bool /*standalone*/) {}
constexpr void ascsim_keyed_task_type(bool /*chosen*/, int /*cubes*/, int /*vectors*/, bool /*standalone*/) {}

namespace ascsim::api {

constexpr int cubes_of(KernelMetaType type) {
    return type == KERNEL_TYPE_AIV_ONLY || type == KERNEL_TYPE_MIX_AIV_HARD_SYNC || type == KERNEL_TYPE_MIX_AIV_1_0 ||
                   type == KERNEL_TYPE_VECTORCORE
               ? 0
               : 1;
}
constexpr int vectors_of(KernelMetaType type) {
    return type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_HARD_SYNC || type == KERNEL_TYPE_MIX_AIC_1_0 ? 0
           : type == KERNEL_TYPE_MIX_AIC_1_2                                                                        ? 2
                                                                                                                    : 1;
}
constexpr bool takes_standalone(KernelMetaType type) { return type == KERNEL_TYPE_MIX_VECTOR_CORE; }

}  // namespace ascsim::api

// On a split chip, a source that names this is compiled once for each kind of core.
#if defined(ASCSIM_CUBE_PASS)
constexpr std::int32_t g_coreType = AscendC::AIC;
#elif defined(ASCSIM_VECTOR_CORES_PER_CORE) && ASCSIM_VECTOR_CORES_PER_CORE != 0
constexpr std::int32_t g_coreType = AscendC::AIV;
#else
constexpr std::int32_t g_coreType = AscendC::MIX;
#endif

namespace AscendC {

using ::g_coreType;

template <EngineType kEngine, auto kFunction, typename... Arguments>
void Async(Arguments... arguments) {
    ascsim::port::require("Async");
    if (kEngine == EngineType::AIC ? ASCEND_IS_AIC : ASCEND_IS_AIV) {
        kFunction(arguments...);
    }
}

}  // namespace AscendC
