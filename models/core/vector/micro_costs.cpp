#include "models/core/vector/micro_costs.h"

#include <algorithm>
#include <cmath>

#include "models/numerics/lanewise.h"

namespace ascsim::core {
namespace {

using isa::MicroCode;
using isa::MicroForm;
using numerics::LaneOp;

std::uint32_t rate_of(VectorClass kind, const ChipSpec& spec) {
    return static_cast<std::uint32_t>(std::ceil(spec.repeat_cycles(kind)));
}

// How many instructions the compiler makes of a call that the hardware lacks. These are estimates.
std::uint32_t sequence_length(const MicroForm& form, const ChipSpec::VectorFunction& spec) {
    const auto op = static_cast<LaneOp>(form.variant);
    const bool complex = form.type == DataType::Complex32 || form.type == DataType::Complex64;
    if (op == LaneOp::Div && !is_float(form.type)) {
        constexpr std::uint64_t kComplexDivision = 8;
        // Outside a pair, which has layout 1, both sources and the mask are split and the result is joined.
        const std::uint64_t splitting = form.layout == 0 ? 4 : 0;
        return static_cast<std::uint32_t>(complex                    ? kComplexDivision
                                          : bits_of(form.type) == 64 ? spec.divide64_instructions + splitting
                                                                     : spec.divide32_instructions);
    }
    if ((op == LaneOp::Mul || op == LaneOp::MulAdd) && (complex || bits_of(form.type) == 64)) {
        return 3;
    }
    return (op == LaneOp::Log2 || op == LaneOp::Log10 ? 2 : 1) + ((form.flags & MicroForm::kSubnormals) != 0 ? 4 : 0) +
           ((form.flags & MicroForm::kPrecise) != 0 ? 6 : 0);
}

MicroCost lanewise_cost(const MicroForm& form, const ChipSpec& chip) {
    const ChipSpec::VectorFunction& spec = chip.vector_function;
    const auto rate = [&](VectorClass kind) { return rate_of(kind, chip); };
    const bool narrow = bits_of(form.type) == 16;
    // Integer arithmetic passes through its port twice.
    const std::uint32_t arithmetic = rate(VectorClass::Simple) * (is_float(form.type) ? 1 : 2);
    MicroCost cost{rate(VectorClass::Simple), 0, spec.simple_latency_cycles};
    switch (static_cast<LaneOp>(form.variant)) {
        case LaneOp::Add:
        case LaneOp::Sub:
        case LaneOp::Abs:
        case LaneOp::Neg:
        case LaneOp::AbsSub:
            cost.port_cycles = arithmetic;
            return cost;
        case LaneOp::Mul:
        case LaneOp::LeakyRelu:
            cost = {arithmetic, 0, spec.multiply_latency_cycles};
            break;
        case LaneOp::MulAdd:
            cost = {rate(VectorClass::Fused) * (is_float(form.type) ? 1 : 2), 0, spec.multiply_latency_cycles};
            break;
        case LaneOp::Div:
            cost = {1, rate(narrow ? VectorClass::Divide16 : VectorClass::Divide32), 0};
            break;
        case LaneOp::Exp:
        case LaneOp::ExpSub:
        case LaneOp::Ln:
        case LaneOp::Log2:
        case LaneOp::Log10:
        case LaneOp::Sqrt:
            cost = {1, rate(narrow ? VectorClass::Transcendental16 : VectorClass::Transcendental32), 0};
            break;
        default:
            return cost;
    }
    if (cost.special_cycles != 0) {
        // Twice the lanes take twice as long to go in.
        cost.latency = spec.transcendental_latency_cycles + (narrow ? cost.special_cycles / 2 : 0);
    }
    cost.instructions = sequence_length(form, spec);
    const std::uint32_t more = cost.instructions - 1;
    cost.port_cycles += more * arithmetic;
    cost.latency += more * (spec.simple_latency_cycles - std::min(spec.forwarding_cycles, spec.simple_latency_cycles));
    return cost;
}

MicroCost access_cost(const MicroForm& form, const ChipSpec& chip) {
    const bool stores = is_store(class_of(form.code));
    MicroCost cost{1, 0, stores ? chip.vector_function.store_latency_cycles : chip.vector_function.load_latency_cycles};
    if (form.code == MicroCode::Gather || form.code == MicroCode::Scatter) {
        cost.port_cycles = rate_of(VectorClass::Gather32, chip);
    } else if (form.code == MicroCode::GatherBlocks || form.code == MicroCode::LoadBlocks) {
        cost.port_cycles = rate_of(VectorClass::GatherBlocks, chip);
    }
    const auto spread = static_cast<isa::LoadSpread>(form.variant);
    cost.single = cost.port_cycles > 1 || (form.code == MicroCode::Load && spread >= isa::LoadSpread::Deinterleave) ||
                  (form.code == MicroCode::Load && spread == isa::LoadSpread::EveryOther);
    return cost;
}

}  // namespace

MicroCost cost_of(const MicroForm& form, const ChipSpec& spec) {
    const ChipSpec::VectorFunction& figures = spec.vector_function;
    const auto rate = [&](VectorClass kind) { return rate_of(kind, spec); };
    const std::uint32_t simple = rate(VectorClass::Simple);
    const Cycle latency = figures.simple_latency_cycles;
    switch (form.code) {
        case MicroCode::Lanewise:
            return lanewise_cost(form, spec);
        case MicroCode::Carry:
        case MicroCode::MultiplyLong:
        case MicroCode::Truncate:
            return {2 * simple, 0, figures.multiply_latency_cycles};
        case MicroCode::Cast: {
            const auto plain = [](DataType type) { return is_float(type) && bits_of(type) >= 16; };
            return {rate(VectorClass::Cast) * (plain(form.type) && plain(form.source_type) ? 1 : 2), 0, latency};
        }
        case MicroCode::MulsCast:
            return {rate(VectorClass::Cast), 0, figures.multiply_latency_cycles};
        case MicroCode::ExpSub:
        case MicroCode::Modulus:
            return {1, rate(VectorClass::Transcendental32), figures.transcendental_latency_cycles};
        case MicroCode::Reduce:
        case MicroCode::ReduceBlocks:
            return {simple, 0,
                    static_cast<LaneOp>(form.variant) == LaneOp::Add ? figures.reduce_latency_cycles
                                                                     : figures.transcendental_latency_cycles,
                    true};
        case MicroCode::Squeeze:
        case MicroCode::Unsqueeze:
            return {rate(VectorClass::Compress), 0, latency + rate(VectorClass::Compress), true};
        case MicroCode::Permute:
        case MicroCode::Histogram:
        case MicroCode::MaskFromRegister:
            return {4 * simple, 0, latency + Cycle{4} * simple, true};
        case MicroCode::ReducePairs:
        case MicroCode::Interleave:
        case MicroCode::Deinterleave:
        case MicroCode::Pack:
        case MicroCode::Unpack:
            return {simple, 0, latency, true};
        default:
            return class_of(form.code) != isa::AccessClass::None
                       ? access_cost(form, spec)
                       : MicroCost{simple, 0, latency, form.code >= MicroCode::MaskInterleave};
    }
}

unsigned vector_results_of(const MicroForm& form) {
    switch (form.code) {
        case MicroCode::Load:
            return static_cast<isa::LoadSpread>(form.variant) == isa::LoadSpread::Deinterleave ? 2 : 1;
        case MicroCode::MultiplyLong:
        case MicroCode::Interleave:
        case MicroCode::Deinterleave:
            return 2;
        case MicroCode::LoadMask:
        case MicroCode::LoadPrime:
        case MicroCode::Compare:
            return 0;
        default:
            return form.code < MicroCode::Store || (form.code >= MicroCode::Lanewise && form.code < MicroCode::MakeMask)
                       ? 1
                       : 0;
    }
}

}  // namespace ascsim::core
