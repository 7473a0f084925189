// Orders a SIMT thread's blocks, cuts them into steps, and finds what the model needs to know of each.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "kernels/compiler/pass/quotients.h"
#include "kernels/compiler/pass/simt.h"

namespace ascsim::pass {
namespace {

using isa::SimtCode;
using isa::SimtOperation;
using isa::SimtStepFacts;
using Instructions = llvm::SmallPtrSet<const llvm::Value*, 32>;

SimtOperation operation_of(const llvm::Value* value) {
    const llvm::CallInst* call = as_call_of(value, kSimtOperate);
    return call != nullptr ? SimtOperation::unpack(constant_argument(*call)) : SimtOperation{};
}

bool only_renames(const llvm::Value* value) {
    return llvm::isa<llvm::ZExtInst, llvm::TruncInst, llvm::BitCastInst, llvm::IntToPtrInst, llvm::PtrToIntInst,
                     llvm::FreezeInst>(value);
}

const llvm::Value* original_of(const llvm::Value* value) {
    while (only_renames(value)) {
        value = llvm::cast<llvm::Instruction>(value)->getOperand(0);
    }
    return value;
}

// Lanes that go round a loop by different ways meet at its one latch first.
void join_latches(llvm::Function& thread) {
    const llvm::DominatorTree dominators(thread);
    const llvm::LoopInfo loops(dominators);
    std::vector<std::pair<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*, 4>>> all;
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        loop->getLoopLatches(all.emplace_back(loop->getHeader(), llvm::SmallVector<llvm::BasicBlock*, 4>{}).second);
    }
    for (auto& [header, latches] : all) {
        if (latches.size() > 1) {
            llvm::SplitBlockPredecessors(header, latches, ".latch");
        }
    }
}

void count_call(const llvm::CallInst& call, SimtStepFacts& facts) {
    static constexpr llvm::StringLiteral kSimple[] = {"fabs", "floor", "ceil",      "trunc", "rint", "round",
                                                      "fma",  "fmin",  "nearbyint", "fmax",  "fdim", "copysign"};
    static constexpr llvm::StringLiteral kSpecial[] = {"exp", "exp2", "log", "log2", "sqrt", "rsqrt"};
    const llvm::Function* callee = call.getCalledFunction();
    llvm::StringRef name = callee != nullptr ? callee->getName() : "";
    if (name == kSimtArray || name == kSimtRegister) {
        return;
    }
    const bool is_intrinsic = name.consume_front("llvm.");
    // The functions of mathematics are those with C's names that take or give a float.
    const auto is_float = [](const llvm::Value* value) { return value->getType()->isFloatTy(); };
    const bool is_math = !is_intrinsic && !name.starts_with("_Z") && llvm::any_of(call.args(), is_float);
    name = is_intrinsic ? name.split('.').first : name.drop_back(name.ends_with("f") ? 1 : 0);
    ++(llvm::is_contained(kSpecial, name)              ? facts.specials
       : is_math && !llvm::is_contained(kSimple, name) ? facts.library_calls
                                                       : facts.operations);
}

// Registers have 32 bits, so wider arithmetic takes two operations.
void count_work(const llvm::Instruction& instruction, SimtStepFacts& facts) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    const auto* offset = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (only_renames(&instruction) ||
        llvm::isa<llvm::PHINode, llvm::AllocaInst, llvm::SExtInst, llvm::ExtractValueInst, llvm::InsertValueInst,
                  llvm::ExtractElementInst, llvm::InsertElementInst>(instruction) ||
        (branch != nullptr && branch->isUnconditional()) || (offset != nullptr && offset->hasAllConstantIndices()) ||
        (load != nullptr && llvm::isa<llvm::Argument>(llvm::getUnderlyingObject(load->getPointerOperand())))) {
        return;
    }
    const std::uint32_t words = instruction.getType()->isIntegerTy(64) ? 2 : 1;
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        count_call(*call, facts);
    } else if (instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1))) {
        facts.divisions += words * words;
    } else if (instruction.getOpcode() == llvm::Instruction::FDiv) {
        ++facts.specials;
    } else {
        // Division by a constant is a multiplication and two shifts.
        facts.operations += words * (instruction.isIntDivRem() ? 3 : 1);
    }
}

