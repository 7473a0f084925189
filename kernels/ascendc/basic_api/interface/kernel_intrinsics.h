// The compiler's own intrinsics that kernels call directly. They take raw pointers, which get no automatic sync.
#pragma once

#include "kernel_copy_api.h"
#include "kernel_operator_atomic_intf.h"
#include "kernel_operator_cache_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernel_vector_api.h"

// Outside the part below, since ascsim's own headers use these two words.
inline void set_flag(pipe_t from, pipe_t to, std::int32_t id) {
    ascsim::port::set_flag(ascsim::api::pipe_of(from), ascsim::api::pipe_of(to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, std::int32_t id) {
    ascsim::port::wait_flag(ascsim::api::pipe_of(from), ascsim::api::pipe_of(to), id);
}

#pragma ascsim on_demand get_block_idx get_block_num get_subblockid get_subblockdim get_coreid get_sys_cnt pipe_barrier
#pragma ascsim on_demand ffts_cross_core_sync wait_flag_dev set_ffts_base_addr set_atomic_* set_mask_norm set_mask_count
#pragma ascsim on_demand set_vector_mask dcci dsb copy_gm_to_* copy_ubuf_to_* copy_cbuf_to_gm vector_dup pad_t PAD_NONE
#pragma ascsim on_demand vadd vsub vmul vdiv vmax vmin vadds vmuls vmaxs vmins vexp vln vabs vrelu vsqrt vrec

namespace ascsim::api {

// Kernels also write a bare offset as a pointer: (__ubuf__ T*)0.
template <typename T>
AscendC::LocalTensor<T> raw_tensor(const T* pointer, Space space = Space::UB) {
    isa::Operand place = port::operand_at(pointer, DataType::None);
    place.space = place.space == Space::None && place.address >> 32U == 0 ? space : place.space;
    return AscendC::LocalTensor<T>({place});
}

inline isa::Operand raw_operand(const void* pointer, Space space) {
    return space == Space::GM ? port::operand_at(pointer, DataType::UInt8)
                              : raw_tensor(static_cast<const std::uint8_t*>(pointer), space).operand();
}

}  // namespace ascsim::api

inline std::int64_t get_block_idx() { return ascsim::port::block().index; }
inline std::int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline std::int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline std::int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline std::int64_t get_coreid() { return ascsim::port::block().core; }
inline std::int64_t get_sys_cnt() { return AscendC::GetSystemCycle(); }

inline void pipe_barrier(pipe_t pipe) {
    pipe == PIPE_ALL ? AscendC::PipeBarrier<PIPE_ALL>()
                     : ascsim::api::issue_sync(ascsim::isa::kPipeBarrier, ascsim::api::pipe_of(pipe));
}

// Bits 4 and 5 of `config` are the mode, and bits 8 to 11 the flag.
inline void ffts_cross_core_sync(pipe_t pipe, std::uint64_t config) {
    ascsim::api::issue_sync(ascsim::isa::kCrossCoreSet, ascsim::api::pipe_of(pipe), config >> 8U & 15U,
                            config >> 4U & 3U);
}
inline void wait_flag_dev(std::int64_t flag) { AscendC::CrossCoreWaitFlag(flag); }
// The model's cross-core flags need no address.
inline void set_ffts_base_addr(std::uint64_t /*address*/) { ascsim::port::spend(ascsim::port::Cost::RegisterWrite); }

inline void set_atomic_none() { ascsim::port::mode().atomic = ascsim::isa::AtomicOp::None; }
#define ASCSIM_ATOMIC(name, op, type) \
    inline void name() { ascsim::api::set_atomic(#name, op, type); }
#define ASCSIM_ATOMIC_OP(name, op) ASCSIM_ATOMIC(name, ascsim::isa::AtomicOp::op, ascsim::api::atomic_type())
#define ASCSIM_ATOMIC_TYPE(name, type) ASCSIM_ATOMIC(name, ascsim::api::atomic_op(), ascsim::DataType::type)
namespace ascsim::api {
// The two halves may be set in either order. A type alone turns adding on.
inline DataType atomic_type() {
    return port::mode().atomic_type == DataType::None ? DataType::Float : port::mode().atomic_type;
}
inline isa::AtomicOp atomic_op() {
    return port::mode().atomic == isa::AtomicOp::None ? isa::AtomicOp::Add : port::mode().atomic;
}
}  // namespace ascsim::api
ASCSIM_ATOMIC_OP(set_atomic_add, Add)
ASCSIM_ATOMIC_OP(set_atomic_max, Max)
ASCSIM_ATOMIC_OP(set_atomic_min, Min)
ASCSIM_ATOMIC_TYPE(set_atomic_f32, Float)
ASCSIM_ATOMIC_TYPE(set_atomic_f16, Half)
ASCSIM_ATOMIC_TYPE(set_atomic_bf16, BFloat16)
ASCSIM_ATOMIC_TYPE(set_atomic_s32, Int32)
ASCSIM_ATOMIC_TYPE(set_atomic_s16, Int16)
ASCSIM_ATOMIC_TYPE(set_atomic_s8, Int8)

inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_vector_mask(std::uint64_t high, std::uint64_t low) { AscendC::SetVectorMask<half>(high, low); }

enum cache_line_t : std::uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : std::uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : std::uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, std::uint64_t entire, std::uint64_t memory = CACHELINE_ALL) {
    if (memory != CACHELINE_UB) {
        ascsim::api::control_cache(entire != 0 ? ascsim::isa::kCacheFlushAll : ascsim::isa::kCacheFlushLine,
                                   ascsim::port::operand_at(address, ascsim::DataType::UInt8));
    }
}
inline void dsb(mem_dsb_t /*memory*/) { AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>(); }

enum pad_t : std::uint8_t { PAD_NONE };

#define ASCSIM_RAW_COPY(name, To, From)                                                                           \
    inline void name(void* dst, const void* src, std::uint8_t /*sid*/, std::uint16_t count, std::uint16_t length, \
                     std::uint16_t source_gap, std::uint16_t destination_gap, pad_t /*padding*/ = PAD_NONE) {     \
        ascsim::api::copy(ascsim::api::raw_operand(dst, ascsim::Space::To),                                       \
                          ascsim::api::raw_operand(src, ascsim::Space::From),                                     \
                          AscendC::DataCopyParams(count, length, source_gap, destination_gap));                   \
    }
ASCSIM_RAW_COPY(copy_gm_to_ubuf, UB, GM)
ASCSIM_RAW_COPY(copy_ubuf_to_gm, GM, UB)
ASCSIM_RAW_COPY(copy_ubuf_to_ubuf, UB, UB)
ASCSIM_RAW_COPY(copy_gm_to_cbuf, L1, GM)
ASCSIM_RAW_COPY(copy_cbuf_to_gm, GM, L1)

#define ASCSIM_RAW_PADDED_COPY(name, To, From, Element)                                                                \
    inline void name(void* dst, const void* src, std::uint8_t /*sid*/, std::uint16_t count, std::uint32_t bytes,       \
                     std::uint8_t left, std::uint8_t right, std::uint32_t source_gap, std::uint32_t destination_gap) { \
        ascsim::isa::Operand to = ascsim::api::raw_operand(dst, ascsim::Space::To);                                    \
        to.type = ascsim::DataType::Element;                                                                           \
        ascsim::api::copy_padded(to, ascsim::api::raw_operand(src, ascsim::Space::From),                               \
                                 {count, bytes, source_gap, destination_gap, 0}, {false, left, right, 0});             \
    }
ASCSIM_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b8, UB, GM, UInt8)
ASCSIM_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b16, UB, GM, UInt16)
ASCSIM_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b32, UB, GM, UInt32)
ASCSIM_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b8, GM, UB, UInt8)
ASCSIM_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b16, GM, UB, UInt16)
ASCSIM_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b32, GM, UB, UInt32)

