// The device pass, as a clang plug-in. Host code is left alone.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include "kernels/compiler/pass/simt.h"
#include "kernels/compiler/pass/sites.h"

namespace {

template <void (*kStep)(llvm::Module&)>
struct Step : llvm::PassInfoMixin<Step<kStep>> {
    llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
        kStep(module);
        return llvm::PreservedAnalyses::none();
    }
    static bool isRequired() { return true; }
};

void add_steps(llvm::PassBuilder& builder) {
    builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(Step<ascsim::pass::join_views>());
        passes.addPass(Step<ascsim::pass::complete_kernel_entries>());
        passes.addPass(Step<ascsim::pass::mark_device_code>());
        passes.addPass(Step<ascsim::pass::localise_variables>());
        passes.addPass(Step<ascsim::pass::flatten_simt_functions>());
    });
    builder.registerOptimizerEarlyEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(Step<ascsim::pass::compile_simt_functions>());
        passes.addPass(Step<ascsim::pass::check_stack_limits>());
        passes.addPass(Step<ascsim::pass::instrument_device_code>());
    });
}

}  // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "ascsim", "1", add_steps};
}
