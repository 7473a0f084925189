#include "models/isa/families/elementwise.h"

#include <cmath>

#include "models/execute/repeat.h"
#include "models/numerics/estimate.h"

namespace ascsim::execute {
namespace {

using numerics::LaneOp;

constexpr std::uint64_t kStepBytes = std::uint64_t{8} * isa::kRepeatBytes;

struct Job {
    LaneOp op;
    DataType type;
    bool saturate;
    bool flush;  // subnormals count as zero
    bool round;  // a right shift adds the last bit that it drops
    bool fast_inverse;
    bool estimate;  // products with vector functions divide instead
};

bool flushes_subnormals(LaneOp op, DataType type, const ChipSpec& spec) {
    return (op == LaneOp::Div || (op >= LaneOp::Exp && op <= LaneOp::Reciprocal)) &&
           isa::lists(isa::newest_only(isa::types::kFloats), spec, type);
}

void shift_rounded(DataType type, void* result, const void* const* sources, std::uint64_t count) {
    const std::uint64_t sign = std::uint64_t{1} << (bits_of(type) - 1);
    const std::uint64_t distance = numerics::load_element(sources[1], type, 0);
    for (std::uint64_t i = 0; i < count; ++i) {
        const auto value = static_cast<std::int64_t>((numerics::load_element(sources[0], type, i) ^ sign) - sign);
        numerics::store_element(result, type, i, distance == 0 ? value : ((value >> (distance - 1)) + 1) >> 1);
    }
}

// Above 2^126 the inverse underflows, so the root comes out as 0.
void root_by_inverse(LaneOp op, float* result, const float* source, std::uint64_t count) {
    for (std::uint64_t i = 0; i < count; ++i) {
        const float value = source[i] > 0x1p126F && std::isfinite(source[i]) ? 0 : source[i];
        const void* sources[] = {&value};
        numerics::lanewise(op, DataType::Float, result + i, sources, 1, false);
    }
}

void compute(const Job& job, void* result, const void** sources, std::uint64_t count) {
    if (is_signed_integer(job.type) && job.round) {
        shift_rounded(job.type, result, sources, count);
    } else if (job.estimate) {
        numerics::estimate(job.op, job.type, result, sources[0], count, job.saturate);
    } else if (job.fast_inverse) {
        root_by_inverse(job.op, static_cast<float*>(result), static_cast<const float*>(sources[0]), count);
    } else if (job.flush) {
        alignas(64) std::uint8_t flushed[2][kStepBytes];
        const void* normal[2] = {flushed[0], flushed[1]};
        for (unsigned s = 0; s < numerics::arity_of(job.op); ++s) {
            numerics::flush_subnormals(job.type, flushed[s], sources[s], count);
        }
        numerics::lanewise(job.op, job.type, result, normal, count, job.saturate);
        numerics::flush_subnormals(job.type, result, result, count);
    } else {
        numerics::lanewise(job.op, job.type, result, sources, count, job.saturate);
    }
}

void run_elementwise(Context& context) {
    const isa::Instruction& in = context.instruction;
    const isa::Lanes lanes(in);
    const isa::Formula formula = isa::formula_of(in.opcode);
    const DataType type = in.operands[0].type;
    const std::uint8_t flags = lanes.params().variant;
    const Job job{formula.op,
                  type,
                  saturates(in.mode, type),
                  (flags & isa::kKeepSubnormals) == 0 && flushes_subnormals(formula.op, type, context.spec),
                  in.opcode == isa::kShiftRight && (flags & isa::kRoundShift) != 0,
                  (in.opcode == isa::kSqrt || in.opcode == isa::kRsqrt) && type == DataType::Float &&
                      (flags & isa::kFastInverse) != 0,
                  (in.opcode == isa::kRsqrt || in.opcode == isa::kReciprocal) && !context.spec.has(Feature::Reg)};
    const unsigned arity = numerics::arity_of(formula.op);

    // A scalar is a source of equal lanes. Buffers limit how many lanes go at once.
    alignas(64) std::uint8_t scalar[kStepBytes];
    const bool has_scalar = formula.sources[arity - 1] == 's';
    const std::uint64_t step =
        has_scalar || job.flush ? std::min<std::uint64_t>(8, lanes.repeats()) * lanes.per_repeat() : UINT64_MAX;
    if (has_scalar) {
        numerics::fill(scalar, type, scalar_of(context, lanes, isa::kSideOperand), step);
    }
    lanes.for_each_run([&](std::uint64_t repeat, std::uint32_t lane, std::uint64_t count) {
        for (std::uint64_t done = 0; done < count; done += std::min(step, count - done)) {
            const auto place = [&](unsigned operand) {
                return context.at(operand, lanes.address(operand, repeat, lane) + bytes_of(type, done));
            };
            const void* sources[2] = {};
            for (unsigned s = 0; s < arity; ++s) {
                sources[s] = formula.sources[s] == 's' ? scalar : place(formula.sources[s] - '0');
            }
            if (arity == 2 && (flags & isa::kScalarFirst) != 0) {
                std::swap(sources[0], sources[1]);
            }
            compute(job, place(0), sources, std::min(step, count - done));
        }
    });
}

const Registration kRegistration{isa::Family::Elementwise, run_elementwise};

}  // namespace
}  // namespace ascsim::execute
