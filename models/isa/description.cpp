#include "models/isa/description.h"

#include <algorithm>

#include "models/numerics/lanewise.h"
#include "models/spec/text.h"

namespace ascsim::isa {

void Description::clear() {
    accesses.clear();
    moves.clear();
    streams.clear();
    findings.clear();
    scratch = {};
    work = {};
    pipe = Pipe::None;
    data_dependent = Space::None;
    std::fill(std::begin(alignment), std::end(alignment), 0);
}

void Description::access(const Instruction& instruction, std::uint8_t operand, AccessKind kind, const Region& region,
                         std::uint8_t flags) {
    if (!region.empty()) {
        const Operand& place = instruction.operands[operand];
        Access& added = accesses.emplace_back();
        added.region = region;
        added.region.shift(place.address);
        added.space = place.space;
        added.kind = kind;
        added.operand = operand;
        added.flags = flags;
    }
}

void Description::write(const Instruction& instruction, std::uint8_t operand, const Region& region,
                        std::uint8_t flags) {
    const bool atomic = instruction.mode.atomic != AtomicOp::None && instruction.operands[operand].space == Space::GM;
    access(instruction, operand, atomic ? AccessKind::Atomic : AccessKind::Write, region, flags);
}

void Description::move(const Instruction& instruction, const Move& piece) {
    const Move::Step* s = piece.steps;
    const std::uint64_t bytes = piece.run * s[0].count * s[1].count * s[2].count;
    if (bytes == 0) {
        return;
    }
    if (piece.source != Move::kFill) {
        read(instruction, piece.source,
             {piece.from, piece.run, {{s[0].count, s[0].from}, {s[1].count, s[1].from}, {s[2].count, s[2].from}}});
    }
    write(instruction, piece.destination,
          {piece.to, piece.run, {{s[0].count, s[0].to}, {s[1].count, s[1].to}, {s[2].count, s[2].to}}});
    work.bytes += bytes;
    moves.push_back(piece);
}

void Description::transfer(const Instruction& instruction, std::uint64_t bytes) {
    work.from = instruction.operands[1].space;
    work.to = instruction.operands[0].space;
    work.bytes += bytes;
}

void Description::refuse(Rule rule, std::string message, std::string fix) {
    findings.push_back({rule, std::move(message), std::move(fix), true});
}

void Description::object(Rule rule, std::string message, std::string fix) {
    findings.push_back({rule, std::move(message), std::move(fix), false});
}

bool Description::refuse_value(const char* name, std::int64_t value, std::int64_t low, std::int64_t high) {
    const std::string range = std::to_string(low) + ".." + std::to_string(high);
    refuse(Rule::Parameter, std::string("has ") + name + " = " + std::to_string(value) + ", outside " + range,
           std::string("keep ") + name + " within " + range + "; split the call if it needs more");
    return false;
}

bool Description::refuse_space(const Instruction& instruction, std::uint8_t operand,
                               std::initializer_list<Space> allowed) {
    const Space space = instruction.operands[operand].space;
    std::vector<std::string> names;
    for (const Space name : allowed) {
        names.emplace_back(name_of(name));
    }
    if (space == Space::None) {
        refuse(Rule::Bounds, "is given a tensor or pointer that lies in no device memory",
               "allocate the tensor first, and pass memory from aclrtMalloc as GM");
    } else {
        refuse(Rule::Unsupported,
               std::string("is given ") + (operand == 0 ? "a destination" : "a source") + " in " + name_of(space),
               "place it in " + join(names, " or "));
    }
    return false;
}

bool Description::has_refusal() const {
    return std::any_of(findings.begin(), findings.end(), [](const Finding& finding) { return finding.refuses; });
}

void combine(const Mode& mode, void* memory, const void* data, std::uint64_t bytes) {
    using numerics::LaneOp;
    const LaneOp op = mode.atomic == AtomicOp::Add   ? LaneOp::Add
                      : mode.atomic == AtomicOp::Max ? LaneOp::Max
                                                     : LaneOp::Min;
    const void* sources[] = {memory, data};
    numerics::lanewise(op, mode.atomic_type, memory, sources, bytes * 8 / bits_of(mode.atomic_type),
                       is_float(mode.atomic_type) && mode.saturate_floats);
}

}  // namespace ascsim::isa
