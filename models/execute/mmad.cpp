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
#include "models/numerics/simd.h"

namespace ascsim::execute {
namespace {

using isa::MmadShape;
constexpr std::uint64_t kSide = MmadShape::kSide;

// HF32 keeps fewer fraction bits of each input.
void shorten(float* values, std::uint64_t count, unsigned fraction_bits, bool ties_away) {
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

// Unpacks both inputs to floats, which hold every input format exactly.
class Inputs {
public:
    Inputs(const Context& context, const MmadShape& shape)
        : context_(context), shape_(shape), pitch_(shape.k_fractals * shape.k0) {}

    std::uint64_t pitch() const { return pitch_; }

    // A, row-major.
    const float* left() const {
        thread_local std::vector<float> rows;
        rows.resize(shape_.m_fractals * kSide * pitch_);
        float* const all = rows.data();
        float fractal[kSide * kMaxK0];
        const std::uint64_t height = shape_.gemv ? 1 : kSide;
        for (std::uint64_t m = 0; m < shape_.params.m; m += kSide) {
            for (std::uint64_t k1 = 0; k1 < shape_.k_fractals; ++k1) {
                widen(fractal, 1, context_.start_of(1) + shape_.left(m, k1), height * shape_.k0);
                for (std::uint64_t row = 0; row < height; ++row) {
                    float* to = all + (m + row) * pitch_ + k1 * shape_.k0;
                    // A copy of constant length is inlined, and k0 is a multiple of this one.
                    for (std::uint64_t k = 0; k < shape_.k0; k += kLeastK0) {
                        std::memcpy(to + k, fractal + row * shape_.k0 + k, kLeastK0 * sizeof(float));
                    }
                }
            }
        }
        if (context_.instruction.opcode == isa::kMmadMx) {
            for (std::uint64_t m = 0; m < shape_.params.m; ++m) {
                apply_scales(&rows[m * pitch_], 1, 1, m);
            }
        }
        return rows.data();
    }

    // Sixteen columns of B, as [k][16].
    const float* panel(std::uint64_t n1) const {
        thread_local std::vector<float> columns;
        if (context_.instruction.opcode == isa::kMmadSparse) {
            columns.assign(2 * shape_.right_k_fractals * shape_.k0 * kSide, 0);
            expand_sparse(columns.data(), n1);
            return columns.data();
        }
        columns.resize(pitch_ * kSide);
        for (std::uint64_t k1 = 0; k1 < shape_.k_fractals; ++k1) {
            const std::uint8_t* source = context_.start_of(2) + shape_.right(n1 * kSide, k1);
            float* part = &columns[k1 * shape_.k0 * kSide];
            if (shape_.k0 == kSide) {
                std::uint16_t transposed[kSide * kSide];
                numerics::simd::transpose_fractal16(transposed, source);
                widen(part, 2, transposed, kSide * kSide);
                continue;
            }
            float fractal[kSide * kMaxK0];
            widen(fractal, 2, source, kSide * shape_.k0);
            for (std::uint64_t i = 0; i < kSide * shape_.k0; ++i) {
                part[i] = fractal[i % kSide * shape_.k0 + i / kSide];
            }
        }
        for (std::uint64_t n = 0; context_.instruction.opcode == isa::kMmadMx && n < kSide; ++n) {
            apply_scales(&columns[n], kSide, 2, n1 * kSide + n);
        }
        return columns.data();
    }

private:
    static constexpr std::uint64_t kLeastK0 = 8;
    static constexpr std::uint64_t kMaxK0 = 64;

    // Multiplies one row of A (operand 1) or column of B by its powers of two.
    void apply_scales(float* values, std::uint64_t step, unsigned operand, std::uint64_t line) const {
        const std::uint8_t* scales =
            context_.in_space(operand == 1 ? Space::L0AScale : Space::L0BScale,
                              context_.instruction.operands[operand].address / isa::kBytesPerScale);
        for (std::uint64_t group = 0; group * MmadShape::kScaleGroup < shape_.params.k; ++group) {
            const std::uint8_t exponent = scales[operand == 1 && shape_.gemv ? group : shape_.scale(line, group)];
            const float factor =
                exponent == 0xff ? std::numeric_limits<float>::quiet_NaN() : std::ldexp(1.0F, exponent - 127);
            for (std::uint64_t k = 0; k < MmadShape::kScaleGroup; ++k) {
                values[(group * MmadShape::kScaleGroup + k) * step] *= factor;
            }
        }
    }

    // Two stored elements stand for four. The first index counts from element 0, the second from element 1.
    void expand_sparse(float* columns, std::uint64_t n1) const {
        const std::uint8_t* indices =
            context_.in_space(Space::L0BScale, context_.instruction.operands[2].address / isa::kBytesPerSparseIndex);
        for (std::uint64_t n = 0; n < kSide; ++n) {
            for (std::uint64_t j = 0; j < shape_.right_k_fractals * shape_.k0; ++j) {
                const std::uint64_t at = shape_.right(n1 * kSide + n, j / shape_.k0) + j % shape_.k0;
                const std::uint64_t index = std::min((indices[at / 4] >> (at % 4 * 2)) & 3U, 2U);
                columns[(j / 2 * 4 + j % 2 + index) * kSide + n] += static_cast<std::int8_t>(context_.start_of(2)[at]);
            }
        }
    }

    void widen(float* result, unsigned operand, const void* source, std::uint64_t count) const {
        const isa::Instruction& in = context_.instruction;
        numerics::convert(result, DataType::Float, source, in.operands[operand].type, count);
        if (in.mode.hf32 != 0 && in.operands[operand].type == DataType::Float) {
            shorten(result, count, isa::instruction_set(context_.spec).hf32_fraction_bits, in.mode.hf32 == 2);
        }
    }

    const Context& context_;
    const MmadShape& shape_;
    std::uint64_t pitch_;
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

void accumulate_integers(std::uint8_t* results, DataType type, const MmadShape& shape, const float* a,
                         std::uint64_t pitch, const float* b) {
    const std::uint64_t count = shape.params.m * kSide;
    std::vector<std::int64_t> totals(count);
    std::vector<float> sums;
    for (std::uint64_t k = 0; k < shape.params.k; k += kExactDepth) {
        sums.assign(count, 0);
        numerics::simd::multiply_panel(sums.data(), a + k, pitch, b + k * kSide, shape.params.m,
                                       std::min(kExactDepth, shape.params.k - k));
        for (std::uint64_t i = 0; i < count; ++i) {
            totals[i] += static_cast<std::int64_t>(sums[i]);
        }
    }
    const bool is_signed = type == DataType::Int32;
    for (std::uint64_t i = 0; i < count; ++i) {
        const auto old = static_cast<std::uint32_t>(numerics::load_element(results, type, i));
        const std::int64_t total =
            totals[i] + (is_signed ? std::int64_t{static_cast<std::int32_t>(old)} : std::int64_t{old});
        numerics::store_element(
            results, type, i,
            std::clamp<std::int64_t>(total, is_signed ? INT32_MIN : 0, is_signed ? INT32_MAX : UINT32_MAX));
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
    const float* a = inputs.left();
    for (std::uint64_t n1 = 0; n1 < shape.n_fractals; ++n1) {
        start_results(context, shape, n1);
        std::uint8_t* results = context.start_of(0) + shape.result(0, n1);
        const float* b = inputs.panel(n1);
        if (type == DataType::Float) {
            numerics::simd::multiply_panel(reinterpret_cast<float*>(results), a, inputs.pitch(), b, shape.params.m,
                                           shape.params.k);
            if (context.instruction.mode.saturate_floats) {
                saturate(reinterpret_cast<float*>(results), shape.params.m * kSide);
            }
        } else if (type == DataType::Half) {
            std::vector<float> sums(shape.params.m * kSide);
            numerics::convert(sums.data(), DataType::Float, results, type, sums.size());
            numerics::simd::multiply_panel(sums.data(), a, inputs.pitch(), b, shape.params.m, shape.params.k);
            numerics::convert(results, type, sums.data(), DataType::Float, sums.size(), Rounding::NearestEven,
                              context.instruction.mode.saturate_floats);
        } else {
            accumulate_integers(results, type, shape, a, inputs.pitch(), b);
        }
    }
}

const Registration kRegistration{isa::Family::Mmad, run_mmad};

}  // namespace
}  // namespace ascsim::execute
