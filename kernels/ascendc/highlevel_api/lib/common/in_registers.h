// Where the vector unit has registers, a library call is made of vector functions. This moves their data.
#pragma once

#include "lib/common/register_ops.h"

#if ASCSIM_ARCH == 3510
#pragma ascsim on_demand pointer_to bits_as map_in_registers scale_columns_in_registers spread_column_in_registers

namespace ascsim::lib {

template <typename T>
T* pointer_to(const AscendC::LocalTensor<T>& tensor) {
    return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

template <reg::RegLayout kLayout = reg::RegLayout::ZERO>
inline constexpr reg::CastTrait kNearest{kLayout, reg::SatMode::UNKNOWN, reg::MaskMergeMode::ZEROING,
                                         AscendC::RoundMode::CAST_RINT};

template <typename To, typename From>
ASCSIM_REG_CALL reg::RegTensor<To>& bits_as(reg::RegTensor<From>& value) {
    return reinterpret_cast<reg::RegTensor<To>&>(value);
}

// `load(raw)` puts an element at the start of each of 64 lanes.
template <typename T, typename Load>
ASCSIM_REG_CALL void load_as_floats(FloatRegister& dst, const reg::MaskReg& mask, Load load) {
    if constexpr (std::is_same_v<T, float>) {
        load(dst);
    } else {
        reg::RegTensor<T> raw;
        load(raw);
        reg::Cast<float, T, kNearest<>>(dst, raw, mask);
    }
}

template <typename T>
ASCSIM_REG_CALL void load_floats(FloatRegister& dst, T* from, const reg::MaskReg& mask) {
    constexpr auto kSpread = sizeof(T) == 2 ? reg::LoadDist::DIST_UNPACK_B16 : reg::LoadDist::DIST_NORM;
    load_as_floats<T>(dst, mask,
                      [&](auto& raw) __attribute__((always_inline)) { reg::LoadAlign<T, kSpread>(raw, from); });
}

// `left` elements lie from `from` on. The last ones come by the block, since they may end where UB does.
// Every loop's edge shares this one copy, which saves time to compile.
template <typename T>
[[gnu::noinline]] void load_floats(FloatRegister& dst, T* from, std::uint32_t left, const reg::MaskReg& mask) {
    if (left >= kRepeatFloats) {
        load_floats(dst, from, mask);
        return;
    }
    load_as_floats<T>(dst, mask, [&](auto& raw) {
        reg::LoadAlign<T, reg::DataCopyMode::DATA_BLOCK_COPY>(raw, from, 1, reg::UpdateMask<T>(left));
        if constexpr (sizeof(T) == 2) {
            reg::UnPack(bits_as<std::uint32_t>(raw), bits_as<std::uint16_t>(raw));
        }
    });
}

// With kFirst, only the first lane, which needs no alignment.
template <bool kFirst = false, typename T>
ASCSIM_REG_CALL void store_floats(T* to, const FloatRegister& value, const reg::MaskReg& mask) {
    using Dist = reg::StoreDist;
    if constexpr (std::is_same_v<T, float>) {
        reg::StoreAlign<T, kFirst ? Dist::DIST_FIRST_ELEMENT_B32 : Dist::DIST_NORM>(to, value, mask);
    } else {
        reg::RegTensor<T> narrow;
        reg::Cast<T, float, kNearest<>>(narrow, value, mask);
        reg::StoreAlign<T, kFirst ? Dist::DIST_FIRST_ELEMENT_B16 : Dist::DIST_PACK_B32>(to, narrow, mask);
    }
}

// Rows of `width` elements, padded to `pitch`.
struct RowShape {
    std::uint32_t width;
    std::uint32_t pitch;
};

// The part of a matrix that a bundle holds: 64 columns of several rows if kDown, else a stretch of one row.
// At an edge, the row may end within it.
template <std::uint32_t kWays, bool kDown, bool kEdge>
class Turn {
public:
    static constexpr std::uint32_t kStrips = kDown ? 1 : kWays;

    ASCSIM_REG_CALL Turn(const reg::MaskReg& all, RowShape shape, std::uint32_t row, std::uint32_t column)
        : all_(all), shape_(shape), start_(row * shape.pitch + column), column_(column) {
        if constexpr (kEdge) {
            std::uint32_t rest = shape.pitch - column;
            ASCSIM_EACH_WAY(i, kStrips) { padded_[i] = reg::UpdateMask<float>(rest); }
        }
    }

    // Both take the padding along.
    template <typename T>
    ASCSIM_REG_CALL void load(Bundle<kWays>& dst, T* matrix) const {
        ASCSIM_EACH_WAY(i, kWays) { fetch(dst[i], matrix + place(i), left(i, shape_.pitch)); }
    }
    template <typename T>
    ASCSIM_REG_CALL void store(T* matrix, const Bundle<kWays>& value) const {
        ASCSIM_EACH_WAY(i, kWays) { store_floats(matrix + place(i), value[i], kEdge ? padded_[i % kStrips] : all_); }
    }

    // Of a tensor with an element per column.
    template <typename T>
    ASCSIM_REG_CALL void load_columns(Bundle<kStrips>& dst, T* row) const {
        ASCSIM_EACH_WAY(i, kStrips) { fetch(dst[i], row + column_ + i * kRepeatFloats, left(i, shape_.width)); }
    }

    // step(way, mask) for each way, with the lanes that are no padding.
    template <typename Step>
    ASCSIM_REG_CALL void without_padding(Step step) const {
        reg::MaskReg lanes;
        ASCSIM_EACH_WAY(i, kWays) {
            if (std::uint32_t rest = left(i, shape_.width); kEdge && i < kStrips) {
                lanes = reg::UpdateMask<float>(rest);
            }
            step(i, kEdge ? lanes : all_);
        }
    }

private:
    template <typename T>
    ASCSIM_REG_CALL void fetch(FloatRegister& dst, T* from, std::uint32_t left) const {
        kEdge ? load_floats(dst, from, left, all_) : load_floats(dst, from, all_);
    }
    ASCSIM_REG_CALL std::uint32_t place(std::uint32_t way) const {
        return start_ + way * (kDown ? shape_.pitch : kRepeatFloats);
    }
    ASCSIM_REG_CALL std::uint32_t left(std::uint32_t way, std::uint32_t end) const {
        return kEdge ? end - smaller(end, column_ + way % kStrips * kRepeatFloats) : kRepeatFloats;
    }

    const reg::MaskReg& all_;
    const RowShape shape_;
    const std::uint32_t start_, column_;
    reg::MaskReg padded_[kStrips];
};

// visit(turn) from the start of `row` to the end of its padding.
template <std::uint32_t kWays, bool kDown, typename Visit>
ASCSIM_REG_CALL void sweep(const RegisterOps& v, RowShape shape, std::uint32_t row, Visit visit) {
    constexpr std::uint32_t kStep = Turn<kWays, kDown, false>::kStrips * kRepeatFloats;
    const std::uint32_t whole = shape.width / kStep;
    for (std::uint32_t turn = 0; turn < whole; ++turn) {
        visit(Turn<kWays, kDown, false>(v.all, shape, row, turn * kStep));
    }
    for (std::uint32_t turn = 0, edges = divide_up(shape.pitch, kStep) - whole; turn < edges; ++turn) {
        visit(Turn<kWays, kDown, true>(v.all, shape, row, (whole + turn) * kStep));
    }
}

// An operand of an element-wise function is a tensor or a scalar.
template <typename Operand>
auto source_of(const Operand& operand) {
    if constexpr (api::kIsLocalTensor<Operand>) {
        return pointer_to(operand);
    } else {
        return static_cast<float>(operand);
    }
}
template <typename Operand>
api::FunctionTensor extent_of(const Operand& operand, std::uint32_t count) {
    if constexpr (api::kIsLocalTensor<Operand>) {
        return {operand.operand(), count};
    } else {
        return {};
    }
}

template <typename Body>
auto steps_of(const Body& body) {
    if constexpr (std::is_invocable_v<Body>) {
        return body();
    } else {
        return body;
    }
}

// As map_pieces, with `body(ops, y, t)` on bundles of kMost registers, or as many as silicon's 32 allow.
// A body that needs registers of its own comes as a function that makes it.
template <std::uint32_t kPieces, std::uint32_t kMost = kMostWays, typename T, typename Body, typename... Sources>
void map_in_registers(const AscendC::LocalTensor<T>& dst, std::uint32_t count, Body body, const Sources&... sources) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t>,
                  "[unsupported] this function takes half or float; Cast the tensor first");
    constexpr std::uint32_t kWays = smaller(kMost, 30 / (kPieces + 1));
    const auto start = [&](T* to, auto... from) {
        api::call_on_tensors({{dst.operand(), count}, extent_of(sources, count)...}, [=] {
            const RegisterOps v;
            const auto steps = steps_of(body);
            Bundle<kWays> y, t[kPieces];
            sweep<kWays, false>(v, {count, count}, 0, [&](const auto& turn) {
                Bundle<kWays>* piece = t;
                const auto fetch = [&](auto source) {
                    if constexpr (std::is_pointer_v<decltype(source)>) {
                        turn.load(*piece++, source);
                    } else {
                        v.fill(*piece++, source);
                    }
                };
                (fetch(from), ...);
                steps(v, y, t);
                turn.store(to, y);
            });
        });
    };
    start(pointer_to(dst), source_of(sources)...);
}

// dst[row][column] = src[row][column] x scales[column], on dense rows of whole blocks.
template <typename To, typename From, typename Scale>
void scale_columns_in_registers(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
                                const AscendC::LocalTensor<Scale>& scales, std::uint32_t rows, std::uint32_t columns) {
    api::call_on_tensors(
        {{dst.operand(), rows * columns}, {src.operand(), rows * columns}, {scales.operand(), columns}},
        [=, to = pointer_to(dst), from = pointer_to(src), factors = pointer_to(scales)] {
            const RegisterOps v;
            Bundle<1> x, factor;
            sweep<1, false>(v, {columns, columns}, 0, [&](const auto& turn) {
                turn.load(factor, factors);
                for (std::uint32_t row = 0; row < rows; ++row) {
                    turn.load(x, from + row * columns);
                    v.mul(x, x, factor);
                    turn.store(to + row * columns, x);
                }
            });
        });
}

// dst[row][column] = src[row], on unsigned integers and rows of whole blocks.
template <typename T>
void spread_column_in_registers(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                std::uint32_t rows, std::uint32_t columns) {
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
