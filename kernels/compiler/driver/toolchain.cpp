#include "kernels/compiler/driver/toolchain.h"

#include <algorithm>
#include <iostream>
#include <regex>

#include "kernels/compiler/driver/dependencies.h"
#include "kernels/compiler/driver/messages.h"
#include "kernels/compiler/driver/sides.h"
#include "models/spec/text.h"
#include "platforms/loader/installation.h"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;
using Goal = CommandLine::Goal;
using Part = TranslateOptions::Part;
using Words = std::vector<std::string>;

constexpr std::uintmax_t kMaxSourceBytes = 64U << 20U;

Words operator+(Words a, const Words& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

fs::path include_folder() { return installation_root() / "include"; }
fs::path plugin() { return installation_root() / "lib" / "libascsim_pass.so"; }

std::string clang_program() {
    const char* chosen = std::getenv("ASCSIM_CLANG");
    const std::string name = chosen != nullptr && *chosen != 0 ? chosen : ASCSIM_CLANG;
    const fs::path program = find_program(name);
    if (program.empty()) {
        throw UsageError(name +
                         " is missing: install clang 19 (Debian: apt install clang-19), or name it in ASCSIM_CLANG");
    }
    return program.string();
}

Words own_headers() {
    Words flags;
    for (const char* folder : {"", "ascsim", "ascendc", "ascendc/basic_api/interface", "ascendc/highlevel_api",
                               "ascendc/compat", "forward"}) {
        flags = flags + Words{"-isystem", (*folder == 0 ? include_folder() : include_folder() / folder).string()};
    }
    return flags;
}

std::string values_of(std::initializer_list<const char*> variables) {
    std::string text;
    for (const char* name : variables) {
        const char* value = std::getenv(name);
        text += value == nullptr ? "\n" : std::string("\n") + name + "=" + value;
    }
    return text;
}

std::size_t count_errors(const std::string& output) {
    const std::vector<Message> messages = read_messages(output);
    return std::count_if(messages.begin(), messages.end(), [](const Message& message) { return message.is_error; });
}

[[noreturn]] void fail(const std::string& output) {
    if (const std::size_t stack = output.find("\n1.\t");
        output.find("PLEASE submit a bug report") < stack && stack != std::string::npos) {
        throw UsageError("clang crashed, which is a fault of ascsim's; it was working on:" +
                         output.substr(stack, output.find("\n #0", stack) - stack));
    }
    BuildError error{find_broken_rules(read_messages(output), include_folder().string())};
    print(error.broken_rules);
    std::cerr << (error.broken_rules.empty() ? output : "");
    throw BuildError(std::move(error));
}

}  // namespace

Toolchain::Toolchain(CommandLine line, const ChipSpec& spec)
    : line_(std::move(line)), arch_(spec.chip.arch), macros_(macros_for(line_, spec)) {
    // The prelude comes first, since a header that -include names may use the dialect.
    preprocess_ = macros_.common + Words{"-include", "ascendc/basic_api/interface/kernel_prelude.h"} +
                  line_.preprocess_flags + own_headers();
    if (!line_.launch_headers.empty()) {
        fs::create_directories(line_.launch_headers);
        preprocess_ = preprocess_ + Words{"-I", line_.launch_headers, "-include", "kernel_legacy_launch.h"};
    }
}

Words Toolchain::preprocessor_flags() const { return macros_.device + preprocess_; }

Words Toolchain::clang() const {
    Words flags{clang_program(), "-std=c++17", "-O2", "-fPIC"};
    // The headers need C++17, or C++20 and later.
    std::copy_if(line_.compile_flags.begin(), line_.compile_flags.end(), std::back_inserter(flags),
                 [](const std::string& flag) {
                     return flag.rfind("-std=", 0) != 0 || flag.find("++17") != std::string::npos ||
                            flag.find("++2") != std::string::npos;
                 });
    // The device pass takes each call's line from the line tables.
    return flags + Words{"-g1",
                         "-fdeclspec",
                         "-fno-strict-aliasing",
                         "-fno-finite-loops",
                         "-ffp-contract=off",
                         "-fno-color-diagnostics",
                         "-fno-crash-diagnostics",
                         "-Xclang",
                         "-ffloat16-excess-precision=none",
                         "-Wno-missing-template-arg-list-after-template-kw",
                         "-Wno-c++11-narrowing",
                         "-Wno-invalid-constexpr",
                         "-Wno-unused-command-line-argument",
                         "-Wno-invalid-source-encoding",
                         "-Wno-unknown-pragmas",
                         "-Wno-pass-failed",
                         "-Wno-parentheses-equality",
                         "-Wno-gnu-line-marker",
                         "-Wno-unused-value",
                         "-Wno-duplicate-decl-specifier",
                         "-Wno-ignored-attributes"};
}

