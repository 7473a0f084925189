// Joins the cube cores' compile of a source to the vector cores'. Host code comes from the latter alone.
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {
namespace {

bool is_cube_entry(const llvm::Function& function) {
    return !function.isDeclaration() && function.getName().starts_with("_ZN6ascsim3api11run_on_cube");
}

// Functions and constants may differ between the two, so the cube keeps its own. Variables are shared.
void isolate(llvm::Module& cube) {
    for (const char* name : {"llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"}) {
        if (llvm::GlobalVariable* list = cube.getGlobalVariable(name)) {
            list->eraseFromParent();
        }
    }
    for (llvm::GlobalObject& object : cube.global_objects()) {
        if (object.isDeclarationForLinker() || object.hasAppendingLinkage()) {
            continue;
        }
        const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object);
        object.setComdat(nullptr);
        if (!object.hasLocalLinkage()) {
            object.setLinkage(variable != nullptr && !variable->isConstant() ? llvm::GlobalValue::LinkOnceAnyLinkage
                                                                             : llvm::GlobalValue::InternalLinkage);
        }
    }
    for (llvm::GlobalAlias& alias : cube.aliases()) {
        alias.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
}

}  // namespace

void join_cube_pass(llvm::Module& module) {
    const char* path = std::getenv("ASCSIM_CUBE_BITCODE");
    if (path == nullptr || *path == 0) {
        return;
    }
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> cube = llvm::parseIRFile(path, problem, module.getContext());
    if (!cube) {
        module.getContext().emitError("cannot read the cube cores' code: " + problem.getMessage());
        return;
    }
    isolate(*cube);
    std::vector<std::string> entries;
    for (llvm::Function& function : *cube) {
        if (is_cube_entry(function) && module.getFunction(function.getName()) != nullptr) {
            entries.push_back(function.getName().str());
            function.setName(entries.back() + ".cube");
            function.setLinkage(llvm::GlobalValue::ExternalLinkage);
        }
    }
    if (llvm::Linker::linkModules(module, std::move(cube))) {
        return;  // the linker has reported why
    }
    for (const std::string& name : entries) {
        llvm::Function* entry = module.getFunction(name + ".cube");
        entry->setLinkage(llvm::GlobalValue::InternalLinkage);
        module.getFunction(name)->replaceAllUsesWith(entry);
    }
}

}  // namespace ascsim::pass