// Each is its basic-API call under the mask register: the block strides come first, then the repeat strides.
#define ASCSIM_RAW_BINARY(name, Call)                                                                             \
    template <typename T>                                                                                         \
    void name(T* dst, const T* a, const T* b, std::uint8_t repeats, std::uint8_t dst_block, std::uint8_t a_block, \
              std::uint8_t b_block, std::uint8_t dst_repeat, std::uint8_t a_repeat, std::uint8_t b_repeat) {      \
        using ascsim::api::raw_tensor;                                                                            \
        AscendC::Call<T, false>(                                                                                  \
            raw_tensor(dst), raw_tensor(a), raw_tensor(b), std::uint64_t{0}, repeats,                             \
            AscendC::BinaryRepeatParams(dst_block, a_block, b_block, dst_repeat, a_repeat, b_repeat));            \
    }
#define ASCSIM_RAW_SCALAR(name, Call)                                                                               \
    template <typename T>                                                                                           \
    void name(T* dst, const T* src, ascsim::api::ScalarOf<T> scalar, std::uint8_t repeats, std::uint16_t dst_block, \
              std::uint16_t src_block, std::uint8_t dst_repeat, std::uint8_t src_repeat) {                          \
        using ascsim::api::raw_tensor;                                                                              \
        AscendC::Call<T, false>(raw_tensor(dst), raw_tensor(src), scalar, std::uint64_t{0}, repeats,                \
                                AscendC::UnaryRepeatParams(dst_block, src_block, dst_repeat, src_repeat));          \
    }
