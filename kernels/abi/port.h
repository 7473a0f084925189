// The narrow, non-template port through which a kernel reaches the core that it runs on.
// Kernels compile this header, so it stays light. kernels/runtime implements it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/abi/capability_port.h"
#include "models/isa/block.h"
#include "models/isa/instruction.h"
#include "models/isa/mark.h"
#include "models/isa/rule.h"

namespace ascsim::port {

using isa::Block;
using isa::BufferEvent;
using isa::KernelShape;
using isa::Lifetime;
using isa::Mark;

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
void preload_code(std::int64_t fetches);
Cycle cycle();
Cycle entry_cycle();  // when the block began

bool on_device();
const Block& block();
isa::Mode& mode();
void buffer_event(const BufferEvent& event);
void drop_nd_cache();
void mark(const Mark& mark);

// Zeroed storage of the current core, named by the address `key`.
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

// Whether the checker is on. Rules that only silicon needs are reported only then.
bool is_checked();
// Report a broken rule at the kernel's current line. `message` is a printf format.
[[gnu::cold, gnu::format(printf, 3, 4)]] void report(isa::Rule rule, const char* fix, const char* message, ...);
[[noreturn, gnu::format(printf, 3, 4)]] void fail(isa::Rule rule, const char* fix, const char* message, ...);
// For a documented limit that does no harm. The run goes on.
[[gnu::cold]] void warn(isa::Rule rule, const char* fix, const char* message);
// For a call that ascsim does not model.
[[noreturn]] void not_modelled(const char* call);

}  // namespace ascsim::port
