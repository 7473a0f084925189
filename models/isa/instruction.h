// The instruction record: what the scalar unit hands to a pipe. It holds no host pointer, so it can be stored.
#pragma once

#include <cstdint>
#include <type_traits>

#include "models/numerics/data_type.h"
#include "models/spec/names.h"

namespace ascsim::isa {

// The high byte is the family. Numbers are part of the recorded command format: append, never renumber.
using Opcode = std::uint16_t;

enum class Family : std::uint8_t {
    Sync,
    Scalar,
    Copy,
    Elementwise,
    Cast,
    Load,
    Mmad,
    Fixpipe,
    Compare,
    Reduce,
    Gather,
    Rearrange,
    Sort,
    Compound,
    Load3d,
    NdCopy,
    VectorFunction,
    Fill,
    Special,
};

constexpr Opcode first_opcode(Family family) { return static_cast<Opcode>(static_cast<unsigned>(family) << 8U); }

struct Operand {
    enum Flag : std::uint8_t {
        kTensor = 1,       // named through a tensor, so the compiler's automatic synchronisation sees it
        kBypassL2 = 2,     // a miss allocates no line
        kRawRegister = 4,  // a special register that an intrinsic reads, unseen by automatic synchronisation
        kAnyValue = 8,     // a library's own load, which is right whatever the memory holds
    };

    std::uint64_t address = 0;       // bytes from the start of `space`
    std::uint32_t tensor_begin = 0;  // the local tensor that it lies in; equal values mean unknown
    std::uint32_t tensor_end = 0;
    Space space = Space::None;
    DataType type = DataType::None;
    std::uint8_t buffer = 0;  // 1 + the index of the queue buffer that it lies in, or 0
    std::uint8_t flags = 0;
    std::uint32_t allocation = 0;  // in GM: the tag of the allocation that the address came from, or 0

    constexpr bool present() const { return space != Space::None; }
};

// Tags are few enough to travel in a pointer's spare bits. Allocations within 8 MiB of each other never share one.
constexpr std::uint32_t kAllocationTags = 32749;
constexpr std::uint32_t allocation_tag(std::uint64_t begin) { return 1 + begin / 256 % kAllocationTags; }

enum class AtomicOp : std::uint8_t { None, Add, Max, Min };

// Control state, captured when the instruction issues.
struct Mode {
    AtomicOp atomic = AtomicOp::None;  // applies to copies into GM
    DataType atomic_type = DataType::None;
    bool saturate_floats = false;
    bool saturate_integers = false;
    bool wrap_integer_casts = false;
    std::uint8_t hf32 = 0;  // 0 off, 1 ties to even, 2 ties away
};

constexpr std::size_t kMaxOperands = 5;
constexpr std::size_t kParamBytes = 160;

struct Instruction {
    Opcode opcode = 0;
    Mode mode;
    Operand operands[kMaxOperands];  // the destination first
    alignas(8) std::uint8_t param_bytes[kParamBytes] = {};

    // The parameters, as the plain struct that the instruction's family declares.
    template <typename Params>
    Params params() const {
        static_assert(sizeof(Params) <= kParamBytes && std::is_trivially_copyable_v<Params>);
        Params result;
        __builtin_memcpy(&result, param_bytes, sizeof result);
        return result;
    }
};

template <typename Params, typename... Operands>
Instruction make_instruction(Opcode opcode, const Params& params, const Operands&... operands) {
    static_assert(sizeof(Params) <= kParamBytes && std::is_trivially_copyable_v<Params>);
    Instruction instruction{opcode, {}, {operands...}};
    __builtin_memcpy(instruction.param_bytes, &params, sizeof params);
    return instruction;
}

}  // namespace ascsim::isa
