// The narrow, non-template port through which a kernel reaches the core that it runs on.
// Kernels compile this header, so it stays light. The host runtime implements it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "models/isa/instruction.h"
#include "models/isa/rule.h"

namespace ascsim::port {

// How many cube and vector cores one block takes. A coupled core ignores it.
struct KernelShape {
    std::uint8_t cubes = 0;
    std::uint8_t vectors = 1;
    bool auto_sync = true;
    bool frees_scratch = false;  // built with --cce-disable-asc-reserved-ubuf
    bool frees_spill = false;    // built with --cce-disable-vf-stack-reserved-ubuf
    bool standalone = false;     // blocks may also run on standalone vector cores

    constexpr bool mixed() const { return cubes != 0 && vectors != 0; }
};

struct Block {
    std::uint32_t index = 0;  // the cores of a mixed block share it
    std::uint32_t count = 0;
    std::uint32_t sub_index = 0;
    std::uint32_t sub_count = 1;  // vector cores in the block, as a vector core sees it
    std::uint32_t core = 0;
    std::uint32_t dynamic_ub_bytes = 0;
    CoreKind kind = CoreKind::Coupled;  // a standalone vector core runs the code of a coupled one
    KernelShape shape;
    // The last so many blocks run on standalone vector cores, as a task that numbers its blocks anew.
    std::uint32_t standalone_count = 0;

    constexpr bool is_standalone() const { return index >= count - standalone_count; }
    // block_idx and block_num.
    constexpr std::uint32_t task_index() const { return is_standalone() ? index - (count - standalone_count) : index; }
    constexpr std::uint32_t task_count() const { return is_standalone() ? standalone_count : count - standalone_count; }
};

struct BufferEvent {
    enum class Kind : std::uint8_t {
        Reserve,  // an allocator handed out these bytes
        Place,    // the kernel chose the address itself
        Take,     // AllocTensor
        Free,     // FreeTensor
    };
    Kind kind = Kind::Reserve;
    Space space = Space::None;
    std::uint8_t buffer = 0;  // as in Operand
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
};

// Issues an instruction under the core's current Mode.
void issue(const isa::Instruction& instruction);
// SetFlag and WaitFlag, without a record to fill.
void set_flag(Pipe from, Pipe to, std::int32_t id);
void wait_flag(Pipe from, Pipe to, std::int32_t id);

// The scalar unit's own accesses: `opcode` is of the scalar family.
void scalar_access(isa::Opcode opcode, const isa::Operand& place, void* value, std::uint32_t bytes);

// Scalar time for work that is not an instruction.
enum class Cost : std::uint8_t { RegisterWrite, QueueCall };
void spend(Cost cost);
Cycle cycle();
Cycle entry_cycle();  // when the block began

bool on_device();
const Block& block();
isa::Mode& mode();
void buffer_event(const BufferEvent& event);
void drop_nd_cache();

// Zeroed storage of the current core, named by the address `key`.
enum class Lifetime : std::uint8_t { Block, Core };
void* storage(const void* key, std::size_t bytes, Lifetime lifetime);

// The kernel's view of memory as host pointers.
isa::Operand operand_at(const volatile void* pointer, DataType type);
std::uintptr_t window_of(Space space);

// What one dump may hold on a card, as the host has configured it.
std::uint64_t print_buffer_bytes();

// Platform queries; the host may use them too. A key that the platform lacks gives 0.
double platform_number(const char* key);
const char* platform_text(const char* key);
std::uint32_t arch();
Space space_of(Position position);  // reports `unsupported` for a position that the product lacks
std::uint64_t usable_bytes(Space space);
Pipe pipe_of(Space from, Space to);

// Report a broken rule at the kernel's current line. `message` is a printf format.
[[gnu::format(printf, 3, 4)]] void report(isa::Rule rule, const char* fix, const char* message, ...);
[[noreturn, gnu::format(printf, 3, 4)]] void fail(isa::Rule rule, const char* fix, const char* message, ...);
// For a documented limit that does no harm. The run goes on.
void warn(isa::Rule rule, const char* fix, const char* message);
// For a call that ascsim does not model.
[[noreturn]] void not_modelled(const char* call);

}  // namespace ascsim::port
