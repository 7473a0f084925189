// Gives device code its own variables of static storage, and each block its own of those that are __BLOCK_LOCAL__.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {
namespace {

bool is_on_device(const llvm::Use& use) {
    const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    return user != nullptr && user->getFunction()->hasFnAttribute(kDeviceAttribute);
}

// Each use asks the runtime for the current block's copy.
void localise_to_block(llvm::GlobalVariable& variable) {
    llvm::Module& module = *variable.getParent();
    variable.setSection("");
    llvm::convertUsersOfConstantsToInstructions({&variable});
    const std::uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
        if (is_on_device(use)) {
            llvm::Function* function = llvm::cast<llvm::Instruction>(use.getUser())->getFunction();
            llvm::IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
            const llvm::FunctionCallee copy_of = module.getOrInsertFunction("ascsim_block_local", variable.getType(),
                                                                            variable.getType(), builder.getInt64Ty());
            use.set(builder.CreateCall(copy_of, {&variable, builder.getInt64(bytes)}));
        }
    }
}

// The front end refuses the sharing that it sees. It does not see another file's host code, nor that of the host's
// view.
void localise_to_device(llvm::GlobalVariable& variable, const Sites& sites) {
    llvm::convertUsersOfConstantsToInstructions({&variable});
    bool is_users = false;
    for (const llvm::Use& use : variable.uses()) {
        const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
        // A copy would miss its initialiser, or a pointer to it.
        if (user == nullptr || user->getFunction()->getName().starts_with("__cxx_global_var_init")) {
            return;
        }
        is_users = is_users || (is_on_device(use) && sites.author_of(user->getDebugLoc().get()) == Author::User);
    }
    if (is_users) {
        auto* copy =
            new llvm::GlobalVariable(*variable.getParent(), variable.getValueType(), false, variable.getLinkage(),
                                     variable.getInitializer(), variable.getName() + ".device", &variable);
        copy->copyAttributesFrom(&variable);
        variable.replaceUsesWithIf(copy, is_on_device);
    }
}

}  // namespace

void localise_variables(llvm::Module& module) {
    const Sites sites(module);
    const bool has_sides = module.getNamedGlobal(marks::kCpuDebug) == nullptr;
    for (llvm::GlobalVariable& variable : module.globals()) {
        if (variable.getSection() == "ascsim_block_local") {
            localise_to_block(variable);
        } else if (has_sides && variable.hasInitializer() && !variable.isConstant() && !variable.isWeakForLinker() &&
                   !variable.hasPrivateLinkage() && !variable.hasAttribute(marks::kDevice)) {
            localise_to_device(variable, sites);
        }
    }
}

}  // namespace ascsim::pass
