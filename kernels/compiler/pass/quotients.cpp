#include "kernels/compiler/pass/quotients.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ascsim::pass {
namespace {

// No kernel is likely to store this by itself, so it shows that a place still holds the result.
constexpr std::uint64_t kUndefined = 0x5a3c96e15a3c96e1;

bool may_divide_by_zero(const llvm::Instruction& instruction) {
    return instruction.isIntDivRem() && instruction.getType()->isIntegerTy() &&
           !llvm::isa<llvm::Constant>(instruction.getOperand(1));
}

bool loads_element(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call != nullptr && call->getCalledOperand()->getName() == "ascsim_load_element";
}

// Whether all it does with its operands is to compute a value.
bool only_computes(const llvm::Instruction& instruction) {
    return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst, llvm::SelectInst,
                     llvm::PHINode, llvm::GetElementPtrInst, llvm::FreezeInst, llvm::ExtractValueInst,
                     llvm::InsertValueInst>(instruction) ||
           (llvm::isa<llvm::IntrinsicInst>(instruction) && !instruction.mayReadOrWriteMemory() &&
            !instruction.getType()->isVoidTy());
}

std::pair<const llvm::Value*, std::int64_t> base_and_offset_of(const llvm::Value* pointer,
                                                               const llvm::DataLayout& layout) {
    std::int64_t offset = 0;
    const llvm::Value* base = llvm::GetPointerBaseWithConstantOffset(pointer, offset, layout);
    return {base, offset};
}

// A place that every later load is seen to read: a field of the user's, in the frame or behind an argument.
bool is_followed(const llvm::StoreInst& store, const Sites& sites) {
    const llvm::Value* base = base_and_offset_of(store.getPointerOperand(), store.getDataLayout()).first;
    const auto is_apis = [](const llvm::Type* type) {
        return type->isStructTy() && type->getStructName().contains(".AscendC::");
    };
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(base);
    return store.getValueOperand()->getType()->isIntegerTy() &&
           store.getValueOperand()->getType()->getIntegerBitWidth() <= 64 &&
           sites.author_of(store.getDebugLoc().get()) == Author::User &&
           (llvm::isa<llvm::Argument>(base) || (variable != nullptr && variable->getAllocatedType()->isStructTy() &&
                                                !is_apis(variable->getAllocatedType())));
}

}  // namespace

Quotients::Quotients(llvm::Function& function, Sites& sites) : function_(function), sites_(sites) {
    std::vector<const llvm::Instruction*> pending;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
        for (llvm::Instruction& instruction : *block) {
            order_.push_back(&instruction);
            if (may_divide_by_zero(instruction) || loads_element(instruction)) {
                pending.push_back(&instruction);
            }
        }
    }
    while (!pending.empty()) {
        const llvm::Instruction* value = pending.back();
        pending.pop_back();
        if (!shadows_.try_emplace(value).second) {
            continue;
        }
        for (const llvm::User* user : value->users()) {
            const auto* instruction = llvm::cast<llvm::Instruction>(user);
            if (only_computes(*instruction)) {
                pending.push_back(instruction);
            } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
                       store != nullptr && is_followed(*store, sites)) {
                frame_places_.push_back(base_and_offset_of(store->getPointerOperand(), function.getDataLayout()));
            }
        }
    }
}

bool Quotients::may_read_back(const llvm::LoadInst& load) const {
    return llvm::is_contained(frame_places_, base_and_offset_of(load.getPointerOperand(), function_.getDataLayout()));
}

llvm::Value* Quotients::shadow_of(llvm::Value* value) const {
    llvm::Value* shadow = shadows_.lookup(value);
    return shadow != nullptr ? shadow
                             : llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(value->getContext()));
}

void Quotients::follow() {
    if (shadows_.empty()) {
        return;
    }
    for (llvm::Instruction* instruction : order_) {
        if (shadows_.contains(instruction)) {
            compute_shadow(*instruction);
        }
    }
    for (llvm::Instruction* instruction : order_) {
        if (auto* merge = llvm::dyn_cast<llvm::PHINode>(instruction); merge != nullptr && shadows_.contains(merge)) {
            for (unsigned i = 0; i < merge->getNumIncomingValues(); ++i) {
                llvm::cast<llvm::PHINode>(shadows_[merge])
                    ->addIncoming(shadow_of(merge->getIncomingValue(i)), merge->getIncomingBlock(i));
            }
        }
    }
    for (llvm::Instruction* instruction : order_) {
        if (!only_computes(*instruction) && !llvm::isAssumeLikeIntrinsic(instruction)) {
            check_use(*instruction);
        }
    }
}

