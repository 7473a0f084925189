// Results are converted a column of fractals at a time, and then scattered.
#include "models/isa/families/fixpipe.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "models/execute/execute.h"
#include "models/numerics/formats.h"
#include "models/numerics/lanewise.h"

namespace ascsim::execute {
namespace {

using isa::Scaling;
constexpr std::uint64_t kSide = 16;

// The fields of a 64-bit quantisation word.
struct Scale {
    Scale() = default;
    Scale(std::uint64_t word, const isa::InstructionSet& set)
        : shift(((word >> 32U) & 0xfU) + 1),
          offset(static_cast<float>(static_cast<int>(((word >> 37U) & 0x1ffU) ^ 0x100U) - 0x100)),
          shifts(set.scale_has_shift && ((word >> 36U) & 1U) != 0),
          is_signed(((word >> 46U) & 1U) != 0),
          relu(set.scale_has_relu && ((word >> 47U) & 1U) != 0) {
        // The multiplier keeps ten fraction bits.
        const auto bits = static_cast<std::uint32_t>(word) & 0xffffe000U;
        std::memcpy(&factor, &bits, sizeof factor);
    }

    float factor = 1;
    unsigned shift = 0;
    float offset = 0;
    bool shifts = false;
    bool is_signed = false;
    bool relu = false;
};

// Converts rows of 16 results.
class Converter {
public:
    Converter(const Context& context, bool relu, bool scaled)
        : to_(context.instruction.operands[0].type),
          from_(context.instruction.operands[1].type),
          saturate_(context.instruction.mode.saturate_floats),
          relu_(relu),
          scaled_(scaled) {}

    Scale scales[kSide];
    bool hybrid = false;
    bool keeps_nan = false;

    // The result lasts until the next call.
    const std::uint8_t* operator()(const std::uint8_t* source, std::uint64_t rows) const {
        thread_local std::vector<float> wide;
        thread_local std::vector<std::uint8_t> narrow;
        const std::uint64_t count = rows * kSide;
        wide.resize(std::max(wide.size(), count));
        narrow.resize(std::max(narrow.size(), count * sizeof(float)));
        const void* values = source;
        DataType type = from_;
        if (scaled_) {
            scale(wide.data(), source, count);
            values = wide.data();
            type = DataType::Float;
        } else if (relu_) {
            numerics::lanewise(numerics::LaneOp::Relu, from_, wide.data(), &values, count);
            values = wide.data();
        }
        if (scaled_ && (to_ == DataType::Int8 || to_ == DataType::UInt8)) {
            for (std::uint64_t i = 0; i < count; ++i) {
                narrow[i] = to_byte(wide[i], scales[i % kSide]);
            }
        } else if (scaled_ && ((hybrid && to_ == DataType::HiFloat8) || (keeps_nan && to_ == DataType::Fp8E4M3))) {
            for (std::uint64_t i = 0; i < count; ++i) {
                const std::uint64_t bits = numerics::load_element(values, type, i);
                narrow[i] = static_cast<std::uint8_t>(
                    to_ == DataType::HiFloat8 ? numerics::to_hifloat8_hybrid(bits, type, saturate_)
                                              : numerics::convert_bits(bits, type, to_, Rounding::NearestEven,
                                                                       saturate_ && !std::isnan(wide[i])));
            }
        } else if (type != to_) {
            numerics::convert(narrow.data(), to_, values, type, count,
                              to_ == DataType::HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven, saturate_);
        } else {
            return static_cast<const std::uint8_t*>(values);
        }
        return narrow.data();
    }

private:
    void scale(float* result, const std::uint8_t* source, std::uint64_t count) const {
        numerics::convert(result, DataType::Float, source, from_, count);
        const bool only_shifts = to_ == DataType::Int16;
        for (std::uint64_t i = 0; i < count; ++i) {
            const Scale& s = scales[i % kSide];
            if (from_ == DataType::Int32 && (s.shifts || only_shifts)) {
                std::int32_t whole = 0;
                std::memcpy(&whole, source + i * sizeof whole, sizeof whole);
                result[i] = static_cast<float>(std::clamp<std::int32_t>(whole >> s.shift, INT16_MIN, INT16_MAX));
            }
            result[i] = (relu_ || s.relu) && result[i] < 0 ? 0 : only_shifts ? result[i] : result[i] * s.factor;
        }
    }

    static std::uint8_t to_byte(float value, const Scale& s) {
        const float whole = (std::isnan(value) ? 0 : std::nearbyint(std::clamp(value, -256.0F, 255.0F))) + s.offset;
        return static_cast<std::uint8_t>(
            static_cast<int>(s.is_signed ? std::clamp(whole, -128.0F, 127.0F) : std::clamp(whole, 0.0F, 255.0F)));
    }

