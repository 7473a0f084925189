#include "models/execute/execute.h"
#include "models/isa/lanes.h"
#include "models/numerics/formats.h"

namespace ascsim::execute {
namespace {

void run_cast(Context& context) {
    const isa::Instruction& in = context.instruction;
    const isa::Lanes lanes(in);
    const DataType to = in.operands[0].type;
    const DataType from = in.operands[1].type;
    const auto rounding = static_cast<Rounding>(lanes.params().variant);
    const bool saturate = is_float(to) ? in.mode.saturate_floats && to != DataType::Float : !in.mode.wrap_integer_casts;
    lanes.for_each_run([&](std::uint64_t repeat, std::uint32_t lane, std::uint64_t count) {
        std::uint8_t* result = context.at(0, lanes.address(0, repeat, lane));
        const std::uint8_t* source = context.at(1, lanes.address(1, repeat, lane));
        if (to != from || !is_float(to)) {
            numerics::convert(result, to, source, from, count, rounding, saturate);
            return;
        }
        for (std::uint64_t i = 0; i < count; ++i) {
            numerics::store_element(result, to, i,
                                    numerics::round_to_whole(numerics::load_element(source, from, i), from, rounding));
        }
    });
}

const Registration kRegistration{isa::Family::Cast, run_cast};

}  // namespace
}  // namespace ascsim::execute
