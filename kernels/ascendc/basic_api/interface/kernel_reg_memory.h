// The Reg API between UB and registers: loads, stores, gathers, scatters and LocalMemBar.
#pragma once

#include "kernel_reg_types.h"

#pragma ascsim on_demand Reg MicroAPI

namespace AscendC::Reg {

enum class LoadDist : std::uint8_t {
    DIST_NORM,
    DIST_BRC_B8,
    DIST_BRC_B16,
    DIST_BRC_B32,
    DIST_US_B8,
    DIST_US_B16,
    DIST_DS_B8,
    DIST_DS_B16,
    DIST_UNPACK_B8,
    DIST_UNPACK_B16,
    DIST_UNPACK_B32,
    DIST_UNPACK4_B8,
    DIST_BLK,
    DIST_E2B_B16,
    DIST_E2B_B32,
    DIST_DINTLV_B8,
    DIST_DINTLV_B16,
    DIST_DINTLV_B32,
    // These are declared, but the reference does not describe them.
    DIST_BDINTLV,
    DIST_SPLT4CHN_B8,
    DIST_SPLT2CHN_B8,
    DIST_SPLT2CHN_B16,
};
enum class StoreDist : std::uint8_t {
    DIST_NORM,
    DIST_NORM_B8,
    DIST_NORM_B16,
    DIST_NORM_B32,
    DIST_FIRST_ELEMENT_B8,
    DIST_FIRST_ELEMENT_B16,
    DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16,
    DIST_PACK_B32,
    DIST_PACK_B64,
    DIST_PACK4_B32,
    DIST_INTLV_B8,
    DIST_INTLV_B16,
    DIST_INTLV_B32,
    // As in LoadDist.
    DIST_MRG4CHN_B8,
    DIST_MRG2CHN_B8,
    DIST_MRG2CHN_B16,
};
enum class MaskDist : std::uint8_t { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };
enum class DataCopyMode : std::uint8_t { DATA_BLOCK_COPY };
enum class MemType : std::uint8_t { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

}  // namespace AscendC::Reg

namespace ascsim::api {

template <typename Spread>
struct Distribution {
    Spread spread;
    std::size_t bytes;  // of an element; 0 for the register's own
};

template <typename Tensor>
constexpr MicroForm load_form(AscendC::Reg::LoadDist dist) {
    using S = isa::LoadSpread;
    constexpr Distribution<S> kTable[] = {{S::Normal, 0},       {S::Element, 1},         {S::Element, 2},
                                          {S::Element, 4},      {S::Twice, 1},           {S::Twice, 2},
                                          {S::EveryOther, 1},   {S::EveryOther, 2},      {S::Widen2, 1},
                                          {S::Widen2, 2},       {S::Widen2, 4},          {S::Widen4, 1},
                                          {S::Block, 0},        {S::ElementPerBlock, 2}, {S::ElementPerBlock, 4},
                                          {S::Deinterleave, 1}, {S::Deinterleave, 2},    {S::Deinterleave, 4}};
    const Distribution<S> entry = kTable[index_of(dist)];
    return form_of(MicroCode::Load, entry.bytes == 0 ? kBitsIn<Tensor> : unsigned_type(entry.bytes), entry.spread);
}

template <typename Tensor>
constexpr MicroForm store_form(AscendC::Reg::StoreDist dist) {
    using S = isa::StoreSpread;
    constexpr Distribution<S> kTable[] = {{S::Normal, 0},     {S::Normal, 1},    {S::Normal, 2},  {S::Normal, 4},
                                          {S::First, 1},      {S::First, 2},     {S::First, 4},   {S::Narrow2, 2},
                                          {S::Narrow2, 4},    {S::Narrow2, 8},   {S::Narrow4, 4}, {S::Interleave, 1},
                                          {S::Interleave, 2}, {S::Interleave, 4}};
    const Distribution<S> entry = kTable[index_of(dist)];
    return form_of(MicroCode::Store, entry.bytes == 0 ? kBitsIn<Tensor> : unsigned_type(entry.bytes), entry.spread);
}

template <AscendC::Reg::LoadDist kDist, typename Tensor, typename Second>
ASCSIM_REG_CALL void load_registers(const Tensor& first, const Second& second, const volatile void* pointer) {
    static_assert(kDist <= AscendC::Reg::LoadDist::DIST_DINTLV_B32,
                  "[unsupported] DIST_BDINTLV and the DIST_SPLT modes are not modelled; use a DIST_DINTLV mode");
    constexpr MicroForm kForm = load_form<Tensor>(kDist);
    static_assert((kDist >= AscendC::Reg::LoadDist::DIST_DINTLV_B8) == std::is_same_v<Tensor, Second>,
                  "[parameter] the DIST_DINTLV modes, and no others, load two registers; change the mode");
    static_assert(Tensor::REG_NUM == 1 || kDist == AscendC::Reg::LoadDist::DIST_NORM,
                  "[unsupported] RegTraitNumTwo is loaded with DIST_NORM only; use RegTraitNumOne");
    micro(kForm, first, second, kNone, kNone, kNone, kNone, 0, pointer);
}

template <AscendC::Reg::StoreDist kDist, typename Tensor, typename Second>
ASCSIM_REG_CALL void store_registers(const volatile void* pointer, const Tensor& first, const Second& second,
                                     const Register& mask) {
    static_assert(kDist <= AscendC::Reg::StoreDist::DIST_INTLV_B32,
                  "[unsupported] the DIST_MRG modes are not modelled; use a DIST_INTLV mode");
    constexpr MicroForm kForm = store_form<Tensor>(kDist);
    static_assert((kDist >= AscendC::Reg::StoreDist::DIST_INTLV_B8) == std::is_same_v<Tensor, Second>,
                  "[parameter] the DIST_INTLV modes, and no others, store two registers; change the mode");
    static_assert(Tensor::REG_NUM == 1 || kDist == AscendC::Reg::StoreDist::DIST_NORM,
                  "[unsupported] RegTraitNumTwo is stored with DIST_NORM only; use RegTraitNumOne");
    if constexpr (std::is_same_v<Tensor, Second>) {
        micro(kForm, kNone, kNone, first, second, kNone, kNone, 0, pointer);  // these modes ignore the mask
    } else {
        micro(kForm, kNone, kNone, first, kNone, kNone, mask, 0, pointer);
    }
}

template <AscendC::Reg::MaskDist kDist>
ASCSIM_REG_CALL void load_mask(const Register& mask, const volatile void* pointer) {
    static_assert(kDist != AscendC::Reg::MaskDist::DIST_PACK, "[parameter] DIST_PACK only stores; load with DIST_DS");
    micro(form_of(MicroCode::LoadMask, DataType::UInt8, kDist), mask, kNone, kNone, kNone, kNone, kNone, 0, pointer);
}

template <AscendC::Reg::MaskDist kDist>
ASCSIM_REG_CALL void store_mask(const volatile void* pointer, const Register& mask) {
    constexpr bool kPacks = kDist == AscendC::Reg::MaskDist::DIST_PACK;
    static_assert(kPacks || kDist == AscendC::Reg::MaskDist::DIST_NORM,
                  "[parameter] a mask is stored with DIST_NORM or DIST_PACK; change the mode");
    micro(
        form_of(MicroCode::StoreMask, DataType::UInt8, kPacks ? isa::MaskSpread::EveryOther : isa::MaskSpread::Normal),
        kNone, kNone, mask, kNone, kNone, kNone, 0, pointer);
}

template <typename T>
ASCSIM_REG_CALL T* bytes_after(T* pointer, std::int64_t bytes) {
    return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) + bytes);
}

