// A block of a launch, as its core and the observers see it.
#pragma once

#include <cstdint>

#include "models/spec/names.h"

namespace ascsim::isa {

// How many cube and vector cores one block takes. A coupled core ignores it.
struct KernelShape {
    std::uint8_t cubes = 0;
    std::uint8_t vectors = 1;
    bool auto_sync = true;
    bool frees_scratch = false;  // built with --cce-disable-asc-reserved-ubuf
    bool frees_spill = false;    // built with --cce-disable-vf-stack-reserved-ubuf
    bool standalone = false;     // blocks may also run on standalone vector cores
    bool drops_cache = false;    // built with --cce-no-dcache-flush
    bool fuses = true;           // not built with --cce-simd-vf-fusion=false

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
    std::uint64_t launch = 0;  // Launch::number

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
        Scratch,  // a library call that overwrites UB's reserve on silicon
        Discard,  // the next copy into UB leaves what it does not write undefined
    };
    Kind kind = Kind::Reserve;
    Space space = Space::None;
    std::uint8_t buffer = 0;  // as in Operand
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
};

// How long storage that a kernel keeps on its core lasts.
enum class Lifetime : std::uint8_t { Block, Core };

}  // namespace ascsim::isa
