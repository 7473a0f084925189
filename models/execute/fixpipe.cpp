#include "models/isa/families/fixpipe.h"

#include "models/execute/execute.h"
#include "models/numerics/formats.h"
#include "models/numerics/lanewise.h"

namespace ascsim::execute {
namespace {

void run_fixpipe(Context& context) {
    const isa::Instruction& in = context.instruction;
    const bool relu = in.params<isa::FixpipeParams>().relu;
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    isa::for_each_fixpipe_run(in, [&](std::uint64_t destination, std::uint64_t source, std::uint64_t count) {
        std::uint64_t rectified[16];
        std::uint64_t converted[16];
        const void* values = context.at(1, source);
        if (relu) {
            numerics::lanewise(numerics::LaneOp::Relu, from, rectified, &values, count);
            values = rectified;
        }
        if (to != from) {
            numerics::convert(converted, to, values, from, count, Rounding::NearestEven, in.mode.saturate_floats);
            values = converted;
        }
        context.store(0, destination, values, bytes_of(to, count));
    });
}

const Registration kRegistration{isa::Family::Fixpipe, run_fixpipe};

}  // namespace
}  // namespace ascsim::execute
