#include "kernels/compiler/frontend/program.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <cstdlib>

#include "kernels/compiler/marks.h"

namespace ascsim::frontend {
namespace {

using llvm::dyn_cast;

const clang::FunctionDecl* destructor_of(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor() ? record->getDestructor()
                                                                                           : nullptr;
}

llvm::SmallVector<const clang::FunctionDecl*, 2> callees_of(const clang::Stmt& code) {
    llvm::SmallVector<const clang::FunctionDecl*, 2> callees;
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&code)) {
        callees = {dyn_cast<clang::FunctionDecl>(name->getDecl())};
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(&code)) {
        callees = {dyn_cast<clang::FunctionDecl>(member->getMemberDecl())};
    } else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&code)) {
        callees = {construction->getConstructor(), destructor_of(construction->getType())};
    } else if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&code)) {
        callees = {inherited->getConstructor()};
    } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&code);
               lambda != nullptr && !lambda->isGenericLambda()) {
        callees = {lambda->getCallOperator()};
    }
    llvm::erase(callees, nullptr);
    return callees;
}

// The initialiser of a variable with static storage, if that takes code to run.
clang::Expr* dynamic_initializer_of(clang::Stmt& code) {
    auto* name = dyn_cast<clang::DeclRefExpr>(&code);
    auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    variable = variable != nullptr && variable->isFileVarDecl() ? variable->getInitializingDeclaration() : nullptr;
    return variable != nullptr && !variable->hasConstantInitialization() ? variable->getInit() : nullptr;
}

}  // namespace

Program::Program(clang::ASTContext& context) : context_(context) {
    const char* folder = std::getenv("ASCSIM_INCLUDE_FOLDER");
    include_folder_ = std::string(folder != nullptr ? folder : "") + "/";
}

std::pair<llvm::StringRef, unsigned> Program::line_of(clang::SourceLocation place) const {
    const clang::PresumedLoc presumed = context_.getSourceManager().getPresumedLoc(place);
    return {presumed.isValid() ? presumed.getFilename() : "", presumed.isValid() ? presumed.getLine() : 0};
}

Origin Program::origin_of(clang::SourceLocation place) const {
    const llvm::StringRef file = file_of(place);
    return file.starts_with(include_folder_)                 ? Origin::Api
           : file.empty() || marks::is_standard_header(file) ? Origin::StandardLibrary
                                                             : Origin::User;
}

Side Program::side_of(const clang::FunctionDecl& function) const {
    if (has_mark(function, marks::kKernel)) {
        return Side::Kernel;
    }
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    const bool is_generated =
        function.isImplicit() || function.isDefaulted() || (method != nullptr && method->getParent()->isLambda());
    if (function.isConstexpr() || is_generated) {
        return Side::Both;
    }
    if (has_mark(function, marks::kDevice)) {
        return has_mark(function, marks::kHost) ? Side::Both : Side::Device;
    }
    if (origin_of(function) == Origin::Api) {
        const llvm::StringRef file = file_of(function.getLocation()).drop_front(include_folder_.size());
        return file.starts_with("acl/") || file.ends_with("/platform_ascendc.h") ? Side::Host : Side::Both;
    }
    // Shipped kernels leave the qualifier off a constructor that only initialises members.
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function);
        constructor != nullptr && origin_of(function) == Origin::User && constructor->hasTrivialBody() &&
        !has_mark(function, marks::kHost)) {
        return Side::Both;
    }
    // The vendor's compiler has its own of these for the device.
    static constexpr llvm::StringLiteral kBuiltIn[] = {"printf", "__assert_fail", "memcpy", "memmove", "memset",
                                                       "abs",    "labs",          "llabs",  "sqrt",    "sqrtf"};
    const llvm::StringRef name = function.getIdentifier() != nullptr ? function.getName() : "";
    // So it has of the C library's mathematics, where the SIMT API declares it.
    const auto is_ours = [&](const clang::FunctionDecl* other) { return origin_of(*other) == Origin::Api; };
    const bool is_built_in = origin_of(function) == Origin::StandardLibrary &&
                             (llvm::is_contained(kBuiltIn, name) || function.isReservedGlobalPlacementOperator() ||
                              llvm::any_of(function.redecls(), is_ours));
    return is_built_in ? Side::Both : Side::Host;
}

clang::NamedDecl* Program::find(const clang::DeclContext& scope, llvm::StringRef name) const {
    const clang::DeclContextLookupResult found = scope.lookup(&context_.Idents.get(name));
    return found.empty() ? nullptr : found.front();
}

void Program::refuse(clang::SourceLocation place, const llvm::Twine& message, const llvm::Twine& fix) const {
    clang::DiagnosticsEngine& engine = context_.getDiagnostics();
    engine.Report(place, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "[unsupported] %0; %1"))
        << message.str() << fix.str();
}

