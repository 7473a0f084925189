// Works around a fault of clang 19. Where a template passes its own static constant as a template argument, as in
// Cast<float, half, kTrait>, clang may take the variable of the template in place of that of the instance, and then
// crashes when it generates code for it.
#include "kernels/compiler/frontend/program.h"

namespace ascsim::frontend {

void rebind_local_constants(const Program& program, const std::vector<const clang::FunctionDecl*>& functions) {
    llvm::DenseMap<clang::SourceLocation, clang::VarDecl*> instances;
    std::vector<clang::DeclRefExpr*> strays;
    const auto enters = [&](const clang::FunctionDecl& callee) {
        return program.origin_of(callee) != Origin::StandardLibrary;
    };
    walk(program, functions, enters, [&](const Step& step) {
        if (auto* statement = llvm::dyn_cast<clang::DeclStmt>(&step.code)) {
            for (clang::Decl* declaration : statement->decls()) {
                if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
                    variable != nullptr && variable->isStaticLocal()) {
                    instances.try_emplace(variable->getLocation(), variable);
                }
            }
        } else if (auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&step.code);
                   name != nullptr && llvm::isa<clang::VarDecl>(name->getDecl()) && name->getDecl()->isTemplated()) {
            strays.push_back(name);
        }
    });
    // The constant depends on no parameter of the template, or clang would have waited, so any instance will do.
    for (clang::DeclRefExpr* name : strays) {
        if (clang::VarDecl* variable = instances.lookup(name->getDecl()->getLocation())) {
            name->setDecl(variable);
        }
    }
}

}  // namespace ascsim::frontend
