// Refuses what the vendor's compiler does: the parts of C++ that the device lacks, and calls across the two sides.
#include <clang/AST/Attr.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "kernels/compiler/frontend/program.h"
#include "kernels/compiler/marks.h"

namespace ascsim::frontend {
namespace {

using llvm::dyn_cast;

std::string name_of(const clang::NamedDecl& declaration) {
    clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    std::string name;
    llvm::raw_string_ostream out(name);
    declaration.printQualifiedName(out, policy);
    return name;
}

// Where one side uses the program's own variables of static storage.
class VariableUses {
public:
    struct Use {
        clang::SourceLocation place;
        bool may_write = false;
    };

    // Outer expressions come first, so a read is known as one when its name is reached.
    void see(const Program& program, const Step& step) {
        const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(&step.code);
        if (conversion != nullptr && only_reads(*conversion)) {
            reads_.insert(object_of(conversion->getSubExpr()));
        }
        const auto* name = dyn_cast<clang::DeclRefExpr>(&step.code);
        const auto* variable = name != nullptr && step.is_users ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
        if (variable != nullptr && variable->hasGlobalStorage() && !variable->getType().isConstant(program.context()) &&
            program.origin_of(*variable) == Origin::User && !has_mark(*variable, marks::kDevice) &&
            !variable->getMostRecentDecl()->hasAttr<clang::SectionAttr>()) {
            Use& use = uses_[variable->getCanonicalDecl()];
            if (use.place.isInvalid() || (!use.may_write && !reads_.contains(name))) {
                use = {step.place, !reads_.contains(name)};
            }
        }
    }

    const llvm::MapVector<const clang::VarDecl*, Use>& all() const { return uses_; }

private:
    static bool only_reads(const clang::ImplicitCastExpr& conversion) {
        const clang::QualType type = conversion.getType();
        return conversion.getCastKind() == clang::CK_LValueToRValue ||
               (type->isPointerType() ? type->getPointeeType() : type).isConstQualified();
    }

    static const clang::Expr* object_of(const clang::Expr* part) {
        for (;;) {
            part = part->IgnoreParenCasts();
            if (const auto* member = dyn_cast<clang::MemberExpr>(part)) {
                part = member->getBase();
            } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(part)) {
                part = element->getBase();
            } else if (const auto* address = dyn_cast<clang::UnaryOperator>(part);
                       address != nullptr && address->getOpcode() == clang::UO_AddrOf) {
                part = address->getSubExpr();
            } else {
                return part;
            }
        }
    }

    llvm::SmallPtrSet<const clang::Expr*, 16> reads_;
    llvm::MapVector<const clang::VarDecl*, Use> uses_;
};

class Limits {
public:
    explicit Limits(const Program& program) : program_(program) {}

    void check_kernel(const clang::FunctionDecl& kernel) const {
        if (llvm::isa<clang::CXXMethodDecl>(kernel) || has_mark(kernel, marks::kHost) ||
            !kernel.getReturnType()->isVoidType()) {
            program_.refuse(kernel.getLocation(), "a kernel must return void, and be neither a member nor __host__",
                            "make " + name_of(kernel) + " a free function that returns void");
        }
        for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
            if (const clang::CXXRecordDecl* part = find_unfit_class(parameter->getType().getNonReferenceType())) {
                program_.refuse(parameter->getLocation(), "a kernel's argument cannot hold a " + name_of(*part),
                                "pass numbers, pointers to GM and plain structs of them");
            }
        }
    }

    void check_device_code(const std::vector<const clang::FunctionDecl*>& roots) {
        const auto enters = [&](const clang::FunctionDecl& callee) {
            const Side side = program_.side_of(callee);
            return side == Side::Device || side == Side::Both || side == Side::Kernel;
        };
        walk(program_, roots, enters, [&](const Step& step) {
            device_uses_.see(program_, step);
            if (step.is_users) {
                check_construct(step);
            }
            for (const clang::FunctionDecl* callee : step.callees) {
                // Our headers may use the host's libraries, but a function of the user's is held to its side.
                if ((step.is_users || program_.origin_of(*callee) == Origin::User) &&
                    program_.side_of(*callee) == Side::Host) {
                    refuse_call(step, *callee, "a host function, so device code cannot call it",
                                program_.origin_of(*callee) == Origin::User
                                    ? "declare it __aicore__, or [host, aicore] for both sides"
                                    : "compute the value on the host, or use the Ascend C API");
                }
            }
        });
    }

