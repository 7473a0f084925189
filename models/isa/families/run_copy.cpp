#include "models/isa/families/run_copy.h"

#include "models/isa/families/nz_layout.h"

namespace ascsim::isa {
namespace {

using P = RunParams;

const Layout kLayout{"runs",
                     {ASCSIM_FIELD(P, source_stride), ASCSIM_FIELD(P, destination_stride), ASCSIM_FIELD(P, pattern),
                      ASCSIM_FIELD(P, count), ASCSIM_FIELD(P, bytes), ASCSIM_FIELD(P, left_padding),
                      ASCSIM_FIELD(P, right_padding), ASCSIM_FIELD(P, repeats_first)}};

bool check_ranges(const P& p, Description& d) {
    constexpr std::int64_t kMax21 = (1 << 21) - 1;
    constexpr std::int64_t kMax40 = (std::int64_t{1} << 40) - 1;
    std::int64_t runs = 1;
    for (unsigned i = 0; i < kRunAxes; ++i) {
        runs *= p.count[i];
        if (!d.require_range("the number of bursts", runs, 0, kMax21) ||
            !d.require_range("a stride in the source", static_cast<std::int64_t>(p.source_stride[i]), 0, kMax40) ||
            !d.require_range("a stride in the destination", static_cast<std::int64_t>(p.destination_stride[i]), 0,
                             kMax40)) {
            return false;
        }
    }
    return d.require_range("len_burst", p.bytes, 0, kMax21) &&
           d.require_range("the bytes of all bursts", runs * p.bytes, 0, UINT32_MAX);
}

Move piece_at(const P& p, std::uint64_t to, std::uint64_t bytes) {
    Move piece{to, 0, bytes};
    for (unsigned i = 0; i < kRunAxes; ++i) {
        piece.steps[i] = {p.count[i], p.destination_stride[i], p.source_stride[i]};
    }
    return piece;
}

void pad(const Instruction& in, const P& p, std::uint64_t to, std::uint64_t bytes, Description& d) {
    Move fill = piece_at(p, to, bytes);
    fill.source = Move::kFill;
    fill.pattern = p.pattern;
    const std::size_t before = d.moves.size();
    d.move(in, fill);
    const std::uint64_t element = copied_bytes(in.operands[0].type);
    if (!p.repeats_first || d.moves.size() == before || element == 0 || element > p.bytes) {
        return;
    }
    for (std::uint64_t at = 0; at + element <= bytes; at += element) {
        d.moves.push_back(piece_at(p, to + at, element));
    }
}

void describe_runs(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const auto p = in.params<P>();
    const bool outward = in.operands[0].space == Space::GM;
    d.transfer(in);
    if (!d.require_space(in, outward ? 0 : 1, {Space::GM}) ||
        !d.require_space(in, outward ? 1 : 0, {Space::UB, Space::L1}) || !check_ranges(p, d) || p.bytes == 0) {
        return;
    }
    d.move(in, piece_at(p, p.left_padding, p.bytes));
    if (!outward) {
        pad(in, p, 0, p.left_padding, d);
        pad(in, p, p.left_padding + p.bytes, p.right_padding, d);
    }
}

const Registration kRegistration{{
    {kCopyRuns, "a strided copy", Engine::Transfer, {0, 0, 0, types::kAny, types::kAny}, &kLayout, describe_runs},
}};

}  // namespace
}  // namespace ascsim::isa
