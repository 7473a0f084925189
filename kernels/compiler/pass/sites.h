// Tells the user's code from ours by its debug location, and makes the AscsimSite of a line.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <map>
#include <string>
#include <tuple>

namespace ascsim::pass {

enum class Author : std::uint8_t {
    User,
    Library,   // kernel code like the user's, but its faults belong to the user's call
    BasicApi,  // bookkeeping, which the platform prices per call
};

constexpr const char* kDeviceAttribute = "ascsim-device";

class Sites {
public:
    explicit Sites(llvm::Module& module);

    Author author_of(const llvm::DILocation* location) const;
    Author author_of(llvm::StringRef file) const;
    bool is_high_level(const llvm::DIScope* scope) const;
    // The innermost line of the user's that the location was inlined into, or a null pointer; and its site.
    const llvm::DILocation* users_location(const llvm::DILocation* location) const;
    llvm::Constant* site_of(const llvm::DILocation* location, bool in_library = false, const std::string& call = "");
    // The fields of ascsim_device.
    llvm::Constant* current_site() const;
    llvm::Constant* budget() const;
    llvm::Constant* classes() const;

private:
    llvm::Module& module_;
    std::string include_folder_;
    std::map<std::tuple<std::string, unsigned, bool, std::string>, llvm::Constant*> sites_;
    std::map<std::string, llvm::Constant*> texts_;
};

// FILE:LINE of the location, or else of the function.
std::string place_of(const llvm::Function& function, const llvm::DILocation* location);
// Reports a broken `unsupported` rule, and fails the compile.
void refuse(const llvm::Function& function, const llvm::DILocation* location, const char* message, const char* fix);

// First of all: turns the marks into attributes, and joins the other compiles of the source, if it has any.
void join_views(llvm::Module& module);
void complete_kernel_entries(llvm::Module& module);
// Before inlining: finds device code, gives it private copies of what it calls, and marks the user's calls.
void mark_device_code(llvm::Module& module);
void localise_variables(llvm::Module& module);
void check_stack_limits(llvm::Module& module);
// After inlining, before target-specific optimisation: counts scalar work and diverts memory accesses.
void instrument_device_code(llvm::Module& module);

}  // namespace ascsim::pass
