#include "models/isa/families/mmad.h"

#include "models/isa/definition.h"
#include "models/isa/families/lane_maps.h"
#include "models/isa/families/load.h"

namespace ascsim::isa {
namespace {

using namespace types;

constexpr std::uint64_t kSide = MmadShape::kSide;

constexpr TypeSet kMxFloat8 = type_set(DataType::Fp8E4M3, DataType::Fp8E5M2);

const Layout kLayout{"mmad",
                     {ASCSIM_FIELD(MmadParams, m), ASCSIM_FIELD(MmadParams, n), ASCSIM_FIELD(MmadParams, k),
                      ASCSIM_FIELD(MmadParams, start), ASCSIM_FIELD(MmadParams, unit_flag),
                      ASCSIM_FIELD(MmadParams, align_k), ASCSIM_FIELD(MmadParams, no_gemv)}};

CubeClass cost_of(const Instruction& in) {
    const DataType type = in.operands[1].type;
    switch (bits_of(type)) {
        case 32:
            return in.mode.hf32 != 0 ? CubeClass::Hf32 : CubeClass::Float32;
        case 16:
            return CubeClass::Float16;
        case 8:
            return is_float(type) ? CubeClass::Float8 : CubeClass::Int8;
        default:
            return is_float(type) ? CubeClass::Float4 : CubeClass::Int4;
    }
}

bool check_types(const Instruction& in, const ChipSpec& spec, Description& d) {
    const DataType c = in.operands[0].type;
    const DataType a = in.operands[1].type;
    const DataType b = in.operands[2].type;
    const bool half_result = c == DataType::Half && a == DataType::Half && instruction_set(spec).mmad_gives_half;
    const bool unsigned_result = c == DataType::UInt32 && b == DataType::UInt8;
    const bool result_fits =
        is_float(a) ? c == DataType::Float || half_result : c == DataType::Int32 || unsigned_result;
    const auto both_in = [&](TypeSet set) { return (type_set(a, b) & ~set) == 0; };
    const bool pairs =
        a == b || both_in(kMxFloat8) || both_in(kFloat4) || (a == DataType::UInt8 && b == DataType::Int8);
    const Operand& bias = in.operands[3];
    if (bias.present() && bias.type != c) {
        d.refuse(Rule::Unsupported,
                 std::string("has a bias of ") + name_of(bias.type) + " for a result of " + name_of(c),
                 "give the bias the result's type; DataCopy converts it on the way to BiasTable");
        return false;
    }
    if (result_fits && pairs) {
        return true;
    }
    d.refuse(
        Rule::Unsupported,
        std::string("cannot multiply ") + name_of(a) + " by " + name_of(b) + " into " + name_of(c) + " on " + spec.name,
        "give both inputs one type; floats give float and integers int32_t");
    return false;
}

void read_side_buffers(const Instruction& in, const MmadShape& s, Description& d) {
    const auto read = [&](Space space, std::uint64_t address, std::uint64_t bytes) {
        d.accesses.push_back({{address, bytes}, space, AccessKind::Read, 4, Access::kPadding});
    };
    const std::uint64_t left = in.operands[1].address;
    const std::uint64_t right = in.operands[2].address;
    if (in.opcode == kMmadSparse) {
        read(Space::L0BScale, right / kBytesPerSparseIndex, s.right(0, s.right_k_fractals) / kBytesPerSparseIndex);
    } else if (in.opcode == kMmadMx) {
        if (s.params.k % (2 * MmadShape::kScaleGroup) != 0) {
            d.object(Rule::Parameter, "has k = " + std::to_string(s.params.k), "pad k with zeros to a multiple of 64");
        }
        d.alignment[1] = d.alignment[2] = kFractalBytes * bits_of(in.operands[1].type) / 4;
        read(Space::L0AScale, left / kBytesPerScale, s.gemv ? 2 * s.scale_fractals : s.scale(s.m_fractals * kSide, 0));
        read(Space::L0BScale, right / kBytesPerScale, s.scale(s.n_fractals * kSide, 0));
    }
}

void describe_mmad(const Instruction& in, const ChipSpec& spec, Description& d) {
    const MmadShape s(in, spec);
    const MmadParams& p = s.params;
    if (!d.require_range("m", p.m, 0, 4095) || !d.require_range("n", p.n, 0, 4095) ||
        !d.require_range("k", p.k, 0, 4095) || !d.require_range("unitFlag", p.unit_flag, 0, 3) ||
        !d.require_space(in, 0, {Space::L0C}) || !d.require_space(in, 1, {Space::L0A}) ||
        !d.require_space(in, 2, {Space::L0B}) || !check_types(in, spec, d) || p.m == 0 || p.n == 0 || p.k == 0) {
        return;
    }
    d.alignment[0] = static_cast<std::uint32_t>(kSide * s.result_row_bytes);
    // The depth counts in 16-bit elements, as cube.k does.
    d.work.repeats =
        ceil_div(p.m, spec.cube.m) * ceil_div(p.n, spec.cube.n) * ceil_div(s.right_k_fractals * kSide, spec.cube.k);
    d.work.cube_class = cost_of(in);
    d.work.operations = 2ULL * p.m * p.n * p.k;

    d.read(in, 1,
           s.gemv ? Region(0, s.k_fractals * MmadShape::kRowBytes)
                  : Region(0, kFractalBytes, {{s.m_fractals, s.left(kSide, 0)}, {s.k_fractals, s.left(0, 1)}}),
           Access::kPadding);
    d.read(in, 2, {0, s.right(0, s.right_k_fractals)}, Access::kPadding);
    read_side_buffers(in, s, d);
    std::uint8_t flags =
        Access::kPadding | (s.m_fractals * s.n_fractals >= spec.cube.ordered_fractals ? Access::kOrderedInPipe : 0);
    const Region result(0, s.result(0, s.n_fractals));
    if (p.unit_flag >= 2 && spec.has(Feature::UnitFlag)) {
        flags |= p.unit_flag == 3 ? Access::kUnitFlagFlip : Access::kUnitFlagKeep;
    }
    if (p.start == MmadStart::Accumulate) {
        d.read(in, 0, result, flags);
    } else if (p.start == MmadStart::Bias && in.operands[3].space == Space::L0C) {
        d.read(in, 3, result, Access::kPadding);
    } else if (p.start == MmadStart::Bias && d.require_space(in, 3, {Space::BT})) {
        d.read(in, 3, {0, s.n_fractals * s.result_row_bytes}, Access::kPadding);
    }
    d.write(in, 0, result, flags);
}

constexpr TypeSet kCube = kF16 | kBf16 | kF32 | kS8;

const Registration kRegistration{{
    {kMmad,
     "Mmad",
     Engine::Cube,
     {kF16 | kS8 | kU8, kF16 | kS8 | kU8 | kS4, kCube | kS4, kCube | kS4, kCube | kFloat8, Feature::None, 1},
     &kLayout,
     describe_mmad,
     Overlap::Custom,
     mmad_lanes},
    {kMmadMx,
     "MmadMx",
     Engine::Cube,
     {0, 0, 0, 0, kMxFloat8 | kFloat4, Feature::Mx, 1},
     &kLayout,
     describe_mmad,
     Overlap::Custom,
     mmad_lanes},
    {kMmadSparse,
     "MmadWithSparse",
     Engine::Cube,
     {0, 0, kS8, kS8, kS8, Feature::Sparse, 1},
     &kLayout,
     describe_mmad,
     Overlap::Custom,
     mmad_lanes},
}};

}  // namespace

MmadShape::MmadShape(const Instruction& instruction, const ChipSpec& spec)
    : params(instruction.params<MmadParams>()),
      gemv(params.m == 1 && !(params.no_gemv && instruction_set(spec).gemv_is_optional) &&
           instruction.opcode != kMmadSparse),
      k0(8 * kRowBytes / bits_of(instruction.operands[1].type)),
      m_fractals(ceil_div(params.m, kSide)),
      n_fractals(ceil_div(params.n, kSide)),
      k_fractals(ceil_div(params.k, k0)),
      left_m_stride(spec.cube.left_is_nz           ? 1
                    : params.align_k && k0 < kSide ? round_up(k_fractals, 2)
                                                   : k_fractals),
      left_k_stride(spec.cube.left_is_nz ? m_fractals : 1),
      result_row_bytes(bytes_of(instruction.operands[0].type, kSide)),
      right_k_fractals(instruction.opcode == kMmadSparse ? ceil_div(k_fractals, 2) : k_fractals),
      scale_fractals(ceil_div(params.k, 2 * kScaleGroup)) {}

}  // namespace ascsim::isa
