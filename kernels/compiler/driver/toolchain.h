// The steps from Ascend C to a program: preprocess, translate, compile with the front end and the device pass, link.
#pragma once

#include <filesystem>

#include "kernels/compiler/driver/build_error.h"
#include "kernels/compiler/driver/command_line.h"
#include "kernels/compiler/driver/subprocess.h"
#include "kernels/compiler/driver/translator.h"
#include "kernels/compiler/driver/views.h"
#include "models/spec/chip_spec.h"

namespace ascsim::compiler {

struct Preprocessed {
    Views views;
    std::string rule;                         // for make: the files that were read
    std::vector<std::string> search_folders;  // where headers were looked for
    std::string warnings;
};

struct Compiled {
    std::string warnings;
    bool repaired = false;  // the first translation did not serve, so the object is not a function of it alone
};

// All steps throw BuildError or UsageError. They print errors, and return warnings.
class Toolchain {
public:
    // Kernels see the sizes of `spec` as constants.
    Toolchain(CommandLine line, const ChipSpec& spec);

    // `target` is that of the make rule, unless the command line names one.
    Preprocessed preprocess(const std::string& source, const std::string& target, const TemporaryFolder& scratch) const;
    Views translate(const Views& preprocessed, Repairs repairs = {}) const;
    // Without an object, it only checks the source.
    Compiled compile(const Views& preprocessed, Views translated, const std::filesystem::path& object,
                     const TemporaryFolder& scratch) const;
    // Takes a C or C++ source as far as the command line says. It prints its own warnings, as `link` does.
    void compile_plain(const Source& source, const std::string& output) const;
    // An operator's host code, which is plain C++. Without `precompiled`, the source is that header.
    Preprocessed compile_host(const std::string& source, const std::filesystem::path& precompiled,
                              const std::filesystem::path& output, const TemporaryFolder& scratch) const;
    void link(const std::vector<std::string>& objects, const std::filesystem::path& program) const;

    const CommandLine& line() const { return line_; }
    // For editors and linters that parse a kernel themselves.
    std::vector<std::string> preprocessor_flags() const;

    // What the output of `preprocess` depends on besides its files, and what that of `compile` does besides its text.
    std::string preprocess_identity() const;
    std::string compile_identity() const;
    std::string host_identity(const std::filesystem::path& precompiled) const;

private:
    struct Attempt {
        int status = 0;
        std::string output;
    };

    std::vector<std::string> clang() const;
    std::vector<std::string> host_command(const std::filesystem::path& precompiled) const;
    Attempt compile_views(const Views& translated, const std::filesystem::path& object,
                          const TemporaryFolder& scratch) const;

    CommandLine line_;
    std::uint64_t arch_;
    ViewMacros macros_;
    std::vector<std::string> preprocess_;  // for every view
};

}  // namespace ascsim::compiler
