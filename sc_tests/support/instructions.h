// A small chip's description, and short forms of common instructions.
#pragma once

#include "models/isa/families/copy.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/sync_record.h"
#include "platforms/loader/platform.h"

namespace ascsim::testing {

inline ChipSpec small_spec(std::vector<std::string> settings = {}, const char* product = "atlas-a2") {
    settings.insert(settings.begin(), {"chip.cores=2", "hbm.size_bytes=64MiB", "l2.size_bytes=1MiB"});
    return load_platform(product, settings).spec;
}

inline isa::Operand floats(Space space, std::uint64_t address) { return {address, 0, 0, space, DataType::Float}; }

inline isa::Instruction copy(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes) {
    return isa::make_instruction(isa::kCopyCount, isa::CopyParams{bytes}, to, from);
}

// to = from + 1, over `count` floats in UB.
inline isa::Instruction increment(std::uint64_t to, std::uint64_t from, std::uint64_t count) {
    const isa::VectorParams params{{count, 0}, 0x3f800000, {32, 32}, {256, 256}, 0, true};
    return isa::make_instruction(isa::kAdds, params, floats(Space::UB, to), floats(Space::UB, from));
}

inline isa::Instruction sync(isa::Opcode opcode, Pipe pipe, Pipe to = Pipe::S, std::int32_t id = 0,
                             std::uint8_t mode = 0) {
    return isa::make_instruction(opcode, isa::SyncParams{id, pipe, to, mode});
}

inline isa::SyncRecord record_of(const isa::Instruction& instruction, const isa::Issuer& issuer, Cycle requested = 0) {
    const auto params = instruction.params<isa::SyncParams>();
    const Pipe pipe = instruction.opcode == isa::kWaitFlag ? params.to : params.pipe;
    return {issuer, nullptr, requested, params, instruction.opcode, pipe};
}

}  // namespace ascsim::testing