Preprocessed Toolchain::preprocess(const std::string& source, const std::string& target,
                                   const TemporaryFolder& scratch) const {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(source, error);
    if (error) {
        throw UsageError(source + ": " + error.message());
    }
    if (size > kMaxSourceBytes) {
        throw UsageError(source + ": a source may have 64 MiB at most; load large data from a file");
    }
    const std::string text = scratch / "preprocessed.ii";
    const std::string rule = scratch / "rule";
    const Words flags = preprocess_ + (line_.names_target ? Words{} : Words{"-MQ", target}) +
                        Words{line_.lists_system_headers ? "-MD" : "-MMD",
                              "-MF",
                              rule,
                              "-Xclang",
                              "-v",
                              "-E",
                              "-x",
                              "c++",
                              source,
                              "-o",
                              text};
    Preprocessed result;
    const auto read_with = [&](const Words& macros, bool may_refuse = false) {
        const int status = run_program(clang() + macros + flags, scratch / "messages");
        std::string output = read_file(scratch / "messages");
        result.search_folders = take_search_folders(output);
        if (status != 0 && may_refuse && std::regex_search(output, std::regex("# *error"))) {
            return std::string();
        }
        if (status != 0) {
            fail(output);
        }
        result.warnings += result.warnings.find(output) == std::string::npos ? output : "";
        result.rule = join_rules(result.rule, read_file(rule));
        return read_file(text);
    };
    result.views.device = read_with(macros_.device);
    const Distinctions distinctions = distinctions_in(result.views.device, line_);
    if (distinctions.cube_from_vector && !macros_.cube.empty()) {
        result.views.device = read_with(macros_.device + macros_.vector);
        result.views.cube = read_with(macros_.device + macros_.cube);
    }
    if (distinctions.host_from_device) {
        // An operator's kernel may end its choice by __NPU_ARCH__ in #error, since the vendor reads it for cores alone.
        result.views.host = read_with(macros_.host, !has_host_code(result.views.device));
    }
    return result;
}

Views Toolchain::translate(const Views& preprocessed, Repairs repairs) const {
    try {
        const bool apart = repairs.separate_host || host_code_differs(preprocessed);
        TranslateOptions options{apart ? Part::Device : Part::Whole, line_.launch_headers, std::move(repairs)};
        Views translated{compiler::translate(preprocessed.device, options)};
        options.launch_headers.clear();
        if (!preprocessed.cube.empty()) {
            translated.cube = compiler::translate(preprocessed.cube, options);
        }
        if (apart) {
            options.part = Part::Host;
            translated.host =
                compiler::translate(preprocessed.host.empty() ? preprocessed.device : preprocessed.host, options);
        }
        return translated;
    } catch (const BuildError& refusal) {
        print(refusal.broken_rules);
        throw;
    }
}

Compiled Toolchain::compile(const Views& preprocessed, Views translated, const fs::path& object,
                            const TemporaryFolder& scratch) const {
    Repairs repairs;
    std::string clearest;
    for (bool repaired = false;; repaired = true) {
        const Attempt attempt = compile_views(translated, object, scratch);
        if (attempt.status == 0) {
            return {attempt.output, repaired};
        }
        if (!repaired || count_errors(attempt.output) <= count_errors(clearest)) {
            clearest = attempt.output;
        }
        if (!find_repairs(read_messages(attempt.output), preprocessed, translated.device, repairs)) {
            fail(repairs.separate_host ? attempt.output : clearest);
        }
        translated = translate(preprocessed, repairs);
    }
}

// The last compile makes the object. The others leave bitcode, which the device pass joins to it.
Toolchain::Attempt Toolchain::compile_views(const Views& translated, const fs::path& object,
                                            const TemporaryFolder& scratch) const {
    const std::string input = scratch / "translated.ii";
    const std::string cube = translated.cube.empty() ? "" : scratch / "cube.bc";
    const std::string device = translated.host.empty() ? "" : scratch / "device.bc";
    Words common = clang() + Words{"-fplugin=" + plugin().string(), "-fdebug-compilation-dir=.", "-c", input};
    std::copy_if(line_.compile_flags.begin(), line_.compile_flags.end(), std::back_inserter(common),
                 [](const std::string& flag) { return flag.rfind("-g", 0) == 0 && flag != "-g0"; });
    Attempt attempt;
    const auto run = [&](const std::string& text, const std::string& bitcode, const Words& flags) {
        if (text.empty() || attempt.status != 0) {
            return;
        }
        const Words goal = object.empty()    ? Words{"-fsyntax-only"}
                           : bitcode.empty() ? Words{"-fpass-plugin=" + plugin().string(), "-o", object.string()}
                                             : Words{"-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", bitcode};
        write_file(input, text);
        attempt.status = run_program(common + flags + goal, scratch / "messages",
                                     {{"ASCSIM_INCLUDE_FOLDER", include_folder().string()},
                                      {"ASCSIM_TARGET_ARCH", std::to_string(arch_)},
                                      {"ASCSIM_CUBE_BITCODE", cube},
                                      {"ASCSIM_DEVICE_BITCODE", device}});
        attempt.output = (attempt.status == 0 ? attempt.output : "") + read_file(scratch / "messages");
    };
    const Words device_only = device.empty() ? Words{} : Words{"-fplugin-arg-ascsim-device-only"};
    // One view's warnings are enough.
    run(translated.cube, cube, device_only + Words{"-w"});
    run(translated.device, device, device_only);
    run(translated.host, "", {"-w"});
    return attempt;
}

