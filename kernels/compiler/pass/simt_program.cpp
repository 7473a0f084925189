// Writes each step of a SIMT thread as a loop over lanes, and the table of them all.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/simt.h"

namespace ascsim::pass {
namespace {

using isa::SimtUniforms;
using isa::WarpFrame;
using Slot = WarpLayout::Slot;

class StepWriter {
public:
    StepWriter(const llvm::Function& thread, llvm::Function& function, const ThreadSteps& steps, WarpLayout& layout,
               Sites& sites)
        : steps_(steps),
          layout_(layout),
          sites_(sites),
          frame_(function.getArg(0)),
          uniforms_(function.getArg(1)),
          once_(llvm::BasicBlock::Create(function.getContext(), "", &function)),
          each_(llvm::BasicBlock::Create(function.getContext(), "", &function)),
          lane_(each_.CreatePHI(each_.getInt64Ty(), 2)) {
        values_[thread.getArg(0)] = read_uniform(once_.getPtrTy(), offsetof(SimtUniforms, arguments));
    }

    // Returns whether the step has any effect.
    bool write(const ThreadSteps::Step& step) {
        for (llvm::Instruction* instruction : step.code) {
            if (instruction->isTerminator()) {
                leave(*instruction);
            } else if (const llvm::CallInst* call = as_call_of(instruction, kSimtOperate)) {
                pass_operands(*call, step.facts.operation);
            } else if (!llvm::isa<llvm::AllocaInst>(instruction) && !layout_.is_uniform(instruction) &&
                       as_call_of(instruction, kSimtRegister) == nullptr) {
                compute(*instruction);
            }
        }
        const bool has_effect = llvm::any_of(*each_.GetInsertBlock(), [](const llvm::Instruction& instruction) {
            return instruction.mayHaveSideEffects();
        });
        close_loop();
        return has_effect;
    }

private:
    llvm::Value* read_uniform(llvm::Type* type, std::size_t offset) {
        return once_.CreateLoad(type, once_.CreateConstInBoundsGEP1_64(once_.getInt8Ty(), uniforms_, offset));
    }

    llvm::Value* place_of(Slot slot) {
        return each_.CreateInBoundsGEP(llvm::ArrayType::get(each_.getInt8Ty(), slot.stride),
                                       once_.CreateConstInBoundsGEP1_64(once_.getInt8Ty(), frame_, slot.offset), lane_);
    }

    void store(llvm::Value* value, Slot slot) { each_.CreateStore(value, place_of(slot)); }

    // What held where the instruction stood need not hold for each lane that computes it here.
    llvm::Value* copy_of(const llvm::Instruction& instruction, llvm::IRBuilder<>& builder) {
        llvm::Instruction* copy = instruction.clone();
        for (llvm::Use& operand : copy->operands()) {
            operand.set(value_of(operand.get()));
        }
        copy->dropUnknownNonDebugMetadata();
        copy->dropPoisonGeneratingAnnotations();
        copy->setDebugLoc({});
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(copy)) {
            call->setTailCall(false);
        }
        return builder.Insert(copy);
    }

    llvm::Value* fetch(const llvm::Instruction& value) {
        if (const llvm::CallInst* call = as_call_of(&value, kSimtRegister)) {
            const auto index = static_cast<std::uint32_t>(constant_argument(*call));
            const std::uint32_t row = offsetof(WarpFrame, registers) + index * sizeof(WarpFrame::registers[0]);
            return index < isa::kThreadRegisters
                       ? each_.CreateLoad(value.getType(), place_of({row, 4}))
                       : read_uniform(value.getType(), offsetof(SimtUniforms, registers) + std::size_t{4} * index);
        }
        if (const llvm::CallInst* call = as_call_of(&value, kSimtArray)) {
            llvm::Value* arrays = read_uniform(once_.getPtrTy(), offsetof(SimtUniforms, arrays));
            return once_.CreateLoad(value.getType(),
                                    once_.CreateConstGEP1_64(value.getType(), arrays, constant_argument(*call)));
        }
        if (layout_.is_uniform(&value)) {
            return copy_of(value, once_);
        }
        llvm::Value* place = place_of(layout_.slot_of(&value).value_or(Slot{}));
        return llvm::isa<llvm::AllocaInst>(value) ? place : each_.CreateLoad(value.getType(), place);
    }

    llvm::Value* value_of(llvm::Value* value) {
        if (llvm::Value* known = values_.lookup(value)) {
            return known;
        }
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
        llvm::Value* fetched = instruction != nullptr ? fetch(*instruction) : value;
        return values_[value] = fetched;
    }