// Returns the pointer, and then advances it.
template <AscendC::Reg::PostLiteral kPost, typename T>
ASCSIM_REG_CALL T* post_update(T*& pointer, std::int64_t bytes) {
    static_assert(kPost == AscendC::Reg::PostLiteral::POST_MODE_UPDATE,
                  "[unsupported] this call has no POST_MODE_NORMAL; add the offset to the pointer instead");
    T* before = pointer;
    pointer = bytes_after(pointer, bytes);
    return before;
}

// Block copies also have POST_MODE_NORMAL, in which the stride is an offset.
template <AscendC::Reg::PostLiteral kPost, typename T>
ASCSIM_REG_CALL T* blocks_at(T*& pointer, std::int64_t blocks) {
    if constexpr (kPost == AscendC::Reg::PostLiteral::POST_MODE_UPDATE) {
        return post_update<kPost>(pointer, 32 * blocks);
    } else {
        return bytes_after(pointer, 32 * blocks);
    }
}

template <typename T>
inline constexpr std::int64_t kSize = sizeof(T);

// A bit for each isa::AccessClass.
constexpr std::uint8_t classes_of(AscendC::Reg::MemType type) {
    using M = AscendC::Reg::MemType;
    return type == M::VEC_ALL ? 0b0011 : type == M::SCALAR_ALL ? 0b1100 : 1U << index_of(type);
}

