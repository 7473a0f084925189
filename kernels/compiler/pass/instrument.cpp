#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "kernels/compiler/pass/quotients.h"
#include "kernels/compiler/pass/sites.h"
#include "kernels/compiler/pass/vector_loops.h"
#include "models/isa/device_state.h"

namespace ascsim::pass {
namespace {

bool may_be_simulated(const llvm::Value* pointer) {
    llvm::SmallVector<const llvm::Value*, 4> objects;
    llvm::getUnderlyingObjects(pointer, objects);
    return !llvm::all_of(
        objects, [](const llvm::Value* object) { return llvm::isa<llvm::AllocaInst, llvm::GlobalValue>(object); });
}

// The optimiser carries a field from one turn to the next, in place of loading it twice. That is no state of the
// loop's.
bool only_reloads(const llvm::PHINode& phi, const llvm::Loop& loop) {
    return llvm::all_of(phi.incoming_values(), [&](const llvm::Use& value) {
        const auto* load = llvm::dyn_cast<llvm::LoadInst>(value.get());
        return !loop.contains(phi.getIncomingBlock(value)) ||
               (load != nullptr && loop.isLoopInvariant(load->getPointerOperand()->stripInBoundsConstantOffsets()));
    });
}

class Instrumenter {
public:
    Instrumenter(llvm::Function& function, Sites& sites)
        : function_(function),
          sites_(sites),
          layout_(function.getParent()->getDataLayout()),
          quotients_(function, sites) {}

    void run() {
        std::vector<llvm::Instruction*> original;
        for (llvm::Instruction& instruction : llvm::instructions(function_)) {
            original.push_back(&instruction);
        }
        const llvm::DominatorTree dominators(function_);
        const llvm::LoopInfo loops(dominators);
        std::vector<LoopHead> heads;
        for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
            heads.push_back(inspect(*loop));
        }
        const VectorLoops vector_loops(loops);
        for (llvm::BasicBlock& block : function_) {
            count_operations(block, loops.isLoopHeader(&block), vector_loops);
        }
        vector_loops.mark();
        for (const LoopHead& head : heads) {
            watch(head);
        }
        quotients_.follow();
        for (llvm::Instruction* instruction : original) {
            if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(instruction)) {
                clear(*variable);
            } else {
                divert(*instruction);
            }
        }
        // What was inferred of the plain code no longer holds.
        forget_inferences(function_);
        for (llvm::User* user : function_.users()) {
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
                call->removeFnAttr(llvm::Attribute::Memory);
            }
        }
    }

