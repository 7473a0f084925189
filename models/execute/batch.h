// Instructions that wait to be executed, packed tightly: by then they have left the host's cache.
#pragma once

#include <vector>

#include "models/execute/micro_program.h"

namespace ascsim::execute {

class Batch {
public:
    // It may not write GM, nor take addresses from its data. `bases` has to last, and `call` may be null.
    void add(const isa::Instruction& instruction, const isa::Description& description, const MicroCall* call,
             const Bases& bases);
    // Executes all in their order, and forgets them.
    void run(const ChipSpec& spec);

    std::size_t size() const { return order_.size(); }

private:
    enum class Kind : std::uint8_t { Move, MoveFromGm, Instruction, Function };
    struct Job {
        isa::Instruction instruction;
        const Bases* bases;
        std::size_t accesses;
    };

    std::vector<Kind> order_;
    std::vector<isa::Move> moves_;  // located
    std::vector<Job> jobs_;
    std::vector<isa::Access> accesses_;
    std::vector<MicroCall> calls_;
};

}  // namespace ascsim::execute
