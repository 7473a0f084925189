#include "models/isa/families/fixpipe.h"

#include "models/isa/definition.h"

namespace ascsim::isa {
namespace {

using namespace types;

const Layout kLayout{
    "fixpipe",
    {ASCSIM_FIELD(FixpipeParams, source_matrix_stride), ASCSIM_FIELD(FixpipeParams, destination_matrix_stride),
     ASCSIM_FIELD(FixpipeParams, destination_stride), ASCSIM_FIELD(FixpipeParams, source_stride),
     ASCSIM_FIELD(FixpipeParams, m), ASCSIM_FIELD(FixpipeParams, n), ASCSIM_FIELD(FixpipeParams, matrices),
     ASCSIM_FIELD(FixpipeParams, layout), ASCSIM_FIELD(FixpipeParams, unit_flag), ASCSIM_FIELD(FixpipeParams, relu)}};

void describe_fixpipe(const Instruction& in, const ChipSpec& spec, Description& d) {
    const auto p = in.params<FixpipeParams>();
    if (!d.require_space(in, 1, {Space::L0C}) || !d.require_range("nSize", p.n, 0, 4095) ||
        !d.require_range("mSize", p.m, 0, 65535) || !d.require_range("ndNum", p.matrices, 0, 65535)) {
        return;
    }
    const DataType to = in.operands[0].type;
    const std::uint64_t columns = ceil_div(p.n, 16);
    const std::uint64_t from_row = bytes_of(in.operands[1].type, 16);
    std::uint8_t flags = Access::kPadding;
    if (p.unit_flag >= 2 && spec.has(Feature::UnitFlag)) {
        flags |= p.unit_flag == 3 ? Access::kUnitFlagFlip : Access::kUnitFlagKeep;
    }
    d.transfer(in, bytes_of(to, std::uint64_t{p.m} * p.n * p.matrices));
    d.read(in, 1, {0, p.m * from_row, {{columns, p.source_stride * from_row}, {p.matrices, p.source_matrix_stride}}},
           flags);
    const Axis matrices{p.matrices, p.destination_matrix_stride};
    d.write(in, 0,
            p.layout == FixpipeLayout::Nz
                ? Region(0, bytes_of(to, 16) * p.m, {{columns, p.destination_stride}, matrices})
                : Region(0, bytes_of(to, p.n), {{p.m, p.destination_stride}, matrices}));
}

void fixpipe_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    for_each_fixpipe_run(in, [&](std::uint64_t to, std::uint64_t from, std::uint64_t count) {
        sink.feed(in.operands[0].space, to, bits_of(in.operands[0].type), Space::L0C, from,
                  bits_of(in.operands[1].type), count);
    });
}

constexpr TypeSet kResults = kFloats | kBf16 | kS32;

const Registration kRegistration{{
    {kFixpipe,
     "Fixpipe",
     Engine::Transfer,
     {0, 0, kResults, kResults, kResults},
     &kLayout,
     describe_fixpipe,
     Overlap::Forbidden,
     fixpipe_lanes},
}};

}  // namespace
}  // namespace ascsim::isa
