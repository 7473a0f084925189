#include "models/isa/families/compare.h"

#include "models/isa/families/lane_maps.h"
#include "models/isa/lanes.h"
#include "models/isa/reserve.h"
#include "models/numerics/lanewise.h"

namespace ascsim::isa {
namespace {

using namespace types;

constexpr TypeSet kNumbers = kIntegers | kFloats | kBf16;
// Elsewhere int32_t can only be tested for equality.
constexpr Support kOrdersIntegers{0, 0, kIntegers, 0, kIntegers};

// The lanes up to the last enabled one of a repeat.
std::uint32_t reach(const Lanes& lanes, std::uint64_t repeat) {
    std::uint32_t last = 0;
    lanes.for_each_span(repeat, [&](std::uint32_t /*first*/, std::uint32_t end) { last = end; });
    return last;
}

void describe_compare(const Instruction& in, const ChipSpec& spec, Description& d) {
    const bool with_scalar = in.opcode == kCompareScalar;
    const Lanes lanes(in, with_scalar ? 0b10 : 0b110);
    const VectorParams& params = lanes.params();
    const DataType type = in.operands[1].type;
    const auto comparison = static_cast<numerics::Comparison>(params.variant & kCompareModeBits);
    if (!lanes.describe(d, VectorClass::Simple) ||
        !d.require_range("cmpMode", params.variant & kCompareModeBits, 0, 5)) {
        return;
    }
    if (!is_float(type) && !lists(kOrdersIntegers, spec, type) && comparison != numerics::Comparison::Equal) {
        d.refuse(Rule::Unsupported, std::string("can only test ") + name_of(type) + " for equality on " + spec.name,
                 "use CMPMODE::EQ, or Cast to float first");
    }
    if (with_scalar && (params.variant & kCompareDoubles) != 0 && comparison != numerics::Comparison::Equal) {
        d.object(Rule::Unsupported, "can only test double for equality", "use CMPMODE::EQ, or Compare with a tensor");
    }
    use_scratch_under_mask(in, spec, d);
    lanes.add_access(d, 1, AccessKind::Read);
    if (!with_scalar) {
        if (in.operands[2].type != type) {
            d.refuse(Rule::Unsupported, "is given operands of different types", "convert them with Cast first");
        }
        lanes.add_access(d, 2, AccessKind::Read);
    }
    if (in.opcode == kCompareToMask) {
        if (d.require_space(in, 0, {Space::SPR})) {
            if ((params.variant & kKeepsOtherBits) != 0) {
                d.read(in, 0, {0, kCompareMaskBytes});
            }
            d.write(in, 0, {0, kCompareMaskBytes});
        }
        return;
    }
    if (!d.require_space(in, 0, {Space::UB})) {
        return;
    }
    const std::uint64_t step = lanes.per_repeat() / 8;
    d.write(in, 0, {0, params.counter ? ceil_div(params.mask[0], 8) : lanes.repeats() * step});
    describe_scalar(in, lanes, kSideOperand, (params.variant & kScalarOnLeft) != 0, spec, d);
    require_count_form(lanes, type, d);
    for (unsigned source = 1; source <= (with_scalar ? 1U : 2U); ++source) {
        if (may_overlap(d, source)) {
            forbid_reading_results(
                d, lanes.repeats(),
                [&](std::uint64_t repeat, auto emit) {
                    lanes.for_each_interval(source, repeat,
                                            [&](std::uint32_t /*lane*/, Interval bytes) { emit(bytes); });
                },
                [&](std::uint64_t repeat, auto emit) {
                    emit(
                        Interval{in.operands[0].address + repeat * step, in.operands[0].address + (repeat + 1) * step});
                });
        }
    }
}

void describe_bits(const Instruction& in, const Lanes& lanes, SelectMode mode, Description& d) {
    if (!d.require_space(in, kSideOperand, {Space::UB, Space::SPR}) || lanes.repeats() == 0) {
        return;
    }
    const std::uint64_t last = mode == kSameBits ? 0 : lanes.repeats() - 1;
    const std::uint64_t bytes = ceil_div(last * lanes.per_repeat() + reach(lanes, last), 8);
    if (in.operands[kSideOperand].space == Space::UB || mode == kSameBits) {
        d.read(in, kSideOperand, {0, bytes});
    } else if (d.require_space(in, 3, {Space::UB})) {
        d.read(in, kSideOperand, {0, sizeof(std::uint32_t)});
        d.data_dependent = Space::UB;
    }
}

constexpr Support kAllSelectModes{0, kAny, kAny, kAny, kAny};

void describe_select(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto mode = static_cast<SelectMode>(in.params<VectorParams>().variant & kCompareModeBits);
    const Lanes lanes(in, mode == kTensorScalar ? 0b11 : 0b111);
    const DataType type = in.operands[0].type;
    if (!lanes.describe(d, VectorClass::Simple) || !d.require_range("selMode", mode, 0, kTensorTensor)) {
        return;
    }
    if (mode != kSameBits && !lists(kAllSelectModes, spec, type)) {
        d.refuse(Rule::Unsupported, "has only VSEL_CMPMASK_SPR on " + spec.name, "select one repeat at a time");
    }
    const std::uint8_t sources = mode == kTensorScalar ? 1 : 2;
    for (std::uint8_t source = 1; source <= sources; ++source) {
        if (in.operands[source].type != type) {
            d.refuse(Rule::Parameter, "has a selMode that does not fit its sources",
                     "use VSEL_TENSOR_SCALAR_MODE with a scalar, and another mode with two tensors of one type");
            return;
        }
        lanes.add_access(d, source, AccessKind::Read);
    }
    lanes.add_access(d, 0, AccessKind::Write);
    describe_bits(in, lanes, mode, d);
    // The forms without a mask argument find their scalar or their bits through the compare mask.
    const bool through_register = in.operands[3].space == Space::SPR || in.operands[kSideOperand].space == Space::SPR;
    if (instruction_set(spec).masks_use_scratch ? through_register : !through_register && mode != kSameBits) {
        use_scratch(spec, d);
    }
    if (mode == kTensorScalar && in.operands[3].space == Space::SPR) {
        d.read(in, 3, {0, bytes_of(type)});
    } else if (mode == kTensorScalar) {
        describe_scalar(in, lanes, 3, (lanes.params().variant & kScalarOnLeft) != 0, spec, d);
    }
    require_count_form(lanes, type, d);
    for (unsigned source = 1; source <= sources; ++source) {
        lanes.check_overlap(d, source);
    }
}

void describe_mask_move(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const std::uint8_t tensor = in.opcode == kGetCompareMask ? 0 : 1;
    if (d.require_space(in, tensor, {Space::UB}) && d.require_space(in, 1 - tensor, {Space::SPR})) {
        d.work.repeats = 1;
        d.alignment[tensor] = kCompareMaskBytes;
        // A tensor of bits for one repeat of floats is shorter than the register.
        d.read(in, 1, {0, kCompareMaskBytes}, tensor == 1 ? Access::kPadding : 0);
        d.write(in, 0, {0, kCompareMaskBytes});
    }
}

Definition define(Opcode opcode, const char* name, Support support, std::uint8_t typed,
                  void (*describe)(const Instruction&, const ChipSpec&, Description&)) {
    support.operand = typed;
    return {opcode, name, Engine::Vector, support, &kVectorLayout, describe, Overlap::Custom, compare_family_lanes};
}

constexpr TypeSet k16And32 = kS16 | kU16 | kS32 | kU32;

const Registration kRegistration{{
    define(kCompare, "Compare", {kFloats, kFloats, kFloats, kFloats | kS32, kNumbers}, 1, describe_compare),
    define(kCompareScalar, "Compares", {0, kFloats, kFloats | k16And32, kFloats | kS32, kNumbers}, 1, describe_compare),
    define(kCompareToMask, "Compare into the mask register", {0, kFloats, 0, kFloats, kFloats}, 1, describe_compare),
    define(kSelect, "Select", {kFloats, kFloats, kFloats, kFloats, kNumbers | kComplex}, 0, describe_select),
    define(kGetCompareMask, "GetCmpMask", {0, kAny, 0, kAny, kAny}, 0, describe_mask_move),
    define(kSetCompareMask, "SetCmpMask", {0, kAny, 0, kAny, kAny}, 1, describe_mask_move),
}};

}  // namespace
}  // namespace ascsim::isa
