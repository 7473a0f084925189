// The Matmul tilers. They search core splits and base blocks with a cost model of the simulated platform.
#pragma once

#include <iostream>  // Kernel files rely on the tiler to bring it in.

#include "ascendc/highlevel_api/lib/matmul/formats.h"
#include "kernel_position.h"
#include "kernel_tiling/cube_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
#pragma ascsim on_demand matmul_tiling TCubeTiling

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
#define ASCSIM_DECLARE(name) TILING_DATA_FIELD_DEF(std::int32_t, name)
ASCSIM_CUBE_TILING_FIELDS(ASCSIM_DECLARE)
#undef ASCSIM_DECLARE
END_TILING_DATA_DEF

}  // namespace optiling

namespace matmul_tiling {

using AscendC::CubeFormat, AscendC::TPosition;

constexpr std::int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
constexpr std::int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

// Numbered as ge::DataType.
enum class DataType : std::uint8_t {
    DT_FLOAT = 0,
    DT_FLOAT16 = 1,
    DT_INT8 = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 6,
    DT_UINT16 = 7,
    DT_UINT32 = 8,
    DT_INT64 = 9,
    DT_UINT64 = 10,
    DT_DOUBLE = 11,
    DT_BOOL = 12,
    DT_BF16 = 27,
    DT_BFLOAT16 = DT_BF16,
    DT_UNDEFINED = 28,
    DT_INT4 = 29,
    DT_HIFLOAT8 = 34,
    DT_FLOAT8_E5M2 = 35,
    DT_FLOAT8_E4M3FN = 36,
    DT_FLOAT8_E8M0 = 37,
    DT_FLOAT4_E2M1 = 40,
    DT_FLOAT4_E1M2 = 41,
    DT_MAX,
};
enum class MatrixTraverse : std::uint8_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : std::uint8_t { NORMAL, HF32, MXMODE };
enum class DequantType : std::uint8_t { SCALAR, TENSOR };
enum class ScheduleType : std::uint8_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    std::uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct SysTilingTempBufSize {
    std::int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct MatmulConfigParams {
    MatmulConfigParams(std::int32_t type = 1, bool l1_caches_ub = false,
                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false)
        : mmConfigType(type),
          enableL1CacheUB(l1_caches_ub),
          scheduleType(schedule),
          traverse(order),
          enVecND2NZ(vector_nd2nz) {}

    std::int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

// What a tiler has been told. Sizes that are not positive are left to it.
struct Problem {
    struct Matrix {
        TPosition position = TPosition::GM;
        CubeFormat format = CubeFormat::ND;
        DataType type = DataType::DT_FLOAT16;
        bool transposed = false;
    };
    struct Extents {
        std::int32_t m = -1, n = -1, k = -1;
    };

    Matrix a, b, c{TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT}, bias = c;
    Extents shape, single, single_most, single_least, single_unit, base, base_most, base_least;
    std::int64_t l1 = -1, l0a = -1, l0b = -1, l0c = -1, ub = -1, bias_table = -1;
    std::int32_t cores = 1;
    MatmulConfigParams config;
    MatrixTraverse traverse = MatrixTraverse::NOSET;
    MatrixMadType mad = MatrixMadType::NORMAL;
    bool has_bias = false, has_scales = false, sparse = false, splits_k = false;
    AscendC::tiling::TCubeTiling given;  // the fields that go into the result unchanged
};

class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() = default;
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& /*platform*/) {}
    explicit MatmulApiTilingBase(const PlatformInfo& platform);

