// Two conversions lose what the run needs to know, so each gets a call around its operand: that of an integer to a
// narrower parameter or field of the API, and that of an integer to a pointer into a local memory.
#include <clang/AST/ASTLambda.h>
#include <clang/Basic/SourceManager.h>

#include "kernels/compiler/frontend/program.h"
#include "kernels/compiler/marks.h"
#include "models/spec/names.h"

namespace ascsim::frontend {
namespace {

using llvm::dyn_cast;

class Guard {
public:
    explicit Guard(const Program& program) : program_(program), context_(program.context()) {}

    void run(clang::Stmt* code) {
        for_each_evaluated(code, context_, [&](clang::Stmt& part) {
            if (auto* call = dyn_cast<clang::CallExpr>(&part)) {
                const unsigned object = llvm::isa<clang::CXXOperatorCallExpr>(call) &&
                                                llvm::isa_and_nonnull<clang::CXXMethodDecl>(call->getDirectCallee())
                                            ? 1
                                            : 0;
                guard_call(call->getDirectCallee(), {call->getArgs() + object, call->getNumArgs() - object},
                           call->getExprLoc());
            } else if (auto* construction = dyn_cast<clang::CXXConstructExpr>(&part)) {
                guard_call(construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()},
                           construction->getExprLoc());
            } else if (auto* list = dyn_cast<clang::InitListExpr>(&part)) {
                guard_fields(*list);
            } else if (auto* assignment = dyn_cast<clang::BinaryOperator>(&part);
                       assignment != nullptr && assignment->getOpcode() == clang::BO_Assign) {
                guard_assignment(*assignment);
            } else if (auto* cast = dyn_cast<clang::ExplicitCastExpr>(&part)) {
                guard_address(*cast);
            } else if (auto* lambda = dyn_cast<clang::LambdaExpr>(&part);
                       lambda != nullptr && !lambda->isGenericLambda()) {
                run(lambda->getBody());
            }
        });
    }

private:
    void guard_call(const clang::FunctionDecl* callee, llvm::ArrayRef<clang::Expr*> arguments,
                    clang::SourceLocation place) {
        if (callee == nullptr || program_.origin_of(*callee) != Origin::Api ||
            program_.side_of(*callee) == Side::Host) {
            return;
        }
        // The SIMT functions are arithmetic, whose operands may wrap.
        if (program_.file_of(callee->getLocation()).contains("/simt_api/")) {
            return;
        }
        const clang::FunctionDecl* pattern = callee->getTemplateInstantiationPattern(false);
        pattern = pattern != nullptr ? pattern : callee;
        for (unsigned i = 0; i < arguments.size() && i < pattern->getNumParams() && i < callee->getNumParams(); ++i) {
            // A parameter whose type follows the tensor's is data, which may wrap.
            if (!pattern->getParamDecl(i)->getType()->isDependentType()) {
                guard_narrowing(arguments[i], callee->getParamDecl(i)->getType().getNonReferenceType(), place,
                                "argument " + std::to_string(i + 1) + " of " + callee->getNameAsString());
            }
        }
    }

    void guard_fields(clang::InitListExpr& list) {
        const clang::CXXRecordDecl* record = list.getType()->getAsCXXRecordDecl();
        if (record == nullptr || record->isUnion()) {
            return;
        }
        unsigned index = record->getNumBases();
        for (const clang::FieldDecl* field : record->fields()) {
            if (index < list.getNumInits() && !field->isUnnamedBitField()) {
                guard_field(*field, list.getInit(index++), list.getExprLoc());
            }
        }
    }

    void guard_assignment(clang::BinaryOperator& assignment) {
        const clang::Expr* target = assignment.getLHS()->IgnoreParens();
        if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(target)) {
            target = element->getBase()->IgnoreParenImpCasts();
        }
        const auto* member = dyn_cast<clang::MemberExpr>(target);
        if (const auto* field = member != nullptr ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr) {
            guard_field(*field, assignment.getRHS(), assignment.getExprLoc());
        }
    }