#define ASCSIM_RAW_UNARY(name, Call)                                                                        \
    template <typename T>                                                                                   \
    void name(T* dst, const T* src, std::uint8_t repeats, std::uint16_t dst_block, std::uint16_t src_block, \
              std::uint8_t dst_repeat, std::uint8_t src_repeat) {                                           \
        using ascsim::api::raw_tensor;                                                                      \
        AscendC::Call<T, false>(raw_tensor(dst), raw_tensor(src), std::uint64_t{0}, repeats,                \
                                AscendC::UnaryRepeatParams(dst_block, src_block, dst_repeat, src_repeat));  \
    }
ASCSIM_RAW_BINARY(vadd, Add)
ASCSIM_RAW_BINARY(vsub, Sub)
ASCSIM_RAW_BINARY(vmul, Mul)
ASCSIM_RAW_BINARY(vdiv, Div)
ASCSIM_RAW_BINARY(vmax, Max)
ASCSIM_RAW_BINARY(vmin, Min)
ASCSIM_RAW_SCALAR(vadds, Adds)
ASCSIM_RAW_SCALAR(vmuls, Muls)
ASCSIM_RAW_SCALAR(vmaxs, Maxs)
ASCSIM_RAW_SCALAR(vmins, Mins)
ASCSIM_RAW_UNARY(vexp, Exp)
ASCSIM_RAW_UNARY(vln, Ln)
ASCSIM_RAW_UNARY(vabs, Abs)
ASCSIM_RAW_UNARY(vrelu, Relu)
ASCSIM_RAW_UNARY(vsqrt, Sqrt)
ASCSIM_RAW_UNARY(vrec, Reciprocal)

template <typename T>
void vector_dup(T* dst, ascsim::api::ScalarOf<T> scalar, std::uint8_t repeats, std::uint16_t dst_block,
                std::uint16_t /*src_block*/, std::uint8_t dst_repeat, std::uint8_t /*src_repeat*/) {
    AscendC::Duplicate<T, false>(ascsim::api::raw_tensor(dst), scalar, std::uint64_t{0}, repeats, dst_block,
                                 dst_repeat);
}