    void check_host_code(const std::vector<const clang::FunctionDecl*>& roots, bool checks_calls) {
        llvm::MapVector<const clang::FunctionDecl*, clang::SourceLocation> stages;
        llvm::SmallPtrSet<const clang::FunctionDecl*, 8> launches;
        const auto enters = [&](const clang::FunctionDecl& callee) {
            const Side side = program_.side_of(callee);
            return (side == Side::Host || side == Side::Both) && program_.origin_of(callee) == Origin::User;
        };
        walk(program_, roots, enters, [&](const Step& step) {
            host_uses_.see(program_, step);
            if (!checks_calls || !step.is_users || program_.side_of(step.within) != Side::Host) {
                return;
            }
            const auto* call = dyn_cast<clang::CallExpr>(&step.code);
            if (const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr) {
                if (program_.side_of(*callee) == Side::Kernel) {
                    stages.insert({&step.within, step.place});
                } else if (program_.origin_of(*callee) == Origin::Api &&
                           name_of(*callee).find("launch") != std::string::npos) {
                    launches.insert(&step.within);
                }
            }
            for (const clang::FunctionDecl* callee : step.callees) {
                if (program_.side_of(*callee) == Side::Device) {
                    refuse_call(step, *callee, "a device function, so host code cannot call it",
                                "declare it [host, aicore] for both sides");
                }
            }
        });
        for (const auto& [function, place] : stages) {
            if (!launches.contains(function)) {
                program_.refuse(place, "host code cannot call a kernel like a function",
                                "write kernel<<<blocks, 0, stream>>>(arguments)");
            }
        }
    }

    // Each side has its own copy of a variable, and never sees what the other writes.
    void check_variables() const {
        for (const auto& [variable, device] : device_uses_.all()) {
            const VariableUses::Use host = host_uses_.all().lookup(variable);
            const bool is_shared = host.place.isValid() && (host.may_write || device.may_write);
            if (is_shared || (variable->hasDefinition() == clang::VarDecl::DeclarationOnly &&
                              variable->getTemplateInstantiationPattern() == nullptr)) {
                program_.refuse(device.place,
                                "device code cannot share the variable " + name_of(*variable) + " with the host",
                                "pass the value as an argument or in GM, or make the variable const");
            }
        }
    }

private:
    // A container of the standard library or a class with virtual members, within this type.
    const clang::CXXRecordDecl* find_unfit_class(clang::QualType type) const {
        const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
        if (record == nullptr || !record->hasDefinition() || program_.origin_of(*record) == Origin::Api) {
            return nullptr;
        }
        if (is_container(*record) || record->isDynamicClass()) {
            return record;
        }
        for (const clang::FieldDecl* field : record->fields()) {
            if (const clang::CXXRecordDecl* part = find_unfit_class(field->getType())) {
                return part;
            }
        }
        return nullptr;
    }

    static bool is_container(const clang::CXXRecordDecl& record) {
        return record.isInStdNamespace() && (!record.hasTrivialDestructor() || record.getName() == "tuple");
    }