class Cutter {
public:
    Cutter(llvm::Function& thread, Sites& sites, Instructions own_work)
        : sites_(sites), own_work_(std::move(own_work)), dominators_(thread), loops_(dominators_) {
        const llvm::ReversePostOrderTraversal<llvm::Function*> order(&thread);
        blocks_.assign(order.begin(), order.end());
    }

    ThreadSteps run() {
        place(nullptr);
        for (ThreadSteps::Step& step : result_.steps) {
            describe(step);
        }
        for (const llvm::Loop* loop : loops_.getLoopsInPreorder()) {
            mark_polling(*loop);
        }
        mark_first_guesses();
        return std::move(result_);
    }

private:
    // In reverse post-order, but with each loop's blocks together.
    void place(const llvm::Loop* outer) {
        for (llvm::BasicBlock* block : blocks_) {
            const llvm::Loop* loop = loops_.getLoopFor(block);
            if (loop == outer) {
                cut(*block);
            } else if (loop != nullptr && loop->getParentLoop() == outer && loop->getHeader() == block) {
                place(loop);
            }
        }
    }

    void cut(llvm::BasicBlock& block) {
        bool opens = true;
        for (llvm::Instruction& instruction : block) {
            if (opens) {
                result_.steps.emplace_back();
            }
            result_.steps.back().code.push_back(&instruction);
            result_.step_of[&instruction] = static_cast<std::uint32_t>(result_.steps.size() - 1);
            // The optimiser gives no line to what it has merged. The line before stands in.
            if (const llvm::DILocation* line = instruction.getDebugLoc().get(); sites_.users_location(line)) {
                last_line_ = line;
            }
            opens = as_call_of(&instruction, kSimtOperate) != nullptr;
            if (opens || instruction.isTerminator()) {
                result_.steps.back().site = sites_.site_of(last_line_);
            }
        }
    }

    SimtStepFacts& facts_of(const llvm::Value* instruction) {
        return result_.steps[result_.step_of.lookup(llvm::cast<llvm::Instruction>(instruction))].facts;
    }

    // Follows only what is sure to matter: a mask or a choice may drop the value.
    void trace(const llvm::Value* value, const llvm::BasicBlock* merge, bool carried, Instructions& seen,
               isa::SimtSources& sources) {
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
        if (instruction == nullptr || sources.count == isa::SimtSources::kCapacity || !seen.insert(value).second) {
            return;
        }
        if (const SimtCode code = operation_of(value).code; code != SimtCode::None) {
            // A lane may have come to the merge by another way, and dropped a value from before the ways parted.
            if (code != SimtCode::Ballot && code != SimtCode::Barrier &&
                (merge == nullptr || !dominators_.properlyDominates(instruction->getParent(), merge))) {
                sources.steps[sources.count++] = result_.step_of.lookup(instruction);
                facts_of(value).flags |= carried ? SimtStepFacts::kAccumulates : 0;
            }
            return;
        }
        const unsigned opcode = instruction->getOpcode();
        if (llvm::isa<llvm::PHINode>(instruction)) {
            const bool is_header = loops_.isLoopHeader(instruction->getParent());
            carried = carried || is_header;
            merge = is_header || instruction->getNumOperands() == 1 ? merge : instruction->getParent();
        } else if (opcode == llvm::Instruction::And || opcode == llvm::Instruction::Or ||
                   opcode == llvm::Instruction::LShr || opcode == llvm::Instruction::AShr ||
                   !llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst,
                              llvm::GetElementPtrInst, llvm::FreezeInst, llvm::CallInst>(instruction)) {
            return;
        }
        for (const llvm::Value* operand : instruction->operand_values()) {
            trace(operand, merge, carried, seen, sources);
        }
    }

    void trace(const llvm::Value* value, isa::SimtSources& sources) {
        Instructions seen;
        trace(value, nullptr, false, seen, sources);
    }

    static bool needs_result(const llvm::Instruction* instruction) {
        return !only_renames(instruction) && llvm::any_of(instruction->operand_values(), [](const llvm::Value* value) {
            return operation_of(original_of(value)).code != SimtCode::None;
        });
    }