    void guard_field(const clang::FieldDecl& field, clang::Expr* value, clang::SourceLocation place) {
        if (value == nullptr || program_.origin_of(field) != Origin::Api ||
            llvm::isa<clang::SubstTemplateTypeParmType>(field.getType())) {
            return;
        }
        const clang::RecordDecl* record = field.getParent();
        while (record->isAnonymousStructOrUnion() && record->getParent()->isRecord()) {
            record = llvm::cast<clang::RecordDecl>(record->getParent());
        }
        auto* elements = dyn_cast<clang::InitListExpr>(value);
        for (clang::Expr* element : elements != nullptr ? elements->inits() : llvm::ArrayRef(value)) {
            guard_narrowing(element, context_.getBaseElementType(field.getType()), place,
                            record->getNameAsString() + "::" + field.getNameAsString());
        }
    }

    // Looks through casts for the one that narrows to `type`.
    void guard_narrowing(clang::Expr* value, clang::QualType type, clang::SourceLocation place,
                         const std::string& name) {
        if (value == nullptr || !type->isIntegralType(context_) || type->isBooleanType()) {
            return;
        }
        const unsigned bits = context_.getIntWidth(type);
        if (auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(value->IgnoreParens())) {
            value = temporary->getSubExpr();
        }
        bool is_explicit = false;
        for (auto* cast = dyn_cast<clang::CastExpr>(value->IgnoreParens());
             cast != nullptr && cast->getType()->isIntegerType();
             cast = dyn_cast<clang::CastExpr>(cast->getSubExpr()->IgnoreParens())) {
            clang::Expr* operand = cast->getSubExpr();
            is_explicit = is_explicit || llvm::isa<clang::ExplicitCastExpr>(cast);
            if (cast->getCastKind() != clang::CK_IntegralCast || context_.getIntWidth(cast->getType()) != bits ||
                context_.getIntWidth(operand->getType()) <= bits) {
                continue;
            }
            // A cast to 32 bits takes a half of a word on purpose. A shorter one is what braces ask of every count.
            if (bits <= (is_explicit ? 16 : 32) && !is_guarded(*operand)) {
                guard_range(*cast, type, place, name);
            }
            return;
        }
    }

    void guard_range(clang::CastExpr& cast, clang::QualType type, clang::SourceLocation place,
                     const std::string& name) {
        const std::int64_t count = std::int64_t{1} << context_.getIntWidth(type);
        const std::int64_t least = type->isSignedIntegerType() ? -count / 2 : 0;
        const std::int64_t most = least + count - 1;
        clang::Expr::EvalResult constant;
        if (cast.getSubExpr()->EvaluateAsInt(constant, context_)) {
            // Whoever writes a constant that is too large means its bits, unless the parameter cannot hold those
            // either.
            const std::int64_t value = constant.Val.getInt().extOrTrunc(64).getSExtValue();
            if (value >= -count / 2 && value < count) {
                return;
            }
        }
        const clang::QualType letters = context_.getStringLiteralArrayType(context_.CharTy, name.size());
        clang::Expr* text =
            clang::StringLiteral::Create(context_, name, clang::StringLiteralKind::Ordinary, false, letters, place);
        text = convert(text, context_.getArrayDecayedType(letters), clang::CK_ArrayToPointerDecay);
        wrap(cast, "checked_argument", {number(least, place), number(most, place), text}, place);
    }

