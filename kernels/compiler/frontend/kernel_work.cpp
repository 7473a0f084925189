// Finds which kinds of core a kernel has work for, from the positions and the calls of the API that its code reaches.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "kernels/compiler/frontend/program.h"
#include "kernels/compiler/marks.h"

namespace ascsim::frontend {
namespace {

using llvm::dyn_cast;

class Work {
public:
    explicit Work(const Program& program) : program_(program) {}

    void see(const Step& step) {
        for (const clang::FunctionDecl* callee : step.callees) {
            if (program_.origin_of(*callee) == Origin::Api) {
                see_call(*callee);
            }
        }
        // Code that merely compares positions does not use them.
        const auto* operation = dyn_cast<clang::BinaryOperator>(&step.code);
        if ((operation != nullptr && operation->isAssignmentOp()) ||
            llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::DeclStmt, clang::InitListExpr,
                      clang::ConditionalOperator, clang::ReturnStmt>(step.code)) {
            llvm::for_each(step.code.children(), [&](const clang::Stmt* part) { see_value(part); });
        }
    }

    bool cube = false;
    bool vector = false;

private:
    void see_value(const clang::Stmt* part) {
        const auto* value = llvm::dyn_cast_or_null<clang::Expr>(part);
        clang::Expr::EvalResult result;
        if (value != nullptr && !value->isValueDependent() && !value->getType().isNull() &&
            value->getType()->isEnumeralType() && value->EvaluateAsInt(result, program_.context())) {
            see_constant(value->getType(), result.Val.getInt());
        }
    }

    void see_constant(clang::QualType type, const llvm::APSInt& value) {
        static constexpr llvm::StringLiteral kTypes[] = {"TPosition", "Position", "Hardware", "Space"};
        static constexpr llvm::StringLiteral kCube[] = {"A1", "A2", "B1", "B2", "CO1", "L0A", "L0B", "L0C", "L1"};
        static constexpr llvm::StringLiteral kVector[] = {"VECIN", "VECOUT", "VECCALC", "UB"};
        const auto* enumeration = type->getAs<clang::EnumType>();
        if (enumeration == nullptr || program_.origin_of(*enumeration->getDecl()) != Origin::Api ||
            !llvm::is_contained(kTypes, enumeration->getDecl()->getName())) {
            return;
        }
        for (const clang::EnumConstantDecl* constant : enumeration->getDecl()->enumerators()) {
            if (llvm::APSInt::isSameValue(constant->getInitVal(), value)) {
                cube = cube || llvm::is_contained(kCube, constant->getName());
                vector = vector || llvm::is_contained(kVector, constant->getName());
            }
        }
    }

    void see_call(const clang::FunctionDecl& callee) {
        const std::string name = callee.getNameAsString();
        const auto has = [&](llvm::StringRef part) { return llvm::StringRef(name).contains(part); };
        // These two have a side on each kind of core. The raw intrinsics name their memories.
        const bool serves = name == "ascsim_matmul_server" || name == "CreateCubeResGroup";
        const bool is_matmul = !callee.isConstexpr() && program_.file_of(callee.getLocation()).contains("/lib/matmul/");
        cube = cube || serves || is_matmul || has("Mmad") || has("LoadData") || name == "Fixpipe" || name == "Gemm" ||
               name == "mad" || has("cbuf") || has("_cc_");
        vector = vector || serves || has("ubuf");
        if (const clang::TemplateArgumentList* arguments = callee.getTemplateSpecializationArgs()) {
            see_arguments(arguments->asArray());
        }
        see_class(dyn_cast<clang::CXXRecordDecl>(callee.getDeclContext()));
    }

    void see_class(const clang::CXXRecordDecl* record) {
        const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record);
        if (instance != nullptr && program_.origin_of(*instance) == Origin::Api && seen_.insert(instance).second) {
            see_arguments(instance->getTemplateArgs().asArray());
        }
    }

    void see_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments) {
        for (const clang::TemplateArgument& argument : arguments) {
            if (argument.getKind() == clang::TemplateArgument::Integral) {
                see_constant(argument.getIntegralType(), argument.getAsIntegral());
            } else if (argument.getKind() == clang::TemplateArgument::Type) {
                see_class(argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl());
            } else if (argument.getKind() == clang::TemplateArgument::Pack) {
                see_arguments(argument.getPackAsArray());
            }
        }
    }

    const Program& program_;
    llvm::SmallPtrSet<const clang::CXXRecordDecl*, 16> seen_;
};

}  // namespace

void mark_kernel_work(const Program& program, const clang::FunctionDecl& kernel) {
    bool asks = false;  // it does not if it states its type
    for_each_evaluated(kernel.getBody(), program.context(), [&](clang::Stmt& code) {
        const auto* name = dyn_cast<clang::DeclRefExpr>(&code);
        asks = asks || (name != nullptr && name->getDecl()->getNameAsString() == "ascsim_kernel_work");
    });
    clang::CXXMethodDecl* closure = closure_of(kernel);
    if (!asks || closure == nullptr) {
        return;
    }
    Work work(program);
    walk(
        program, {closure}, [](const clang::FunctionDecl& /*callee*/) { return true; },
        [&](const Step& step) {
            if (step.is_users) {
                work.see(step);
            }
        });
    for (const auto& [reached, mark] : {std::pair{work.cube, marks::kCubeWork}, {work.vector, marks::kVectorWork}}) {
        if (reached) {
            closure->addAttr(clang::AnnotateAttr::CreateImplicit(program.context(), mark, nullptr, 0));
        }
    }
}

}  // namespace ascsim::frontend
