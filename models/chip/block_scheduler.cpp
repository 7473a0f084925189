#include "models/chip/block_scheduler.h"

#include <utility>

namespace ascsim::chip {

BlockScheduler::BlockScheduler(const sc_core::sc_module_name& name, core::Environment& environment,
                               CrossCoreSync& cross_core)
    : sc_module(name),
      environment_(environment),
      cross_core_(&cross_core),
      costs_(environment.spec.launch),
      cores_(environment.spec.core_count()),
      taken_(cores_.size()),
      busy_(cores_.size()) {}

BlockScheduler::BlockScheduler(const sc_core::sc_module_name& name, core::Environment& environment, core::Core& lone)
    : sc_module(name),
      environment_(environment),
      cross_core_(nullptr),
      costs_{0, 0, 0, 0},
      cores_(environment.spec.core_count()),
      taken_(cores_.size()),
      busy_(cores_.size()) {
    add_core(lone);
}

// The AI Cores are filled first. Beyond one wave, each kind of core gets a share by its number.
std::array<BlockScheduler::Blocks, 2> BlockScheduler::split_blocks(const Kernel& kernel) const {
    const ChipSpec& spec = environment_.spec;
    const std::uint64_t blocks = kernel.blocks;
    const std::uint64_t standalone = kernel.shape.standalone && cross_core_ != nullptr ? spec.standalone_cores() : 0;
    const std::uint64_t share = ceil_div(blocks * spec.chip.cores, spec.chip.cores + standalone);
    const auto on_ai_cores = static_cast<std::uint32_t>(std::max(share, std::min(blocks, spec.chip.cores)));
    return {{{0, on_ai_cores}, {on_ai_cores, kernel.blocks}}};
}

BlockScheduler::Blocks& BlockScheduler::blocks_for(Active& active, std::uint32_t core) const {
    return active.blocks[cross_core_ != nullptr && environment_.spec.is_standalone(core) ? 1 : 0];
}

void BlockScheduler::start(Kernel kernel, std::function<void()> done) {
    const ChipSpec& spec = environment_.spec;
    isa::KernelShape& shape = kernel.shape;
    if (!spec.is_split()) {
        shape.cubes = 0;
        shape.vectors = 1;
    } else if (shape.mixed() && shape.vectors > 1) {
        // 1:2 stands for all the vector cores of a group, however many the platform has.
        shape.vectors = static_cast<std::uint8_t>(spec.chip.vector_cores_per_core);
    }
    Active& active = launches_.emplace_back();
    active.launch = {kernel.name, shape, kernel.blocks, 0, 0, ++started_, kernel.task, kernel.stream};
    active.blocks = split_blocks(kernel);
    active.unfinished = kernel.blocks;
    active.kernel = std::move(kernel);
    active.done = std::move(done);
    place();
}

// A launch that still wants cores keeps later ones off them. Else two kernels that each need all their blocks at once
// could each hold a part.
void BlockScheduler::place() {
    const ChipSpec& spec = environment_.spec;
    std::vector<bool> promised(cores_.size());
    for (auto active = launches_.begin(); active != launches_.end(); ++active) {
        const isa::KernelShape shape = active->kernel.shape;
        std::vector<Slot> missed;
        for (std::uint32_t core = 0; core < cores_.size(); ++core) {
            const bool is_cube = spec.kind_of(core) == CoreKind::Cube;
            if (cores_[core] == nullptr || is_cube != (shape.cubes != 0) || blocks_for(*active, core).empty()) {
                continue;
            }
            const Slot slot{core, core + 1 + (is_cube ? shape.vectors : 0U)};
            bool free = true;
            for (std::uint32_t member = slot.first; member < slot.end; ++member) {
                free = free && !taken_[member] && !promised[member];
            }
            free ? claim(active, slot) : missed.push_back(slot);
        }
        for (const Slot slot : missed) {
            if (!blocks_for(*active, slot.first).empty()) {
                std::fill(promised.begin() + slot.first, promised.begin() + slot.end, true);
            }
        }
    }
}

void BlockScheduler::claim(Launches::iterator active, Slot slot) {
    const Cycle now = environment_.clock.now();
    const bool joins_late = active->begun && now > active->launch.begin;
    if (!active->begun) {
        active->begun = true;
        active->launch.begin = now;
        active->next_dispatch = now + costs_.startup_cycles + (active->kernel.shape.mixed() ? costs_.mixed_cycles : 0);
        environment_.observers.publish<&isa::Observer::launch_began>(active->launch);
    }
    for (std::uint32_t core = slot.first; core < slot.end; ++core) {
        taken_[core] = true;
        if (cross_core_ != nullptr) {
            cross_core_->join(active->launch, core);
        }
    }
    dispatch(active, slot, joins_late ? now + costs_.wave_cycles : 0);
}

void BlockScheduler::dispatch(Launches::iterator active, Slot slot, Cycle earliest) {
    const ChipSpec& spec = environment_.spec;
    const Kernel& kernel = active->kernel;
    const Cycle start = std::max(earliest, active->next_dispatch);
    active->next_dispatch = start + costs_.block_interval_cycles;
    busy_[slot.first] = slot.end - slot.first;
    const std::uint32_t index = blocks_for(*active, slot.first).next++;
    for (std::uint32_t core = slot.first; core < slot.end; ++core) {
        const bool in_group = core != slot.first;
        const isa::Block block{index,
                               kernel.blocks,
                               in_group ? core - slot.first - 1 : 0,
                               in_group ? kernel.shape.vectors : 1U,
                               core,
                               kernel.dynamic_ub_bytes,
                               spec.is_split() ? spec.kind_of(core) : CoreKind::Coupled,
                               kernel.shape,
                               kernel.blocks - active->blocks[0].end,
                               active->launch.number};
        cores_[core]->start_block(block, start, kernel.body, [this, active, slot] { core_done(active, slot); });
    }
}

void BlockScheduler::core_done(Launches::iterator active, Slot slot) {
    if (environment_.faults.stopped() || --busy_[slot.first] != 0) {
        return;
    }
    --active->unfinished;
    if (!blocks_for(*active, slot.first).empty()) {
        dispatch(active, slot, environment_.clock.now() + costs_.wave_cycles);
        return;
    }
    std::fill(taken_.begin() + slot.first, taken_.begin() + slot.end, false);
    const bool has_company = launches_.size() > 1;
    if (active->unfinished == 0) {
        Active ended = std::move(*active);
        launches_.erase(active);
        close(ended);
        if (ended.done) {
            ended.done();
        }
    }
    if (has_company) {
        place();
    }
}

void BlockScheduler::close(Active& active) {
    active.launch.end = environment_.clock.now();
    if (cross_core_ != nullptr) {
        cross_core_->end_launch(active.launch);
    }
    environment_.observers.publish<&isa::Observer::launch_ended>(active.launch);
}

void BlockScheduler::abandon() {
    for (Active& active : std::exchange(launches_, {})) {
        if (active.begun) {
            close(active);
        }
    }
}

isa::Issuer BlockScheduler::running_issuer() const {
    isa::Issuer issuer;
    for (core::Core* core : cores_) {
        if (issuer.source == 0 && core != nullptr && core->scalar().busy()) {
            issuer = core->scalar().issuer();
        }
    }
    return issuer;
}

std::vector<std::string> BlockScheduler::waiting() const {
    std::vector<std::string> names;
    for (const Active& active : launches_) {
        if (!active.begun) {
            names.push_back(active.kernel.name);
        }
    }
    return names;
}

}  // namespace ascsim::chip
