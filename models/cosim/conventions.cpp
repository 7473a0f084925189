#include "models/cosim/conventions.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "models/isa/families/cast.h"
#include "models/isa/families/compare.h"
#include "models/isa/families/compound.h"
#include "models/isa/families/copy.h"
#include "models/isa/families/fill.h"
#include "models/isa/families/fixpipe.h"
#include "models/isa/families/gather.h"
#include "models/isa/families/mmad.h"
#include "models/isa/families/nd_copy.h"
#include "models/isa/families/rearrange.h"
#include "models/isa/families/reduce.h"
#include "models/isa/lanes.h"

namespace ascsim::cosim {
namespace {

using namespace isa;

constexpr TypeSet kUsualTypes = types::kIntegers | types::kFloats | types::kBf16;

Family family_of(Opcode opcode) { return static_cast<Family>(opcode >> 8U); }

DataType draw_type(TypeSet set, Random& random) {
    std::vector<DataType> types;
    for (std::size_t i = 1; i < index_of(DataType::Count); ++i) {
        if (((set >> i) & 1U) != 0) {
            types.push_back(static_cast<DataType>(i));
        }
    }
    return pick(random, types);
}

bool converts(Opcode opcode) {
    return opcode == kCast || family_of(opcode) == Family::Fixpipe || opcode == kCopyBias || opcode == kCopyFractals ||
           (family_of(opcode) == Family::Compound && opcode >= kAddReluCast);
}

// The API chooses a copy's opcode by its memories.
bool takes_route(Opcode opcode, Space from, Space to) {
    const auto is_plain = [](Space space) { return space <= Space::L1; };
    switch (opcode) {
        case kCopyBias:
            return to == Space::BT;
        case kCopyScales:
            return to == Space::FB;
        case kCopyFractals:
            return from == Space::L0C || to == Space::L0C;
        case kCopySlice:
        case kCopyNzToNd:
            return (from == Space::GM && to == Space::UB) || (from == Space::UB && to == Space::GM);
        default:
            return (family_of(opcode) != Family::Copy && family_of(opcode) != Family::NdCopy) ||
                   (is_plain(from) && is_plain(to));
    }
}

void draw_route(Opcode opcode, const ChipSpec& spec, Random& random, Operand* operands) {
    std::vector<std::pair<Space, Space>> routes{{Space::None, Space::None}};
    for (std::size_t i = 0; i < kSpaces * kSpaces; ++i) {
        const auto from = static_cast<Space>(i / kSpaces);
        const auto to = static_cast<Space>(i % kSpaces);
        if (spec.path(from, to).pipe != Pipe::None && takes_route(opcode, from, to)) {
            routes.emplace_back(opcode == kFill ? Space::None : from, to);
        }
    }
    std::tie(operands[1].space, operands[0].space) = pick(random, routes);
    for (std::size_t i = 2; i < kMaxOperands && random() % 4 == 0; ++i) {
        constexpr Space kExtras[] = {Space::FB, Space::L1, Space::UB, Space::UB1, Space::GM, Space::L0BScale};
        operands[2 + random() % 3].space = pick(random, kExtras);
    }
}

template <typename Params, typename Edit>
void edit(Instruction& command, Edit change) {
    auto params = command.params<Params>();
    change(params);
    std::memcpy(command.param_bytes, &params, sizeof params);
}

void tidy_vector(const Instruction& command, VectorParams& p) {
    const Lanes lanes(command);
    const std::uint32_t per_repeat = lanes.per_repeat();
    if (p.counter) {
        // A random pattern stands for a count of about its number of digits.
        const auto digits = static_cast<unsigned>(__builtin_popcountll(p.mask[1]) % 16);
        p.mask[0] = p.mask[1] != 0 ? p.mask[0] & ((std::uint64_t{2} << digits) - 1) : p.mask[0];
        p.mask[1] = p.repeats = 0;
    } else {
        p.mask[0] &= per_repeat < 64 ? (std::uint64_t{1} << per_repeat) - 1 : UINT64_MAX;
        p.mask[1] &= per_repeat > 64 ? UINT64_MAX : 0;
    }
    p.masked = p.masked || !p.counter;
    for (std::size_t i = 0; i < kVectorOperands; ++i) {
        const Operand& operand = command.operands[i];
        if (!operand.present() || !p.masked) {
            p.block_stride[i] = operand.present() ? kBlockBytes : 0;
            p.repeat_stride[i] = operand.present() ? static_cast<std::uint32_t>(bytes_of(operand.type, per_repeat)) : 0;
        }
    }
    const unsigned bits = bits_of(command.operands[command.operands[1].present() ? 1 : 0].type);
    const bool converts_by_scalar = command.operands[1].type == DataType::Int32 && command.opcode == kCast;
    p.scalar &= bits < 64 ? (std::uint64_t{1} << (converts_by_scalar ? 16 : bits)) - 1 : UINT64_MAX;
    p.scalar = family_of(command.opcode) == Family::Gather ? p.scalar % 4 * kBlockBytes : p.scalar;
}

void tidy_fixpipe(const Instruction& command, const ChipSpec& spec, FixpipeParams& p) {
    const std::uint64_t element = bytes_of(command.operands[0].type);
    const bool nz = p.layout == FixpipeLayout::Nz;
    p.matrices = nz ? 1 : p.matrices;
    p.destination_stride -= p.destination_stride % (nz ? kBlockBytes : element);
    p.destination_matrix_stride = p.matrices > 1 ? p.destination_matrix_stride / element * element : 0;
    const std::uint64_t source_unit = spec.has(Feature::Reg) ? 64 : 1024;
    p.source_matrix_stride = p.matrices > 1 ? p.source_matrix_stride / source_unit * source_unit : 0;
    p.unit_flag = p.unit_flag == 1 ? 0 : p.unit_flag;
    p.scale = p.scaling == Scaling::Scalar ? p.scale : 0;
    p.clips = p.clips && p.relu && p.scaling != Scaling::None;
    p.clip = p.clips ? p.clip : 0;
    p.combine_stride = p.combine != FixpipeCombine::None ? p.combine_stride : 0;
    p.source_row_stride = p.layout == FixpipeLayout::ColumnMajor ? p.source_row_stride : 1;
    p.hybrid = p.hybrid && command.operands[0].type == DataType::HiFloat8;
    p.keeps_nan = p.keeps_nan && command.operands[0].type == DataType::Fp8E4M3;
}

}  // namespace

void draw_operands(const Definition& definition, const ChipSpec& spec, Random& random, Instruction& command) {
    Operand* operands = command.operands;
    std::fill_n(operands, kMaxOperands, Operand{});
    const Opcode opcode = definition.opcode;
    if (definition.engine == Engine::Transfer) {
        draw_route(opcode, spec, random, operands);
    } else if (definition.engine == Engine::Cube) {
        constexpr Space kBiases[] = {Space::None, Space::None, Space::BT, Space::L0C};
        operands[0].space = Space::L0C;
        operands[1].space = Space::L0A;
        operands[2].space = Space::L0B;
        operands[3].space = pick(random, kBiases);
    } else {
        for (std::size_t i = 0, count = 1 + random() % kMaxOperands; i < kMaxOperands; ++i) {
            const bool present = i < count || (i == kSideOperand && random() % 4 == 0);
            operands[i].space = !present ? Space::None : random() % 16 == 0 ? Space::SPR : Space::UB;
        }
    }
    const TypeSet listed = definition.support.on(spec);
    const DataType type = draw_type(listed == types::kAny ? kUsualTypes : listed & ~type_set(DataType::Bit), random);
    for (std::size_t i = 0; i < kMaxOperands; ++i) {
        operands[i].type = type;
    }
    if (converts(opcode)) {
        const TypeSet others =
            random() % 4 == 0 ? kUsualTypes | types::kS4 | types::kFloat8 : types::kFloats | types::kS32;
        operands[definition.support.operand == 0 ? 1 : 0].type = random() % 4 == 0 ? type : draw_type(others, random);
        operands[2].type = family_of(opcode) == Family::Fixpipe ? DataType::UInt64 : operands[1].type;
    } else if (definition.engine == Engine::Cube) {
        operands[0].type = operands[3].type = is_float(type) ? DataType::Float : DataType::Int32;
    } else if (family_of(opcode) == Family::Gather && opcode != kGatherMask) {
        operands[2].type = DataType::UInt32;
    } else if (family_of(opcode) == Family::Compare && opcode <= kSelect) {
        operands[opcode == kSelect ? kSideOperand : 0].type = DataType::UInt8;
    }
    for (std::size_t i = 0; i < kMaxOperands; ++i) {
        operands[i].type = operands[i].present() ? operands[i].type : DataType::None;
    }
}

void draw_mode(const Definition& definition, const ChipSpec& spec, Random& random, Instruction& command) {
    constexpr TypeSet kAtomicTypes = types::kFloats | types::kBf16 | types::kS8 | types::kS16 | types::kS32;
    const Operand& result = command.operands[0];
    Mode& mode = command.mode = {};
    const bool computes = definition.engine != Engine::Transfer || definition.opcode == kFixpipe;
    mode.saturate_floats = spec.chip.saturating_floats || (computes && is_float(result.type) && random() % 4 == 0);
    if (result.space == Space::GM && (type_set(result.type) & kAtomicTypes) != 0 && random() % 8 == 0) {
        mode.atomic = static_cast<AtomicOp>(spec.has(Feature::AtomicMinMax) ? 1 + random() % 3 : 1);
        mode.atomic_type = result.type;
    }
    if (definition.engine == Engine::Cube && command.operands[1].type == DataType::Float && spec.has(Feature::Hf32)) {
        mode.hf32 = static_cast<std::uint8_t>(random() % 3);
    }
}

std::uint8_t draw_variant(Opcode opcode, Random& random) {
    const auto below = [&](unsigned count) { return static_cast<std::uint8_t>(random() % count); };
    switch (family_of(opcode)) {
        case Family::Cast:
            return below(3) == 0 ? kNoRounding : below(2) * below(6);
        case Family::Compare:
            return opcode == kSelect ? below(3) : opcode < kSelect ? below(6) : 0;
        case Family::Reduce: {
            const auto reduction = opcode == kReduceMax                            ? Reduction::Max
                                   : opcode == kReduceMin                          ? Reduction::Min
                                   : opcode == kReduceSum || opcode == kReducePair ? Reduction::Sum
                                                                                   : static_cast<Reduction>(below(3));
            const bool has_index = reduction != Reduction::Sum && opcode != kReduceBlock;
            return ReduceVariant{reduction, has_index ? static_cast<ReduceOutput>(below(4)) : ReduceOutput::Value}
                .packed();
        }
        default:
            return opcode == kShiftRight ? below(2) * kRoundShift : opcode == kBilinear ? below(2) : 0;
    }
}

void follow_conventions(const Form& form, const ChipSpec& spec, Instruction& command) {
    if (form.definition->layout == &kVectorLayout) {
        edit<VectorParams>(command, [&](VectorParams& p) { tidy_vector(command, p); });
    } else if (command.opcode == kFixpipe) {
        edit<FixpipeParams>(command, [&](FixpipeParams& p) { tidy_fixpipe(command, spec, p); });
    } else if (form.definition->engine == Engine::Cube) {
        edit<MmadParams>(command, [&](MmadParams& p) {
            p.unit_flag = p.unit_flag == 1 ? 0 : p.unit_flag;
            p.align_k = p.align_k && command.operands[1].type == DataType::Float;
        });
    } else if (command.opcode == kCopyNdToNz && command.operands[1].space != Space::UB) {
        edit<NdToNzParams>(
            command, [](NdToNzParams& p) { p.bursts = p.burst_bytes = p.burst_source_gap = p.burst_staged_gap = 0; });
    }
}

}  // namespace ascsim::cosim
