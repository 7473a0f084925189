// Fills in the two calls of kernels/abi/compiler_port.h that stand for what only the compiler knows of a kernel.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/sites.h"
#include "models/isa/kernel_work.h"

namespace ascsim::pass {
namespace {

void replace_calls(llvm::Module& module, llvm::StringRef name, llvm::function_ref<void(llvm::CallBase&)> replace) {
    llvm::Function* placeholder = module.getFunction(name);
    if (placeholder == nullptr) {
        return;
    }
    for (llvm::User* user : llvm::make_early_inc_range(placeholder->users())) {
        auto* call = llvm::cast<llvm::CallInst>(user);
        replace(*call);
        call->eraseFromParent();
    }
}

// The front end has marked the kernel's closure, in each compile of it.
unsigned work_of(const llvm::Function& kernel) {
    unsigned work = 0;
    llvm::SmallPtrSet<const llvm::Function*, 32> seen;
    for (std::vector<const llvm::Function*> pending{&kernel}; !pending.empty();) {
        const llvm::Function* function = pending.back();
        pending.pop_back();
        work |= (function->hasFnAttribute(marks::kCubeWork) ? isa::kCubeWork : 0) |
                (function->hasFnAttribute(marks::kVectorWork) ? isa::kVectorWork : 0);
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            for (const llvm::Value* operand : instruction.operand_values()) {
                if (const auto* next = llvm::dyn_cast<llvm::Function>(operand);
                    next != nullptr && seen.insert(next).second) {
                    pending.push_back(next);
                }
            }
        }
    }
    return work;
}

bool holds_pointer(llvm::Type* type) { return type->isPointerTy() || llvm::any_of(type->subtypes(), holds_pointer); }

void admit(llvm::IRBuilder<>& builder, llvm::Type* type, llvm::Value* place) {
    if (type->isPointerTy()) {
        const llvm::FunctionCallee hook =
            builder.GetInsertBlock()->getModule()->getOrInsertFunction("ascsim_admit_pointer", type, type);
        builder.CreateStore(builder.CreateCall(hook, {builder.CreateLoad(type, place)}), place);
    } else if (holds_pointer(type)) {
        const unsigned parts = type->isArrayTy() ? type->getArrayNumElements() : type->getNumContainedTypes();
        for (unsigned i = 0; i < parts; ++i) {
            admit(builder, type->getContainedType(type->isArrayTy() ? 0 : i),
                  builder.CreateConstInBoundsGEP2_32(type, place, 0, i));
        }
    }
}

}  // namespace

void complete_kernel_entries(llvm::Module& module) {
    replace_calls(module, "ascsim_kernel_work", [](llvm::CallBase& call) {
        call.replaceAllUsesWith(llvm::ConstantInt::get(call.getType(), work_of(*call.getFunction())));
    });
    replace_calls(module, "ascsim_admit_arguments", [&](llvm::CallBase& call) {
        auto* closure = llvm::dyn_cast<llvm::AllocaInst>(call.getArgOperand(0));
        if (closure != nullptr && module.getNamedGlobal(marks::kCpuDebug) == nullptr) {
            llvm::IRBuilder<> builder(&call);
            admit(builder, closure->getAllocatedType(), closure);
        }
    });
}

}  // namespace ascsim::pass
