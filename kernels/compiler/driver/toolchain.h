// The three steps from Ascend C to a program: translate, compile with the device pass, link.
#pragma once

#include <filesystem>

#include "kernels/compiler/driver/command_line.h"
#include "kernels/compiler/driver/subprocess.h"
#include "models/spec/chip_spec.h"

namespace ascsim::compiler {

// A step failed, and clang's messages have been printed.
struct BuildError {
    struct BrokenRule {
        std::string rule;
        std::string file;
        unsigned line = 0;
        std::string message;
        std::string fix;
    };
    // Empty for an ordinary compile error. A header reports one with static_assert(false, "[rule] message; fix").
    std::vector<BrokenRule> broken_rules;

    int exit_status() const { return broken_rules.empty() ? 2 : 3; }
};

// All steps throw BuildError or UsageError.
class Toolchain {
public:
    // Kernels see the sizes of `spec` as constants.
    Toolchain(CommandLine line, const ChipSpec& spec);

    std::string translate(const std::string& source, const TemporaryFolder& scratch,
                          const std::vector<std::string>& extra_flags = {}) const;
    void compile(const std::string& translated, const std::filesystem::path& object,
                 const TemporaryFolder& scratch) const;
    void link(const std::vector<std::string>& objects, const std::filesystem::path& program) const;

    // What the output of `translate` depends on besides its files, and what the later steps depend on besides that.
    std::string translate_identity() const;
    std::string compile_identity() const;

private:
    std::vector<std::string> clang() const;

    CommandLine line_;
    std::vector<std::string> preprocess_;
};

}  // namespace ascsim::compiler
