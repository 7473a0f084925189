// The C API between UB and registers. An offset counts elements, or for a mask bytes, or is an addr_reg.
#pragma once

#include "c_api/registers.h"

#pragma ascsim on_demand asc_load asc_loadalign* asc_loadunalign* asc_store asc_storealign* asc_storeunalign*
#pragma ascsim on_demand asc_gather asc_gather_datablock asc_scatter

namespace ascsim::api::c {

template <typename P>
ASCSIM_REG_CALL P* at(P* base, std::int32_t offset, std::int64_t unit = sizeof(P)) {
    return bytes_after(base, offset * unit);
}
template <typename P>
ASCSIM_REG_CALL P* at(P* base, addr_reg offset, std::int64_t /*unit*/ = 1) {
    return bytes_after(base, offset.offset_bytes);
}

// Returns the pointer, and then advances it.
template <typename P>
ASCSIM_REG_CALL P* advance(P*& pointer, std::int32_t offset, std::int64_t unit = sizeof(P)) {
    return post_update<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(pointer, offset * unit);
}

// `kSizes` is the sum of the element sizes that the mode has.
template <typename U, unsigned kSizes, typename Spread>
constexpr MicroForm spread_form(MicroCode code, Spread spread) {
    static_assert((kSizes & sizeof(typename U::ActualT)) != 0,
                  "[unsupported] this load or store does not take elements of this size; cast the register and the "
                  "pointer to a type that it takes");
    return form_of(code, kBitsIn<U>, spread);
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_WITH_OFFSET(...) ASCSIM_C_ON_REGISTERS(__VA_ARGS__, typename P, typename Offset = std::int32_t)

#define ASCSIM_C_LOAD_AT(spread, sizes, first, second, address)                                                   \
    micro(c::spread_form<U, sizes>(MicroCode::Load, isa::LoadSpread::spread), first, second, kNone, kNone, kNone, \
          kNone, 0, address)
#define ASCSIM_C_LOAD(name, updating, spread, sizes)                                               \
    ASCSIM_C_WITH_OFFSET(typename U) name(U& dst, P* src, Offset offset = {}) {                    \
        ASCSIM_C_LOAD_AT(spread, sizes, dst, kNone, c::at(src, offset));                           \
    }                                                                                              \
    ASCSIM_C_ON_REGISTERS(typename U, typename P) updating(U& dst, P*& src, std::int32_t offset) { \
        ASCSIM_C_LOAD_AT(spread, sizes, dst, kNone, c::advance(src, offset));                      \
    }
#define ASCSIM_C_LOAD_MODE(name, spread, sizes) ASCSIM_C_LOAD(name, name##_postupdate, spread, sizes)
ASCSIM_C_LOAD_MODE(asc_loadalign, Normal, 1 + 2 + 4 + 8)
ASCSIM_C_LOAD_MODE(asc_loadalign_brc_elem, Element, 1 + 2 + 4)
ASCSIM_C_LOAD_MODE(asc_loadalign_brc_datablock, Block, 1 + 2 + 4)
ASCSIM_C_LOAD_MODE(asc_loadalign_brc_elem2datablock, ElementPerBlock, 2 + 4)
ASCSIM_C_LOAD_MODE(asc_loadalign_upsample, Twice, 1 + 2)
ASCSIM_C_LOAD_MODE(asc_loadalign_downsample, EveryOther, 1 + 2)
ASCSIM_C_LOAD_MODE(asc_loadalign_unpack, Widen2, 1 + 2 + 4)
ASCSIM_C_LOAD_MODE(asc_loadalign_unpack4, Widen4, 1)
// Their deprecated names.
ASCSIM_C_LOAD_MODE(asc_loadalign_brc, Element, 1 + 2 + 4)
ASCSIM_C_LOAD(asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, Block, 1 + 2 + 4)
ASCSIM_C_LOAD(asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, ElementPerBlock, 2 + 4)
ASCSIM_C_LOAD(asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2, Widen4, 1)

ASCSIM_C_WITH_OFFSET(typename U) asc_loadalign_deintlv(U& even, U& odd, P* src, Offset offset = {}) {
    ASCSIM_C_LOAD_AT(Deinterleave, 1 + 2 + 4, even, odd, c::at(src, offset));
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_loadalign_deintlv_postupdate(U& even, U& odd, P*& src, std::int32_t offset) {
    ASCSIM_C_LOAD_AT(Deinterleave, 1 + 2 + 4, even, odd, c::advance(src, offset));
}

#define ASCSIM_C_STORE_AT(spread, sizes, first, second, mask, address)                                              \
    micro(c::spread_form<U, sizes>(MicroCode::Store, isa::StoreSpread::spread), kNone, kNone, first, second, kNone, \
          mask, 0, address)
#define ASCSIM_C_STORE(name, updating, spread, sizes)                                                     \
    ASCSIM_C_ON_REGISTERS(typename U, typename P) name(P* dst, const U& src, const vector_bool& mask) {   \
        ASCSIM_C_STORE_AT(spread, sizes, src, kNone, mask, dst);                                          \
    }                                                                                                     \
    ASCSIM_C_WITH_OFFSET(typename U) name(P* dst, const U& src, Offset offset, const vector_bool& mask) { \
        ASCSIM_C_STORE_AT(spread, sizes, src, kNone, mask, c::at(dst, offset));                           \
    }                                                                                                     \
    ASCSIM_C_ON_REGISTERS(typename U, typename P)                                                         \
    updating(P*& dst, const U& src, std::int32_t offset, const vector_bool& mask) {                       \
        ASCSIM_C_STORE_AT(spread, sizes, src, kNone, mask, c::advance(dst, offset));                      \
    }
ASCSIM_C_STORE(asc_storealign, asc_storealign_postupdate, Normal, 1 + 2 + 4 + 8)
ASCSIM_C_STORE(asc_storealign_pack, asc_storealign_pack_postupdate, Narrow2, 2 + 4 + 8)
ASCSIM_C_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, Narrow4, 4)
ASCSIM_C_STORE(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, Narrow4, 4)

ASCSIM_C_WITH_OFFSET(typename U) asc_storealign_1st(P* dst, const U& src, Offset offset = {}) {
    ASCSIM_C_STORE_AT(First, 1 + 2 + 4, src, kNone, kNone, c::at(dst, offset));
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_storealign_1st_postupdate(P*& dst, const U& src, std::int32_t offset) {
    ASCSIM_C_STORE_AT(First, 1 + 2 + 4, src, kNone, kNone, c::advance(dst, offset));
}
ASCSIM_C_WITH_OFFSET(typename U) asc_storealign_intlv(P* dst, const U& even, const U& odd, Offset offset = {}) {
    ASCSIM_C_STORE_AT(Interleave, 1 + 2 + 4, even, odd, kNone, c::at(dst, offset));
}

#define ASCSIM_C_LOAD_MASK(name, mode)                                                           \
    template <typename P, typename Offset = std::int32_t>                                        \
    ASCSIM_REG_CALL void name(vector_bool& dst, P* src, Offset offset = {}) {                    \
        load_mask<Reg::MaskDist::mode>(dst, c::at(src, offset, 1));                              \
    }                                                                                            \
    template <typename P>                                                                        \
    ASCSIM_REG_CALL void name##_postupdate(vector_bool& dst, P*& src, std::int32_t offset = 0) { \
        load_mask<Reg::MaskDist::mode>(dst, c::advance(src, offset, 1));                         \
    }
ASCSIM_C_LOAD_MASK(asc_loadalign, DIST_NORM)
ASCSIM_C_LOAD_MASK(asc_loadalign_upsample, DIST_US)
ASCSIM_C_LOAD_MASK(asc_loadalign_downsample, DIST_DS)

#define ASCSIM_C_STORE_MASK(name, mode)                                                            \
    template <typename P, typename Offset = std::int32_t>                                          \
    ASCSIM_REG_CALL void name(P* dst, const vector_bool& src, Offset offset = {}) {                \
        store_mask<Reg::MaskDist::mode>(c::at(dst, offset, 1), src);                               \
    }                                                                                              \
    template <typename P>                                                                          \
    ASCSIM_REG_CALL void name##_postupdate(P*& dst, const vector_bool& src, std::int32_t offset) { \
        store_mask<Reg::MaskDist::mode>(c::advance(dst, offset, 1), src);                          \
    }
ASCSIM_C_STORE_MASK(asc_storealign, DIST_NORM)
ASCSIM_C_STORE_MASK(asc_storealign_pack, DIST_PACK)

// Block by block. Both strides count blocks, and without an update the second is an offset.
#define ASCSIM_C_BLOCKWISE(suffix, Pointer, mode)                                                              \
    ASCSIM_C_ON_REGISTERS(typename U, typename P)                                                              \
    asc_loadalign##suffix(U& dst, Pointer src, std::uint16_t block_stride, std::uint16_t repeat_stride,        \
                          const vector_bool& mask) {                                                           \
        Reg::LoadAlign<P, Reg::DataCopyMode::DATA_BLOCK_COPY, Reg::PostLiteral::mode>(dst, src, block_stride,  \
                                                                                      repeat_stride, mask);    \
    }                                                                                                          \
    ASCSIM_C_ON_REGISTERS(typename U, typename P)                                                              \
    asc_storealign##suffix(Pointer dst, const U& src, std::uint16_t block_stride, std::uint16_t repeat_stride, \
                           const vector_bool& mask) {                                                          \
        Reg::StoreAlign<P, Reg::DataCopyMode::DATA_BLOCK_COPY, Reg::PostLiteral::mode>(dst, src, block_stride, \
                                                                                       repeat_stride, mask);   \
    }
