#include "kernels/compiler/pass/vector_loops.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "models/isa/device_state.h"

namespace ascsim::pass {
namespace {

bool issues_micro_operation(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && callee->isDeclaration() && callee->getName().contains("issue_micro");
}

bool is_index_arithmetic(const llvm::Instruction& instruction) {
    using I = llvm::Instruction;
    return llvm::is_contained<std::initializer_list<unsigned>>(
        {I::Add, I::Sub, I::Mul, I::Shl, I::And, I::Or, I::ICmp, I::GetElementPtr}, instruction.getOpcode());
}

}  // namespace

VectorLoops::VectorLoops(const llvm::LoopInfo& loops) {
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        if (llvm::none_of(loop->blocks(),
                          [](const llvm::BasicBlock* block) { return llvm::any_of(*block, issues_micro_operation); })) {
            continue;
        }
        headers_.push_back(loop->getHeader());
        for (llvm::BasicBlock* block : llvm::predecessors(loop->getHeader())) {
            if (!loop->contains(block)) {
                entries_.push_back(block);
            }
        }
        if (loop->getCanonicalInductionVariable() == nullptr) {
            continue;
        }
        for (const llvm::BasicBlock* block : loop->blocks()) {
            for (const llvm::Instruction& instruction : *block) {
                if (loops.getLoopFor(block) == loop &&
                    (is_index_arithmetic(instruction) || (instruction.isTerminator() && loop->isLoopLatch(block)))) {
                    free_.insert(&instruction);
                }
            }
        }
    }
}

void VectorLoops::mark() const {
    const auto change = [](llvm::Instruction* before, llvm::Instruction::BinaryOps operation, std::uint32_t value) {
        llvm::IRBuilder<> builder(before);
        llvm::Constant* marks = before->getModule()->getOrInsertGlobal("ascsim_loop_marks", builder.getInt32Ty());
        builder.CreateStore(
            builder.CreateBinOp(operation, builder.CreateLoad(builder.getInt32Ty(), marks), builder.getInt32(value)),
            marks);
    };
    for (llvm::BasicBlock* header : headers_) {
        change(&*header->getFirstInsertionPt(), llvm::Instruction::Or, isa::kLoopTurn);
    }
    for (llvm::BasicBlock* entry : entries_) {
        change(entry->getTerminator(), llvm::Instruction::Add, isa::kLoopStart);
    }
}

}  // namespace ascsim::pass
