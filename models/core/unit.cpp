#include "models/core/unit.h"

#include "models/core/cube_unit.h"
#include "models/core/vector_unit.h"

namespace ascsim::core {

std::unique_ptr<Unit> make_model_unit(const UnitSlot& slot) {
    switch (slot.pipe) {
        case Pipe::V:
            return std::make_unique<VectorUnit>(slot.name, slot);
        case Pipe::M:
            return std::make_unique<CubeUnit>(slot.name, slot);
        // The MTEs and the FixPipe differ only in the paths that the platform gives them.
        default:
            return std::make_unique<ModelUnit>(slot.name, slot);
    }
}

const char* unit_name(Pipe pipe) {
    static constexpr const char* kNames[] = {"scalar", "vector", "cube", "mte1", "mte2", "mte3", "fixpipe"};
    return kNames[index_of(pipe)];
}

}  // namespace ascsim::core
