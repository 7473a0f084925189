// What instructions do to bytes. A family registers one function; instructions made of moves need none.
#pragma once

#include <array>

#include "models/isa/definition.h"

namespace ascsim::execute {

// Where each space lies in host memory: address 0 of a space is at bases[space], even if only a part is mapped.
using Bases = std::array<std::uintptr_t, kSpaces>;

struct MicroCall;

class Context {
public:
    Context(const ChipSpec& spec, const Bases& bases, const isa::Instruction& instruction,
            isa::Description& description, const MicroCall* call = nullptr)
        : spec(spec), instruction(instruction), description(description), call(call), bases_(bases) {}

    const Bases& bases() const { return bases_; }
    // The byte at an absolute address in an operand's space. Only described bytes may be used.
    std::uint8_t* at(unsigned operand, std::uint64_t address) const {
        return reinterpret_cast<std::uint8_t*>(bases_[index_of(instruction.operands[operand].space)] + address);
    }
    std::uint8_t* in_space(Space space, std::uint64_t address) const {
        return reinterpret_cast<std::uint8_t*>(bases_[index_of(space)] + address);
    }
    std::uint8_t* start_of(unsigned operand) const { return at(operand, instruction.operands[operand].address); }

    // Publishes an access whose address came from data. Null, with the instruction refused, if it is out of range.
    std::uint8_t* touch(std::uint8_t operand, isa::AccessKind kind, std::uint64_t address, std::uint64_t bytes);

    // Stores results at an absolute address, combining them with memory if the instruction is atomic.
    void store(unsigned operand, std::uint64_t address, const void* data, std::uint64_t bytes) const;

    const ChipSpec& spec;
    const isa::Instruction& instruction;
    isa::Description& description;
    const MicroCall* const call;  // the body of a vector function, if it is known

private:
    const Bases& bases_;
};

using Function = void (*)(Context&);

// A namespace-scope object of this class gives a family its function.
class Registration {
public:
    Registration(isa::Family family, Function function) noexcept;
};

// Executes an instruction that isa::describe did not refuse.
void run(Context& context);

// The same move, with host addresses for `to` and `from`.
isa::Move locate(const isa::Move& move, const isa::Instruction& instruction, const Bases& bases);
// Executes such a move, if it is not atomic.
void run(const isa::Move& located);

}  // namespace ascsim::execute
