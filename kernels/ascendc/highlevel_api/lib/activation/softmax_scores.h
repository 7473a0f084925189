// The matrices of the SoftMax family, in ND or NZ format, as floats and a batch of rows at a time.
#pragma once

#include "lib/activation/softmax_tiling.h"
#include "lib/common/row_batch.h"

#pragma ascsim on_demand ScoreBatch SoftMaxShapeInfo SoftmaxConfig SoftmaxMode SOFTMAX_DEFAULT_CFG

namespace AscendC {

enum class SoftmaxMode : std::uint8_t { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool check_tiling = true, std::uint32_t rows = 0, std::uint32_t columns = 0,
                            SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(check_tiling), oriSrcM(rows), oriSrcK(columns), mode(output) {}

    bool isCheckTiling = true;
    std::uint32_t oriSrcM = 0;
    std::uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

struct SoftMaxShapeInfo {
    std::uint32_t srcM = 0;
    std::uint32_t srcK = 0;
    std::uint32_t oriSrcM = 0;
    std::uint32_t oriSrcK = 0;
};

}  // namespace AscendC

namespace ascsim::lib {

// NZ is strips of this many columns, one after the other, each with all the rows.
constexpr std::uint32_t kNzWidth = 16;

template <bool kNz>
constexpr bool kSoftmaxInRegisters = kRegisterBased && !kNz;

// The shape of a call, from the first that has one: its argument, its configuration, the tensor, the tiling.
template <bool kNz, typename T>
AscendC::SoftMaxShapeInfo softmax_shape(const char* call, AscendC::SoftMaxShapeInfo shape,
                                        const AscendC::LocalTensor<T>& src, const SoftMaxTiling& tiling,
                                        const AscendC::SoftmaxConfig& config = {}) {
    static_assert(kIsReal<T>, "[unsupported] the SoftMax family takes half or float; Cast the tensor first");
    if (shape.srcK == 0 && config.oriSrcM != 0) {
        shape = {config.oriSrcM, pad_to(config.oriSrcK, kNz ? kNzWidth : 32 / sizeof(T)), config.oriSrcM,
                 config.oriSrcK};
    }
    if (shape.srcK == 0) {
        const AscendC::ShapeInfo known = src.GetShapeInfo();
        shape = {1, known.shapeDim == 0 ? 0 : known.shape[known.shapeDim - 1], 0,
                 known.originalShapeDim == 0 ? 0 : known.originalShape[known.originalShapeDim - 1]};
        for (std::uint32_t axis = 0; axis + 1 < known.shapeDim; ++axis) {
            shape.srcM *= known.shape[axis];
        }
    }
    if (shape.srcK == 0) {
        shape = {tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
    }
    shape.oriSrcK = shape.oriSrcK != 0 ? shape.oriSrcK : shape.srcK;
    check_row_shape(call, shape.oriSrcK, shape.srcK, sizeof(T));
    if (kNz && shape.srcK % kNzWidth != 0) {
        port::fail(isa::Rule::Parameter, "pad the rows to a multiple of 16 elements",
                   "%s is given the NZ format with srcK %u", call, shape.srcK);
    }
    return shape;
}

// The elements of a tensor with a value, or a block of it, per row.
template <typename T>
constexpr std::uint32_t statistic_size(std::uint32_t rows, bool packed = false) {
    return packed ? rows : rows * 32 / sizeof(T);
}

// What isBasicBlock promises. Products that ignore the option, and a configuration with a shape, take any.
template <typename T>
void check_basic_block(const char* call, const AscendC::SoftMaxShapeInfo& shape,
                       const AscendC::SoftmaxConfig& config = {}) {
    if (ASCSIM_ARCH <= 2201 && config.oriSrcM == 0) {
        check_limits(call, {{"srcK under isBasicBlock", shape.srcK, 64, 256 / sizeof(T), 2047},
                            {"srcM under isBasicBlock", shape.srcM, 8}});
    }
}

// A batch of rows as strips. In ND format there is one.
struct Strips {
    Floats operator[](std::uint32_t strip) const { return start[strip * step]; }

    Floats start;
    std::uint32_t step;
};

template <typename T, bool kNz>
class ScoreBatch : public RowBatch {
public:
    static constexpr std::uint32_t kWidens = std::is_same_v<T, float> ? 0 : 1;

    ScoreBatch(Scratch& scratch, const AscendC::SoftMaxShapeInfo& shape, std::uint32_t matrices, std::uint32_t values)
        : RowBatch(scratch, shape.srcM, {shape.srcK, matrices, values}), shape_(shape) {}

    // Calls `body(ops, strip)`.
    template <typename Body>
    void each_strip(Body body) const {
        for (std::uint32_t strip = 0; strip < strips(); ++strip) {
            body(FloatOps{rows() * strip_width()}, strip);
        }
    }

    Strips in_temporary(const Floats& matrix) const { return {matrix, rows() * strip_width()}; }
    // Where to compute what `write` then puts into `dst`.
    Strips result_for(const AscendC::LocalTensor<T>& dst, const Floats& spare) const {
        return kWidens ? in_temporary(spare)
                       : Strips{part(dst, 0).template ReinterpretCast<float>(), shape_.srcM * strip_width()};
    }
    Strips read(const AscendC::LocalTensor<T>& src, const Floats& spare) const {
        const Strips x = result_for(src, spare);
        each_strip([&](const FloatOps& v, std::uint32_t strip) { v.widen(part(src, strip), x[strip]); });
        return x;
    }
    void write(const AscendC::LocalTensor<T>& dst, const Strips& y) const {
        each_strip([&](const FloatOps& v, std::uint32_t strip) { v.narrow(part(dst, strip), y[strip]); });
    }

    // A block per row, valid until the next reduction. Padding takes no part.
    template <RowOp kOp>
    const Floats& reduce_rows(const Strips& x) const {
        const std::uint32_t width = shape_.oriSrcK;
        if (!kNz || width <= kNzWidth) {
            return statistic().template reduce<kOp>(x.start, rows(), width, strip_width());
        }
        const Floats& folded = statistic().spare();
        const auto fold = [&](std::uint32_t strip, std::uint32_t height, std::uint32_t lanes) {
            const RowOperand so_far = RowOperand::matrix(folded, kNzWidth);
            combine_rows<kOp>(so_far, so_far, RowOperand::matrix(x[strip], kNzWidth), height, lanes);
        };
        FloatOps{rows() * kNzWidth}.muls(folded, x.start, 1.0F);
        for (std::uint32_t strip = 1; strip < width / kNzWidth; ++strip) {
            fold(strip, 1, rows() * kNzWidth);
        }
        fold(width / kNzWidth, rows(), width % kNzWidth);
        return statistic().template reduce<kOp>(folded, rows(), kNzWidth, kNzWidth);
    }

    // y = x op the value of its row.
    template <RowOp kOp>
    void with_row_values(const Strips& y, const Strips& x, const Floats& values) const {
        if constexpr (kNz) {
            const Floats& strip = statistic().spare();
            AscendC::Muls(strip, values, 1.0F, std::uint64_t{kNzWidth}, static_cast<std::uint8_t>(rows()),
                          {1, 0, kNzWidth / kBlockFloats, 1});
            vector_fence();
            combine_rows<kOp>(RowOperand::matrix(y.start, y.step), RowOperand::matrix(x.start, x.step),
                              RowOperand::per_column(strip), strips(), rows() * kNzWidth);
        } else {
            by_row<kOp>(y.start, x.start, values);
        }
    }

    // y = e^(x - the value of its row).
    void exponentials(const Strips& y, const Strips& x, const Floats& values) const {
        with_row_values<RowOp::Sub>(y, x, values);
        each_strip([&](const FloatOps& v, std::uint32_t strip) { v.exp(y[strip], y[strip]); });
    }

private:
    std::uint32_t strip_width() const { return kNz ? kNzWidth : shape_.srcK; }
    std::uint32_t strips() const { return kNz ? shape_.srcK / kNzWidth : 1; }
    AscendC::LocalTensor<T> part(const AscendC::LocalTensor<T>& tensor, std::uint32_t strip) const {
        return tensor[(strip * shape_.srcM + first()) * strip_width()];
    }

    AscendC::SoftMaxShapeInfo shape_;
};

}  // namespace ascsim::lib
