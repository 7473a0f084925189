// __BLOCK_LOCAL__: in device code, each use of such a variable asks the runtime for the current block's copy.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {

void localise_block_variables(llvm::Module& module) {
    for (llvm::GlobalVariable& variable : module.globals()) {
        if (variable.getSection() != "ascsim_block_local") {
            continue;
        }
        variable.setSection("");
        llvm::convertUsersOfConstantsToInstructions({&variable});
        const std::uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
        for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
            auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
            if (user == nullptr || !user->getFunction()->hasFnAttribute(kDeviceAttribute)) {
                continue;
            }
            llvm::IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
            const llvm::FunctionCallee copy_of = module.getOrInsertFunction("ascsim_block_local", variable.getType(),
                                                                            variable.getType(), builder.getInt64Ty());
            use.set(builder.CreateCall(copy_of, {&variable, builder.getInt64(bytes)}));
        }
    }
}

}  // namespace ascsim::pass
