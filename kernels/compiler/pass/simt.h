// Compiles the code of one SIMT thread into the steps of a warp: see models/isa/simt_program.h.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <optional>
#include <vector>

#include "kernels/compiler/pass/sites.h"
#include "models/isa/simt_program.h"

namespace ascsim::pass {

// The calls of kernels/abi/simt_port.h, and the one that stands for a __ubuf__ array.
constexpr llvm::StringRef kSimtOperate = "ascsim_simt_operate";
constexpr llvm::StringRef kSimtRegister = "ascsim_simt_register";
constexpr llvm::StringRef kSimtArray = "ascsim_simt_array";
// On a function that threads call, but that cannot be inlined. Threads may recurse.
constexpr const char* kSimtCalleeAttribute = "ascsim-simt-callee";

// Before optimisation: inlines everything into each SIMT function, so that a warp's control flow is in one graph.
void flatten_simt_functions(llvm::Module& module);
// After it: replaces each SIMT function by its isa::SimtProgram.
void compile_simt_functions(llvm::Module& module);

inline const llvm::CallInst* as_call_of(const llvm::Value* value, llvm::StringRef name) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    return call != nullptr && call->getCalledFunction() != nullptr && call->getCalledFunction()->getName() == name
               ? call
               : nullptr;
}

inline std::uint64_t constant_argument(const llvm::CallInst& call) {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

struct SharedArray {
    llvm::Constant* key;
    std::uint64_t bytes;
};

// Turns the declarations of __ubuf__ arrays into calls of kSimtArray, with an index into the result.
std::vector<SharedArray> number_shared_arrays(llvm::Function& thread);
// Turns every access that may leave the thread's own memory into calls of kSimtOperate, of at most 8 bytes each.
void lower_accesses(llvm::Function& thread);

// A thread's function, cut into steps.
struct ThreadSteps {
    struct Step {
        std::vector<llvm::Instruction*> code;  // the last is its operation, or its block's terminator
        llvm::Constant* site = nullptr;
        isa::SimtStepFacts facts;
    };

    std::vector<Step> steps;
    llvm::DenseMap<const llvm::Instruction*, std::uint32_t> step_of;

    std::uint32_t first_of(const llvm::BasicBlock* block) const { return step_of.lookup(&block->front()); }
};

ThreadSteps cut_into_steps(llvm::Function& thread, Sites& sites);

// Where in a warp's frame the values lie that outlive their step.
class WarpLayout {
public:
    WarpLayout(llvm::Function& thread, const ThreadSteps& steps);

    struct Slot {
        std::uint32_t offset = 0;
        std::uint32_t stride = 0;  // from lane to lane
    };

    // Whether all lanes have the same value, which a step can compute for itself.
    bool is_uniform(const llvm::Value* value);
    std::optional<Slot> slot_of(const llvm::Value* value) const;
    // Where a block's predecessors leave the value of its phi.
    Slot inbox_of(const llvm::PHINode* phi) const { return inboxes_.lookup(phi); }

    std::uint32_t frame_bytes = sizeof(isa::WarpFrame);
    std::uint32_t live_registers = 0;
    std::uint32_t stack_bytes = 0;

private:
    struct Life {
        const llvm::Instruction* value;
        bool is_inbox;
        std::uint32_t first;  // steps
        std::uint32_t last;
        std::uint32_t stride;
        std::uint32_t registers;
    };

    std::vector<Life> find_lives(llvm::Function& thread, const ThreadSteps& steps);
    Slot add_slot(std::uint32_t stride);

    llvm::DenseMap<const llvm::Value*, bool> uniform_;
    llvm::DenseMap<const llvm::Value*, Slot> slots_;
    llvm::DenseMap<const llvm::Value*, Slot> inboxes_;
};

}  // namespace ascsim::pass