ASCSIM_C_BLOCKWISE(, P*, POST_MODE_NORMAL)
ASCSIM_C_BLOCKWISE(_postupdate, P*&, POST_MODE_UPDATE)

ASCSIM_C_ON_REGISTERS(typename U, typename P) asc_load(U& dst, P* src) { Reg::Load(dst, src); }
ASCSIM_C_ON_REGISTERS(typename U, typename P) asc_store(P* dst, const U& src) { Reg::Store(dst, src); }
ASCSIM_C_ON_REGISTERS(typename U, typename P) asc_store(P* dst, const U& src, std::uint32_t count) {
    Reg::Store(dst, src, count);
}

template <typename P>
ASCSIM_REG_CALL void asc_loadunalign_pre(vector_load_unalign& buffer, P* src, addr_reg offset = {}) {
    Reg::LoadUnAlignPre(buffer, src, offset);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P) asc_loadunalign(U& dst, vector_load_unalign& buffer, P* src) {
    Reg::LoadUnAlign(dst, buffer, src);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_loadunalign_postupdate(U& dst, vector_load_unalign& buffer, P*& src, std::uint32_t count) {
    Reg::LoadUnAlign(dst, buffer, src, count);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_loadunalign_postupdate(U& dst, vector_load_unalign& buffer, P* src, addr_reg offset, std::uint32_t increment) {
    Reg::LoadUnAlign(dst, buffer, src, offset, increment);
}

ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_storeunalign(P* dst, vector_store_unalign& buffer, const U& src, std::uint32_t count) {
    Reg::StoreUnAlign(dst, src, buffer, count);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_storeunalign_postupdate(P*& dst, vector_store_unalign& buffer, const U& src, std::uint32_t count) {
    Reg::StoreUnAlign(dst, src, buffer, count);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_storeunalign_postupdate(P* dst, vector_store_unalign& buffer, const U& src, addr_reg offset) {
    Reg::StoreUnAlign(dst, src, buffer, offset);
}
// Stores what the last asc_squeeze_with_status kept.
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_storeunalign_postupdate(P* dst, vector_store_unalign& buffer, const U& src) { Reg::StoreUnAlign(dst, src, buffer); }
template <typename P>
ASCSIM_REG_CALL void asc_storeunalign_postupdate(P*& dst, vector_store_unalign& buffer, const vector_bool& src) {
    micro(form_of(MicroCode::StoreMaskUnaligned, unsigned_type(sizeof(P))), buffer, kNone, src, kNone, buffer, kNone, 0,
          c::advance(dst, isa::kRegisterBytes / 8 / sizeof(P), 1));
}
template <typename P, typename Offset = std::int32_t>
ASCSIM_REG_CALL void asc_storeunalign_post(P* dst, vector_store_unalign& buffer, Offset offset = {}) {
    Reg::StoreUnAlignPost(c::at(dst, offset), buffer);
}
template <typename P>
ASCSIM_REG_CALL void asc_storeunalign_post_postupdate(P*& dst, vector_store_unalign& buffer, std::int32_t offset) {
    Reg::StoreUnAlignPost(dst, buffer, offset);
}

// An element that is narrower than its index lands at the start of the index's lane.
ASCSIM_C_ON_REGISTERS(typename U, typename P, typename Index)
asc_gather(U& dst, P* base, const Index& index, const vector_bool& mask) {
    constexpr std::size_t kIndex = sizeof(typename Index::ActualT);
    static_assert((kIndex == 2 || kIndex == 4) && (sizeof(P) == kIndex || 2 * sizeof(P) == kIndex) &&
                      sizeof(typename U::ActualT) <= kIndex,
                  "[unsupported] asc_gather does not take these types; use 16- or 32-bit indices, as wide as the "
                  "elements or twice as wide");
    micro(form_of(MicroCode::Gather, kBitsIn<Index>, sizeof(P), 0, kBitsIn<Index>), dst, kNone, index, kNone, kNone,
          mask, 0, base);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P)
asc_gather_datablock(U& dst, P* base, const vector_uint32_t& offsets, const vector_bool& mask) {
    Reg::GatherB(dst, base, offsets, mask);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P) asc_gather_datablock(U& dst, P* base, const vector_uint32_t& offsets) {
    micro(form_of(MicroCode::GatherBlocks, kBitsIn<U>, 0, 0, DataType::UInt32), dst, kNone, offsets, kNone, kNone,
          kNone, 0, base);
}
ASCSIM_C_ON_REGISTERS(typename U, typename P, typename Index)
asc_scatter(P* base, const U& src, const Index& index, const vector_bool& mask) {
    Reg::Scatter(base, src, index, mask);
}
// The deprecated order of its arguments.
ASCSIM_C_ON_REGISTERS(typename U, typename P, typename Index)
asc_scatter(const U& src, P* base, const Index& index, const vector_bool& mask) {
    Reg::Scatter(base, src, index, mask);
}

}  // namespace ascsim::api::c_calls
