#include "models/isa/families/fill.h"

#include "models/isa/definition.h"
#include "models/isa/families/load.h"
#include "models/numerics/lanewise.h"

namespace ascsim::isa {
namespace {

using namespace types;

constexpr std::uint64_t kBlock = 32;

const Layout kLayout{
    "fill",
    {ASCSIM_FIELD(FillParams, value), ASCSIM_FIELD(FillParams, repeats), ASCSIM_FIELD(FillParams, length),
     ASCSIM_FIELD(FillParams, destination_gap), ASCSIM_FIELD(FillParams, source_gap)}};

void describe_fill(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<FillParams>();
    const Operand& to = in.operands[0];
    if (!d.require_range("repeatTimes", p.repeats, 0, 32767) || !d.require_range("blockNum", p.length, 0, 32767) ||
        !d.require_range("dstGap", p.destination_gap, 0, 32767) ||
        !(!instruction_set(spec).fills_l0 ? d.require_space(in, 0, {Space::L1})
                                          : d.require_space(in, 0, {Space::L1, Space::L0A, Space::L0B}))) {
        return;
    }
    // It takes the pipe and the write port of the path that usually fills this memory.
    d.work.from = to.space == Space::L1 ? Space::GM : Space::L1;
    d.work.to = to.space;
    std::uint64_t pattern = 0;
    numerics::fill(&pattern, to.type, p.value, 64 / bits_of(to.type));
    const std::uint64_t unit = to.space == Space::L1 ? kBlock : kFractalBytes;
    const bool fixed = instruction_set(spec).fills_whole_fractals;
    const std::uint64_t run = fixed ? kFractalBytes : p.length * unit;
    d.move(in, {0, 0, run, {{p.repeats, fixed ? run : run + p.destination_gap * unit}}, Move::kFill, 0, pattern});
}

void describe_broadcast(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<FillParams>();
    if (!d.require_range("blockCount", p.repeats, 1, 255) || !d.require_range("blockLen", p.length, 1, 255) ||
        !d.require_space(in, 0, {Space::L0C}) || !d.require_space(in, 1, {Space::UB})) {
        return;
    }
    const std::uint64_t row = bytes_of(in.operands[0].type, 16);
    const std::uint64_t fractal = row * kFractalRows;
    d.alignment[0] = static_cast<std::uint32_t>(fractal);
    d.transfer(in);
    d.move(in, {0,
                0,
                row,
                {{kFractalRows, row, 0},
                 {p.length, fractal, row},
                 {p.repeats, (std::uint64_t{p.length} + p.destination_gap) * fractal,
                  p.length * row + p.source_gap * kBlock}}});
}

constexpr TypeSet kAll = kS16 | kU16 | kF16 | kBf16 | kS32 | kU32 | kF32;

const Registration kRegistration{{
    {kFill, "Fill", Engine::Transfer, {kF16, kS16 | kU16 | kF16, kAll, kAll, kAll}, &kLayout, describe_fill},
    {kBroadcastToCube,
     "BroadCastVecToMM",
     Engine::Transfer,
     {kFloats | kS32, kFloats | kS32},
     &kLayout,
     describe_broadcast},
}};

}  // namespace
}  // namespace ascsim::isa
