#include "models/core/unit.h"

#include "models/core/cube/cube.h"
#include "models/core/fixpipe/fixpipe.h"
#include "models/core/mte/mte.h"
#include "models/core/vector/vector.h"
#include "models/isa/families/vector_function.h"

namespace ascsim::core {
namespace {

template <typename Model>
std::unique_ptr<Unit> make(const UnitSlot& slot, DataPolicy* policy) {
    return std::make_unique<Model>(slot.name, slot, typename Model::Config(slot.environment.spec), policy);
}

std::unique_ptr<Unit> make_for_pipe(const UnitSlot& slot, DataPolicy* policy) {
    switch (slot.pipe) {
        case Pipe::V:
            return make<Vector>(slot, policy);
        case Pipe::M:
            return make<Cube>(slot, policy);
        case Pipe::FIX:
            return make<FixPipe>(slot, policy);
        default:
            return make<Mte>(slot, policy);
    }
}

}  // namespace

bool is_plain(const isa::Instruction& instruction, const isa::Description& description) {
    return instruction.opcode != isa::kVectorFunction && description.data_dependent == Space::None &&
           std::none_of(description.accesses.begin(), description.accesses.end(), [](const isa::Access& access) {
               return access.kind == isa::AccessKind::Atomic || (access.flags & isa::Access::kUnitFlag) != 0;
           });
}

std::unique_ptr<Unit> make_model_unit(const UnitSlot& slot) { return make_for_pipe(slot, nullptr); }

UnitFactory model_units(std::shared_ptr<DataPolicy> policy) {
    return [policy = std::move(policy)](const UnitSlot& slot) { return make_for_pipe(slot, policy.get()); };
}

const char* unit_name(Pipe pipe) {
    static constexpr const char* kNames[] = {"scalar", "vector", "cube", "mte1", "mte2", "mte3", "fixpipe"};
    return kNames[index_of(pipe)];
}

}  // namespace ascsim::core
