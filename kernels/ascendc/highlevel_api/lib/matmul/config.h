// What a Matmul object is told at compile time: types, configuration, constant tiling, callbacks and policy.
#pragma once

#include "kernel_basic_api.h"
#include "kernel_tiling/cube_tiling.h"
#include "lib/common/counts.h"
#include "lib/matmul/formats.h"
#pragma ascsim on_demand matmul MatmulType* MatmulConfig MatmulConfigMode MatmulApiStaticTiling MatmulShapeParams MatmulBatchParams
#pragma ascsim on_demand CFG_NORM CFG_MDL CFG_IBSHARE_NORM GetMMConfig GetNormalConfig GetMDLConfig ToMatmulConfig

using AscendC::CubeFormat, AscendC::LayoutMode;

enum class BatchMode : std::uint8_t { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode : std::uint8_t { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder : std::uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType : std::uint8_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };
enum class MatmulConfigMode : std::uint8_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum class DecompressionMode : std::uint8_t { DECOMP_NONE };
enum IterateMode : std::uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 0xff
};

inline constexpr std::uint32_t SHARED_CO1_BUFFER_SIZE = 64 * 1024;

struct MatmulConfig {
    bool doNorm = true;
    bool doBasicBlock = false;
    bool doMultiDataLoad = false;
    std::uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false;
    bool isNBatch = false;
    bool enVecND2NZ = false;
    bool doSpecialBasicBlock = false;
    std::uint32_t doMTE2Preload = 0;
    std::uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
    std::uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
    bool enUnitFlag = true;
    bool isPerTensor = false;
    bool hasAntiQuantOffset = false;
    bool doIBShareNorm = false;
    bool doSpecialMDL = false;
    bool enableInit = true;
    BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
    bool enableEnd = true;
    bool enableGetTensorC = true;
    bool enableSetOrgShape = true;
    bool enableSetBias = true;
    bool enableSetTail = true;
    bool enableQuantVector = true;
    bool enableSetDefineData = true;
    std::uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true;
    bool enableUBReuse = true;
    bool enableL1CacheUB = false;
    bool intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false;
    bool isBiasBatch = true;
    bool enableStaticPadZeros = false;
    bool isPartialOutput = false;
    bool enableMixDualMaster = false;
    bool isA2B2Shared = false;
    bool isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false;
    bool isCO1Shared = false;
    std::uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
    BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false;
    bool enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

struct MatmulShapeParams {
    std::uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};
struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;
};
struct MatmulBatchParams {
    bool isNBatch = false;
    BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
};
struct MatmulFuncParams {
    bool intrinsicsCheck = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
    std::uint32_t doMTE2Preload = 0;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableReuse = true, enableUBReuse = true, isPartialOutput = false, isA2B2Shared = false;
    bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;
    bool enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};
struct MatmulBiasParams {
    bool enableSetBias = true;
};

// A field that is -1 comes from the tiling at run time.
struct MatmulApiStaticTiling {
#define ASCSIM_DECLARE(name) std::int32_t name = -1;
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_DECLARE)
#undef ASCSIM_DECLARE
    MatmulConfig cfg;
};