private:
    struct LoopHead {
        llvm::BasicBlock* header;
        llvm::BasicBlock* entry;  // set if the loop only polls
        llvm::Constant* site;
    };

    static void forget_inferences(llvm::Function& function) {
        for (const auto kind : {llvm::Attribute::Memory, llvm::Attribute::NoSync, llvm::Attribute::WillReturn,
                                llvm::Attribute::Speculatable}) {
            function.removeFnAttr(kind);
        }
    }

    Author author_of(const llvm::Instruction& instruction) const {
        return sites_.author_of(instruction.getDebugLoc().get());
    }

    bool is_site_store(const llvm::Instruction& instruction) const {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        return store != nullptr && store->getPointerOperand() == sites_.current_site();
    }

    bool keeps_state(const llvm::Instruction& instruction) const {
        if (author_of(instruction) == Author::BasicApi || is_site_store(instruction) ||
            instruction.isLifetimeStartOrEnd()) {
            return false;
        }
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            const llvm::Function* callee = call->getCalledFunction();
            const llvm::DISubprogram* source = callee != nullptr ? callee->getSubprogram() : nullptr;
            const bool ours =
                callee != nullptr && (callee->getName().contains("ascsim") ||
                                      (source != nullptr && source->getFilename().contains("/basic_api/")));
            return !ours && call->mayWriteToMemory() && !llvm::isa<llvm::NoAliasScopeDeclInst>(call);
        }
        return llvm::isa<llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction);
    }

    // A loop with no variable of its own does the same on every turn until simulated memory changes.
    LoopHead inspect(const llvm::Loop& loop) {
        bool polls =
            llvm::all_of(loop.getHeader()->phis(), [&](const llvm::PHINode& phi) { return only_reloads(phi, loop); });
        for (const llvm::BasicBlock* block : loop.blocks()) {
            polls = polls && llvm::none_of(*block, [&](const llvm::Instruction& instruction) {
                        return keeps_state(instruction);
                    });
        }
        return {loop.getHeader(), polls ? loop.getLoopPredecessor() : nullptr,
                sites_.site_of(loop.getStartLoc().get())};
    }

    // What the instruction adds to AscsimDevice::classes. A division by a constant becomes a multiplication.
    static std::uint64_t class_count(const llvm::Instruction& instruction) {
        const auto one = [](isa::OperationClass kind) {
            return std::uint64_t{1} << (isa::kClassBits * static_cast<unsigned>(kind));
        };
        const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        if ((instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1))) ||
            instruction.getOpcode() == llvm::Instruction::FDiv ||
            (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sqrt)) {
            return one(isa::OperationClass::Divide);
        }
        if (llvm::isa<llvm::FCmpInst, llvm::FPToSIInst, llvm::FPToUIInst, llvm::SIToFPInst, llvm::UIToFPInst>(
                instruction) ||
            (instruction.isBinaryOp() && instruction.getType()->isFloatTy())) {
            return one(isa::OperationClass::Float);
        }
        return llvm::isa<llvm::BranchInst, llvm::SwitchInst>(instruction) ? one(isa::OperationClass::Branch) : 0;
    }

    void count_operations(llvm::BasicBlock& block, bool is_header, const VectorLoops& vector_loops) {
        std::uint64_t count = 0;
        std::uint64_t classes = 0;
        for (const llvm::Instruction& instruction : block) {
            const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
            const auto* offset = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
            const bool is_free =
                llvm::isa<llvm::PHINode, llvm::AllocaInst, llvm::FreezeInst, llvm::ZExtInst, llvm::SExtInst,
                          llvm::TruncInst, llvm::BitCastInst, llvm::IntToPtrInst, llvm::PtrToIntInst>(instruction) ||
                llvm::isAssumeLikeIntrinsic(&instruction) || (branch != nullptr && branch->isUnconditional()) ||
                (offset != nullptr && offset->hasAllConstantIndices()) || is_site_store(instruction) ||
                vector_loops.takes_over(instruction);
            if (!is_free && author_of(instruction) != Author::BasicApi) {
                ++count;
                classes += class_count(instruction);
            }
        }
        count = std::max<std::uint64_t>(count, is_header ? 1 : 0);
        if (count != 0 && block.getFirstInsertionPt() != block.end()) {
            llvm::IRBuilder<> builder(&block, block.getFirstInsertionPt());
            builder.CreateStore(
                builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), sites_.budget()), builder.getInt64(count)),
                sites_.budget());
            if (classes != 0) {
                llvm::Value* before = builder.CreateLoad(builder.getInt64Ty(), sites_.classes());
                builder.CreateStore(builder.CreateAdd(before, builder.getInt64(classes)), sites_.classes());
            }
        }
    }

    static llvm::Value* call(llvm::IRBuilder<>& builder, const char* name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments) {
        llvm::SmallVector<llvm::Type*, 5> types;
        for (const llvm::Value* argument : arguments) {
            types.push_back(argument->getType());
        }
        return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                      name, llvm::FunctionType::get(result, types, false)),
                                  arguments);
    }

    void watch(const LoopHead& head) {
        llvm::Instruction* first = &*head.header->getFirstInsertionPt();
        llvm::IRBuilder<> builder(first);
        if (head.entry != nullptr) {
            call(builder, "ascsim_spin", builder.getVoidTy(), {head.site});
            builder.SetInsertPoint(head.entry->getTerminator());
            call(builder, "ascsim_spin_enter", builder.getVoidTy(), {});
            return;
        }
        llvm::Value* spent =
            builder.CreateICmpSLT(builder.CreateLoad(builder.getInt64Ty(), sites_.budget()), builder.getInt64(0));
        builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(spent, first, false));
        call(builder, "ascsim_yield", builder.getVoidTy(), {head.site});
    }

    // An object of the user's starts as zeros. What the host left on the stack would make runs differ.
    void clear(llvm::AllocaInst& variable) const {
        const auto* type = llvm::dyn_cast<llvm::StructType>(variable.getAllocatedType());
        if (type == nullptr || type->isLiteral() || !variable.isStaticAlloca() ||
            type->getName().contains(".AscendC::") || type->getName().contains(".ascsim::")) {
            return;
        }
        llvm::SmallVector<llvm::Instruction*, 2> births;
        for (llvm::User* user : variable.users()) {
            if (auto* mark = llvm::dyn_cast<llvm::IntrinsicInst>(user);
                mark != nullptr && mark->getIntrinsicID() == llvm::Intrinsic::lifetime_start) {
                births.push_back(mark);
            }
        }
        if (births.empty()) {
            births.push_back(&variable);
        }
        for (llvm::Instruction* birth : births) {
            llvm::IRBuilder<> builder(birth->getNextNode());
            builder.CreateMemSet(&variable, builder.getInt8(0), layout_.getTypeAllocSize(variable.getAllocatedType()),
                                 variable.getAlign());
        }
    }

    // The integer type that holds a value of `type` exactly, if it fits a word.
    llvm::Type* word_for(llvm::Type* type) const {
        const bool simple = type->isIntOrPtrTy() || type->isFloatingPointTy();
        return simple && layout_.getTypeSizeInBits(type) <= 64
                   ? llvm::IntegerType::get(type->getContext(), layout_.getTypeSizeInBits(type))
                   : nullptr;
    }

    llvm::Value* temporary(llvm::Type* type) const {
        return llvm::IRBuilder<>(&*function_.getEntryBlock().begin()).CreateAlloca(type);
    }

    void divert(llvm::Instruction& instruction) {
        llvm::IRBuilder<> builder(&instruction);
        llvm::Type* nothing = builder.getVoidTy();
        llvm::Type* wide = builder.getInt64Ty();
        const auto site = [&] { return sites_.site_of(instruction.getDebugLoc().get()); };
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            load != nullptr && !load->isAtomic() &&
            (may_be_simulated(load->getPointerOperand()) || quotients_.may_read_back(*load))) {
            llvm::Type* type = load->getType();
            const std::uint64_t bytes = layout_.getTypeStoreSize(type);
            if (llvm::Type* word = word_for(type)) {
                llvm::Value* bits = call(builder, "ascsim_load", wide,
                                         {load->getPointerOperand(), builder.getInt32(bytes), site(),
                                          builder.getInt32(load->isVolatile() ? 1 : 0)});
                load->replaceAllUsesWith(builder.CreateBitOrPointerCast(builder.CreateTrunc(bits, word), type));
            } else {
                llvm::Value* copy = temporary(type);
                call(builder, "ascsim_copy", nothing,
                     {copy, load->getPointerOperand(), builder.getInt64(bytes), site()});
                load->replaceAllUsesWith(builder.CreateLoad(type, copy));
            }
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
                   store != nullptr && !store->isAtomic() && may_be_simulated(store->getPointerOperand())) {
            llvm::Value* value = store->getValueOperand();
            const std::uint64_t bytes = layout_.getTypeStoreSize(value->getType());
            if (llvm::Type* word = word_for(value->getType())) {
                call(builder, "ascsim_store", nothing,
                     {store->getPointerOperand(), builder.CreateZExt(builder.CreateBitOrPointerCast(value, word), wide),
                      builder.getInt32(bytes), site(), builder.getInt32(store->isVolatile() ? 1 : 0)});
            } else {
                llvm::Value* copy = temporary(value->getType());
                builder.CreateStore(value, copy);
                call(builder, "ascsim_copy", nothing,
                     {store->getPointerOperand(), copy, builder.getInt64(bytes), site()});
            }
        } else if (auto* move = llvm::dyn_cast<llvm::MemTransferInst>(&instruction);
                   move != nullptr &&
                   (may_be_simulated(move->getRawDest()) || may_be_simulated(move->getRawSource()))) {
            call(
                builder, "ascsim_copy", nothing,
                {move->getRawDest(), move->getRawSource(), builder.CreateZExtOrTrunc(move->getLength(), wide), site()});
        } else if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction);
                   fill != nullptr && may_be_simulated(fill->getRawDest())) {
            call(builder, "ascsim_fill", nothing,
                 {fill->getRawDest(), builder.CreateZExt(fill->getValue(), builder.getInt32Ty()),
                  builder.CreateZExtOrTrunc(fill->getLength(), wide), site()});
        } else {
            return;
        }
        instruction.eraseFromParent();
    }

    llvm::Function& function_;
    Sites& sites_;
    const llvm::DataLayout& layout_;
    Quotients quotients_;
};

}  // namespace

void instrument_device_code(llvm::Module& module) {
    Sites sites(module);
    for (llvm::Function& function : module) {
        if (function.hasFnAttribute(kDeviceAttribute) && !function.isDeclaration()) {
            Instrumenter(function, sites).run();
        }
    }
}

}  // namespace ascsim::pass
