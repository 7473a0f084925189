// The loads that transpose. The others are plain moves.
#include "models/isa/families/load.h"

#include "models/execute/execute.h"
#include "models/numerics/simd.h"

namespace ascsim::execute {
namespace {

void run_transposing_load(Context& context) {
    const auto p = context.instruction.params<isa::LoadParams>();
    for (std::uint64_t column = 0; column < p.columns; ++column) {
        for (std::uint64_t row = 0; row < p.rows; ++row) {
            numerics::simd::transpose_fractal16(
                context.start_of(0) +
                    isa::load_destination(context.instruction.opcode, p, row, column) * isa::kFractalBytes,
                context.start_of(1) + (p.first + column * p.source_stride + row) * isa::kFractalBytes);
        }
    }
}

const Registration kRegistration{isa::Family::Load, run_transposing_load};

}  // namespace
}  // namespace ascsim::execute