namespace ascsim::matmul {

constexpr void apply(MatmulConfig& c, const MatmulShapeParams& p) {
    c.singleCoreM = p.singleCoreM;
    c.singleCoreN = p.singleCoreN;
    c.singleCoreK = p.singleCoreK;
    c.basicM = p.basicM;
    c.basicN = p.basicN;
    c.basicK = p.basicK;
}
constexpr void apply(MatmulConfig& c, const MatmulQuantParams& p) {
    c.isPerTensor = p.isPerTensor;
    c.hasAntiQuantOffset = p.hasAntiQuantOffset;
}
constexpr void apply(MatmulConfig& c, const MatmulBatchParams& p) {
    c.isNBatch = p.isNBatch;
    c.batchMode = p.batchMode;
    c.isBiasBatch = p.isBiasBatch;
    c.bmmOutMode = p.bmmOutMode;
}
constexpr void apply(MatmulConfig& c, const MatmulFuncParams& p) {
    c.intrinsicsCheck = p.intrinsicsCheck;
    c.enVecND2NZ = p.enVecND2NZ;
    c.enableDoubleCache = p.enableDoubleCache;
    c.enableL1CacheUB = p.enableL1CacheUB;
    c.doMTE2Preload = p.doMTE2Preload;
    c.iterateOrder = p.iterateOrder;
    c.scheduleType = p.scheduleType;
    c.enableReuse = p.enableReuse;
    c.enableUBReuse = p.enableUBReuse;
    c.isPartialOutput = p.isPartialOutput;
    c.isA2B2Shared = p.isA2B2Shared;
    c.isEnableChannelSplit = p.isEnableChannelSplit;
    c.enableKdimReorderLoad = p.enableKdimReorderLoad;
    c.enableL1BankConflictOptimise = p.enableL1BankConflictOptimise;
    c.enableRelu = p.enableRelu;
}
constexpr void apply(MatmulConfig& c, const MatmulBiasParams& p) { c.enableSetBias = p.enableSetBias; }

constexpr std::int32_t known(std::uint32_t value) { return value == 0 ? -1 : static_cast<std::int32_t>(value); }

constexpr MatmulApiStaticTiling as_static(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling as_static(const MatmulConfig& config) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    if ((config.doBasicBlock || config.doSpecialBasicBlock) && config.basicM * config.basicN * config.basicK != 0) {
        tiling.baseM = static_cast<std::int32_t>(config.basicM);
        tiling.baseN = static_cast<std::int32_t>(config.basicN);
        tiling.baseK = static_cast<std::int32_t>(config.basicK);
    }
    if (config.doSpecialBasicBlock) {
        tiling.singleCoreM = known(config.singleCoreM);
        tiling.singleCoreN = known(config.singleCoreN);
        tiling.singleCoreK = known(config.singleCoreK);
        tiling.stepM = known(config.stepM);
        tiling.stepN = known(config.stepN);
    }
    return tiling;
}

// An entry of a tuple of constants. Beyond its end, the last one.
template <class Shape, std::size_t kIndex, std::size_t kLast = AscendC::Std::tuple_size<Shape>::value - 1>
inline constexpr std::int32_t kExtent =
    AscendC::Std::tuple_element<(kIndex < kLast ? kIndex : kLast), Shape>::type::value;

enum class Policy : std::uint8_t { Plain, NBuffer33, Upper, Lower, SplitM, SplitN };
template <Policy kPolicy>
struct PolicyTag {
    static constexpr Policy kKind = kPolicy;
};

}  // namespace ascsim::matmul

template <MatmulConfigMode kMode, typename... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
    MatmulConfig c;
    c.doNorm = kMode == MatmulConfigMode::CONFIG_NORM;
    c.doMultiDataLoad = kMode == MatmulConfigMode::CONFIG_MDL;
    c.doSpecialMDL = kMode == MatmulConfigMode::CONFIG_SPECIALMDL;
    c.doIBShareNorm = kMode == MatmulConfigMode::CONFIG_IBSHARE;
    c.enUnitFlag = c.doNorm || c.doIBShareNorm;
    (ascsim::matmul::apply(c, params), ...);
    return c;
}

constexpr MatmulConfig GetNormalConfig(bool intrinsics_limit = false, bool batch_loop = false,
                                       bool vector_nd2nz = false, BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuse = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unit_flag = true,
                                       bool dual_master = false, BatchOutMode out_mode = BatchOutMode::SINGLE_BATCH) {
    MatmulConfig c = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
        MatmulBatchParams{batch_loop, batch_mode, true, out_mode},
        MatmulFuncParams{intrinsics_limit, vector_nd2nz, false, false, 0, order, schedule, reuse});
    c.enUnitFlag = unit_flag;
    c.enableMixDualMaster = dual_master;
    return c;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsics_limit = false, bool batch_loop = false, std::uint32_t preload = 0,
                                    bool vector_nd2nz = false, bool per_tensor = false, bool has_offset = false,
                                    bool unit_flag = false, bool reuse = true, bool ub_reuse = true,
                                    bool l1_caches_ub = false, bool dual_master = false, bool reorder_k = false,
                                    bool banked = false) {
    MatmulConfig c = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(
        MatmulBatchParams{batch_loop}, MatmulQuantParams{per_tensor, has_offset},
        MatmulFuncParams{intrinsics_limit, vector_nd2nz, false, l1_caches_ub, preload, IterateOrder::UNDEF,
                         ScheduleType::INNER_PRODUCT, reuse, ub_reuse});
    c.enUnitFlag = unit_flag;
    c.enableMixDualMaster = dual_master;
    c.enableKdimReorderLoad = reorder_k;
    c.enableL1BankConflictOptimise = banked;
    return c;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsics_limit = false, bool batch_loop = false,
                                           std::uint32_t preload = 0, bool vector_nd2nz = false,
                                           bool per_tensor = false, bool has_offset = false) {
    return GetMMConfig<MatmulConfigMode::CONFIG_SPECIALMDL>(
        MatmulBatchParams{batch_loop}, MatmulQuantParams{per_tensor, has_offset},
        MatmulFuncParams{intrinsics_limit, vector_nd2nz, false, false, preload});
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsics_limit = false, bool batch_loop = false,
                                            bool vector_nd2nz = false,
                                            BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool double_cache = false, bool unit_flag = true) {
    MatmulConfig c = GetMMConfig<MatmulConfigMode::CONFIG_IBSHARE>(
        MatmulBatchParams{batch_loop, batch_mode}, MatmulFuncParams{intrinsics_limit, vector_nd2nz, double_cache});
    c.enUnitFlag = unit_flag;
    return c;
}