constexpr bool is_barrier(AscendC::Reg::MemType earlier, AscendC::Reg::MemType later) {
    using M = AscendC::Reg::MemType;
    const auto scalar = [](M type) { return (classes_of(type) & classes_of(M::SCALAR_ALL)) != 0; };
    const auto loads = [](M type) { return type == M::VEC_LOAD || type == M::SCALAR_LOAD; };
    return (earlier >= M::VEC_ALL) == (later >= M::VEC_ALL) && !(scalar(earlier) && scalar(later)) &&
           !(loads(earlier) && loads(later));
}

}  // namespace ascsim::api

// `T` names the element type for the reader's sake; `P`, the pointer's own, sets the strides.
namespace AscendC::Reg {

template <MemType kSrc, MemType kDst>
ASCSIM_REG_CALL void LocalMemBar() {
    static_assert(sim::is_barrier(kSrc, kDst),
                  "[local-mem-bar] LocalMemBar does not take this pair of MemTypes; use one of <VEC_STORE, VEC_LOAD>, "
                  "<VEC_LOAD, VEC_STORE>, <VEC_STORE, VEC_STORE>, <VEC_STORE, SCALAR_LOAD>, <VEC_STORE, SCALAR_STORE>, "
                  "<VEC_LOAD, SCALAR_STORE>, <SCALAR_STORE, VEC_LOAD>, <SCALAR_STORE, VEC_STORE>, "
                  "<SCALAR_LOAD, VEC_STORE>, <VEC_ALL, VEC_ALL>, <VEC_ALL, SCALAR_ALL>, <SCALAR_ALL, VEC_ALL>");
    sim::issue_micro(sim::form_of(sim::MicroCode::Barrier, sim::DataType::UInt8, sim::classes_of(kSrc), 0,
                                  sim::DataType::None, sim::classes_of(kDst)),
                     {});
}

template <SpecialPurposeReg kRegister>
ASCSIM_REG_CALL void ClearSpr() {
    sim::issue_micro({sim::MicroCode::ClearAddress}, {});
}

template <typename T>
ASCSIM_REG_CALL AddrReg CreateAddrReg(std::uint16_t index, std::uint32_t stride) {
    return {static_cast<std::uint32_t>(index * stride * sizeof(T)), static_cast<std::uint32_t>(stride * sizeof(T))};
}

template <typename T, typename... Inner>
ASCSIM_REG_CALL AddrReg CreateAddrReg(std::uint16_t index, std::uint32_t stride, std::uint16_t next, Inner... inner) {
    static_assert(sizeof...(Inner) <= 5,
                  "[parameter] an AddrReg follows at most four loops; fold one into the pointer");
    AddrReg result = CreateAddrReg<T>(next, inner...);
    result.offset_bytes += CreateAddrReg<T>(index, stride).offset_bytes;
    return result;
}

template <typename T = DefaultType, LoadDist kDist = LoadDist::DIST_NORM, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> LoadAlign(U& dst, P* src, AddrReg offset = {}) {
    sim::load_registers<kDist>(dst, sim::kNone, sim::bytes_after(src, offset.offset_bytes));
}

template <typename T = DefaultType, PostLiteral kPost, LoadDist kDist = LoadDist::DIST_NORM, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> LoadAlign(U& dst, P*& src, std::int32_t stride) {
    sim::load_registers<kDist>(dst, sim::kNone, sim::post_update<kPost>(src, stride * sim::kSize<P>));
}

template <typename T = DefaultType, LoadDist kDist, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> LoadAlign(U& even, U& odd, P* src, AddrReg offset = {}) {
    sim::load_registers<kDist>(even, odd, sim::bytes_after(src, offset.offset_bytes));
}

template <typename T = DefaultType, PostLiteral kPost, LoadDist kDist, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> LoadAlign(U& even, U& odd, P*& src, std::int32_t stride) {
    sim::load_registers<kDist>(even, odd, sim::post_update<kPost>(src, stride * sim::kSize<P>));
}

template <typename T = DefaultType, DataCopyMode kMode, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> LoadAlign(U& dst, P* src, std::uint32_t block_stride, const MaskReg& mask) {
    static_assert(U::REG_NUM == 1, "[unsupported] block copies do not take RegTraitNumTwo; use RegTraitNumOne");
    sim::micro(sim::form_of(sim::MicroCode::LoadBlocks, sim::kBitsIn<U>), dst, sim::kNone, sim::kNone, sim::kNone,
               sim::kNone, mask, 32ULL * block_stride, src);
}

template <typename T = DefaultType, DataCopyMode kMode, PostLiteral kPost, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> LoadAlign(U& dst, P*& src, std::uint32_t block_stride, std::uint32_t repeat_stride,
                                           const MaskReg& mask) {
    Reg::LoadAlign<T, kMode>(dst, sim::blocks_at<kPost>(src, static_cast<std::int32_t>(repeat_stride)), block_stride,
                             mask);
}

template <typename T = DefaultType, MaskDist kDist = MaskDist::DIST_NORM, typename P>
ASCSIM_REG_CALL void LoadAlign(MaskReg& mask, P* src, AddrReg offset = {}) {
    sim::load_mask<kDist>(mask, sim::bytes_after(src, offset.offset_bytes));
}

template <typename T = DefaultType, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM, typename P>
ASCSIM_REG_CALL void LoadAlign(MaskReg& mask, P*& src, std::int32_t bytes) {
    sim::load_mask<kDist>(mask, sim::post_update<kPost>(src, bytes));
}

template <typename T = DefaultType, typename P>
ASCSIM_REG_CALL void LoadUnAlignPre(UnalignReg& buffer, P* src, AddrReg offset = {}) {
    sim::micro({sim::MicroCode::LoadPrime}, sim::kNone, buffer, sim::kNone, sim::kNone, sim::kNone, sim::kNone, 0,
               sim::bytes_after(src, offset.offset_bytes));
}

template <typename T = DefaultType, typename U, typename P>
ASCSIM_REG_CALL void LoadUnAlign(U& dst, UnalignReg& buffer, P* src, AddrReg offset = {},
                                 std::uint32_t /*unused*/ = 0) {
    sim::micro(sim::form_of(sim::MicroCode::LoadUnaligned, sim::kBitsIn<U>), dst, buffer, sim::kNone, sim::kNone,
               sim::kNone, sim::kNone, 0, sim::bytes_after(src, offset.offset_bytes));
}

template <typename T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, typename U, typename P>
ASCSIM_REG_CALL void LoadUnAlign(U& dst, UnalignReg& buffer, P*& src, std::uint32_t stride) {
    Reg::LoadUnAlign(dst, buffer, sim::post_update<kPost>(src, stride * sim::kSize<P>));
}

template <typename T = DefaultType, typename U, typename P>
ASCSIM_REG_CALL void Load(U& dst, P* src) {
    sim::micro(sim::form_of(sim::MicroCode::LoadUnaligned, sim::kBitsIn<U>), dst, sim::kNone, sim::kNone, sim::kNone,
               sim::kNone, sim::kNone, 0, src);
}

template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2 = DefaultType, typename U, typename Index,
          typename P>
ASCSIM_REG_CALL void Gather(U& dst, P* base, const Index& index, const MaskReg& mask) {
    constexpr std::size_t kLane = sizeof(typename U::ActualT);
    constexpr std::size_t kIndex = sizeof(typename Index::ActualT);
    static_assert(kLane > 1 && (kIndex == kLane || (kLane == 8 && kIndex == 4)) &&
                      (sizeof(P) == kLane || (sizeof(P) == 1 && kLane == 2)),
                  "[unsupported] Reg::Gather does not take these types; give it indices as wide as its lanes, of 16 "
                  "bits or more");
    constexpr sim::MicroForm kForm =
        sim::form_of(sim::MicroCode::Gather, sim::kBitsIn<U>, sizeof(P), 0, sim::kBitsIn<Index>);
    if constexpr (kIndex != kLane && U::REG_NUM == 1) {
        RegTensor<std::uint64_t> wide;
        sim::micro(sim::form_of(sim::MicroCode::Unpack, sim::DataType::UInt64, 0, 0, sim::DataType::UInt32), wide,
                   sim::kNone, index, sim::kNone, sim::kNone, sim::kNone);
        sim::micro(kForm, dst, sim::kNone, wide, sim::kNone, sim::kNone, mask, 0, base);
    } else {
        sim::micro(kForm, dst, sim::kNone, index, sim::kNone, sim::kNone, mask, 0, base);
    }
}

template <typename T = DefaultType, typename U, typename Index, typename P>
ASCSIM_REG_CALL void GatherB(U& dst, P* base, const Index& offsets, const MaskReg& mask) {
    static_assert(U::REG_NUM == 1 && sim::kBitsIn<Index> == sim::DataType::UInt32,
                  "[unsupported] Reg::GatherB does not take these types; use uint32_t offsets and RegTraitNumOne");
    sim::micro(sim::form_of(sim::MicroCode::GatherBlocks, sim::kBitsIn<U>, 0, 0, sim::DataType::UInt32), dst,
               sim::kNone, offsets, sim::kNone, sim::kNone, mask, 0, base);
}

template <typename T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P* dst, const U& src, const MaskReg& mask) {
    sim::store_registers<kDist>(dst, src, sim::kNone, mask);
}