void Quotients::compute_shadow(llvm::Instruction& instruction) {
    llvm::IRBuilder<> builder(&instruction);
    if (loads_element(instruction)) {
        builder.SetInsertPoint(instruction.getNextNode());
        shadows_[&instruction] =
            builder.CreateBitOrPointerCast(builder.CreateExtractValue(&instruction, 1), builder.getPtrTy());
        return;
    }
    // The value may now be any number.
    instruction.dropPoisonGeneratingAnnotations();
    if (llvm::isa<llvm::PHINode>(instruction)) {
        shadows_[&instruction] = builder.CreatePHI(builder.getPtrTy(), instruction.getNumOperands());
        return;
    }
    llvm::Value* shadow = llvm::ConstantPointerNull::get(builder.getPtrTy());
    const auto add = [&](llvm::Value* more) {
        if (!llvm::isa<llvm::ConstantPointerNull>(more)) {
            shadow = llvm::isa<llvm::Constant>(shadow)
                         ? more
                         : builder.CreateSelect(builder.CreateIsNull(shadow), more, shadow);
        }
    };
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        choice != nullptr && !choice->getCondition()->getType()->isVectorTy()) {
        add(shadow_of(choice->getCondition()));
        add(builder.CreateSelect(choice->getCondition(), shadow_of(choice->getTrueValue()),
                                 shadow_of(choice->getFalseValue())));
    } else {
        llvm::for_each(instruction.operand_values(), [&](llvm::Value* operand) { add(shadow_of(operand)); });
    }
    if (may_divide_by_zero(instruction)) {
        llvm::Value* divisor = builder.CreateFreeze(instruction.getOperand(1));
        llvm::Value* is_zero = builder.CreateIsNull(divisor);
        instruction.setOperand(1,
                               builder.CreateSelect(is_zero, llvm::ConstantInt::get(divisor->getType(), 1), divisor));
        llvm::Value* site = sites_.site_of(instruction.getDebugLoc().get());
        // Inside a library, it is the user's call.
        site = llvm::isa<llvm::ConstantPointerNull>(site)
                   ? builder.CreateLoad(builder.getPtrTy(), sites_.current_site())
                   : site;
        add(builder.CreateSelect(is_zero, site, llvm::ConstantPointerNull::get(builder.getPtrTy())));
    }
    shadows_[&instruction] = shadow;
}

void Quotients::check_use(llvm::Instruction& user) {
    llvm::Module& module = *function_.getParent();
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&user);
    for (llvm::Use& operand : user.operands()) {
        llvm::Value* shadow = shadows_.lookup(operand.get());
        if (shadow == nullptr) {
            continue;
        }
        llvm::IRBuilder<> builder(&user);
        llvm::Value* is_undefined = builder.CreateIsNotNull(shadow);
        llvm::Type* nothing = builder.getVoidTy();
        if (store != nullptr && operand.getOperandNo() == 0 && is_followed(*store, sites_)) {
            llvm::Type* type = operand->getType();
            operand.set(builder.CreateSelect(is_undefined, builder.CreateTrunc(builder.getInt64(kUndefined), type),
                                             operand.get()));
            builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_undefined, user.getNextNode(), false));
            builder.CreateCall(
                module.getOrInsertFunction("ascsim_keep_quotient", nothing, builder.getPtrTy(), builder.getInt32Ty(),
                                           builder.getPtrTy()),
                {store->getPointerOperand(), builder.getInt32(module.getDataLayout().getTypeStoreSize(type)), shadow});
        } else {
            builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_undefined, &user, false));
            builder.CreateCall(module.getOrInsertFunction("ascsim_use_quotient", nothing, builder.getPtrTy()),
                               {shadow});
        }
    }
}

}  // namespace ascsim::pass
