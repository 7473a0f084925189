// Hands the blocks of launches to free cores. Of the launches that want a core, the oldest gets it.
#pragma once

#include <list>

#include "models/chip/cross_core_sync.h"
#include "models/core/core.h"

namespace ascsim::chip {

struct Kernel {
    std::string name;
    isa::KernelShape shape;
    std::uint32_t blocks = 1;
    std::uint32_t dynamic_ub_bytes = 0;
    std::function<void()> body;  // every core runs its own copy
    isa::TaskId task = 0;
    isa::StreamId stream = 0;
};

class BlockScheduler : public sc_core::sc_module {
public:
    // For a chip, which adds its cores.
    BlockScheduler(const sc_core::sc_module_name& name, core::Environment& environment, CrossCoreSync& cross_core);
    // For a core without a chip. It runs the blocks back to back, at no cost of dispatch.
    BlockScheduler(const sc_core::sc_module_name& name, core::Environment& environment, core::Core& lone);

    void add_core(core::Core& core) { cores_[core.scalar().issuer().core] = &core; }

    // The launch begins when it gets its first core. `done` is called when its last block has ended.
    void start(Kernel kernel, std::function<void()> done = {});
    bool running() const { return !launches_.empty(); }
    // The oldest one, while any runs.
    const isa::Launch& launch() const { return launches_.front().launch; }
    // Where the first block that has not ended stands.
    isa::Issuer running_issuer() const;
    // The kernels that have not got a core yet.
    std::vector<std::string> waiting() const;
    // Closes the launches whose blocks will not end.
    void abandon();

private:
    // The blocks that are still to start, on the AI Cores or on the standalone vector cores.
    struct Blocks {
        std::uint32_t next = 0;
        std::uint32_t end = 0;

        bool empty() const { return next == end; }
    };
    struct Active {
        Kernel kernel;
        std::function<void()> done;
        isa::Launch launch;
        std::array<Blocks, 2> blocks;
        std::uint32_t unfinished = 0;
        Cycle next_dispatch = 0;
        bool begun = false;
    };
    using Launches = std::list<Active>;
    // The neighbouring cores that run one block together. A launch keeps them while it has blocks to start.
    struct Slot {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
    };

    std::array<Blocks, 2> split_blocks(const Kernel& kernel) const;
    Blocks& blocks_for(Active& active, std::uint32_t core) const;
    void place();
    void claim(Launches::iterator active, Slot slot);
    void dispatch(Launches::iterator active, Slot slot, Cycle earliest);
    void core_done(Launches::iterator active, Slot slot);
    void close(Active& active);

    core::Environment& environment_;
    CrossCoreSync* const cross_core_;  // null for a lone core
    const ChipSpec::Launch costs_;
    std::vector<core::Core*> cores_;
    std::vector<bool> taken_;
    std::vector<std::uint32_t> busy_;  // by a slot's first core: how many of its cores are in the block
    Launches launches_;
    std::uint64_t started_ = 0;
};

}  // namespace ascsim::chip