    void compute(llvm::Instruction& instruction) {
        if (instruction.use_empty() && !instruction.mayHaveSideEffects()) {
            return;
        }
        if (llvm::isa<llvm::CallInst>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction)) {
            // The callee may ask who is calling, and from where.
            each_.CreateStore(each_.CreateTrunc(lane_, each_.getInt32Ty()),
                              once_.CreateConstInBoundsGEP1_64(once_.getInt8Ty(), frame_, offsetof(WarpFrame, lane)));
            if (llvm::Constant* site = sites_.site_of(instruction.getDebugLoc().get()); !site->isNullValue()) {
                each_.CreateStore(site, sites_.current_site());
            }
        }
        const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
        llvm::Value* value = phi != nullptr ? each_.CreateLoad(phi->getType(), place_of(layout_.inbox_of(phi)))
                                            : copy_of(instruction, each_);
        values_[&instruction] = value;
        if (const std::optional<Slot> slot = layout_.slot_of(&instruction)) {
            store(value, *slot);
        }
    }

    void pass_operands(const llvm::CallInst& call, isa::SimtOperation operation) {
        const bool needs_third =
            operation.function == isa::SimtFunction::CompareAndSwap || operation.function == isa::SimtFunction::Pick;
        const unsigned count = operation.code == isa::SimtCode::Load ? 1 : needs_third ? 3 : 2;
        for (unsigned i = 0; i < count; ++i) {
            const std::uint32_t row = offsetof(WarpFrame, operands) + i * sizeof(WarpFrame::operands[0]);
            store(each_.CreateFreeze(value_of(call.getArgOperand(1 + i))), {row, 8});
        }
    }

    llvm::Value* choose(llvm::Value* condition, const llvm::BasicBlock* block, llvm::Value* otherwise) {
        return each_.CreateSelect(each_.CreateFreeze(condition), each_.getInt32(steps_.first_of(block)), otherwise);
    }

    void leave(llvm::Instruction& end) {
        llvm::SmallPtrSet<const llvm::BasicBlock*, 4> served;
        for (llvm::BasicBlock* successor : llvm::successors(&end)) {
            if (!served.insert(successor).second) {
                continue;
            }
            for (const llvm::PHINode& phi : successor->phis()) {
                if (!phi.use_empty()) {
                    store(value_of(phi.getIncomingValueForBlock(end.getParent())), layout_.inbox_of(&phi));
                }
            }
        }
        if (end.getNumSuccessors() < 2) {
            return;
        }
        llvm::Value* condition = value_of(end.getOperand(0));
        llvm::Value* target = nullptr;
        if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&end)) {
            target = each_.getInt32(steps_.first_of(choice->getDefaultDest()));
            for (const auto& option : choice->cases()) {
                target =
                    choose(each_.CreateICmpEQ(condition, option.getCaseValue()), option.getCaseSuccessor(), target);
            }
        } else {
            target = choose(condition, end.getSuccessor(0), each_.getInt32(steps_.first_of(end.getSuccessor(1))));
        }
        store(target, {offsetof(WarpFrame, targets), 4});
    }

    void close_loop() {
        llvm::BasicBlock* body = each_.GetInsertBlock();
        llvm::Function* function = body->getParent();
        llvm::LLVMContext& context = function->getContext();
        llvm::BasicBlock* exit = llvm::BasicBlock::Create(context, "", function);
        llvm::ReturnInst::Create(context, exit);
        once_.CreateBr(body);
        llvm::Value* next = each_.CreateAdd(lane_, each_.getInt64(1), "", true, true);
        lane_->addIncoming(function->getArg(2), once_.GetInsertBlock());
        lane_->addIncoming(next, body);
        // With 32 lanes at most, unrolling only costs compile time.
        llvm::Metadata* hints[] = {
            nullptr, llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable")),
            llvm::MDNode::get(context, {llvm::MDString::get(context, "llvm.loop.interleave.count"),
                                        llvm::ConstantAsMetadata::get(each_.getInt32(1))})};
        llvm::MDNode* loop = llvm::MDNode::getDistinct(context, hints);
        loop->replaceOperandWith(0, loop);
        each_.CreateCondBr(each_.CreateICmpEQ(next, function->getArg(3)), exit, body)
            ->setMetadata(llvm::LLVMContext::MD_loop, loop);
    }

    const ThreadSteps& steps_;
    WarpLayout& layout_;
    Sites& sites_;
    llvm::Value* frame_;
    llvm::Value* uniforms_;
    llvm::IRBuilder<> once_;
    llvm::IRBuilder<> each_;
    llvm::PHINode* lane_;
    llvm::DenseMap<const llvm::Value*, llvm::Value*> values_;
};

