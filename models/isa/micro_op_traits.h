// What follows from a micro-operation's record: its name, its alignment, and how observers see it once it has run.
#pragma once

#include "models/isa/micro_op_bytes.h"

namespace ascsim::isa {

// Bytes of UB, and where they lie in the data that the micro-operation moves.
struct MicroRun {
    std::uint32_t address = 0;
    std::uint16_t bytes = 0;
    std::uint16_t offset = 0;
};

struct MicroRuns {
    const MicroRun* first = nullptr;
    std::uint32_t count = 0;

    const MicroRun* begin() const { return first; }
    const MicroRun* end() const { return first + count; }
};

enum class MicroMisuse : std::uint8_t {
    None,
    Unprimed,   // an unaligned load whose register does not hold the bytes before the boundary
    Unflushed,  // an unaligned store whose last bytes never leave its register
};

struct MicroOp {
    const MicroRecord* record = nullptr;
    // A load takes a whole register, but only the lanes that the function goes on to use count here.
    MicroRuns runs;
    MicroMisuse misuse = MicroMisuse::None;
    ByteMask mask = ByteMask::all();  // what its mask register held
};

const char* name_of(const MicroForm& form);  // the API call
const char* name_of(AccessClass kind);       // as MemType spells it

// What the record's address must be a multiple of.
std::uint32_t alignment_of(const MicroForm& form);

// The registers whose contents an access moves. Accesses through one register keep their order.
struct MovedRegisters {
    RegisterId first = 0;
    RegisterId second = 0;

    bool shares(const MovedRegisters& other) const {
        return (first != 0 && (first == other.first || first == other.second)) ||
               (second != 0 && (second == other.first || second == other.second));
    }
};

inline MovedRegisters moved_registers(const MicroRecord& record) {
    const MicroCode code = record.form.code;
    return class_of(code) == AccessClass::VectorLoad
               ? MovedRegisters{record.results[0], code == MicroCode::Load ? record.results[1] : RegisterId{}}
               : MovedRegisters{record.sources[0], code == MicroCode::Store ? record.sources[1] : RegisterId{}};
}

}  // namespace ascsim::isa
