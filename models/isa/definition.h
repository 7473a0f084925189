// The one definition of an instruction. A family lists its definitions in a Registration.
#pragma once

#include <cstddef>
#include <vector>

#include "models/isa/capabilities/support.h"
#include "models/isa/description.h"

namespace ascsim::isa {

enum class Engine : std::uint8_t {
    Sync,      // handled by the pipe that its parameters name
    Scalar,    // done by the scalar unit itself
    Transfer,  // runs on the pipe of Work's path, or on Description::pipe
    Vector,
    Cube,
};

// How the destination may overlap the sources.
enum class Overlap : std::uint8_t {
    Forbidden,
    InPlace,  // fully or not at all within a repeat, and no repeat reads an earlier one's result (needs VectorParams)
    Accumulate,  // InPlace, and the exception for the second source
    Custom,      // `describe` objects for itself
};

// Receives which source bytes feed which destination bytes, in execution order. Addresses are absolute.
class LaneSink {
public:
    virtual ~LaneSink() = default;
    // Element i of `to` depends on element i of `from`.
    virtual void feed(Space to, std::uint64_t to_address, unsigned to_bits, Space from, std::uint64_t from_address,
                      unsigned from_bits, std::uint64_t count) = 0;
    // The bytes arrive as they are, with no computation.
    virtual void copy(Space to, std::uint64_t to_address, Space from, std::uint64_t from_address, std::uint64_t bytes) {
        feed(to, to_address, 8, from, from_address, 8, bytes);
    }
    // Whether the sink cares about any of these source bytes. Those that it does not need not be fed.
    virtual bool follows(Space /*space*/, Interval /*bytes*/) { return true; }
    // The bytes that the instruction has read, for lanes that depend on data. Null if they are not known.
    virtual const std::uint8_t* data(Space /*space*/, Interval /*bytes*/) { return nullptr; }
    // Every byte of `to` depends on every byte of `from`.
    void mix(Space to, Interval result, Space from, Interval source) {
        feed(to, result.begin, static_cast<unsigned>(8 * (result.end - result.begin)), from, source.begin,
             static_cast<unsigned>(8 * (source.end - source.begin)), 1);
    }
};

// A member of a family's parameter struct. The command formats for C and SystemVerilog are generated from these.
struct Field {
    const char* name;
    std::size_t offset;
    std::size_t bytes;
    bool is_flag = false;  // each of its bytes is 0 or 1
};
#define ASCSIM_FIELD(Params, member)                                                  \
    ::ascsim::isa::Field {                                                            \
        #member, offsetof(Params, member), sizeof(Params::member),                    \
            std::is_same_v<std::remove_all_extents_t<decltype(Params::member)>, bool> \
    }

struct Layout {
    const char* name;
    std::vector<Field> fields;
};

struct Definition {
    Opcode opcode;
    const char* name;  // the API call, as users know it
    Engine engine;
    Support support;
    const Layout* layout;
    // Gives footprint and work, and checks the parameters. It must survive any parameter bytes.
    void (*describe)(const Instruction&, const ChipSpec&, Description&);
    Overlap overlap = Overlap::Forbidden;
    // Tracks never-written bytes. Moves need none; otherwise, without it, results count as written.
    void (*lanes)(const Instruction&, const ChipSpec&, LaneSink&) = nullptr;
};

// A namespace-scope object of this class adds a family's definitions.
class Registration {
public:
    explicit Registration(const std::vector<Definition>& definitions) noexcept;
};

const Definition* find_definition(Opcode opcode);
std::vector<const Definition*> all_definitions();

// Describes an instruction and refuses what the chip cannot do: a missing call, type or path, or an address
// beyond a memory. Afterwards, unless it is refused, executing it stays inside the chip's memories.
void describe(const Definition& definition, const Instruction& instruction, const ChipSpec& spec,
              Description& description);

}  // namespace ascsim::isa
