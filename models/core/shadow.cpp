#include "models/core/shadow.h"

namespace ascsim::core {

Shadow::Shadow(const isa::Description& description, const ChipSpec& spec) {
    std::array<isa::Interval, kSpaces> hulls{};
    for (const isa::Access& access : description.accesses) {
        hulls[index_of(access.space)].include(access.region.hull());
    }
    if (description.data_dependent != Space::None) {
        hulls[index_of(description.data_dependent)] = {0, spec.size_of(description.data_dependent)};
    }
    for (std::size_t i = 0; i < kSpaces; ++i) {
        if (!hulls[i].empty()) {
            // Left uninitialised, so that the gaps of a wide stride cost nothing.
            images_[i].reset(new std::uint8_t[hulls[i].end - hulls[i].begin]);  // NOLINT(modernize-make-unique)
            bases_[i] = reinterpret_cast<std::uintptr_t>(images_[i].get()) - hulls[i].begin;
        }
    }
}

void Shadow::execute(const ChipSpec& spec, const isa::Instruction& instruction, isa::Description& description,
                     const execute::MicroCall* call) const {
    isa::Instruction plain = instruction;
    plain.mode.atomic = isa::AtomicOp::None;
    execute::Context context(spec, bases_, plain, description, call);
    execute::run(context);
}

}  // namespace ascsim::core
