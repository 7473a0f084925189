#include "models/execute/execute.h"

#include <cstring>

#include "models/execute/prefetch.h"
#include "models/isa/moves.h"
#include "models/numerics/lanewise.h"
#include "models/spec/text.h"

namespace ascsim::execute {
namespace {

std::array<Function, 256> functions{};

bool is_atomic(const isa::Instruction& instruction, unsigned operand) {
    return instruction.mode.atomic != isa::AtomicOp::None && instruction.operands[operand].space == Space::GM;
}

}  // namespace

isa::Move locate(const isa::Move& move, const isa::Instruction& instruction, const Bases& bases) {
    return isa::locate(move, instruction, [&](Space space) { return bases[index_of(space)]; });
}

void run(const isa::Move& located) {
    const std::uint64_t bytes = located.run;
    // Layout changes move single blocks, for which a call would cost more than the copy.
    constexpr std::size_t kBlock = 32;
    // Rows lie too far apart for the host to guess the next one.
    constexpr std::uint64_t kRowsAhead = 8;
    const std::uint64_t ahead = kRowsAhead * located.steps[located.steps[0].from == bytes ? 1 : 0].from;
    if (located.source == isa::Move::kFill) {
        isa::for_each_run(located, [&](std::uint8_t* to, const std::uint8_t* /*from*/) {
            numerics::fill(to, DataType::UInt64, located.pattern, bytes / 8);
            std::memcpy(to + bytes / 8 * 8, &located.pattern, bytes % 8);
        });
    } else if (bytes == kBlock) {
        isa::for_each_run(located, [ahead](std::uint8_t* to, const std::uint8_t* from) {
            prefetch_line(reinterpret_cast<std::uintptr_t>(from) + ahead);
            std::uint8_t block[kBlock];
            std::memcpy(block, from, kBlock);
            std::memcpy(to, block, kBlock);
        });
    } else {
        isa::for_each_run(located, [bytes, ahead](std::uint8_t* to, const std::uint8_t* from) {
            prefetch_line(reinterpret_cast<std::uintptr_t>(from) + ahead);
            std::memmove(to, from, bytes);
        });
    }
}

std::uint8_t* Context::touch(std::uint8_t operand, isa::AccessKind kind, std::uint64_t address, std::uint64_t bytes) {
    const Space space = instruction.operands[operand].space;
    const std::uint64_t size = spec.size_of(space);
    if (address >= size || bytes > size - address) {
        if (!description.refused()) {
            description.refuse(isa::Rule::Bounds,
                               std::string("takes the address ") + hex(address) + " from its data, but " +
                                   name_of(space) + " ends at " + hex(size - 1),
                               "check the offsets or indices that it is given");
        }
        return nullptr;
    }
    std::vector<isa::Access>& accesses = description.accesses;
    isa::Access* last = accesses.empty() ? nullptr : &accesses.back();
    if (last != nullptr && last->operand == operand && last->kind == kind && last->region.rank() == 0 &&
        last->region.hull().end == address) {
        last->region = {last->region.base(), last->region.run() + bytes};
    } else {
        accesses.push_back({{address, bytes}, space, kind, operand});
    }
    return at(operand, address);
}

void Context::store(unsigned operand, std::uint64_t address, const void* data, std::uint64_t bytes) const {
    std::uint8_t* memory = at(operand, address);
    if (is_atomic(instruction, operand)) {
        isa::combine(instruction.mode, memory, data, bytes);
    } else {
        std::memmove(memory, data, bytes);
    }
}

Registration::Registration(isa::Family family, Function function) noexcept { functions[index_of(family)] = function; }

void run(Context& context) {
    const isa::Description& description = context.description;
    if (!description.moves.empty()) {
        for (const isa::Move& move : description.moves) {
            const isa::Move located = locate(move, context.instruction, context.bases());
            if (move.source == isa::Move::kFill || !is_atomic(context.instruction, move.destination)) {
                run(located);
                continue;
            }
            isa::for_each_run(located, [&](std::uint8_t* to, const std::uint8_t* from) {
                isa::combine(context.instruction.mode, to, from, move.run);
            });
        }
    } else if (!description.accesses.empty()) {
        functions[context.instruction.opcode >> 8U](context);
    }
}

}  // namespace ascsim::execute
