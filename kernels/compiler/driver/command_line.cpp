#include "kernels/compiler/driver/command_line.h"

#include <algorithm>
#include <boost/program_options/parsers.hpp>
#include <filesystem>
#include <iostream>
#include <optional>

#include "models/spec/files.h"
#include "models/spec/text.h"
#include "platforms/loader/platform.h"

namespace ascsim::compiler {
namespace {

using Goal = CommandLine::Goal;
using Words = std::vector<std::string>;

bool starts_with(const std::string& word, std::initializer_list<const char*> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](const char* prefix) { return word.rfind(prefix, 0) == 0; });
}

bool is_one_of(const std::string& word, std::initializer_list<const char*> names) {
    return std::find(names.begin(), names.end(), word) != names.end();
}

std::string product_for(const std::string& flag) {
    const std::string digits = flag.substr(std::min(flag.size(), flag.find_first_of("0123456789")));
    if (digits.size() != 4 || digits.find_first_not_of("0123456789") != std::string::npos) {
        throw UsageError(flag + ": write an architecture such as dav-2201 or dav-3510");
    }
    return product_for_arch(std::stoul(digits));
}

// ccec names a family of cores, as in dav-c220-vec.
std::string product_for_family(const std::string& flag) {
    for (const auto& [family, arch] : {std::pair{"dav-c100", 1001},
                                       {"dav-m200", 2002},
                                       {"dav-c220", 2201},
                                       {"dav-m300", 3002},
                                       {"dav-c310", 3510}}) {
        if (flag.find(family) != std::string::npos) {
            return product_for_arch(arch);
        }
    }
    throw UsageError(flag + ": write dav-c100, dav-m200, dav-c220, dav-m300 or dav-c310");
}

// libascsim does the work of all these.
bool is_vendor_library(const std::string& name) {
    return (" " ASCSIM_VENDOR_LIBRARIES " " + std::string()).find(" " + name + " ") != std::string::npos;
}

class Parser {
public:
    explicit Parser(const Words& arguments) {
        for (const std::string& word : arguments) {
            // @FILE stands for the words in FILE.
            const bool lists = starts_with(word, {"@"}) && std::filesystem::is_regular_file(word.substr(1));
            const Words meant =
                lists ? boost::program_options::split_unix(read_file(word.substr(1)), " \t\r\n") : Words{word};
            words_.insert(words_.end(), meant.begin(), meant.end());
            if (lists) {
                line_.inputs.push_back(word.substr(1));
            }
        }
    }

    CommandLine parse() {
        for (; at_ < words_.size(); ++at_) {
            const std::string& word = words_[at_];
            if (!starts_with(word, {"-"})) {
                read_file_name(word);
            } else if (!read_vendor_flag(word) && !read_driver_flag(word) && !read_preprocessor_flag(word) &&
                       !read_linker_flag(word)) {
                line_.compile_flags.push_back(word);
                if (is_one_of(word, {"-Xclang", "-target", "--param", "-isysroot", "--sysroot"})) {
                    line_.compile_flags.push_back(value());
                }
            }
        }
        choose_product();
        if (std::any_of(words_.begin(), words_.end(), [](const std::string& word) {
                return starts_with(word, {"-DORIG_DTYPE_", "ORIG_DTYPE_"}) ||
                       word.find("=FORMAT_") != std::string::npos;
            })) {
            line_.preprocess_flags.emplace_back("-DASCSIM_TYPE_MACROS");
        }
        // Unset, these would count as 0 and choose a branch silently.
        line_.preprocess_flags.emplace_back("-Wundef-prefix=ORIG_DTYPE_,FORMAT_,DT_");
        return line_;
    }

private:
    const std::string& value() {
        if (++at_ == words_.size()) {
            throw UsageError(words_.back() + " needs a value");
        }
        return words_[at_];
    }

    // Of a flag whose value may follow in the same word or in the next.
    std::string value_after(const std::string& flag) {
        return words_[at_] == flag ? value() : words_[at_].substr(flag.size());
    }

    void read_file_name(const std::string& word) {
        const std::string extension = lower_case(std::filesystem::path(word).extension().string());
        std::optional<Language> language = is_one_of(extension, {".o", ".a", ".so"}) ? std::nullopt : language_;
        if (!language && is_one_of(extension, {".asc", ".cce", ".cpp", ".cc", ".cxx", ".c"})) {
            language = extension == ".c"                        ? Language::C
                       : is_one_of(extension, {".asc", ".cce"}) ? Language::AscendC
                                                                : cpp_files_;
        }
        language ? line_.sources.push_back({word, *language}) : line_.link_flags.push_back(word);
        line_.inputs.push_back(word);
    }

