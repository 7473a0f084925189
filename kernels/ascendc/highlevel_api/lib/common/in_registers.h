// Where the vector unit has registers, a library call is one vector function, and needs no temporary space.
#pragma once

#include "lib/common/scratch.h"

#if __NPU_ARCH__ == 3510
#pragma ascsim on_demand RegisterOps map_in_registers scale_columns_in_registers spread_column_in_registers

namespace ascsim::lib {

using FloatRegister = AscendC::Reg::RegTensor<float>;

// The calls of FloatOps, on the enabled lanes of registers.
struct RegisterOps {
#define ASCSIM_MASKED(name, Call)                                      \
    template <typename... Operands>                                    \
    void name(FloatRegister& dst, const Operands&... operands) const { \
        AscendC::Reg::Call(dst, operands..., mask);                    \
    }
    ASCSIM_MASKED(add, Add)
    ASCSIM_MASKED(mul, Mul)
    ASCSIM_MASKED(div, Div)
    ASCSIM_MASKED(adds, Adds)
    ASCSIM_MASKED(muls, Muls)
    ASCSIM_MASKED(maxs, Maxs)
    ASCSIM_MASKED(mins, Mins)
    ASCSIM_MASKED(abs, Abs)
    ASCSIM_MASKED(exp, Exp)
    ASCSIM_MASKED(fill, Duplicate)
#undef ASCSIM_MASKED

    static constexpr AscendC::Reg::CastTrait kNearest{AscendC::Reg::RegLayout::ZERO, AscendC::Reg::SatMode::UNKNOWN,
                                                      AscendC::Reg::MaskMergeMode::ZEROING,
                                                      AscendC::RoundMode::CAST_RINT};

    // `left` elements lie from `from` on. The last ones come by the block, since they may end where UB does.
    template <typename T>
    void load(FloatRegister& dst, T* from, std::uint32_t left) const {
        namespace reg = AscendC::Reg;
        reg::RegTensor<T> raw;
        constexpr bool kNarrow = sizeof(T) == 2;
        if (left >= kRepeatFloats) {
            reg::LoadAlign<T, kNarrow ? reg::LoadDist::DIST_UNPACK_B16 : reg::LoadDist::DIST_NORM>(raw, from);
        } else {
            reg::LoadAlign<T, reg::DataCopyMode::DATA_BLOCK_COPY>(raw, from, 1, reg::UpdateMask<T>(left));
            if constexpr (kNarrow) {
                reg::UnPack(reinterpret_cast<reg::RegTensor<std::uint32_t>&>(raw),
                            reinterpret_cast<reg::RegTensor<std::uint16_t>&>(raw));
            }
        }
        if constexpr (std::is_same_v<T, float>) {
            dst = raw;
        } else {
            reg::Cast<float, T, kNearest>(dst, raw, mask);
        }
    }

    template <typename T>
    void store(T* to, const FloatRegister& value) const {
        namespace reg = AscendC::Reg;
        if constexpr (std::is_same_v<T, float>) {
            reg::StoreAlign(to, value, mask);
        } else {
            reg::RegTensor<T> narrow;
            reg::Cast<T, float, kNearest>(narrow, value, mask);
            reg::StoreAlign<T, reg::StoreDist::DIST_PACK_B32>(to, narrow, mask);
        }
    }

    AscendC::Reg::MaskReg mask;
};

template <typename T>
T* pointer_to(const AscendC::LocalTensor<T>& tensor) {
    return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

// visit(ops, first, left) for each register of `count` floats.
template <typename Visit>
void for_each_register(std::uint32_t count, Visit visit) {
    RegisterOps ops;
    std::uint32_t rest = count;
    for (std::uint32_t turn = 0, turns = (count + kRepeatFloats - 1) / kRepeatFloats; turn < turns; ++turn) {
        ops.mask = AscendC::Reg::UpdateMask<float>(rest);
        visit(ops, turn * kRepeatFloats, count - turn * kRepeatFloats);
    }
}

// As map_pieces, with `body(ops, y, t)` on registers. The first of `t` hold the sources.
template <std::uint32_t kPieces, typename T, typename Body, typename... Sources>
void map_in_registers(const AscendC::LocalTensor<T>& dst, std::uint32_t count, Body body, const Sources&... sources) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t>,
                  "[unsupported] this function takes half or float; Cast the tensor first");
    T* const to = pointer_to(dst);
    T* const from[] = {pointer_to(sources)...};
    api::call_on_tensors({{dst.operand(), count}, {sources.operand(), count}...}, [=] {
        FloatRegister y, t[kPieces];
        for_each_register(count, [&](const RegisterOps& v, std::uint32_t at, std::uint32_t left) {
            for (std::size_t i = 0; i < sizeof...(Sources); ++i) {
                v.load(t[i], from[i] + at, left);
            }
            body(v, y, t);
            v.store(to + at, y);
        });
    });
}

// dst[row][column] = src[row][column] x scales[column], on dense rows of whole blocks.
template <typename To, typename From, typename Scale>
void scale_columns_in_registers(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
                                const AscendC::LocalTensor<Scale>& scales, std::uint32_t rows, std::uint32_t columns) {
    api::call_on_tensors(
        {{dst.operand(), rows * columns}, {src.operand(), rows * columns}, {scales.operand(), columns}},
        [=, to = pointer_to(dst), from = pointer_to(src), factors = pointer_to(scales)] {
            FloatRegister x, factor;
            for_each_register(columns, [&](const RegisterOps& v, std::uint32_t at, std::uint32_t left) {
                v.load(factor, factors + at, left);
                for (std::uint32_t row = 0; row < rows; ++row) {
                    v.load(x, from + row * columns + at, left);
                    v.mul(x, x, factor);
                    v.store(to + row * columns + at, x);
                }
            });
        });
}

// dst[row][column] = src[row], on unsigned integers and rows of whole blocks.
template <typename T>
void spread_column_in_registers(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                std::uint32_t rows, std::uint32_t columns) {
    namespace reg = AscendC::Reg;
    constexpr std::uint32_t kLanes = isa::kRegisterBytes / sizeof(T);
    constexpr reg::LoadDist kEverywhere = sizeof(T) == 1   ? reg::LoadDist::DIST_BRC_B8
                                          : sizeof(T) == 2 ? reg::LoadDist::DIST_BRC_B16
                                                           : reg::LoadDist::DIST_BRC_B32;
    api::call_on_tensors(
        {{dst.operand(), rows * columns}, {src.operand(), rows}}, [=, to = pointer_to(dst), from = pointer_to(src)] {
            reg::RegTensor<T> value;
            std::uint32_t rest = columns;
            for (std::uint32_t turn = 0, turns = (columns + kLanes - 1) / kLanes; turn < turns; ++turn) {
                const reg::MaskReg mask = reg::UpdateMask<T>(rest);
                for (std::uint32_t row = 0; row < rows; ++row) {
                    reg::LoadAlign<T, kEverywhere>(value, from + row);
                    reg::StoreAlign(to + row * columns + turn * kLanes, value, mask);
                }
            }
        });
}

}  // namespace ascsim::lib
#endif
