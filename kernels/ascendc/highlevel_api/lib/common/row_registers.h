// Work on the rows of a matrix in registers. A call is a few passes, each a vector function over all rows, which hand
// on a float per row.
#pragma once

#include "lib/common/in_registers.h"
#include "lib/common/row_op.h"

#if ASCSIM_ARCH == 3510
#pragma ascsim on_demand RowPasses

namespace ascsim::lib {

using RowBundle = Bundle<kMostWays>;

// kMostWays rows side by side if kDown, else a single row.
template <bool kDown>
class RowGroup {
public:
    static constexpr std::uint32_t kRows = kDown ? kMostWays : 1;
    using PerRow = Bundle<kRows>;
    using PerColumn = Bundle<kMostWays / kRows>;

    ASCSIM_REG_CALL RowGroup(const RegisterOps& ops, RowShape shape, std::uint32_t row)
        : v(ops), shape_(shape), row_(row) {}

    // Each row's element of `values`, in all lanes.
    template <typename T>
    ASCSIM_REG_CALL PerRow load(T* values, std::uint32_t stride = 1) const {
        constexpr auto kEverywhere = sizeof(T) == 2 ? reg::LoadDist::DIST_BRC_B16 : reg::LoadDist::DIST_BRC_B32;
        PerRow dst;
        ASCSIM_EACH_WAY(i, kRows) {
            load_as_floats<T>(dst[i], v.all,
                              [&](auto& raw) { reg::LoadAlign<T, kEverywhere>(raw, values + (row_ + i) * stride); });
        }
        return dst;
    }
    template <typename T>
    ASCSIM_REG_CALL void store(T* values, const PerRow& first_lanes) const {
        ASCSIM_EACH_WAY(i, kRows) { store_floats<true>(values + row_ + i, first_lanes[i], v.all); }
    }

    // visit(turn, x), with x the turn's part of `matrix`.
    template <typename T, typename Visit>
    ASCSIM_REG_CALL void along(T* matrix, Visit visit) const {
        RowBundle x;
        sweep<kMostWays, kDown>(v, shape_, row_, [&](const auto& turn) __attribute__((always_inline)) {
            turn.load(x, matrix);
            visit(turn, x);
        });
    }

    // Each row's sum or maximum of what `visit` leaves in x, in the first lane. Padding takes no part.
    template <RowOp kOp, typename T, typename Visit>
    ASCSIM_REG_CALL PerRow reduce(T* matrix, Visit visit) const {
        RowBundle lanes;
        v.fill(lanes, kOp == RowOp::Add ? 0.0F : -__builtin_inff());
        along(matrix, [&](const auto& turn, RowBundle& x) __attribute__((always_inline)) {
            visit(turn, x);
            combine<kOp>(turn, lanes, x);
        });
        ASCSIM_EACH_WAY(i, kMostWays - kRows) { merge<kOp>(lanes[0], lanes[i + 1], v.all); }
        PerRow result;
        ASCSIM_EACH_WAY(i, kRows) {
            reg::Reduce<kOp == RowOp::Add ? reg::ReduceType::SUM : reg::ReduceType::MAX>(result[i], lanes[i], v.all);
        }
        return result;
    }

    // x = x op the value of its column.
    template <RowOp kOp, typename Place, typename T>
    ASCSIM_REG_CALL static void by_column(const Place& turn, RowBundle& x, T* values) {
        PerColumn columns;
        turn.load_columns(columns, values);
        combine<kOp>(turn, x, columns);
    }

    const RegisterOps& v;

private:
    template <RowOp kOp>
    ASCSIM_REG_CALL static void merge(FloatRegister& dst, const FloatRegister& x, const reg::MaskReg& mask) {
        constexpr auto kKeep = reg::MaskMergeMode::MERGING;
        if constexpr (kOp == RowOp::Add) {
            reg::Add<float, kKeep>(dst, dst, x, mask);
        } else if constexpr (kOp == RowOp::Mul) {
            reg::Mul<float, kKeep>(dst, dst, x, mask);
        } else {
            static_assert(kOp == RowOp::Max);
            reg::Max<float, kKeep>(dst, dst, x, mask);
        }
    }
    template <RowOp kOp, typename Place, typename Operand>
    ASCSIM_REG_CALL static void combine(const Place& turn, RowBundle& dst, const Operand& x) {
        turn.without_padding([&](std::uint32_t way, const reg::MaskReg& mask) { merge<kOp>(dst[way], x[way], mask); });
    }

    const RowShape shape_;
    const std::uint32_t row_;
};

// The values of as many rows as a register holds: 64 if they are packed, or 8 if each fills a block.
// `floats` are always packed.
class ValueGroup {
public:
    static constexpr std::uint32_t rows_in_register(bool packed) { return packed ? kRepeatFloats : kBlockFloats; }

    ASCSIM_REG_CALL ValueGroup(const RegisterOps& ops, bool packed, std::uint32_t row, std::uint32_t rows)
        : v(ops), packed_(packed), row_(row), rows_(smaller(rows - row, rows_in_register(packed))) {
        std::uint32_t lanes = packed ? rows_ : rows_ * kBlockFloats;
        lanes_ = reg::UpdateMask<float>(lanes);
    }

    ASCSIM_REG_CALL void take(Bundle<1>& dst, float* floats) const {
        if (packed_) {
            load_floats(dst[0], floats + row_, rows_, v.all);
        } else {
            reg::LoadAlign<float, reg::LoadDist::DIST_E2B_B32>(dst[0], floats + row_);
        }
    }
    ASCSIM_REG_CALL void hand_on(float* floats, const Bundle<1>& value) const {
        if (packed_) {
            reg::StoreAlign(floats + row_, value[0], lanes_);
        } else {
            FloatRegister together;
            reg::ReduceDataBlock<reg::ReduceType::MAX>(together, value[0], v.all);
            reg::StoreAlign(floats + row_, together, reg::CreateMask<float, reg::MaskPattern::VL8>());
        }
    }