template <typename T = DefaultType, PostLiteral kPost, StoreDist kDist = StoreDist::DIST_NORM, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P*& dst, const U& src, std::int32_t stride, const MaskReg& mask) {
    sim::store_registers<kDist>(sim::post_update<kPost>(dst, stride * sim::kSize<P>), src, sim::kNone, mask);
}

template <typename T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P* dst, const U& src, AddrReg offset, const MaskReg& mask) {
    sim::store_registers<kDist>(sim::bytes_after(dst, offset.offset_bytes), src, sim::kNone, mask);
}

template <typename T = DefaultType, StoreDist kDist, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P* dst, const U& even, const U& odd, const MaskReg& mask) {
    sim::store_registers<kDist>(dst, even, odd, mask);
}

template <typename T = DefaultType, StoreDist kDist, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P* dst, const U& even, const U& odd, AddrReg offset, const MaskReg& mask) {
    sim::store_registers<kDist>(sim::bytes_after(dst, offset.offset_bytes), even, odd, mask);
}

template <typename T = DefaultType, DataCopyMode kMode, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P* dst, const U& src, std::uint32_t block_stride, const MaskReg& mask) {
    static_assert(U::REG_NUM == 1, "[unsupported] block copies do not take RegTraitNumTwo; use RegTraitNumOne");
    sim::micro(sim::form_of(sim::MicroCode::StoreBlocks, sim::kBitsIn<U>), sim::kNone, sim::kNone, src, sim::kNone,
               sim::kNone, mask, 32ULL * block_stride, dst);
}