    void guard_address(clang::ExplicitCastExpr& cast) {
        clang::Expr* operand = cast.getSubExprAsWritten();
        if (!cast.getType()->isPointerType() || !operand->getType()->isIntegerType() ||
            llvm::isa<clang::GNUNullExpr>(operand->IgnoreParens())) {
            return;
        }
        // What the API gives, as GetPhyAddr does, says its memory already.
        const auto* call = dyn_cast<clang::CallExpr>(operand->IgnoreParenImpCasts());
        if (call != nullptr && call->getDirectCallee() != nullptr &&
            program_.origin_of(*call->getDirectCallee()) == Origin::Api) {
            return;
        }
        const clang::SourceLocation place = cast.getBeginLoc();
        const std::string written =
            (text_of(place, operand->getBeginLoc()) + aliased_text(cast.getTypeAsWritten())).str();
        for (const auto& [mark, space] : {std::pair{marks::kUb, Space::UB}, {marks::kSsBuffer, Space::SSBuffer}}) {
            if (written.find(mark) != std::string::npos) {
                if (operand->isGLValue()) {
                    operand = convert(operand, operand->getType().getUnqualifiedType(), clang::CK_LValueToRValue);
                }
                cast.setSubExpr(operand);
                cast.setCastKind(clang::CK_IntegralToPointer);
                wrap(cast, "local_address", {number(static_cast<std::int64_t>(space), place)}, place);
                return;
            }
        }
    }

    llvm::StringRef text_of(clang::SourceLocation first, clang::SourceLocation end) const {
        const clang::SourceManager& sources = context_.getSourceManager();
        const bool is_text = first.isFileID() && end.isFileID() && first.isValid() && first < end;
        return is_text ? llvm::StringRef(sources.getCharacterData(first), end.getRawEncoding() - first.getRawEncoding())
                       : "";
    }

    llvm::StringRef aliased_text(clang::QualType type) const {
        const auto* alias = type->getAs<clang::TypedefType>();
        return alias != nullptr ? text_of(alias->getDecl()->getBeginLoc(), alias->getDecl()->getEndLoc()) : "";
    }

    // A template shares the parts that do not depend on its arguments with its instances.
    bool is_guarded(const clang::Expr& operand) const {
        const auto* call = dyn_cast<clang::CallExpr>(&operand);
        return call != nullptr && call->getDirectCallee() == hook("checked_argument");
    }

    clang::FunctionDecl* hook(llvm::StringRef name) const {
        const clang::DeclContext* scope = context_.getTranslationUnitDecl();
        for (const char* space : {"ascsim", "api"}) {
            scope = llvm::cast<clang::NamespaceDecl>(program_.find(*scope, space));
        }
        return llvm::cast<clang::FunctionDecl>(program_.find(*scope, name));
    }

    clang::Expr* convert(clang::Expr* value, clang::QualType type, clang::CastKind kind) const {
        return clang::ImplicitCastExpr::Create(context_, type, kind, value, nullptr, clang::VK_PRValue, {});
    }

    clang::Expr* number(std::int64_t value, clang::SourceLocation place) const {
        return clang::IntegerLiteral::Create(context_, llvm::APInt(64, value, true), context_.LongTy, place);
    }

    // The cast's operand becomes hook(operand, more...).
    void wrap(clang::CastExpr& cast, llvm::StringRef name, std::vector<clang::Expr*> more,
              clang::SourceLocation place) const {
        clang::FunctionDecl* function = hook(name);
        clang::Expr* callee =
            clang::DeclRefExpr::Create(context_, {}, {}, function, false, place, function->getType(), clang::VK_LValue);
        callee = convert(callee, context_.getPointerType(function->getType()), clang::CK_FunctionToPointerDecay);
        more.insert(more.begin(), convert(cast.getSubExpr(), context_.LongTy, clang::CK_IntegralCast));
        cast.setSubExpr(clang::CallExpr::Create(context_, callee, more, context_.LongTy, clang::VK_PRValue, place, {}));
    }

    const Program& program_;
    clang::ASTContext& context_;
};

}  // namespace

void guard_conversions(const Program& program, clang::FunctionDecl& function) {
    // The calls would keep a function from being evaluated at compile time. A lambda is constexpr without asking for
    // it.
    if (function.isConstexpr() && !clang::isLambdaCallOperator(&function)) {
        return;
    }
    Guard guard(program);
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
        for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
            guard.run(initializer->getInit());
        }
    }
    guard.run(function.getBody());
}

}  // namespace ascsim::frontend
