// Runs the front end's parts. clang shows it each declaration before it generates code for that.
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include "kernels/compiler/frontend/program.h"
#include "kernels/compiler/marks.h"

namespace ascsim::frontend {
namespace {

class Consumer : public clang::ASTConsumer {
public:
    explicit Consumer(bool device_only) : device_only_(device_only) {}

    void Initialize(clang::ASTContext& context) override { program_.emplace(context); }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        llvm::for_each(group, [&](clang::Decl* declaration) { collect(*declaration); });
        return true;
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (context.getDiagnostics().hasErrorOccurred()) {
            return;
        }
        const std::vector<const clang::FunctionDecl*> functions(functions_.begin(), functions_.end());
        if (program_->find(*context.getTranslationUnitDecl(), marks::kCpuDebug) == nullptr) {
            check_language_limits(*program_, functions, !device_only_);
        }
        rebind_local_constants(*program_, functions);
        for (clang::FunctionDecl* function : functions_) {
            guard_conversions(*program_, *function);
            if (program_->side_of(*function) == Side::Kernel) {
                mark_kernel_work(*program_, *function);
            }
        }
    }

private:
    void collect(clang::Decl& declaration) {
        if (program_->origin_of(declaration) != Origin::User || declaration.isInvalidDecl() ||
            declaration.isTemplated()) {
            return;
        }
        auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody()) {
            functions_.push_back(function);
            // Code for the others is generated last, when they can no longer be needed as constants.
            if (!function->isInlined() && program_->side_of(*function) != Side::Kernel &&
                !program_->context().getDiagnostics().hasErrorOccurred()) {
                guard_conversions(*program_, *function);
            }
        } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration)) {
            for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls()) {
                collect(*member);
            }
        }
    }

    const bool device_only_;  // the host's code has a compile of its own
    std::optional<Program> program_;
    std::vector<clang::FunctionDecl*> functions_;
};

class Action : public clang::PluginASTAction {
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                          llvm::StringRef /*file*/) override {
        return std::make_unique<Consumer>(device_only_);
    }
    bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& arguments) override {
        device_only_ = llvm::is_contained(arguments, "device-only");
        return true;
    }
    ActionType getActionType() override { return AddBeforeMainAction; }

    bool device_only_ = false;
};

const clang::FrontendPluginRegistry::Add<Action> kRegistration("ascsim", "reads Ascend C");

}  // namespace
}  // namespace ascsim::frontend
