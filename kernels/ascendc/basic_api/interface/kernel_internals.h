// Names that the vendor's library keeps for itself, but which every kernel sees and production kernels use.
#pragma once

#include "kernel_copy_api.h"
#include "kernel_intrinsics_operands.h"
#include "kernel_operator_block_sync_intf.h"
#include "kernel_operator_sys_var_intf.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif
// Hints for the vendor's automatic synchronisation. Ours sees each call's own pipe.
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
// Checks that exist only in the vendor's CPU builds.
#define ASCENDC_CHECK_VALUE_RANGE(...)
#define ASCENDC_REPORT_NOT_SUPPORT(...)

#pragma ascsim on_demand FULL_MASK MASK_PLACEHOLDER_LIST HALF_DEFAULT_REPEAT_STRIDE ONE_FOURTH_DEFAULT_REPEAT_STRIDE
#pragma ascsim on_demand HALF_FACTOR INT4_TWO MAX_REPEAT_HALF_SIZE MAX_REPEAT_FLOAT_SIZE MAX_MUTEXID DEFAULT_DATA_COPY_*
#pragma ascsim on_demand IsSameTypeV SupportBytes GetPhyType GetScalarBitcodeValue GetUintDivMagicAndShift OOMCheck*
#pragma ascsim on_demand GetBlockIdxImpl SetFlagImpl WaitFlagImpl DataCopyGM2UBImpl DataCopyUB2GMImpl DataCopyUB2UBImpl

namespace AscendC {

constexpr std::uint64_t FULL_MASK = ~std::uint64_t{0};
constexpr std::uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr std::uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr std::uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr std::uint8_t HALF_FACTOR = 2;
constexpr std::uint8_t INT4_TWO = 2;
constexpr std::uint32_t MAX_REPEAT_HALF_SIZE = 255 * 128;
constexpr std::uint32_t MAX_REPEAT_FLOAT_SIZE = 255 * 64;
constexpr std::uint8_t MAX_MUTEXID = 27;
constexpr std::uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr std::uint8_t DEFAULT_DATA_COPY_STRIDE = 0;

template <typename T, typename U>
inline constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <typename T, int... kBytes>
constexpr bool SupportBytes() {
    return ((sizeof(T) == kBytes) || ...);
}

#ifdef ASCSIM_PRODUCT
// Kernels ask at compile time, so this follows the instruction set and not a platform file's `positions`.
constexpr Hardware GetPhyType(TPosition position) {
    constexpr bool kHasBiasTable = ASCSIM_ARCH > 2002;
    constexpr bool kSplit = ASCSIM_ARCH == 2201 || ASCSIM_ARCH == 3510;
    switch (position) {
        case TPosition::GM:
            return Hardware::GM;
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::TSCM:
            return Hardware::L1;
        case TPosition::A2:
            return Hardware::L0A;
        case TPosition::B2:
            return Hardware::L0B;
        case TPosition::C1:
            return kSplit ? Hardware::L1 : Hardware::UB;
        case TPosition::SPM:
            return kSplit ? Hardware::GM : Hardware::L1;
        case TPosition::C2:
            return kHasBiasTable ? Hardware::BIAS : Hardware::L0C;
        case TPosition::CO1:
            return Hardware::L0C;
        case TPosition::CO2:
            return kHasBiasTable ? Hardware::GM : Hardware::UB;
        case TPosition::C2PIPE2GM:
            return Hardware::FIXBUF;
        default:
            return Hardware::UB;
    }
}
#endif

// The same bits as another type.
template <typename From, typename To = std::uint64_t>
constexpr To GetScalarBitcodeValue(From value) {
    if constexpr (sizeof(From) == sizeof(To)) {
        return __builtin_bit_cast(To, value);
    } else {
        return static_cast<To>(ascsim::api::bits_in(value));
    }
}

// Then n / divisor is (n + the high half of n * magic) >> shift.
template <typename T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
    if (divisor == 0) {
        ascsim::port::fail(ascsim::isa::Rule::Parameter, "pass a divisor of 1 or more",
                           "GetUintDivMagicAndShift has divisor = 0");
    }
    shift = divisor == 1 ? 0 : 64 - __builtin_clzll(divisor - 1);
    const __uint128_t excess = (__uint128_t{1} << shift) - divisor;
    magic = static_cast<T>((excess << 8 * sizeof(T)) / divisor + 1);
}

// These widen what the vendor's debug builds let a kernel touch. Here any allocation may be touched, and nothing else.
inline void OOMCheckAddrRange(const void* /*address*/, std::uint64_t /*bytes*/) {}
inline void OOMCheckTensorListRange(const void* /*list*/, std::uint64_t /*element_bytes*/) {}

inline std::int64_t GetBlockIdxImpl() { return GetBlockIdx(); }
inline void SetFlagImpl(HardEvent event, std::int32_t id) {
    ascsim::port::set_flag(ascsim::api::source_of(event), ascsim::api::destination_of(event), id);
}
inline void WaitFlagImpl(HardEvent event, std::int32_t id) {
    ascsim::port::wait_flag(ascsim::api::source_of(event), ascsim::api::destination_of(event), id);
}

template <typename T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params) {
    GlobalTensor<T> global;
    global.SetGlobalBuffer(src);
    DataCopy(ascsim::api::raw_tensor(dst), global, params);
}
template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
    GlobalTensor<T> global;
    global.SetGlobalBuffer(dst);
    DataCopy(global, ascsim::api::raw_tensor(src), params);
}
template <typename T>
void DataCopyUB2UBImpl(T* dst, T* src, const DataCopyParams& params) {
    DataCopy(ascsim::api::raw_tensor(dst), ascsim::api::raw_tensor(src), params);
}

}  // namespace AscendC
