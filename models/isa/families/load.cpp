#include "models/isa/families/load.h"

#include "models/isa/definition.h"

namespace ascsim::isa {
namespace {

const Layout kLayout{"load",
                     {ASCSIM_FIELD(LoadParams, first), ASCSIM_FIELD(LoadParams, rows),
                      ASCSIM_FIELD(LoadParams, columns), ASCSIM_FIELD(LoadParams, source_stride),
                      ASCSIM_FIELD(LoadParams, destination_stride), ASCSIM_FIELD(LoadParams, transpose)}};

void describe_load(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<LoadParams>();
    if (!d.require_range("mStep", p.rows, 0, 255) ||
        !d.require_range(in.opcode == kLoad2d ? "repeatTimes" : "kStep", p.columns, 0, 255)) {
        return;
    }
    if (p.transpose && bits_of(in.operands[0].type) != 16) {
        d.refuse(Rule::Unsupported, std::string("cannot transpose ") + name_of(in.operands[0].type),
                 "transpose 16-bit elements only");
        return;
    }
    const Move::Step rows{p.rows, load_destination(in.opcode, p, 1, 0) * kFractalBytes, kFractalBytes};
    const Move::Step columns{p.columns, load_destination(in.opcode, p, 0, 1) * kFractalBytes,
                             p.source_stride * kFractalBytes};
    d.transfer(in);
    d.move(in, {0, p.first * kFractalBytes, kFractalBytes, {rows, columns}});
    if (p.transpose) {
        d.moves.clear();
    }
}

const Registration kRegistration{{
    {kLoad2d, "LoadData", Engine::Transfer, everywhere(), &kLayout, describe_load},
    {kLoad2dV2, "LoadData", Engine::Transfer, {0, 0, 0, 0, types::kAny}, &kLayout, describe_load},
}};

}  // namespace
}  // namespace ascsim::isa