template <typename T = DefaultType, DataCopyMode kMode, PostLiteral kPost, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreAlign(P*& dst, const U& src, std::uint32_t block_stride,
                                            std::uint32_t repeat_stride, const MaskReg& mask) {
    Reg::StoreAlign<T, kMode>(sim::blocks_at<kPost>(dst, static_cast<std::int32_t>(repeat_stride)), src, block_stride,
                              mask);
}

template <typename T = DefaultType, MaskDist kDist = MaskDist::DIST_NORM, typename P>
ASCSIM_REG_CALL void StoreAlign(P* dst, const MaskReg& mask, AddrReg offset = {}) {
    sim::store_mask<kDist>(sim::bytes_after(dst, offset.offset_bytes), mask);
}

template <typename T = DefaultType, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM, typename P>
ASCSIM_REG_CALL void StoreAlign(P*& dst, const MaskReg& mask, std::int32_t bytes) {
    sim::store_mask<kDist>(sim::post_update<kPost>(dst, bytes), mask);
}

template <typename T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreUnAlign(P*& dst, const U& src, UnalignReg& buffer, std::uint32_t count) {
    sim::micro(sim::form_of(sim::MicroCode::StoreUnaligned, sim::kBitsIn<U>), buffer, sim::kNone, src, sim::kNone,
               buffer, sim::kNone, count * sim::kSize<P>, sim::post_update<kPost>(dst, count * sim::kSize<P>));
}

template <typename T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreUnAlign(P* dst, const U& src, UnalignReg& buffer, AddrReg offset) {
    sim::micro(sim::form_of(sim::MicroCode::StoreUnaligned, sim::kBitsIn<U>), buffer, sim::kNone, src, sim::kNone,
               buffer, sim::kNone, offset.step_bytes != 0 ? offset.step_bytes : ascsim::isa::kRegisterBytes,
               sim::bytes_after(dst, offset.offset_bytes));
}