    void check_construct(const Step& step) {
        const auto* construction = dyn_cast<clang::CXXConstructExpr>(&step.code);
        const clang::CXXRecordDecl* record =
            construction != nullptr ? construction->getConstructor()->getParent() : nullptr;
        const auto* call = dyn_cast<clang::CXXMemberCallExpr>(&step.code);
        const auto* allocation = dyn_cast<clang::CXXNewExpr>(&step.code);
        if (record != nullptr && is_container(*record)) {
            refuse_once(
                step, "device code has no " + name_of(*record),
                record->getName() == "tuple" ? "use AscendC::Std::tuple" : "use an array of fixed size, or a tensor");
        } else if ((record != nullptr && record->isDynamicClass() && program_.origin_of(*record) == Origin::User) ||
                   (call != nullptr && call->getMethodDecl() != nullptr && call->getMethodDecl()->isVirtual() &&
                    program_.origin_of(*call->getMethodDecl()) == Origin::User)) {
            refuse_once(step, "device code has no virtual functions or virtual bases",
                        "choose the class with a template");
        } else if ((allocation != nullptr && !allocation->getOperatorNew()->isReservedGlobalPlacementOperator()) ||
                   llvm::isa<clang::CXXDeleteExpr>(step.code)) {
            refuse_once(step, "device code has no heap, so no new or delete",
                        "use a local variable, or a buffer from TPipe");
        } else if (llvm::isa<clang::CXXTypeidExpr>(step.code) || is_dynamic_cast(step.code)) {
            refuse_once(step, "device code has no typeid or dynamic_cast", "compare types with std::is_same_v");
        }
    }

    static bool is_dynamic_cast(const clang::Stmt& code) {
        const auto* conversion = dyn_cast<clang::CXXDynamicCastExpr>(&code);
        return conversion != nullptr && conversion->getCastKind() == clang::CK_Dynamic;
    }

    // The notes show the driver which functions of the two sides share the name.
    void refuse_call(const Step& step, const clang::FunctionDecl& callee, const char* what, const char* fix) {
        if (!refuse_once(step, name_of(callee) + " is " + what, fix) || program_.origin_of(callee) != Origin::User) {
            return;
        }
        for (const clang::FunctionDecl* declaration : callee.redecls()) {
            program_.note(declaration->getLocation(), "it is declared here");
        }
        const clang::DeclContext* caller = &step.within;
        for (const clang::DeclContext* scope = caller; scope != nullptr; scope = scope->getParent()) {
            note_namesakes(*scope, callee);
        }
        note_namesakes(*callee.getDeclContext(), callee);
    }

    void note_namesakes(const clang::DeclContext& scope, const clang::FunctionDecl& callee) const {
        if (!scope.isFileContext() && !scope.isRecord()) {
            return;
        }
        for (const clang::NamedDecl* found : scope.lookup(callee.getDeclName())) {
            const clang::FunctionDecl* other = found->getUnderlyingDecl()->getAsFunction();
            if (other != nullptr && program_.side_of(*other) != program_.side_of(callee)) {
                program_.note(other->getLocation(), "the other side has this one");
            }
        }
    }

    // One finding a line: a container alone would give several.
    bool refuse_once(const Step& step, const std::string& message, const char* fix) {
        const bool is_new = refused_.insert(program_.line_of(step.place)).second;
        if (is_new) {
            program_.refuse(step.place, message, fix);
        }
        return is_new;
    }

    const Program& program_;
    VariableUses device_uses_;
    VariableUses host_uses_;
    llvm::DenseSet<std::pair<llvm::StringRef, unsigned>> refused_;
};

}  // namespace

void check_language_limits(const Program& program, const std::vector<const clang::FunctionDecl*>& functions,
                           bool checks_host_calls) {
    Limits limits(program);
    std::vector<const clang::FunctionDecl*> device_roots;
    std::vector<const clang::FunctionDecl*> host_roots;
    for (const clang::FunctionDecl* function : functions) {
        const Side side = program.side_of(*function);
        if (side == Side::Kernel) {
            limits.check_kernel(*function);
            if (const clang::FunctionDecl* closure = closure_of(*function)) {
                device_roots.push_back(closure);
            }
        } else if (side != Side::Both && !function->isInlined() && !function->isTemplateInstantiation() &&
                   function->isExternallyVisible() && !has_mark(*function, marks::kLauncher)) {
            // Another file may call it.
            (side == Side::Device ? device_roots : host_roots).push_back(function);
        }
    }
    limits.check_device_code(device_roots);
    limits.check_host_code(host_roots, checks_host_calls);
    limits.check_variables();
}

}  // namespace ascsim::frontend
