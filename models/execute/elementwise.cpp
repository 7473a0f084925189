#include "models/isa/families/elementwise.h"

#include "models/execute/execute.h"
#include "models/isa/lanes.h"

namespace ascsim::execute {
namespace {

void run_elementwise(Context& context) {
    const isa::Instruction& in = context.instruction;
    const isa::Lanes lanes(in);
    const isa::Formula formula = isa::formula_of(in.opcode);
    const DataType type = in.operands[0].type;
    const bool saturate = is_float(type) ? in.mode.saturate_floats : in.mode.saturate_integers;
    const unsigned arity = numerics::arity_of(formula.op);

    // A scalar is a source of equal lanes, and limits how many lanes go at once.
    alignas(64) std::uint8_t scalar[8 * isa::kRepeatBytes];
    std::uint64_t step = UINT64_MAX;
    for (unsigned s = 0; s < arity; ++s) {
        if (formula.sources[s] == 's') {
            step = std::min<std::uint64_t>(8, lanes.repeats()) * lanes.per_repeat();
            numerics::fill(scalar, type, lanes.params().scalar, step);
        }
    }
    lanes.for_each_run([&](std::uint64_t repeat, std::uint32_t lane, std::uint64_t count) {
        for (std::uint64_t done = 0; done < count; done += std::min(step, count - done)) {
            const auto place = [&](unsigned operand) {
                return context.at(operand, lanes.address(operand, repeat, lane) + bytes_of(type, done));
            };
            const void* sources[3] = {};
            for (unsigned s = 0; s < arity; ++s) {
                sources[s] = formula.sources[s] == 's' ? scalar : place(formula.sources[s] - '0');
            }
            numerics::lanewise(formula.op, type, place(0), sources, std::min(step, count - done), saturate);
        }
    });
}

const Registration kRegistration{isa::Family::Elementwise, run_elementwise};

}  // namespace
}  // namespace ascsim::execute
