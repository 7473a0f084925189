#include "models/chip/block_scheduler.h"

namespace ascsim::chip {

BlockScheduler::BlockScheduler(const sc_core::sc_module_name& name, core::Environment& environment)
    : sc_module(name), environment_(environment) {}

// The AI Cores are filled first. Beyond one wave, each kind of core gets a share by its number.
void BlockScheduler::make_tasks() {
    const ChipSpec& spec = environment_.spec;
    const std::uint64_t blocks = kernel_.blocks;
    const std::uint64_t standalone = kernel_.shape.standalone ? spec.standalone_cores() : 0;
    const std::uint64_t share = ceil_div(blocks * spec.chip.cores, spec.chip.cores + standalone);
    const auto on_ai_cores = static_cast<std::uint32_t>(std::max(share, std::min(blocks, spec.chip.cores)));
    tasks_ = {{{0, on_ai_cores}, {on_ai_cores, kernel_.blocks}}};
}

void BlockScheduler::make_slots() {
    const ChipSpec& spec = environment_.spec;
    const isa::KernelShape shape = kernel_.shape;
    slots_.clear();
    std::array<Task, 2> unplaced = tasks_;
    for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
        const CoreKind kind = spec.kind_of(core);
        const std::size_t task = spec.is_standalone(core) ? 1 : 0;
        if ((kind == CoreKind::Cube) == (shape.cubes != 0) && unplaced[task].next++ < unplaced[task].end) {
            Slot& slot = slots_.emplace_back(Slot{{core}, task});
            for (std::uint32_t i = 1; kind == CoreKind::Cube && i <= shape.vectors; ++i) {
                slot.cores.push_back(core + i);
            }
        }
    }
}

std::vector<std::uint32_t> BlockScheduler::start(Kernel kernel) {
    const ChipSpec& spec = environment_.spec;
    kernel_ = std::move(kernel);
    isa::KernelShape& shape = kernel_.shape;
    if (!spec.is_split()) {
        shape.cubes = 0;
        shape.vectors = 1;
    } else if (shape.mixed() && shape.vectors > 1) {
        // 1:2 stands for all the vector cores of a group, however many the platform has.
        shape.vectors = static_cast<std::uint8_t>(spec.chip.vector_cores_per_core);
    }
    make_tasks();
    make_slots();
    launch_ = {kernel_.name, shape, kernel_.blocks, environment_.clock.now()};
    running_ = true;
    unfinished_ = kernel_.blocks;
    next_dispatch_ = launch_.begin + spec.launch.startup_cycles;
    environment_.observers.publish(&isa::Observer::launch_began, launch_);
    std::vector<std::uint32_t> members;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        members.insert(members.end(), slots_[slot].cores.begin(), slots_[slot].cores.end());
        dispatch(slot, 0);
    }
    return members;
}

void BlockScheduler::dispatch(std::size_t slot, Cycle earliest) {
    const ChipSpec& spec = environment_.spec;
    const Cycle start = std::max(earliest, next_dispatch_);
    next_dispatch_ = start + spec.launch.block_interval_cycles;
    const std::vector<std::uint32_t>& cores = slots_[slot].cores;
    slots_[slot].busy = cores.size();
    const std::uint32_t index = tasks_[slots_[slot].task].next++;
    for (const std::uint32_t core : cores) {
        const bool in_group = kernel_.shape.mixed() && core != cores.front();
        const isa::Block block{index,
                               kernel_.blocks,
                               in_group ? core - cores.front() - 1 : 0,
                               in_group ? kernel_.shape.vectors : 1U,
                               core,
                               kernel_.dynamic_ub_bytes,
                               spec.is_split() ? spec.kind_of(core) : CoreKind::Coupled,
                               kernel_.shape,
                               kernel_.blocks - tasks_[0].end};
        cores_[core]->start_block(block, start, kernel_.body, [this, slot] { core_done(slot); });
    }
}

void BlockScheduler::core_done(std::size_t slot) {
    if (--slots_[slot].busy != 0) {
        return;
    }
    if (const Task& task = tasks_[slots_[slot].task]; task.next < task.end) {
        dispatch(slot, environment_.clock.now() + environment_.spec.launch.wave_cycles);
    }
    if (--unfinished_ == 0) {
        end_launch();
        finished_.notify(sc_core::SC_ZERO_TIME);
    }
}

void BlockScheduler::end_launch() {
    running_ = false;
    launch_.end = environment_.clock.now();
    environment_.observers.publish(&isa::Observer::launch_ended, launch_);
}

}  // namespace ascsim::chip