void Toolchain::compile_plain(const Source& source, const std::string& output) const {
    const bool is_c = source.language == Language::C;
    Words command = Words{clang_program(), "-x", is_c ? "c" : "c++", "-fPIC", "-Wno-unused-command-line-argument"} +
                    line_.compile_flags + line_.preprocess_flags + line_.host_macros + own_headers() +
                    Words{line_.goal == Goal::Text     ? "-E"
                          : line_.goal == Goal::Syntax ? "-fsyntax-only"
                                                       : "-c",
                          source.path, "-o", output};
    if (line_.lists_dependencies) {
        const std::string flag = line_.lists_system_headers ? "-M" : "-MM";
        command = command + Words{line_.prints_dependencies ? flag : flag + "D"} +
                  (line_.dependency_file.empty() ? Words{} : Words{"-MF", line_.dependency_file});
    }
    if (run_program(command) != 0) {
        throw BuildError{};
    }
}

// Its time hardly counts, so it is not optimised. One precompiled header serves all projects.
Words Toolchain::host_command(const fs::path& precompiled) const {
    const Words flags = Words{clang_program(),
                              "-std=c++17",
                              "-fPIC",
                              "-fno-color-diagnostics",
                              "-Wno-c++11-narrowing",
                              "-Wno-vla-cxx-extension",
                              "-Wno-unused-command-line-argument"} +
                        line_.compile_flags;
    return precompiled.empty()
               ? flags + own_headers() + Words{"-fpch-instantiate-templates", "-x", "c++-header"}
               : flags + line_.preprocess_flags + own_headers() + Words{"-include-pch", precompiled, "-c", "-x", "c++"};
}

std::string Toolchain::host_identity(const fs::path& precompiled) const {
    return join(host_command(precompiled), "\n") + stamp_of(clang_program()) +
           values_of({"CPATH", "CPLUS_INCLUDE_PATH", "SOURCE_DATE_EPOCH", "CCC_OVERRIDE_OPTIONS"});
}

Preprocessed Toolchain::compile_host(const std::string& source, const fs::path& precompiled, const fs::path& output,
                                     const TemporaryFolder& scratch) const {
    const int status = run_program(host_command(precompiled) + Words{source, "-MD", "-MQ", "object", "-MF",
                                                                     scratch / "rule", "-Xclang", "-v", "-o", output},
                                   scratch / "messages");
    Preprocessed result;
    result.warnings = read_file(scratch / "messages");
    result.search_folders = take_search_folders(result.warnings);
    if (status != 0) {
        fail(result.warnings);
    }
    result.rule = read_file(scratch / "rule");
    return result;
}

void Toolchain::link(const Words& objects, const fs::path& program) const {
    const std::string libraries = (installation_root() / "lib").string();
    const Words runtime{
        "-L" + libraries, "-lascsim", "-Xlinker",      "-rpath", "-Xlinker", libraries, "-Wl,--allow-shlib-undefined",
        "-pthread",       "-o",       program.string()};
    const Words sanitizer = *ASCSIM_SANITIZER_RUNTIME == 0 ? Words{} : Words{ASCSIM_SANITIZER_RUNTIME};
    if (run_program(clang() + sanitizer + objects + line_.link_flags + runtime) != 0) {
        throw BuildError{};
    }
}

std::string Toolchain::preprocess_identity() const {
    return join(macros_.host + macros_.device + macros_.cube + preprocess_, "\n") +
           values_of({"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "SOURCE_DATE_EPOCH"}) + compile_identity();
}

std::string Toolchain::compile_identity() const {
    std::string identity = join(clang() + line_.link_flags + Words{installation_root().string(), version()}, "\n") +
                           values_of({"CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "LIBRARY_PATH", "LD_RUN_PATH"});
    for (const fs::path& tool : {plugin(), installation_root() / "bin" / "ascsim-cc", fs::path(clang_program())}) {
        identity += "\n" + stamp_of(tool);
    }
    // A flag may name a file, as -fprofile-use=FILE does.
    for (const std::string& flag : line_.compile_flags) {
        identity += "\n" + stamp_of(flag.substr(flag.find('=') + 1));
    }
    return identity;
}

}  // namespace ascsim::compiler
