// Random legal commands. Only the definitions know what is legal, so each opcode takes a random walk: a step redraws a
// few fields, with a bias to corners, and is kept if the command still breaks no rule.
#pragma once

#include <functional>

#include "models/cosim/conventions.h"

namespace ascsim::cosim {

struct Constraints {
    struct Range {
        std::string field;
        std::size_t offset;
        std::size_t bytes;
        std::uint64_t least;
        std::uint64_t most;
    };

    // NAME=VALUE or NAME=LEAST..MOST, in the names of the command format. Throws UsageError.
    void add_field(const std::string& text);

    std::vector<std::string> opcodes;  // names, or their beginnings before a *; empty for all
    std::vector<Range> fields;         // a parameter binds only its own family
    std::function<bool(const isa::Instruction&, const isa::Description&)> accepts;  // may be empty
};

struct Drawn {
    const Form* form;
    isa::Instruction instruction;
    isa::Description description;
};

class RandomCommands {
public:
    // Throws UsageError if it finds no such command.
    RandomCommands(const ChipSpec& spec, Block block, Constraints constraints, std::uint64_t seed);

    // Mostly commands of a few KiB. With `all_sizes`, large ones are as likely.
    Drawn next(bool all_sizes = false);
    std::size_t opcodes() const { return walks_.size(); }

private:
    static constexpr std::uint64_t kBudgets[] = {4U << 10U, 32U << 10U, 512U << 10U};  // bytes that a command touches

    struct Walk {
        const Form* form;
        std::array<std::optional<isa::Instruction>, std::size(kBudgets)> at;
    };

    std::int64_t draw_value(const Parameter& parameter, const isa::Instruction& command, bool plain);
    void draw_operands(const Form& form, isa::Instruction& command);
    bool settle(const Form& form, isa::Instruction& command, std::uint64_t budget);
    bool is_legal(const Form& form, const isa::Instruction& command, std::uint64_t budget);
    std::optional<isa::Instruction> search(const Form& form, std::uint64_t budget, unsigned tries);
    void step(const Form& form, isa::Instruction& command, std::uint64_t budget);
    void place(const Form& form, isa::Instruction& command);

    const ChipSpec& spec_;
    const Block block_;
    const Constraints constraints_;
    const std::vector<Form> forms_;
    std::vector<Walk> walks_;
    Random random_;
    isa::Description description_;
};

}  // namespace ascsim::cosim
