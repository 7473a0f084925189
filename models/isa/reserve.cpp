#include "models/isa/reserve.h"

#include <algorithm>

#include "models/isa/capabilities/support.h"
#include "models/isa/families/vector_params.h"

namespace ascsim::isa {
namespace {

// These sizes belong to the vendor's software for an instruction set, not to a chip.
std::uint64_t scratch_bytes(const ChipSpec& spec) {
    return std::min<std::uint64_t>(spec.memory(Space::UB).reserved_bytes, instruction_set(spec).scratch_bytes);
}

std::uint64_t spill_bytes(const ChipSpec& spec) {
    return instruction_set(spec).has_function_stack ? spec.memory(Space::UB).reserved_bytes - scratch_bytes(spec) : 0;
}

}  // namespace

std::uint64_t usable_bytes(const ChipSpec& spec, Space space, KernelShape shape) {
    if (space == Space::None) {
        return 0;
    }
    const std::uint64_t freed =
        (shape.frees_scratch ? scratch_bytes(spec) : 0) + (shape.frees_spill ? spill_bytes(spec) : 0);
    return spec.size_of(space) - spec.memory(space).reserved_bytes + (space == Space::UB ? freed : 0);
}

void use_scratch(const ChipSpec& spec, Description& description, std::uint64_t bytes) {
    const std::uint64_t begin = spec.size_of(Space::UB) - scratch_bytes(spec);
    description.scratch = {begin, begin + std::min(bytes, scratch_bytes(spec))};
}

void use_scratch_under_mask(const Instruction& instruction, const ChipSpec& spec, Description& description) {
    if (instruction_set(spec).masks_use_scratch && instruction.params<VectorParams>().masked) {
        use_scratch(spec, description);
    }
}

}  // namespace ascsim::isa
