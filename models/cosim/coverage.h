// Functional coverage: the kinds of command that a unit has been given.
#pragma once

#include <map>

#include "models/cosim/random_commands.h"

namespace ascsim::cosim {

class Coverage {
public:
    // A bin counts if a long random walk over the definitions finds a legal command in it, or if `add` does.
    Coverage(const ChipSpec& spec, const Block& block, const Constraints& constraints);

    // False for a command that the constraints leave out.
    bool add(const isa::Instruction& command);
    // The hits of each bin, whose name is like "OP_VECTOR_ADD: half, half, half".
    const std::map<std::string, std::uint64_t>& bins() const { return bins_; }

private:
    void count(const Form& form, const isa::Instruction& command, const isa::Description& description, unsigned hits);

    const ChipSpec& spec_;
    const Constraints& constraints_;
    const std::vector<Form> forms_;
    std::map<std::string, std::uint64_t> bins_;
};

}  // namespace ascsim::cosim