    // Each of these returns false if the flag is not of its kind.
    bool read_vendor_flag(const std::string& word) {
        const std::string setting = word.substr(word.find('=') + 1);
        if (starts_with(word, {"--npu-arch"})) {
            line_.product = product_for(word == "--npu-arch" ? "--npu-arch=" + value() : word);
        } else if (starts_with(word, {"--cce-aicore-arch="})) {
            line_.product = product_for_family(word);
        } else if (starts_with(word, {"--npu-soc=", "--cce-soc-version="})) {
            soc_ = setting;
        } else if (starts_with(word, {"--launch-headers="})) {
            line_.launch_headers = setting;
        } else if (is_one_of(word, {"-lib", "--cce-build-static-lib"})) {
            line_.static_library = true;
        } else if (is_one_of(word, {"-Xhost-start", "-Xaicore-start"})) {
            macros_ = word == "-Xhost-start" ? &line_.host_macros : &line_.device_macros;
        } else if (is_one_of(word, {"-Xhost-end", "-Xaicore-end"})) {
            macros_ = &line_.preprocess_flags;
        } else if (word == "-mllvm") {
            line_.drops_cache = value() == "-cce-aicore-dcci-before-kernel-end=false" || line_.drops_cache;
        } else if (starts_with(word, {"--cce-auto-sync-log"})) {
            std::cerr << "ascsim-cc: note: " << word
                      << " writes nothing; --timeline shows the waits that were inserted\n";
        } else if (starts_with(word, {"--cce-auto-sync"})) {
            line_.auto_sync = setting != "off" && setting != "false";
        } else if (starts_with(word, {"--cce-disable-asc-reserved-ubuf"})) {
            line_.frees_scratch = true;
        } else if (starts_with(word, {"--cce-disable-vf-stack-reserved-ubuf"})) {
            line_.frees_spill = true;
        } else if (starts_with(word, {"--cce-simd-vf-fusion"})) {
            line_.fuses = setting != "off" && setting != "false";
        } else if (word == "--enable-simt") {
            line_.preprocess_flags.emplace_back("-DASCSIM_PURE_SIMT");
        } else if (word == "--cce-no-dcache-flush") {
            line_.drops_cache = true;
        } else {
            // The rest steer code generation or tools that have no counterpart here.
            return starts_with(word, {"--cce-", "-cce-", "-fcce-", "--asc-", "--aicore-only", "--sanitizer",
                                      "--run-mode", "-forward-options-to-host-compiler"});
        }
        return true;
    }

    bool read_driver_flag(const std::string& word) {
        if (starts_with(word, {"-o"})) {
            line_.output = value_after("-o");
        } else if (is_one_of(word, {"-c", "-dc"})) {
            line_.goal = std::min(line_.goal, Goal::Object);
        } else if (is_one_of(word, {"-E", "-fsyntax-only"})) {
            line_.goal = std::min(line_.goal, word == "-E" ? Goal::Text : Goal::Syntax);
        } else if (word == "--plain-cpp") {
            cpp_files_ = Language::Cxx;
        } else if (starts_with(word, {"-x"})) {
            const std::string name = value_after("-x");
            language_ = name == "none"  ? std::nullopt
                        : name == "c"   ? std::optional(Language::C)
                        : name == "c++" ? cpp_files_
                                        : Language::AscendC;
        } else {
            return false;
        }
        return true;
    }

    bool read_preprocessor_flag(const std::string& word) {
        if (starts_with(word, {"-D", "-U"})) {
            macros_->push_back(word.substr(0, 2) + value_after(word.substr(0, 2)));
        } else if (starts_with(word, {"-MF"})) {
            line_.dependency_file = value_after("-MF");
        } else if (is_one_of(word, {"-MD", "-MMD", "-M", "-MM"})) {
            line_.lists_dependencies = true;
            line_.lists_system_headers = !starts_with(word, {"-MM"});
            line_.prints_dependencies = word.back() == 'M';
            line_.goal = line_.prints_dependencies ? Goal::Text : line_.goal;
        } else if (starts_with(word, {"-M"})) {
            line_.names_target = line_.names_target || starts_with(word, {"-MT", "-MQ"});
            line_.preprocess_flags.push_back(is_one_of(word, {"-MT", "-MQ"}) ? word + value() : word);
        } else {
            for (const char* flag : {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"}) {
                if (starts_with(word, {flag})) {
                    line_.preprocess_flags.insert(line_.preprocess_flags.end(), {flag, value_after(flag)});
                    return true;
                }
            }
            return false;
        }
        return true;
    }

    bool read_linker_flag(const std::string& word) {
        if (starts_with(word, {"-l"})) {
            if (const std::string name = value_after("-l"); !is_vendor_library(name)) {
                line_.link_flags.push_back("-l" + name);
            }
        } else if (starts_with(word, {"-L"})) {
            line_.link_flags.push_back("-L" + value_after("-L"));
        } else if (is_one_of(word, {"-Xlinker", "-z", "-u", "-T"})) {
            line_.link_flags.insert(line_.link_flags.end(), {word, value()});
        } else if (starts_with(word, {"-Wl,", "-shared", "--shared", "-rdynamic", "-fuse-ld"})) {
            line_.link_flags.push_back(word);
        } else {
            return false;
        }
        return true;
    }

    // As with the vendor's compiler, the architecture wins over an SoC that does not have it.
    void choose_product() {
        std::string& product = line_.product;
        if (!soc_.empty() &&
            (product.empty() || load_platform(soc_).spec.chip.arch == load_platform(product).spec.chip.arch)) {
            product = soc_;
        }
        product = product.empty() ? "atlas-a2" : product;
    }

    Words words_;
    std::size_t at_ = 0;
    CommandLine line_;
    std::string soc_;
    Language cpp_files_ = Language::AscendC;
    std::optional<Language> language_;  // what -x last named
    Words* macros_ = &line_.preprocess_flags;
};

}  // namespace

CommandLine parse_command_line(const Words& arguments) { return Parser(arguments).parse(); }

}  // namespace ascsim::compiler
