// What one instruction touches and how much work it is. Checks, timing and traces all derive from this.
#pragma once

#include <string>
#include <vector>

#include "models/isa/instruction.h"
#include "models/isa/region.h"
#include "models/isa/rule.h"
#include "models/spec/chip_spec.h"

namespace ascsim::isa {

enum class AccessKind : std::uint8_t { Read, Write, Atomic };

struct Access {
    enum Flag : std::uint8_t {
        kOrderedInPipe = 1,  // later accesses of the same pipe follow it without a barrier
        kUnitFlagKeep = 2,   // waits for L0C's unit flags and leaves them (unitFlag 2)
        kUnitFlagFlip = 4,   // waits for them and flips them (unitFlag 3)
        kUnitFlag = kUnitFlagKeep | kUnitFlagFlip,
        kPadding = 8,         // hardware touches these bytes, but they may lie outside the tensor
        kSynchronizing = 16,  // a flag in memory: it orders cores and is never a race
        kOfThreads = 32,      // a SIMT function's: races among threads are judged step by step instead
    };

    Region region;
    Space space = Space::None;
    AccessKind kind = AccessKind::Read;
    std::uint8_t operand = 0;
    std::uint8_t flags = 0;

    bool writes() const { return kind != AccessKind::Read; }
};

// One piece of a data movement: runs copied, or filled, in step along up to three axes.
struct Move {
    struct Step {
        std::uint64_t count = 1;
        std::uint64_t to = 0;  // strides in bytes
        std::uint64_t from = 0;
    };
    static constexpr std::uint8_t kFill = 0xff;

    std::uint64_t to = 0;  // offsets from the operands' addresses
    std::uint64_t from = 0;
    std::uint64_t run = 0;
    Step steps[Region::kMaxAxes];  // innermost first
    std::uint8_t source = 1;       // an operand, or kFill
    std::uint8_t destination = 0;
    std::uint64_t pattern = 0;  // for kFill: these 8 bytes, repeated from each run's start
};

// How a vector instruction walks one operand: in each repeat, all its streams move together.
struct Stream {
    std::uint64_t base = 0;
    std::uint32_t block_stride = 0;  // bytes
    std::uint32_t repeat_stride = 0;
    std::uint8_t blocks = 0;  // a bit per 32-byte block of a repeat that is touched
    bool writes = false;
};

struct Work {
    // A transfer runs on the path's pipe, at the path's width.
    Space from = Space::None;
    Space to = Space::None;
    std::uint64_t bytes = 0;
    // Vector repeats, or passes of the cube.
    std::uint64_t repeats = 0;
    VectorClass vector_class = VectorClass::Simple;
    CubeClass cube_class = CubeClass::Float16;
    std::uint64_t operations = 0;  // arithmetic on single elements; a multiply-add is two
};

struct Finding {
    Rule rule;
    std::string message;  // follows the instruction's name
    std::string fix;
    bool refuses;  // the instruction cannot run; otherwise only the checker reports it
};

// Lives in a pooled ticket, so its vectors allocate only while the pool warms up.
struct Description {
    std::vector<Access> accesses;
    std::vector<Move> moves;
    std::vector<Stream> streams;
    std::vector<Finding> findings;
    // The part of UB's reserve that the call overwrites on silicon. What it leaves there is unpublished, so execution
    // and timing leave it out.
    Interval scratch;
    Work work;
    std::uint32_t alignment[kMaxOperands] = {};  // the API's own figure per operand; 0 for the memory's
    Space data_dependent = Space::None;          // execution publishes further accesses to this space
    Pipe pipe = Pipe::None;

    void clear();

    // `region` is relative to the operand's address.
    void access(const Instruction& instruction, std::uint8_t operand, AccessKind kind, const Region& region,
                std::uint8_t flags = 0);
    void read(const Instruction& instruction, std::uint8_t operand, const Region& region, std::uint8_t flags = 0) {
        access(instruction, operand, AccessKind::Read, region, flags);
    }
    // Becomes atomic in GM when the instruction's mode says so.
    void write(const Instruction& instruction, std::uint8_t operand, const Region& region, std::uint8_t flags = 0);
    // Adds the piece with its accesses and its work. An instruction made only of moves needs no function of its own.
    void move(const Instruction& instruction, const Move& piece);
    // Names the path from operand 1 to operand 0.
    void transfer(const Instruction& instruction, std::uint64_t bytes = 0);

    [[gnu::cold]] void refuse(Rule rule, std::string message, std::string fix);
    [[gnu::cold]] void object(Rule rule, std::string message, std::string fix);
    // Refuses a value outside [low, high], under the name that the API gives it.
    bool require_range(const char* name, std::int64_t value, std::int64_t low, std::int64_t high) {
        return (value >= low && value <= high) || refuse_value(name, value, low, high);
    }
    // Refuses an operand that lies elsewhere.
    bool require_space(const Instruction& instruction, std::uint8_t operand, std::initializer_list<Space> allowed) {
        for (const Space space : allowed) {
            if (space == instruction.operands[operand].space) {
                return true;
            }
        }
        return refuse_space(instruction, operand, allowed);
    }
    bool refused() const { return !findings.empty() && has_refusal(); }

private:
    // Both return false.
    [[gnu::cold]] bool refuse_value(const char* name, std::int64_t value, std::int64_t low, std::int64_t high);
    [[gnu::cold]] bool refuse_space(const Instruction& instruction, std::uint8_t operand,
                                    std::initializer_list<Space> allowed);
    bool has_refusal() const;
};

// memory = op(memory, data), for an atomic mode.
void combine(const Mode& mode, void* memory, const void* data, std::uint64_t bytes);

}  // namespace ascsim::isa
