// Gives each value that outlives its step a slot of the warp's frame, by linear scan.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "kernels/compiler/pass/simt.h"

namespace ascsim::pass {
namespace {

constexpr std::uint32_t kSlotAlignment = 64;

// From the target of a backward branch to the branch.
std::vector<std::pair<std::uint32_t, std::uint32_t>> find_loops(const llvm::Function& thread,
                                                                const ThreadSteps& steps) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> loops;
    for (const llvm::BasicBlock& block : thread) {
        const std::uint32_t from = steps.step_of.lookup(block.getTerminator());
        for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
            if (steps.first_of(successor) <= from) {
                loops.emplace_back(steps.first_of(successor), from);
            }
        }
    }
    llvm::sort(loops);
    return loops;
}

std::uint32_t step_of_use(const llvm::Use& use, const ThreadSteps& steps) {
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
    return steps.step_of.lookup(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user);
}

}  // namespace

bool WarpLayout::is_uniform(const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr || as_call_of(value, kSimtArray) != nullptr) {
        return true;
    }
    if (const llvm::CallInst* call = as_call_of(value, kSimtRegister)) {
        return constant_argument(*call) >= isa::kThreadRegisters;
    }
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
        return llvm::isa<llvm::Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
    }
    if (const auto known = uniform_.find(value); known != uniform_.end()) {
        return known->second;
    }
    const bool uniform =
        !llvm::isa<llvm::PHINode>(value) && !instruction->mayReadOrWriteMemory() &&
        llvm::isSafeToSpeculativelyExecute(instruction) &&
        llvm::all_of(instruction->operand_values(), [&](const llvm::Value* operand) { return is_uniform(operand); });
    return uniform_[value] = uniform;
}

std::optional<WarpLayout::Slot> WarpLayout::slot_of(const llvm::Value* value) const {
    const auto found = slots_.find(value);
    return found != slots_.end() ? std::optional(found->second) : std::nullopt;
}

WarpLayout::Slot WarpLayout::add_slot(std::uint32_t stride) {
    const Slot slot{static_cast<std::uint32_t>(llvm::alignTo(frame_bytes, kSlotAlignment)), stride};
    frame_bytes = slot.offset + isa::kWarpSize * stride;
    return slot;
}

std::vector<WarpLayout::Life> WarpLayout::find_lives(llvm::Function& thread, const ThreadSteps& steps) {
    const auto loops = find_loops(thread, steps);
    std::vector<Life> lives;
    for (const llvm::Instruction& value : llvm::instructions(thread)) {
        if (value.use_empty() || llvm::isa<llvm::AllocaInst>(value) || is_uniform(&value) ||
            as_call_of(&value, kSimtRegister) != nullptr) {
            continue;
        }
        const std::uint32_t own = steps.step_of.lookup(&value);
        const auto bytes = static_cast<std::uint32_t>(thread.getDataLayout().getTypeAllocSize(value.getType()));
        const std::uint32_t registers = as_call_of(&value, kSimtOperate) != nullptr ? 1 : (bytes + 3) / 4;
        Life life{&value, false, own, own, bytes, registers};
        for (const llvm::Use& use : value.uses()) {
            life.last = std::max(life.last, step_of_use(use, steps));
        }
        // A value from before a loop is needed on each of its turns.
        for (const auto& [head, latch] : loops) {
            life.last = life.first < head && head <= life.last ? std::max(life.last, latch) : life.last;
        }
        if (life.last != own) {
            lives.push_back(life);
        }
        if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&value)) {
            Life inbox{&value, true, own, own, bytes, 0};
            for (const llvm::BasicBlock* from : phi->blocks()) {
                inbox.first = std::min(inbox.first, steps.step_of.lookup(from->getTerminator()));
                inbox.last = std::max(inbox.last, steps.step_of.lookup(from->getTerminator()));
            }
            lives.push_back(inbox);
        }
    }
    llvm::stable_sort(lives, [](const Life& a, const Life& b) { return a.first < b.first; });
    return lives;
}

WarpLayout::WarpLayout(llvm::Function& thread, const ThreadSteps& steps) {
    for (const llvm::Instruction& instruction : llvm::instructions(thread)) {
        if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            const auto size = variable->getAllocationSize(thread.getDataLayout());
            if (!size) {
                refuse(thread, variable->getDebugLoc().get(), "a SIMT thread's array needs a constant size",
                       "give it the largest size that it needs");
            }
            const auto bytes = static_cast<std::uint32_t>(llvm::alignTo(size ? *size : 1, variable->getAlign()));
            slots_[variable] = add_slot(bytes);
            stack_bytes = std::max(stack_bytes, bytes);
        }
    }
    // Lanes are at different steps, so only values of one width can share a slot.
    struct Tenancy {
        Slot slot;
        std::uint32_t last;
        std::uint32_t registers;
    };
    std::vector<Tenancy> tenancies;
    for (const Life& life : find_lives(thread, steps)) {
        auto free = llvm::find_if(tenancies, [&](const Tenancy& tenancy) {
            return tenancy.slot.stride == life.stride && tenancy.last < life.first;
        });
        if (free == tenancies.end()) {
            free = tenancies.insert(free, {add_slot(life.stride)});
        }
        *free = {free->slot, life.last, life.registers};
        (life.is_inbox ? inboxes_ : slots_)[life.value] = free->slot;
        std::uint32_t live = 0;
        for (const Tenancy& tenancy : tenancies) {
            live += tenancy.last > life.first ? tenancy.registers : 0;
        }
        live_registers = std::max(live_registers, live);
    }
    frame_bytes = llvm::alignTo(frame_bytes, kSlotAlignment);
}

}  // namespace ascsim::pass
