// The copies that convert. The others are plain moves.
#include "models/isa/families/copy.h"

#include "models/execute/execute.h"
#include "models/numerics/formats.h"

namespace ascsim::execute {
namespace {

void run_converting_copy(Context& context) {
    const isa::Instruction& in = context.instruction;
    const isa::Bursts bursts = isa::bursts_of(in, context.spec);
    const DataType to = in.operands[0].type;
    for (std::uint64_t i = 0; i < bursts.count; ++i) {
        numerics::convert(context.start_of(0) + i * bursts.to_stride, to, context.start_of(1) + i * bursts.from_stride,
                          in.operands[1].type, bursts.elements, Rounding::NearestEven,
                          in.mode.saturate_floats && to == DataType::Half);
    }
}

const Registration kRegistration{isa::Family::Copy, run_converting_copy};

}  // namespace
}  // namespace ascsim::execute
