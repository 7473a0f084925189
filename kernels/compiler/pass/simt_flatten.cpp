// Inlines all that a SIMT function calls.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/simt.h"

namespace ascsim::pass {
namespace {

constexpr std::size_t kMostPollInstructions = 16;

using Functions = llvm::SmallPtrSet<llvm::Function*, 32>;

// Those that `root` calls or names, however indirectly. It is among them only if it recurses.
Functions reached_from(llvm::Function& root) {
    Functions seen;
    for (std::vector<llvm::Function*> pending{&root}; !pending.empty();) {
        llvm::Function* function = pending.back();
        pending.pop_back();
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            for (llvm::Value* operand : instruction.operand_values()) {
                if (auto* next = llvm::dyn_cast<llvm::Function>(operand); next != nullptr && seen.insert(next).second) {
                    pending.push_back(next);
                }
            }
        }
    }
    return seen;
}

void inherit_bound(llvm::Function& thread, const llvm::Function& from) {
    if (from.hasFnAttribute(marks::kThreadBound)) {
        thread.addFnAttr(from.getFnAttribute(marks::kThreadBound));
    }
}

// The C library cannot reach simulated memory, so its second results go through the thread's own.
void return_through_stack(llvm::CallBase& call) {
    static constexpr llvm::StringLiteral kNames[] = {"sincosf", "modff", "frexpf", "remquof"};
    if (!llvm::is_contained(kNames, call.getCalledFunction()->getName()) || !llvm::isa<llvm::CallInst>(call)) {
        return;
    }
    llvm::IRBuilder<> entry(&*call.getFunction()->getEntryBlock().begin());
    llvm::IRBuilder<> after(call.getNextNode());
    after.SetCurrentDebugLocation(call.getDebugLoc());
    for (llvm::Use& argument : call.args()) {
        if (argument->getType()->isPointerTy()) {
            llvm::Value* own = entry.CreateAlloca(entry.getInt32Ty());
            after.CreateStore(after.CreateLoad(after.getInt32Ty(), own), argument.get());
            argument.set(own);
        }
    }
}

// Whether a loop's value can change only if memory does. Collects the instructions that it comes from.
bool is_polled(llvm::Value* value, const llvm::Loop& loop, llvm::SmallPtrSetImpl<llvm::Instruction*>& seen,
               bool carried = false) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr || !loop.contains(instruction)) {
        return true;
    }
    const bool is_phi = llvm::isa<llvm::PHINode>(instruction);
    seen.insert(instruction);
    return !(is_phi && carried) && seen.size() <= kMostPollInstructions &&
           llvm::all_of(instruction->operand_values(),
                        [&](llvm::Value* from) { return is_polled(from, loop, seen, carried || is_phi); });
}

// C++ lets a compiler drop a loop that only waits for plain memory to change. One of the vendor's examples ends only
// so.
void drop_plain_polls(llvm::Function& thread) {
    llvm::DominatorTree dominators(thread);
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : thread.getEntryBlock()) {
        if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            variable != nullptr && llvm::isAllocaPromotable(variable)) {
            variables.push_back(variable);
        }
    }
    llvm::PromoteMemToReg(variables, dominators);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        llvm::BasicBlock* exiting = loop->getExitingBlock();
        auto* branch = exiting != nullptr ? llvm::dyn_cast<llvm::BranchInst>(exiting->getTerminator()) : nullptr;
        const bool writes = llvm::any_of(loop->blocks(), [](const llvm::BasicBlock* block) {
            return llvm::any_of(*block, [](const llvm::Instruction& each) { return each.mayWriteToMemory(); });
        });
        llvm::SmallPtrSet<llvm::Instruction*, 8> seen;
        if (branch == nullptr || writes || !is_polled(branch->getCondition(), *loop, seen)) {
            continue;
        }
        if (llvm::any_of(seen, llvm::IsaPred<llvm::LoadInst>)) {
            llvm::errs() << place_of(thread, branch->getDebugLoc().get())
                         << ": warning: the compiler drops this loop, so it waits for nothing; read the value through "
                            "a volatile pointer\n";
            branch->setCondition(
                llvm::ConstantInt::getBool(thread.getContext(), !loop->contains(branch->getSuccessor(0))));
        }
    }
}

class Flattener {
public:
    explicit Flattener(llvm::Module& module) : sites_(module) {}

    void flatten(llvm::Function& thread) {
        std::vector<llvm::CallBase*> pending;
        for (llvm::Instruction& instruction : llvm::instructions(thread)) {
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
                pending.push_back(call);
            }
        }
        while (!pending.empty()) {
            llvm::CallBase* call = pending.back();
            pending.pop_back();
            llvm::Function* callee = call->getCalledFunction();
            if (callee == nullptr || callee->isDeclaration() || recurses(*callee)) {
                continue;
            }
            inherit_bound(thread, *callee);
            if (llvm::InlineFunctionInfo inlined; llvm::InlineFunction(*call, inlined).isSuccess()) {
                llvm::append_range(pending, inlined.InlinedCallSites);
            }
        }
        tidy(thread);
        drop_plain_polls(thread);
        // The optimiser must not move a warp's operations across branches, nor make a memset of a thread's loop.
        thread.setConvergent();
        thread.addFnAttr("no-builtins");
        thread.addParamAttr(0, llvm::Attribute::NoAlias);
        thread.addParamAttr(0, llvm::Attribute::ReadOnly);
    }

private:
    bool recurses(llvm::Function& function) {
        const auto [entry, added] = recursive_.try_emplace(&function);
        if (added && reached_from(function).contains(&function)) {
            entry->second = true;
            function.addFnAttr(kSimtCalleeAttribute);
        }
        return entry->second;
    }

    // Device code does not throw, and each step knows its own line.
    void tidy(llvm::Function& thread) const {
        for (llvm::BasicBlock& block : thread) {
            if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator())) {
                llvm::changeToCall(invoke);
            }
        }
        llvm::removeUnreachableBlocks(thread);
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(thread))) {
            const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
            auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
            if ((store != nullptr && store->getPointerOperand() == sites_.current_site()) ||
                as_call_of(&instruction, "ascsim_check_call") != nullptr) {
                instruction.eraseFromParent();
            } else if (as_call_of(&instruction, kSimtOperate) != nullptr) {
                call->setConvergent();
                call->setCannotMerge();
            } else if (call != nullptr && call->getCalledFunction() != nullptr) {
                return_through_stack(*call);
            }
        }
    }

    const Sites sites_;
    std::map<llvm::Function*, bool> recursive_;
};

}  // namespace

void flatten_simt_functions(llvm::Module& module) {
    if (llvm::none_of(module, [](const llvm::Function& each) { return each.hasFnAttribute(marks::kSimtThread); })) {
        return;
    }
    Flattener flattener(module);
    for (llvm::Function& function : module) {
        // A pure SIMT kernel has its bound on the host's side of it.
        if (function.hasFnAttribute(marks::kKernel) && function.hasFnAttribute(marks::kThreadBound)) {
            for (llvm::Function* reached : reached_from(function)) {
                if (reached->hasFnAttribute(marks::kSimtThread)) {
                    inherit_bound(*reached, function);
                }
            }
        }
    }
    for (llvm::Function& function : module) {
        if (function.hasFnAttribute(marks::kSimtThread) && !function.isDeclaration()) {
            flattener.flatten(function);
        }
    }
}

}  // namespace ascsim::pass
