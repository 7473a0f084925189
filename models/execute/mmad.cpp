// Each result starts from zero, its old value or the bias, and then adds its products in ascending k.
// Floats accumulate in float with one fused multiply-add per step; integers accumulate exactly and saturate at the end.
#include "models/isa/families/mmad.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "models/execute/execute.h"
#include "models/isa/families/load.h"
#include "models/numerics/formats.h"
#include "models/numerics/matrix_simd.h"

namespace ascsim::execute {
namespace {

using isa::MmadShape;
using numerics::simd::PanelRow;
using numerics::simd::Product;
constexpr std::uint64_t kSide = MmadShape::kSide;

// HF32 keeps fewer fraction bits of each input.
void shorten(void* floats, std::uint64_t count, unsigned fraction_bits, bool ties_away) {
    auto* const values = static_cast<float*>(floats);
    const unsigned dropped = 23 - fraction_bits;
    for (std::uint64_t i = 0; i < count; ++i) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, values + i, sizeof bits);
        if ((bits & 0x7f800000U) != 0x7f800000U) {
            bits += (1U << (dropped - 1)) - (ties_away ? 0 : 1 - ((bits >> dropped) & 1U));
            bits &= ~((1U << dropped) - 1);
        }
        std::memcpy(values + i, &bits, sizeof bits);
    }
}

// Unpacks both inputs to panels of floats, which hold every input format exactly.
class Inputs {
public:
    Inputs(const Context& context, const MmadShape& shape)
        : context_(context),
          shape_(shape),
          height_(shape.m_fractals * kSide),
          depth_(std::max(shape.k_fractals, is_sparse() ? 2 * shape.right_k_fractals : 0) * shape.k0) {
        thread_local std::vector<PanelRow> rows;
        const std::uint64_t left_rows = ceil_div(depth_, kSide) * height_;
        rows.resize(std::max<std::size_t>(rows.size(), left_rows + numerics::simd::kPanelsAtOnce * depth_));
        left_ = rows.data();
        right_ = left_ + left_rows;
        unpack_left();
    }

    // All but C, for these panels of B. It lasts until the next call.
    Product product(std::uint64_t first, std::uint64_t panels) const {
        for (std::uint64_t i = 0; i < panels; ++i) {
            is_sparse() ? expand_sparse(right_ + i * depth_, first + i) : unpack_right(right_ + i * depth_, first + i);
        }
        return {nullptr, height_, left_, height_, right_, depth_, shape_.params.m, shape_.params.k, panels};
    }

private:
    static constexpr std::uint64_t kLeastK0 = 8;
    static constexpr std::uint64_t kMaxK0 = 64;

    bool is_sparse() const { return context_.instruction.opcode == isa::kMmadSparse; }
    float& left(std::uint64_t m, std::uint64_t k) const { return left_[k / kSide * height_ + m].values[k % kSide]; }

    void unpack_left() const {
        const std::uint64_t rows = shape_.gemv ? 1 : kSide;
        for (std::uint64_t m = 0; m < shape_.params.m; m += kSide) {
            for (std::uint64_t k1 = 0; k1 < shape_.k_fractals; ++k1) {
                const std::uint8_t* source = context_.start_of(1) + shape_.left(m, k1);
                if (shape_.k0 == kSide) {
                    widen(&left_[k1 * height_ + m], 1, source, rows * kSide);
                    continue;
                }
                float fractal[kSide * kMaxK0];
                widen(fractal, 1, source, rows * shape_.k0);
                // A copy of constant length is inlined, and k0 is a multiple of this one.
                for (std::uint64_t k = 0; k < shape_.k0; k += kLeastK0) {
                    for (std::uint64_t row = 0; row < rows; ++row) {
                        std::memcpy(&left(m + row, k1 * shape_.k0 + k), fractal + row * shape_.k0 + k,
                                    kLeastK0 * sizeof(float));
                    }
                }
            }
        }
        for (std::uint64_t m = 0; context_.instruction.opcode == isa::kMmadMx && m < shape_.params.m; ++m) {
            apply_scales(1, m, [&](std::uint64_t k) -> float& { return left(m, k); });
        }
    }