    DataType to_, from_;
    bool saturate_, relu_, scaled_;
};

// Clipped ReLU and the element-wise operand follow the conversion.
const std::uint8_t* finish(const Context& context, const isa::FixpipePart& s, const std::uint8_t* values,
                           std::uint64_t column) {
    const isa::FixpipeParams& p = s.params;
    const DataType type = context.instruction.operands[0].type;
    thread_local std::vector<std::uint8_t> result;
    result.assign(values, values + s.m * kSide * s.to_bytes);
    const double ceiling = numerics::to_double(p.clip & ((1ULL << bits_of(type)) - 1), type);
    for (std::uint64_t i = 0; i < s.m * kSide; ++i) {
        double value = numerics::to_double(numerics::load_element(values, type, i), type);
        value = p.clips ? std::min(value, ceiling) : value;
        if (p.combine != isa::FixpipeCombine::None) {
            const double other = numerics::to_double(
                numerics::load_element(context.start_of(4), type, column / kSide * p.combine_stride * kSide + i), type);
            value += p.combine == isa::FixpipeCombine::Add ? other : -other;
        }
        numerics::store_element(
            result.data(), type, i,
            numerics::from_double(value, type, Rounding::NearestEven, context.instruction.mode.saturate_floats));
    }
    return result.data();
}

template <std::size_t kBytes>
void copy_rows(std::uint8_t* to, std::uint64_t to_stride, const std::uint8_t* from, std::uint64_t from_stride,
               std::uint64_t rows) {
    for (std::uint64_t row = 0; row < rows; ++row) {
        std::memcpy(to + row * to_stride, from + row * from_stride, kBytes);
    }
}

void scatter(const Context& context, const isa::FixpipePart& s, const std::uint8_t* values, std::uint64_t matrix,
             std::uint64_t first) {
    const isa::Operand& place = context.instruction.operands[s.operand];
    const bool plain = context.instruction.mode.atomic == isa::AtomicOp::None;
    const std::uint64_t pitch = kSide * s.to_bytes * s.row_step;
    for (std::uint64_t column = first; column < std::min(s.n, first + kSide); column += s.run_at(column)) {
        const std::uint64_t address = place.address + s.to(matrix, 0, column);
        const std::uint64_t stride = s.to(matrix, 1, column) - s.to(matrix, 0, column);
        const std::uint8_t* from = values + (column - first) * s.to_bytes;
        const std::uint64_t bytes = s.run_at(column) * s.to_bytes;
        if (plain && bytes == 32) {
            copy_rows<32>(context.at(s.operand, address), stride, from, pitch, s.m);
        } else if (plain && bytes == 64) {
            copy_rows<64>(context.at(s.operand, address), stride, from, pitch, s.m);
        } else {
            for (std::uint64_t row = 0; row < s.m; ++row) {
                context.store(s.operand, address + row * stride, from + row * pitch, bytes);
            }
        }
    }
}

void run_part(const Context& context, const isa::FixpipePart& s) {
    const isa::FixpipeParams& p = s.params;
    Converter convert(context, p.relu, p.scaling != Scaling::None);
    convert.hybrid = p.hybrid;
    convert.keeps_nan = p.keeps_nan;
    std::fill_n(convert.scales, kSide, Scale(p.scale, isa::instruction_set(context.spec)));
    // The result may overwrite the scales.
    std::vector<std::uint64_t> words(p.scaling == Scaling::PerColumn ? p.n : 0);
    for (std::uint64_t i = 0; i < words.size(); ++i) {
        words[i] = numerics::load_element(context.start_of(2), DataType::UInt64, i);
    }
    for (std::uint64_t matrix = 0; matrix < p.matrices; ++matrix) {
        for (std::uint64_t column = 0; column < s.n; column += kSide) {
            for (std::uint64_t i = 0; i < kSide && column + i < words.size(); ++i) {
                convert.scales[i] = {words[column + i], isa::instruction_set(context.spec)};
            }
            const std::uint8_t* values =
                convert(context.start_of(1) + s.from(matrix, 0, column), (s.m - 1) * s.row_step + 1);
            if (s.row_step == 1 && (p.clips || p.combine != isa::FixpipeCombine::None)) {
                values = finish(context, s, values, column);
            }
            scatter(context, s, values, matrix, column);
        }
    }
}

void run_read_out(const Context& context) {
    const isa::ReadOutShape s(context.instruction);
    const isa::ReadOutParams& p = s.params;
    const DataType word = p.half_scales != 0 ? DataType::Half : DataType::UInt64;
    Converter convert(context, p.relu != 0, p.scaling != Scaling::None);
    for (std::uint64_t burst = 0; burst < p.count; ++burst) {
        for (std::uint64_t i = 0; i < kSide; ++i) {
            const bool own = p.scaling == Scaling::PerColumn;
            const std::uint64_t bits =
                own ? numerics::load_element(context.start_of(2), word, burst * kSide + i) : p.scale;
            Scale& scale = convert.scales[i];
            scale = {p.half_scales != 0
                         ? numerics::convert_bits(bits & 0xffffU, word, DataType::Float, Rounding::NearestEven, false)
                         : bits,
                     isa::instruction_set(context.spec)};
            scale.relu = scale.relu && !own;
        }
        for (std::uint64_t row = 0; row < s.rows; ++row) {
            std::memmove(context.start_of(0) + s.to_offset + burst * s.to_burst + row * s.to_row,
                         convert(context.start_of(1) + burst * s.from_burst + row * s.from_row, 1),
                         bytes_of(context.instruction.operands[0].type, kSide));
        }
    }
}

void run_fixpipe(Context& context) {
    if (context.instruction.opcode == isa::kReadOut) {
        run_read_out(context);
    } else if (context.instruction.opcode == isa::kFixpipe) {
        const isa::FixpipePart first(context.instruction, 0);
        run_part(context, first);
        if (first.params.split != isa::FixpipeSplit::None) {
            run_part(context, isa::FixpipePart(context.instruction, 1));
        }
    }
}

const Registration kRegistration{isa::Family::Fixpipe, run_fixpipe};

}  // namespace
}  // namespace ascsim::execute