constexpr MatmulConfig GetBasicConfig(std::uint32_t m, std::uint32_t n, std::uint32_t k, bool intrinsics_limit = false,
                                      bool batch_loop = false, BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1) {
    MatmulConfig c = GetNormalConfig(intrinsics_limit, batch_loop, false, batch_mode);
    ascsim::matmul::apply(c, MatmulShapeParams{0, 0, 0, m, n, k});
    c.doNorm = false;
    c.doBasicBlock = true;
    return c;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

namespace AscendC {

using ::BatchMode, ::BatchOutMode, ::IterateMode, ::IterateOrder, ::ScheduleType, ::MatmulConfig, ::MatmulConfigMode,
    ::MatmulShapeParams, ::MatmulQuantParams, ::MatmulBatchParams, ::MatmulFuncParams, ::MatmulBiasParams,
    ::MatmulApiStaticTiling, ::GetMMConfig, ::GetNormalConfig, ::GetMDLConfig, ::GetSpecialMDLConfig,
    ::GetIBShareNormConfig, ::GetBasicConfig, ::CFG_NORM, ::CFG_MDL, ::CFG_IBSHARE_NORM, ::MM_CFG_BB, ::TCubeTiling;

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <TPosition kPosition, CubeFormat kFormat, typename Element, bool kTransposed = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false, TPosition kSource = TPosition::GM>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = kPosition;
    static constexpr CubeFormat format = kFormat;
    static constexpr bool isTrans = kTransposed;
    static constexpr LayoutMode layout = kLayout;
    static constexpr bool ibShare = kShared;
    static constexpr TPosition srcPos = kSource;

    // For ascsim's own headers.
    static constexpr bool kScaled = false;
    static constexpr bool kSparse = false;
    static constexpr CubeFormat scaleFormat = kFormat;
    static constexpr bool isScaleTrans = kTransposed;
};

template <TPosition kPosition, TPosition kScalePosition, CubeFormat kFormat, typename Element, bool kTransposed = false,
          TPosition kSource = TPosition::GM, CubeFormat kScaleFormat = kFormat, bool kScaleTransposed = kTransposed,
          TPosition kScaleSource = kSource>
struct MatmulTypeWithScale : MatmulType<kPosition, kFormat, Element, kTransposed, LayoutMode::NONE, false, kSource> {
    static constexpr TPosition scalePosition = kScalePosition;
    static constexpr CubeFormat scaleFormat = kScaleFormat;
    static constexpr bool isScaleTrans = kScaleTransposed;
    static constexpr TPosition srcScalePos = kScaleSource;
    static constexpr bool kScaled = true;
};

template <TPosition kPosition, TPosition kIndexPosition, CubeFormat kFormat, typename Element, bool kTransposed = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false>
struct SparseMatmulType : MatmulType<kPosition, kFormat, Element, kTransposed, kLayout, kShared> {
    static constexpr TPosition indexPosition = kIndexPosition;
    static constexpr bool kSparse = true;
};

struct MatrixOffset {
    std::int32_t offset, row, col, height, width;
};

struct DataCopyOutParams {
    std::uint16_t cBurstNum = 0;
    std::uint16_t burstLen = 0;
    std::uint16_t srcStride = 0;
    std::uint32_t dstStride = 0;
    std::uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    std::uint64_t quantScalar = 0;
    std::uint64_t cbufWorkspaceAddr = 0;
    int curM = 0;
    int curN = 0;
};

template <auto kCopyOut = nullptr, auto kCopyA = nullptr, auto kCopyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr auto DataCopyOutPtr = kCopyOut;
    static constexpr auto CopyA1Ptr = kCopyA;
    static constexpr auto CopyB1Ptr = kCopyB;
};