    void unpack_right(PanelRow* panel, std::uint64_t n1) const {
        for (std::uint64_t k1 = 0; k1 < shape_.k_fractals; ++k1) {
            const std::uint8_t* source = context_.start_of(2) + shape_.right(n1 * kSide, k1);
            if (shape_.k0 == kSide) {
                alignas(64) std::uint16_t transposed[kSide * kSide];
                numerics::simd::transpose_fractal16(transposed, source);
                widen(panel + k1 * kSide, 2, transposed, kSide * kSide);
                continue;
            }
            float fractal[kSide * kMaxK0];
            widen(fractal, 2, source, kSide * shape_.k0);
            numerics::simd::transpose(panel + k1 * shape_.k0, sizeof(PanelRow), fractal, shape_.k0 * sizeof(float),
                                      kSide, shape_.k0, sizeof(float));
        }
        for (std::uint64_t n = 0; context_.instruction.opcode == isa::kMmadMx && n < kSide; ++n) {
            apply_scales(2, n1 * kSide + n, [&](std::uint64_t k) -> float& { return panel[k].values[n]; });
        }
    }

    // Multiplies one row of A (operand 1) or column of B by its powers of two.
    template <typename ValueAt>
    void apply_scales(unsigned operand, std::uint64_t line, ValueAt value_at) const {
        const std::uint8_t* scales =
            context_.in_space(operand == 1 ? Space::L0AScale : Space::L0BScale,
                              context_.instruction.operands[operand].address / isa::kBytesPerScale);
        for (std::uint64_t group = 0; group * MmadShape::kScaleGroup < shape_.params.k; ++group) {
            const std::uint8_t exponent = scales[operand == 1 && shape_.gemv ? group : shape_.scale(line, group)];
            const float factor =
                exponent == 0xff ? std::numeric_limits<float>::quiet_NaN() : std::ldexp(1.0F, exponent - 127);
            for (std::uint64_t k = 0; k < MmadShape::kScaleGroup; ++k) {
                value_at(group * MmadShape::kScaleGroup + k) *= factor;
            }
        }
    }

    // Two stored elements stand for four. The first index counts from element 0, the second from element 1.
    void expand_sparse(PanelRow* panel, std::uint64_t n1) const {
        std::fill_n(panel, depth_, PanelRow{});
        const std::uint8_t* indices =
            context_.in_space(Space::L0BScale, context_.instruction.operands[2].address / isa::kBytesPerSparseIndex);
        for (std::uint64_t n = 0; n < kSide; ++n) {
            for (std::uint64_t j = 0; j < shape_.right_k_fractals * shape_.k0; ++j) {
                const std::uint64_t at = shape_.right(n1 * kSide + n, j / shape_.k0) + j % shape_.k0;
                const std::uint64_t index = std::min((indices[at / 4] >> (at % 4 * 2)) & 3U, 2U);
                panel[j / 2 * 4 + j % 2 + index].values[n] += static_cast<std::int8_t>(context_.start_of(2)[at]);
            }
        }
    }

    void widen(void* result, unsigned operand, const void* source, std::uint64_t count) const {
        const isa::Instruction& in = context_.instruction;
        numerics::convert(result, DataType::Float, source, in.operands[operand].type, count);
        if (in.mode.hf32 != 0 && in.operands[operand].type == DataType::Float) {
            shorten(result, count, isa::instruction_set(context_.spec).hf32_fraction_bits, in.mode.hf32 == 2);
        }
    }

    const Context& context_;
    const MmadShape& shape_;
    const std::uint64_t height_;
    const std::uint64_t depth_;
    PanelRow* left_;
    PanelRow* right_;
};