void Program::note(clang::SourceLocation place, const llvm::Twine& message) const {
    clang::DiagnosticsEngine& engine = context_.getDiagnostics();
    engine.Report(place, engine.getCustomDiagID(clang::DiagnosticsEngine::Note, "%0")) << message.str();
}

bool has_mark(const clang::Decl& declaration, llvm::StringRef mark) {
    const auto carries = [&](const clang::Decl* one) {
        return llvm::any_of(one->specific_attrs<clang::AnnotateAttr>(),
                            [&](const clang::AnnotateAttr* attribute) { return attribute->getAnnotation() == mark; });
    };
    // A template's member may have its mark on the definition alone.
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    const clang::FunctionDecl* pattern =
        function != nullptr ? function->getTemplateInstantiationPattern(false) : nullptr;
    return llvm::any_of(declaration.redecls(), carries) ||
           (pattern != nullptr && llvm::any_of(pattern->redecls(), carries));
}

clang::CXXMethodDecl* closure_of(const clang::FunctionDecl& kernel) {
    clang::CXXMethodDecl* closure = nullptr;
    for_each_evaluated(kernel.getBody(), kernel.getASTContext(), [&](clang::Stmt& code) {
        if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&code)) {
            closure = lambda->getCallOperator();
        }
    });
    return closure;
}

void for_each_evaluated(clang::Stmt* code, const clang::ASTContext& context,
                        llvm::function_ref<void(clang::Stmt&)> visit) {
    // Not by recursion: a generated expression may be very deep.
    for (llvm::SmallVector<clang::Stmt*, 32> pending{code}; !pending.empty();) {
        clang::Stmt* part = pending.pop_back_val();
        if (part == nullptr || llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(part)) {
            continue;
        }
        visit(*part);
        const std::size_t first = pending.size();
        if (auto* choice = dyn_cast<clang::IfStmt>(part); choice != nullptr && choice->isConstexpr()) {
            pending.append({choice->getInit(), choice->getNondiscardedCase(context).value_or(nullptr)});
        } else if (auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(part)) {
            pending.push_back(argument->getExpr());
        } else if (auto* member = dyn_cast<clang::CXXDefaultInitExpr>(part)) {
            pending.push_back(member->getExpr());
        } else if (auto* lambda = dyn_cast<clang::LambdaExpr>(part)) {
            pending.append(lambda->capture_init_begin(), lambda->capture_init_end());
        } else {
            pending.append(part->child_begin(), part->child_end());
        }
        std::reverse(pending.begin() + first, pending.end());
    }
}

void walk(const Program& program, const std::vector<const clang::FunctionDecl*>& roots,
          llvm::function_ref<bool(const clang::FunctionDecl&)> enters, llvm::function_ref<void(const Step&)> visit) {
    struct Job {
        clang::Stmt* code;
        const clang::FunctionDecl* within;
        clang::SourceLocation entry;
    };
    std::vector<Job> jobs;
    llvm::SmallPtrSet<const clang::Stmt*, 32> seen;
    const auto add = [&](clang::Stmt* code, const clang::FunctionDecl* within, clang::SourceLocation entry) {
        if (code != nullptr && seen.insert(code).second) {
            jobs.push_back({code, within, entry});
        }
    };
    const auto add_function = [&](const clang::FunctionDecl* function, clang::SourceLocation entry) {
        clang::Stmt* body = function->getBody(function);
        if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
            for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
                add(initializer->getInit(), function, entry);
            }
        }
        add(body, function, entry);
    };
    for (const clang::FunctionDecl* root : roots) {
        add_function(root, root->getLocation());
    }
    for (std::size_t next = 0; next < jobs.size(); ++next) {
        const Job job = jobs[next];
        const bool may_be_users = program.origin_of(*job.within) == Origin::User;
        for_each_evaluated(job.code, program.context(), [&](clang::Stmt& code) {
            const auto* expression = dyn_cast<clang::Expr>(&code);
            const clang::SourceLocation own = expression != nullptr ? expression->getExprLoc() : code.getBeginLoc();
            const bool is_users = may_be_users && program.origin_of(own) == Origin::User;
            const auto callees = callees_of(code);
            const Step step{code, *job.within, is_users ? own : job.entry, is_users, callees};
            visit(step);
            for (const clang::FunctionDecl* callee : callees) {
                if (enters(*callee)) {
                    add_function(callee, step.place);
                }
            }
            add(is_users ? dynamic_initializer_of(code) : nullptr, job.within, step.place);
        });
    }
}

}  // namespace ascsim::frontend