    template <typename T>
    ASCSIM_REG_CALL void load(Bundle<1>& dst, T* values) const {
        if (packed_) {
            load_floats(dst[0], values + row_, rows_, v.all);
        } else {
            load_as_floats<T>(dst[0], v.all, [&](auto& raw) {
                reg::LoadAlign<float, reg::DataCopyMode::DATA_BLOCK_COPY>(bits_as<float>(raw), blocks(values), 1,
                                                                          lanes_);
            });
        }
    }
    // Null stores nothing.
    template <typename T>
    ASCSIM_REG_CALL void store(T* values, const Bundle<1>& value) const {
        if (values == nullptr) {
            return;
        }
        if constexpr (std::is_same_v<T, float>) {
            packed_ ? reg::Store(values + row_, value[0], rows_) : reg::StoreAlign(blocks(values), value[0], lanes_);
        } else {
            reg::RegTensor<T> even, odd;
            reg::Cast<T, float, kNearest<>>(even, value[0], v.all);
            if (packed_) {
                reg::Pack(bits_as<std::uint16_t>(even), bits_as<std::uint32_t>(even));
                reg::Store(values + row_, even, rows_);
            } else {
                reg::Cast<T, float, kNearest<reg::RegLayout::ONE>>(odd, value[0], v.all);
                reg::Or(bits_as<float>(even), bits_as<float>(even), bits_as<float>(odd), v.all);
                reg::StoreAlign(blocks(values), bits_as<float>(even), lanes_);
            }
        }
    }

    const RegisterOps& v;

private:
    template <typename T>
    ASCSIM_REG_CALL float* blocks(T* values) const {
        return reinterpret_cast<float*>(values) + row_ * kBlockFloats;
    }

    const bool packed_;
    const std::uint32_t row_, rows_;
    reg::MaskReg lanes_;
};

// What a batch has of a tensor, for its pass's body and for the checks. Null if the call has no such tensor.
template <typename T>
struct Part {
    Part() = default;
    Part(const AscendC::LocalTensor<T>& start, std::uint32_t count)
        : data(pointer_to(start)), read{start.operand(), count} {}

    api::FunctionTensor written(bool unaligned = false) const { return {read.start, read.elements, true, unaligned}; }
    api::FunctionTensor read_anywhere() const { return {read.start, read.elements, false, true}; }

    T* data = nullptr;
    api::FunctionTensor read{};
};

// As many rows as there is space for `arrays` floats each.
class RowPasses {
public:
    RowPasses(Scratch scratch, std::uint32_t total, RowShape shape, std::uint32_t arrays)
        : total_(total), shape_(shape), most_(total) {
        if (arrays != 0) {
            // Each batch's packed values then start on a block.
            constexpr std::uint32_t kUnit = 16;
            most_ = smaller(pad_to(total, kUnit), scratch.fit(arrays * sizeof(float), kUnit));
            floats_ = {scratch.take(arrays * most_), arrays * most_};
        }
    }

    // Moves to the next batch; false after the last.
    bool next() {
        first_ += rows_;
        rows_ = smaller(most_, total_ - first_);
        return rows_ != 0;
    }

    float* array(std::uint32_t index) const { return floats_.data + index * most_; }
    api::FunctionTensor arrays() const { return floats_.written(); }
    template <typename T>
    Part<T> matrix(const AscendC::LocalTensor<T>& tensor) const {
        return {tensor[first_ * shape_.pitch], rows_ * shape_.pitch};
    }
    template <typename T>
    Part<T> per_row(const AscendC::LocalTensor<T>* tensor, bool packed = true) const {
        return tensor == nullptr ? Part<T>()
                                 : Part<T>((*tensor)[first_ * stride<T>(packed)], rows_ * stride<T>(packed));
    }
    template <typename T>
    Part<T> per_column(const AscendC::LocalTensor<T>* tensor) const {
        return tensor == nullptr ? Part<T>() : Part<T>(*tensor, shape_.width);
    }
    template <typename T>
    static constexpr std::uint32_t stride(bool packed) {
        return packed ? 1 : 32 / sizeof(T);
    }

    // A pass is body(RowGroup) or body(ValueGroup) for all rows. It names the tensors that it touches, a result first.
    template <typename Body>
    void over_rows(const api::FunctionTensor (&tensors)[isa::kFunctionOperands], Body body) const {
        api::call_on_tensors(tensors, [body, rows = rows_, shape = shape_] {
            const RegisterOps v;
            for (std::uint32_t group = 0; group < rows / kMostWays; ++group) {
                body(RowGroup<true>(v, shape, group * kMostWays));
            }
            for (std::uint32_t rest = 0; rest < rows % kMostWays; ++rest) {
                body(RowGroup<false>(v, shape, rows / kMostWays * kMostWays + rest));
            }
        });
    }
    template <typename Body>
    void over_values(const api::FunctionTensor (&tensors)[isa::kFunctionOperands], bool packed, Body body) const {
        api::call_on_tensors(tensors, [body, packed, rows = rows_] {
            const RegisterOps v;
            const std::uint32_t step = ValueGroup::rows_in_register(packed);
            for (std::uint32_t group = 0, groups = divide_up(rows, step); group < groups; ++group) {
                body(ValueGroup(v, packed, group * step, rows));
            }
        });
    }

private:
    std::uint32_t total_;
    RowShape shape_;
    std::uint32_t most_;
    std::uint32_t first_ = 0, rows_ = 0;
    Part<float> floats_;
};

}  // namespace ascsim::lib
#endif