void start_results(const Context& context, const MmadShape& shape, std::uint64_t n1) {
    std::uint8_t* results = context.start_of(0) + shape.result(0, n1);
    if (shape.params.start == isa::MmadStart::Zero) {
        std::memset(results, 0, shape.result(0, 1));
    } else if (shape.params.start == isa::MmadStart::Bias && context.instruction.operands[3].space == Space::L0C) {
        std::memmove(results, context.start_of(3) + shape.result(0, n1), shape.result(0, 1));
    } else if (shape.params.start == isa::MmadStart::Bias) {
        for (std::uint64_t m = 0; m < shape.m_fractals * kSide; ++m) {
            std::memcpy(results + shape.result(m, 0), context.start_of(3) + n1 * shape.result_row_bytes,
                        shape.result_row_bytes);
        }
    }
}

// Products of 8-bit integers stay exact in float for this many steps.
constexpr std::uint64_t kExactDepth = 256;

// For one panel.
template <typename Integer>
void accumulate_integers(std::uint8_t* results, const Product& product) {
    const std::uint64_t count = product.rows * kSide;
    // No total can overflow: the depth has 12 bits, and a product 16.
    thread_local std::vector<std::int32_t> totals;
    thread_local std::vector<float> sums;
    totals.assign(count, 0);
    const std::uint64_t depth = product.depth;
    for (std::uint64_t k = 0; k < depth; k += kExactDepth) {
        sums.assign(count, 0);
        Product part = product;
        part.c = sums.data();
        part.a += k / kSide * product.a_pitch;
        part.b += k;
        part.depth = std::min(kExactDepth, depth - k);
        numerics::simd::multiply(part);
        std::transform(sums.begin(), sums.end(), totals.begin(), totals.begin(),
                       [](float sum, std::int32_t total) { return total + static_cast<std::int32_t>(sum); });
    }
    const std::int32_t* const added = totals.data();
    for (std::uint64_t i = 0; i < count; ++i) {
        using Limits = std::numeric_limits<Integer>;
        Integer value = 0;
        std::memcpy(&value, results + i * sizeof value, sizeof value);
        if (__builtin_add_overflow(value, added[i], &value)) {
            value = added[i] < 0 ? Limits::min() : Limits::max();
        }
        std::memcpy(results + i * sizeof value, &value, sizeof value);
    }
}

void saturate(float* values, std::uint64_t count) {
    constexpr float kLargest = std::numeric_limits<float>::max();
    for (std::uint64_t i = 0; i < count; ++i) {
        values[i] = std::isnan(values[i]) ? 0 : std::clamp(values[i], -kLargest, kLargest);
    }
}

void run_mmad(Context& context) {
    const MmadShape shape(context.instruction, context.spec);
    const DataType type = context.instruction.operands[0].type;
    const Inputs inputs(context, shape);
    const bool saturates = context.instruction.mode.saturate_floats;
    const std::uint64_t count = shape.params.m * kSide;
    // A bias in L0C may lie where the panel before it has its results.
    const bool together = type == DataType::Float && context.instruction.operands[3].space != Space::L0C;
    const std::uint64_t step = together ? numerics::simd::kPanelsAtOnce : 1;
    for (std::uint64_t first = 0; first < shape.n_fractals; first += step) {
        Product product = inputs.product(first, std::min(step, shape.n_fractals - first));
        for (std::uint64_t i = 0; i < product.panels; ++i) {
            start_results(context, shape, first + i);
        }
        std::uint8_t* results = context.start_of(0) + shape.result(0, first);
        if (type == DataType::Float) {
            product.c = reinterpret_cast<float*>(results);
            numerics::simd::multiply(product);
            for (std::uint64_t i = 0; saturates && i < product.panels; ++i) {
                saturate(product.c + i * product.c_pitch * kSide, count);
            }
        } else if (type == DataType::Half) {
            std::vector<float> sums(count);
            product.c = sums.data();
            numerics::convert(product.c, DataType::Float, results, type, count);
            numerics::simd::multiply(product);
            numerics::convert(results, type, product.c, DataType::Float, count, Rounding::NearestEven, saturates);
        } else if (type == DataType::Int32) {
            accumulate_integers<std::int32_t>(results, product);
        } else {
            accumulate_integers<std::uint32_t>(results, product);
        }
    }
}

const Registration kRegistration{isa::Family::Mmad, run_mmad};

}  // namespace
}  // namespace ascsim::execute
