// The front end: a clang plug-in that reads a program's meaning from its AST. This is what its parts share.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

#include <string>
#include <vector>

namespace ascsim::frontend {

enum class Origin : std::uint8_t { User, Api, StandardLibrary };
// Who may call a function.
enum class Side : std::uint8_t { Host, Device, Both, Kernel };

class Program {
public:
    explicit Program(clang::ASTContext& context);

    clang::ASTContext& context() const { return context_; }
    llvm::StringRef file_of(clang::SourceLocation place) const { return line_of(place).first; }
    std::pair<llvm::StringRef, unsigned> line_of(clang::SourceLocation place) const;
    Origin origin_of(clang::SourceLocation place) const;
    Origin origin_of(const clang::Decl& declaration) const { return origin_of(declaration.getLocation()); }
    Side side_of(const clang::FunctionDecl& function) const;
    // The first declaration with this name in the scope, or null.
    clang::NamedDecl* find(const clang::DeclContext& scope, llvm::StringRef name) const;

    // Reports a broken `unsupported` rule, and a place that belongs to the last report.
    void refuse(clang::SourceLocation place, const llvm::Twine& message, const llvm::Twine& fix) const;
    void note(clang::SourceLocation place, const llvm::Twine& message) const;

private:
    clang::ASTContext& context_;
    std::string include_folder_;
};

bool has_mark(const clang::Decl& declaration, llvm::StringRef mark);
// The closure that the translator made of a kernel's body, or null.
clang::CXXMethodDecl* closure_of(const clang::FunctionDecl& kernel);

// Calls `visit` for each part of `code` that may run, outer parts first. It leaves out the bodies of lambdas.
void for_each_evaluated(clang::Stmt* code, const clang::ASTContext& context,
                        llvm::function_ref<void(clang::Stmt&)> visit);

// What one function or initialiser does, on the way from a root.
struct Step {
    clang::Stmt& code;
    const clang::FunctionDecl& within;
    clang::SourceLocation place;  // the user's: the code's own, or that of the call which led into a library
    bool is_users;
    llvm::ArrayRef<const clang::FunctionDecl*> callees;  // or functions that it names
};
// Visits all code that the roots can reach, once. It goes on into the functions that `enters` accepts.
void walk(const Program& program, const std::vector<const clang::FunctionDecl*>& roots,
          llvm::function_ref<bool(const clang::FunctionDecl&)> enters, llvm::function_ref<void(const Step&)> visit);

// The parts, each in a file of its own. `functions` are those that the user's files define.
void check_language_limits(const Program& program, const std::vector<const clang::FunctionDecl*>& functions,
                           bool checks_host_calls);
void rebind_local_constants(const Program& program, const std::vector<const clang::FunctionDecl*>& functions);
void mark_kernel_work(const Program& program, const clang::FunctionDecl& kernel);
void guard_conversions(const Program& program, clang::FunctionDecl& function);

}  // namespace ascsim::frontend
