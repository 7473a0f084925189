#include "kernels/compiler/driver/command_line.h"

#include <algorithm>
#include <filesystem>

#include "models/spec/text.h"
#include "platforms/loader/platform.h"

namespace ascsim::compiler {
namespace {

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

// Returns false if the flag is not the vendor's own.
bool read_vendor_flag(const std::string& word, CommandLine& line, std::string& soc) {
    if (starts_with(word, {"--npu-arch="})) {
        line.product = product_for(word);
    } else if (starts_with(word, {"--npu-soc="})) {
        soc = word.substr(word.find('=') + 1);
    } else if (starts_with(word, {"--launch-headers="})) {
        line.launch_headers = word.substr(word.find('=') + 1);
    } else if (starts_with(word, {"--cce-auto-sync"})) {
        line.auto_sync = word != "--cce-auto-sync=off" && word != "--cce-auto-sync=false";
    } else if (starts_with(word, {"--cce-disable-asc-reserved-ubuf", "--cce-disable-vf-stack-reserved-ubuf"})) {
        line.owns_reserve = true;
    } else {
        // The rest steer code generation or tools that have no counterpart here.
        return starts_with(word, {"--cce-", "-cce-", "--sanitizer", "--enable-simt", "--run-mode", "-xasc", "-xcce"}) ||
               word == "-lib";
    }
    return true;
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
    CommandLine line;
    std::string soc;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string& word = arguments[i];
        const auto value = [&]() -> const std::string& {
            if (++i == arguments.size()) {
                throw UsageError(word + " needs a value");
            }
            return arguments[i];
        };
        const std::string extension = lower_case(std::filesystem::path(word).extension().string());
        if (read_vendor_flag(word, line, soc)) {
            continue;
        }
        if (word == "-o") {
            line.output = value();
        } else if (word == "-c" || word == "-dc") {
            line.compile_only = true;
        } else if (word == "-E") {
            line.translate_only = true;
        } else if (is_one_of(word, {"-x", "-mllvm"})) {
            value();
        } else if (is_one_of(word, {"-D", "-U", "-I", "-isystem", "-iquote", "-include", "-MF", "-MT", "-MQ"})) {
            line.preprocess_flags.insert(line.preprocess_flags.end(), {word, value()});
        } else if (starts_with(word, {"-D", "-U", "-I", "-isystem", "-M"})) {
            line.preprocess_flags.push_back(word);
        } else if (is_one_of(word, {"-L", "-l", "-Xlinker"})) {
            line.link_flags.insert(line.link_flags.end(), {word, value()});
        } else if (is_one_of(word, {"-ltiling_api", "-lplatform", "-lregister", "-lgraph_base", "-lunified_dlog",
                                    "-lacl_rt", "-lascendcl", "-lruntime", "-lc_sec"})) {
            continue;  // libascsim is all of these
        } else if (starts_with(word, {"-l", "-L", "-Wl,", "-shared", "-rdynamic", "-fuse-ld"})) {
            line.link_flags.push_back(word);
        } else if (starts_with(word, {"-"})) {
            line.compile_flags.push_back(word);
        } else {
            (is_one_of(extension, {".asc", ".cpp", ".cc", ".cxx", ".cce", ".c"}) ? line.sources : line.link_flags)
                .push_back(word);
        }
    }
    line.product = !soc.empty() ? soc : !line.product.empty() ? line.product : "atlas-a2";
    return line;
}

}  // namespace ascsim::compiler