llvm::Constant* write_step(llvm::Function& thread, const ThreadSteps& steps, const ThreadSteps::Step& step,
                           WarpLayout& layout, Sites& sites) {
    llvm::IRBuilder<> types(thread.getContext());
    auto* function = llvm::Function::Create(
        llvm::FunctionType::get(types.getVoidTy(),
                                {types.getPtrTy(), types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty()}, false),
        llvm::GlobalValue::InternalLinkage, "ascsim.step", thread.getParent());
    function->setUWTableKind(llvm::UWTableKind::Default);
    function->addFnAttr(llvm::Attribute::NullPointerIsValid);
    for (const char* name : {"target-cpu", "target-features", "tune-cpu"}) {
        if (thread.hasFnAttribute(name)) {
            function->addFnAttr(thread.getFnAttribute(name));
        }
    }
    llvm::Constant* run = function;
    if (!StepWriter(thread, *function, steps, layout, sites).write(step)) {
        function->eraseFromParent();
        run = llvm::ConstantPointerNull::get(types.getPtrTy());
    }
    isa::SimtStepFacts facts = step.facts;
    facts.result = layout.slot_of(step.code.back()).value_or(Slot{}).offset;
    static_assert(std::has_unique_object_representations_v<isa::SimtStepFacts>);
    return llvm::ConstantStruct::getAnon(
        {run, step.site,
         llvm::ConstantDataArray::get(thread.getContext(),
                                      llvm::ArrayRef(reinterpret_cast<const std::uint8_t*>(&facts), sizeof facts))});
}

llvm::Constant* define(llvm::Module& module, const std::vector<llvm::Constant*>& fields) {
    llvm::Constant* value = llvm::ConstantStruct::getAnon(module.getContext(), fields);
    return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value,
                                    "ascsim.simt");
}

// A debug build has not done this yet, and the operations' codes must be constants.
void promote_variables(llvm::Function& thread) {
    llvm::removeUnreachableBlocks(thread);
    for (std::vector<llvm::AllocaInst*> variables{nullptr}; !variables.empty();) {
        variables.clear();
        for (llvm::Instruction& instruction : thread.getEntryBlock()) {
            if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
                variable != nullptr && llvm::isAllocaPromotable(variable)) {
                variables.push_back(variable);
            }
        }
        llvm::DominatorTree dominators(thread);
        llvm::PromoteMemToReg(variables, dominators);
    }
}

std::uint32_t thread_bound(const llvm::Function& thread) {
    const std::uint64_t bound = thread.getFnAttributeAsParsedInteger(marks::kThreadBound, isa::kDefaultThreadBound);
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(bound, UINT32_MAX));
}

llvm::Constant* compile(llvm::Function& thread, Sites& sites) {
    llvm::Module& module = *thread.getParent();
    llvm::IRBuilder<> numbers(thread.getContext());
    promote_variables(thread);
    std::vector<llvm::Constant*> arrays;
    for (const SharedArray& array : number_shared_arrays(thread)) {
        arrays.push_back(llvm::ConstantStruct::getAnon({array.key, numbers.getInt64(array.bytes)}));
    }
    lower_accesses(thread);
    const ThreadSteps steps = cut_into_steps(thread, sites);
    WarpLayout layout(thread, steps);
    std::vector<llvm::Constant*> table;
    table.reserve(steps.steps.size());
    for (const ThreadSteps::Step& step : steps.steps) {
        table.push_back(write_step(thread, steps, step, layout, sites));
    }
    return define(module, {define(module, table), define(module, arrays), numbers.getInt32(table.size()),
                           numbers.getInt32(arrays.size()), numbers.getInt32(layout.frame_bytes),
                           numbers.getInt32(thread_bound(thread)), numbers.getInt32(layout.live_registers),
                           numbers.getInt32(layout.stack_bytes)});
}

}  // namespace

void compile_simt_functions(llvm::Module& module) {
    std::vector<llvm::Function*> threads;
    for (llvm::Function& function : module) {
        if (function.hasFnAttribute(marks::kSimtThread) && !function.isDeclaration()) {
            threads.push_back(&function);
        }
    }
    if (threads.empty()) {
        return;
    }
    Sites sites(module);
    for (llvm::Function* thread : threads) {
        thread->replaceAllUsesWith(compile(*thread, sites));
        thread->eraseFromParent();
    }
}

}  // namespace ascsim::pass
