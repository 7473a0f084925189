#include "models/execute/execute.h"

#include <cstring>

#include "models/numerics/lanewise.h"
#include "models/spec/text.h"

namespace ascsim::execute {
namespace {

std::array<Function, 256> functions{};

bool is_atomic(const isa::Instruction& instruction, unsigned operand) {
    return instruction.mode.atomic != isa::AtomicOp::None && instruction.operands[operand].space == Space::GM;
}

template <typename Visit>
void for_each_step(const isa::Move& move, std::uint64_t to, std::uint64_t from, Visit visit) {
    const isa::Move::Step inner = move.steps[0];
    for (std::uint64_t k = 0; k < move.steps[2].count; ++k) {
        for (std::uint64_t j = 0; j < move.steps[1].count; ++j) {
            const std::uint64_t row_to = to + k * move.steps[2].to + j * move.steps[1].to;
            const std::uint64_t row_from = from + k * move.steps[2].from + j * move.steps[1].from;
            for (std::uint64_t i = 0; i < inner.count; ++i) {
                visit(row_to + i * inner.to, row_from + i * inner.from);
            }
        }
    }
}

void run_move(const Context& context, const isa::Move& move) {
    const isa::Operand* operands = context.instruction.operands;
    const std::uint64_t destination = operands[move.destination].address + move.to;
    if (move.source == isa::Move::kFill) {
        for_each_step(move, destination, 0, [&](std::uint64_t to, std::uint64_t /*from*/) {
            std::uint8_t* bytes = context.at(move.destination, to);
            numerics::fill(bytes, DataType::UInt64, move.pattern, move.run / 8);
            std::memcpy(bytes + move.run / 8 * 8, &move.pattern, move.run % 8);
        });
        return;
    }
    const std::uint64_t source = operands[move.source].address + move.from;
    // Layout changes move single blocks, for which a call would cost more than the copy.
    constexpr std::size_t kBlock = 32;
    if (move.run == kBlock && !is_atomic(context.instruction, move.destination)) {
        const auto host = [&](unsigned operand, std::uint64_t address) {
            return reinterpret_cast<std::uintptr_t>(context.at(operand, address));
        };
        for_each_step(move, host(move.destination, destination), host(move.source, source),
                      [](std::uintptr_t to, std::uintptr_t from) {
                          std::uint8_t block[kBlock];
                          std::memcpy(block, reinterpret_cast<const void*>(from), kBlock);
                          std::memcpy(reinterpret_cast<void*>(to), block, kBlock);
                      });
        return;
    }
    for_each_step(move, destination, source, [&](std::uint64_t to, std::uint64_t from) {
        context.store(move.destination, to, context.at(move.source, from), move.run);
    });
}

}  // namespace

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
            run_move(context, move);
        }
    } else if (!description.accesses.empty()) {
        functions[context.instruction.opcode >> 8U](context);
    }
}

}  // namespace ascsim::execute