    void describe_operation(const llvm::CallInst& call, SimtStepFacts& facts) {
        facts.operation = operation_of(&call);
        facts.operation.flags |= call.use_empty() ? SimtOperation::kUnused : 0;
        facts.next = result_.step_of.lookup(&call) + 1;
        trace(call.getArgOperand(2), facts.value);
        facts.flags |= operation_of(original_of(call.getArgOperand(2))).code == SimtCode::Load ? facts.kMoves : 0;
        const llvm::Value* address = original_of(call.getArgOperand(1));
        if (facts.operation.is_access()) {
            trace(address, facts.decision);
        }
        if (address->getType()->isPointerTy()) {
            address = original_of(llvm::getUnderlyingObject(address, 0));
        }
        if (const llvm::CallInst* array = as_call_of(address, kSimtArray)) {
            facts.array = static_cast<std::uint16_t>(1 + constant_argument(*array));
        }
    }

    void describe(ThreadSteps::Step& step) {
        SimtStepFacts& facts = step.facts;
        for (const llvm::Instruction* instruction : step.code) {
            if (own_work_.contains(instruction)) {
                count_work(*instruction, facts);
            }
            facts.flags |= needs_result(instruction) ? SimtStepFacts::kAwaitsResults : 0;
        }
        const llvm::Instruction* last = step.code.back();
        if (const llvm::CallInst* call = as_call_of(last, kSimtOperate)) {
            describe_operation(*call, facts);
        } else if (last->getNumSuccessors() > 1) {
            facts.next = isa::kBranch;
            trace(last->getOperand(0), facts.decision);
        } else if (last->getNumSuccessors() == 1) {
            facts.next = result_.first_of(last->getSuccessor(0));
        }
    }

    static bool keeps_state(const llvm::Instruction& instruction) {
        const SimtCode code = operation_of(&instruction).code;
        return code != SimtCode::None ? code == SimtCode::Store || code == SimtCode::Barrier
                                      : instruction.mayWriteToMemory();
    }

    // A loop with no variable of its own does the same on every turn until memory changes.
    void mark_polling(const llvm::Loop& loop) {
        const auto reloads = [&](const llvm::PHINode& phi) {
            return operation_of(original_of(phi.getIncomingValueForBlock(loop.getLoopLatch()))).is_access();
        };
        const auto is_fixed = [&](const llvm::Instruction& instruction) {
            return !keeps_state(instruction) && (!operation_of(&instruction).is_access() ||
                                                 loop.isLoopInvariant(original_of(instruction.getOperand(1))));
        };
        if (loop.getLoopLatch() == nullptr || !llvm::all_of(loop.getHeader()->phis(), reloads) ||
            !llvm::all_of(loop.blocks(), [&](const auto* block) { return llvm::all_of(*block, is_fixed); })) {
            return;
        }
        facts_of(loop.getLoopLatch()->getTerminator()).flags |= SimtStepFacts::kPolls;
        for (const llvm::BasicBlock* block : loop.blocks()) {
            for (const llvm::Instruction& instruction : *block) {
                if (operation_of(&instruction).code == SimtCode::Load) {
                    coherent_places_.insert(original_of(instruction.getOperand(1)));
                }
            }
        }
    }

    // A load of a place that is polled, or that a compare-and-swap then tests, is only a first guess.
    void mark_first_guesses() {
        for (const ThreadSteps::Step& step : result_.steps) {
            if (step.facts.operation.function == isa::SimtFunction::CompareAndSwap) {
                coherent_places_.insert(original_of(step.code.back()->getOperand(1)));
            }
        }
        for (ThreadSteps::Step& step : result_.steps) {
            if (step.facts.operation.code == SimtCode::Load &&
                coherent_places_.contains(original_of(step.code.back()->getOperand(1)))) {
                step.facts.operation.flags |= SimtOperation::kCoherent;
            }
        }
    }

    Sites& sites_;
    const Instructions own_work_;
    const llvm::DominatorTree dominators_;
    const llvm::LoopInfo loops_;
    std::vector<llvm::BasicBlock*> blocks_;
    const llvm::DILocation* last_line_ = nullptr;
    Instructions coherent_places_;
    ThreadSteps result_;
};

}  // namespace

ThreadSteps cut_into_steps(llvm::Function& thread, Sites& sites) {
    Instructions own_work;
    for (const llvm::Instruction& instruction : llvm::instructions(thread)) {
        own_work.insert(&instruction);
    }
    Quotients(thread, sites).follow();
    join_latches(thread);
    return Cutter(thread, sites, std::move(own_work)).run();
}

}  // namespace ascsim::pass
