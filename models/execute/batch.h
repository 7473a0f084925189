// Instructions that wait to be executed, packed tightly: by then they have left the host's cache.
#pragma once

#include <vector>

#include "models/execute/micro_program.h"

namespace ascsim::execute {

class Batch {
public:
    // What an instruction may come with.
    struct Extras {
        const MicroCall* call = nullptr;  // the body of a vector function
        bool* idle = nullptr;             // gets whether a copy of one move changes nothing
    };

    // It may not be atomic, nor take addresses from its data. `bases` has to last.
    void add(const isa::Instruction& instruction, const isa::Description& description, Extras extras,
             const Bases& bases);
    // Executes all in their order, and forgets them.
    void run(const ChipSpec& spec);

    std::size_t size() const { return order_.size(); }

private:
    enum class Kind : std::uint8_t { Move, ComparedMove, Instruction, Function };
    struct Job {
        isa::Instruction instruction;
        const Bases* bases;
        std::size_t accesses;
    };

    std::vector<Kind> order_;
    std::vector<isa::Move> moves_;  // located
    std::vector<bool*> idle_;
    std::vector<Job> jobs_;
    std::vector<isa::Access> accesses_;
    std::vector<MicroCall> calls_;
};

}  // namespace ascsim::execute