// Stores what the last Squeeze kept, at the offset that the address register AR had before it.
template <typename T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, typename U, typename P>
ASCSIM_REG_CALL sim::IfTensor<U> StoreUnAlign(P* dst, const U& src, UnalignReg& buffer) {
    static_assert(U::REG_NUM == 1, "[unsupported] this store does not take RegTraitNumTwo; use RegTraitNumOne");
    sim::micro(sim::form_of(sim::MicroCode::StoreSqueezed, sim::kBitsIn<U>, kPost), buffer, sim::kNone, src, sim::kNone,
               buffer, sim::kNone, 0, dst);
}

template <typename T = DefaultType, typename P>
ASCSIM_REG_CALL void StoreUnAlign(P*& dst, const MaskReg& mask, UnalignReg& buffer) {
    static_assert(sizeof(P) == 2 || sizeof(P) == 4,
                  "[unsupported] a mask is stored unaligned for 16- or 32-bit lanes; "
                  "cast the pointer to such a type");
    sim::micro(sim::form_of(sim::MicroCode::StoreMaskUnaligned, sim::unsigned_type(sizeof(P))), buffer, sim::kNone,
               mask, sim::kNone, buffer, sim::kNone, 0,
               sim::post_update<PostLiteral::POST_MODE_UPDATE>(dst, 32 / sim::kSize<P>));
}

template <typename T = DefaultType, typename P>
ASCSIM_REG_CALL void StoreUnAlignPost(P* dst, UnalignReg& buffer, AddrReg /*offset*/ = {}) {
    sim::micro({sim::MicroCode::StoreFlush}, buffer, sim::kNone, buffer, sim::kNone, sim::kNone, sim::kNone, 0, dst);
}

template <typename T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, typename P>
ASCSIM_REG_CALL void StoreUnAlignPost(P*& dst, UnalignReg& buffer, std::int32_t stride) {
    Reg::StoreUnAlignPost(sim::post_update<kPost>(dst, stride * sim::kSize<P>), buffer);
}

template <typename T = DefaultType, typename U, typename P>
ASCSIM_REG_CALL void Store(P* dst, const U& src,
                           std::uint32_t count = U::REG_NUM * ascsim::isa::kRegisterBytes / sizeof(P)) {
    if (count > U::REG_NUM * ascsim::isa::kRegisterBytes / sizeof(P)) {
        ascsim::port::report(ascsim::isa::Rule::Parameter, "store one register's elements at a time",
                             "Store has count = %u, more than its register holds", count);
    }
    sim::micro(sim::form_of(sim::MicroCode::StoreUnaligned, sim::kBitsIn<U>), sim::kNone, sim::kNone, src, sim::kNone,
               sim::kNone, sim::kNone, count * sim::kSize<P>, dst);
}

template <typename T = DefaultType, typename I = DefaultType, typename U, typename Index, typename P>
ASCSIM_REG_CALL void Scatter(P* base, const U& src, const Index& index, const MaskReg& mask) {
    constexpr std::size_t kLane = sizeof(typename U::ActualT);
    constexpr std::size_t kIndex = sizeof(typename Index::ActualT);
    static_assert(kIndex == (kLane == 1 ? 2 : kLane) || (kLane == 8 && kIndex == 4),
                  "[unsupported] Reg::Scatter does not take these types; give it indices as wide as its lanes, of 16 "
                  "bits or more");
    constexpr sim::MicroForm kForm =
        sim::form_of(sim::MicroCode::Scatter, sim::kBitsIn<U>, kLane, 0, sim::kBitsIn<Index>);
    if constexpr (kIndex < kLane && U::REG_NUM == 1) {
        RegTensor<std::uint64_t> wide;
        sim::micro(sim::form_of(sim::MicroCode::Unpack, sim::DataType::UInt64, 0, 0, sim::DataType::UInt32), wide,
                   sim::kNone, index, sim::kNone, sim::kNone, sim::kNone);
        sim::micro(kForm, sim::kNone, sim::kNone, src, wide, sim::kNone, mask, 0, base);
    } else {
        sim::micro(kForm, sim::kNone, sim::kNone, src, index, sim::kNone, mask, 0, base);
    }
}

}  // namespace AscendC::Reg
