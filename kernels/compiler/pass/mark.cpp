#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/api_calls.h"
#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {
namespace {

void make_device_code(llvm::Function& function) {
    function.addFnAttr(kDeviceAttribute);
    // Every local memory starts at address 0.
    function.addFnAttr(llvm::Attribute::NullPointerIsValid);
}

// A function for both sides stays the host's, and the device gets a copy, unless another file's kernel may call it.
std::vector<llvm::Function*> take_roots(llvm::Module& module) {
    std::vector<llvm::Function*> roots;
    for (llvm::Function& function : module) {
        if (function.hasFnAttribute(marks::kDevice) && !function.isDeclaration() &&
            !(function.hasFnAttribute(marks::kHost) && function.isDiscardableIfUnused())) {
            make_device_code(function);
            roots.push_back(&function);
        }
    }
    return roots;
}

// The device's printf takes half, and says which block printed.
void divert_printf(llvm::CallBase& call) {
    llvm::IRBuilder<> builder(&call);
    for (llvm::Use& argument : call.args()) {
        if (argument->getType()->isHalfTy()) {
            argument.set(builder.CreateFPExt(argument.get(), builder.getDoubleTy()));
        }
    }
    llvm::Module& module = *call.getModule();
    const char* name = module.getNamedGlobal("ascsim_muted") != nullptr ? "ascsim_muted_printf" : "ascsim_printf";
    call.setCalledFunction(module.getOrInsertFunction(name, call.getFunctionType()));
}

class Marker {
public:
    explicit Marker(llvm::Module& module) : sites_(module), api_calls_(module, sites_), pending_(take_roots(module)) {}

    void run() {
        while (!pending_.empty()) {
            llvm::Function* function = pending_.back();
            pending_.pop_back();
            for (llvm::Instruction& instruction : llvm::instructions(function)) {
                visit(instruction);
            }
        }
    }

private:
    void visit(llvm::Instruction& instruction) {
        auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const bool calls = call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call);
        llvm::Function* callee = calls ? call->getCalledFunction() : nullptr;
        if (calls && sites_.author_of(instruction.getDebugLoc().get()) == Author::User &&
            instruction.getDebugLoc().getLine() != 0) {
            mark_site(instruction, callee);
        }
        if (callee == nullptr) {
            return;
        }
        if (callee->getName() == "printf") {
            divert_printf(*call);
        } else if (callee->getName() == "__assert_fail") {
            call->setCalledFunction(
                call->getModule()->getOrInsertFunction("ascsim_assert_fail", call->getFunctionType()));
        } else if (!callee->isDeclaration() && !callee->hasFnAttribute(kDeviceAttribute)) {
            call->setCalledOperand(device_copy(*callee));
        }
    }

    void mark_site(llvm::Instruction& instruction, const llvm::Function* callee) {
        const ApiCalls::Call& call = api_calls_.of(callee);
        const bool in_library = callee != nullptr && sites_.is_high_level(callee->getSubprogram());
        llvm::IRBuilder<> builder(&instruction);
        builder.CreateStore(sites_.site_of(instruction.getDebugLoc().get(), in_library, call.name),
                            sites_.current_site());
        if (call.unlisted) {
            // Without a line, it is not counted as scalar work.
            builder.SetCurrentDebugLocation({});
            builder.CreateCall(instruction.getModule()->getOrInsertFunction("ascsim_check_call", builder.getVoidTy()));
        }
    }

    // The host may call the same function, and the linker may keep another file's copy of it.
    llvm::Function* device_copy(llvm::Function& function) {
        llvm::Function*& copy = copies_[&function];
        if (copy == nullptr) {
            llvm::ValueToValueMapTy values;
            copy = llvm::CloneFunction(&function, values);
            copy->setComdat(nullptr);
            copy->setLinkage(llvm::GlobalValue::InternalLinkage);
            make_device_code(*copy);
            pending_.push_back(copy);
        }
        return copy;
    }

    Sites sites_;
    ApiCalls api_calls_;
    std::vector<llvm::Function*> pending_;
    std::map<llvm::Function*, llvm::Function*> copies_;
};

}  // namespace

void mark_device_code(llvm::Module& module) { Marker(module).run(); }

}  // namespace ascsim::pass