namespace Impl {

inline constexpr std::int32_t L1_SIZE = ASCSIM_L1_BYTES;
inline constexpr std::int32_t QUEUE_DEPTH = 1;

namespace Detail {
#define ASCSIM_POLICY(Name, kind)               \
    template <const auto& kConfig, typename...> \
    struct Name : ascsim::matmul::PolicyTag<ascsim::matmul::Policy::kind> {};
// Scaling follows from the input types.
ASCSIM_POLICY(MatmulPolicy, Plain)
ASCSIM_POLICY(NBuffer33MatmulPolicy, NBuffer33)
ASCSIM_POLICY(MatmulWithScalePolicy, Plain)
ASCSIM_POLICY(TrianUpperMatmulPolicy, Upper)
ASCSIM_POLICY(TrianLowerMatmulPolicy, Lower)
ASCSIM_POLICY(SplitMMatmulPolicy, SplitM)
ASCSIM_POLICY(SplitNMatmulPolicy, SplitN)
#undef ASCSIM_POLICY
}  // namespace Detail
}  // namespace Impl

// Both inputs get two buffers in L1, as deep as fits, and each L0 gets two where they fit.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, std::int32_t l1_bytes = Impl::L1_SIZE) {
    MatmulApiStaticTiling t = ascsim::matmul::as_static(config);
    using ascsim::matmul::known;
    t.singleCoreM = known(config.singleCoreM);
    t.singleCoreN = known(config.singleCoreN);
    t.singleCoreK = known(config.singleCoreK);
    t.baseM = known(config.basicM);
    t.baseN = known(config.basicN);
    t.baseK = known(config.basicK);
    if (t.singleCoreK < 0 || t.baseM < 0 || t.baseN < 0 || t.baseK < 0) {
        return t;
    }
    const std::int64_t a = ascsim::api::byte_count<typename A::T>(t.baseM * t.baseK);
    const std::int64_t b = ascsim::api::byte_count<typename B::T>(t.baseN * t.baseK);
    const std::int64_t block = a + b + (A::kScaled ? (t.baseM + t.baseN) * t.baseK / 32 : 0);
    const std::int64_t fit = (l1_bytes - t.baseN * 16) / block;
    const std::int32_t needed = ascsim::lib::divide_up(t.singleCoreK, t.baseK);
    t.stepKa = t.stepKb = static_cast<std::int32_t>(fit < 2 ? 1 : fit / 2 < needed ? fit / 2 : needed);
    t.depthA1 = t.depthB1 = fit < 2 ? 1 : 2 * t.stepKa;
    t.stepM = t.stepN = 1;
    t.iterateOrder = t.baseM > t.baseN ? 1 : 0;
    t.isBias = config.enableSetBias ? 1 : 0;
    t.dbL0A = 2 * a <= ASCSIM_L0A_BYTES ? 2 : 1;
    t.dbL0B = 2 * b <= ASCSIM_L0B_BYTES ? 2 : 1;
    t.dbL0C = 2 * t.baseM * t.baseN * 4 <= ASCSIM_L0C_BYTES ? 2 : 1;
    return t;
}

// Each shape is a Std::tuple of constants: M, N, A's K and, if it differs, B's K. The second is what L1 holds of an
// input.
template <class A, class B, class C, class Bias, class Single, class InL1, class Base>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(MatmulConfig config, std::int32_t l1_bytes = Impl::L1_SIZE) {
    using ascsim::lib::divide_up, ascsim::matmul::kExtent;
    ascsim::matmul::apply(config, MatmulShapeParams{kExtent<Single, 0>, kExtent<Single, 1>, kExtent<Single, 2>,
                                                    kExtent<Base, 0>, kExtent<Base, 1>, kExtent<Base, 2>});
    MatmulApiStaticTiling t = GetMatmulApiTiling<A, B, C, Bias>(config, l1_bytes);
    t.stepM = divide_up(kExtent<InL1, 0>, t.baseM);
    t.stepN = divide_up(kExtent<InL1, 1>, t.baseN);
    t.stepKa = divide_up(kExtent<InL1, 2>, t.baseK);
    t.stepKb = divide_up(kExtent<InL1, 3>, t.baseK);
    t.depthA1 = 2 * t.stepM * t.stepKa;
    t.depthB1 = 2 * t.stepN * t.stepKb;
    return t;
}

}  // namespace AscendC

namespace matmul = AscendC;

#define MATMUL_POLICY_DEFAULT_OF(Default)        \
    template <const auto& = MM_CFG, typename...> \
    class MATMUL_POLICY = AscendC::Impl::Detail::Default
#define MATMUL_POLICY_TEMPLATE_OF(Name) \
    template <const auto&, typename...> \
    class Name