    std::int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
    std::int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
    std::int32_t SetCType(TPosition position, CubeFormat format, DataType type);
    std::int32_t SetBiasType(TPosition position, CubeFormat format, DataType type);
    // Scales take the same room in L1 wherever they come from.
    std::int32_t SetScaleAType(TPosition /*position*/, CubeFormat /*format*/, bool /*transposed*/ = false) {
        return SetMadType(MatrixMadType::MXMODE);
    }
    std::int32_t SetScaleBType(TPosition /*position*/, CubeFormat /*format*/, bool /*transposed*/ = true) {
        return SetMadType(MatrixMadType::MXMODE);
    }
    std::int32_t SetDequantType(DequantType type) { return set(problem_.has_scales, type == DequantType::TENSOR); }
    std::int32_t SetShape(std::int32_t m, std::int32_t n, std::int32_t k) { return set(problem_.shape, {m, n, k}); }
    std::int32_t SetOrgShape(std::int32_t m, std::int32_t n, std::int32_t k) { return SetOrgShape(m, n, k, k); }
    std::int32_t SetOrgShape(std::int32_t m, std::int32_t n, std::int32_t ka, std::int32_t kb);
    std::int32_t SetSingleShape(std::int32_t m = -1, std::int32_t n = -1, std::int32_t k = -1) {
        return set(problem_.single, {m, n, k});
    }
    std::int32_t SetALayout(std::int32_t b, std::int32_t s, std::int32_t n, std::int32_t g, std::int32_t d);
    std::int32_t SetBLayout(std::int32_t b, std::int32_t s, std::int32_t n, std::int32_t g, std::int32_t d);
    std::int32_t SetCLayout(std::int32_t b, std::int32_t s, std::int32_t n, std::int32_t g, std::int32_t d);
    std::int32_t SetBatchInfoForNormal(std::int32_t batch_a, std::int32_t batch_b, std::int32_t m, std::int32_t n,
                                       std::int32_t k);
    std::int32_t SetBatchNum(std::int32_t count) { return count > 0 ? set(problem_.given.BatchNum, count) : -1; }
    std::int32_t EnableBias(bool enable = false) { return set(problem_.has_bias, enable); }
    std::int32_t SetBias(bool enable = false) { return EnableBias(enable); }
    std::int32_t SetFixSplit(std::int32_t m = -1, std::int32_t n = -1, std::int32_t k = -1) {
        return set(problem_.base, {m, n, k});
    }
    std::int32_t SetSplitRange(std::int32_t most_m = -1, std::int32_t most_n = -1, std::int32_t most_k = -1,
                               std::int32_t least_m = -1, std::int32_t least_n = -1, std::int32_t least_k = -1) {
        problem_.base_most = {most_m, most_n, most_k};
        return set(problem_.base_least, {least_m, least_n, least_k});
    }
    std::int32_t SetBufferSpace(std::int32_t l1 = -1, std::int32_t l0c = -1, std::int32_t ub = -1,
                                std::int32_t bias_table = -1);
    std::int32_t SetTraverse(MatrixTraverse order) { return set(problem_.traverse, order); }
    std::int32_t SetMadType(MatrixMadType type) { return set(problem_.mad, type); }
    std::int32_t SetSparse(bool sparse = false) { return set(problem_.sparse, sparse); }
    // The vendor reserves this call, so it only warns that the search decides the buffering.
    static std::int32_t SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool nd2nz = true, bool nz2nd = true);
    void SetMatmulConfigParams(const MatmulConfigParams& params) { problem_.config = params; }
    void SetMatmulConfigParams(std::int32_t type = 1, bool l1_caches_ub = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false) {
        problem_.config = {type, l1_caches_ub, schedule, order, vector_nd2nz};
    }

    // -1, with the reason on stderr, if no tiling exists.
    std::int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
    std::int64_t GetTiling(optiling::TCubeTiling& tiling);
    std::int32_t GetBaseM() const { return result_.baseM; }
    std::int32_t GetBaseN() const { return result_.baseN; }
    std::int32_t GetBaseK() const { return result_.baseK; }
    std::int32_t GetSingleShape(std::int32_t& m, std::int32_t& n, std::int32_t& k) const;
    // Whether the last tiling also fits when its double buffers lie in different halves of L1.
    bool EnableL1BankConflictOptimise() const;

protected:
    template <typename T>
    static std::int32_t set(T& field, const T& value) {
        field = value;
        return 0;
    }
    std::int32_t core_counts(std::int32_t& cores, std::int32_t& along_m, std::int32_t& along_n) const;

    Problem problem_;
    AscendC::tiling::TCubeTiling result_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    std::int32_t SetDim(std::int32_t cores) { return set(problem_.cores, cores) - (cores > 0 ? 0 : 1); }
    std::int32_t SetSingleRange(std::int32_t most_m = -1, std::int32_t most_n = -1, std::int32_t most_k = -1,
                                std::int32_t least_m = -1, std::int32_t least_n = -1, std::int32_t least_k = -1) {
        problem_.single_most = {most_m, most_n, most_k};
        return set(problem_.single_least, {least_m, least_n, least_k});
    }
    std::int32_t SetAlignSplit(std::int32_t m, std::int32_t n, std::int32_t k) {
        return set(problem_.single_unit, {m, n, k});
    }
    void EnableMultiCoreSplitK(bool enable) { problem_.splits_k = enable; }
    void SetSplitK(bool enable) { EnableMultiCoreSplitK(enable); }
    std::int32_t GetCoreNum(std::int32_t& cores, std::int32_t& along_m, std::int32_t& along_n) const {
        return core_counts(cores, along_m, along_n);
    }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    std::int32_t GetCoreNum(std::int32_t& cores, std::int32_t& along_m, std::int32_t& along_n, std::int32_t& batch_m,
                            std::int32_t& batch_n) const {
        batch_m = batch_n = 1;
        return core_counts(cores, along_m, along_n);
    }
};

}  // namespace matmul_tiling

// What the tiling takes of each memory.
#define ASCSIM_BUFFER_SIZES(Name, Tiling)                                                        \
    inline std::int32_t Name(const Tiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
        sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};                   \
        return tiling.baseM > 0 ? 0 : -1;                                                        \
    }
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSize, optiling::TCubeTiling)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize, optiling::TCubeTiling)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSize, optiling::TCubeTiling)
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSizeV2, AscendC::tiling::TCubeTiling)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSizeV2, AscendC::tiling::TCubeTiling)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSizeV2, AscendC::tiling::TCubeTiling)
#undef ASCSIM_BUFFER_SIZES
