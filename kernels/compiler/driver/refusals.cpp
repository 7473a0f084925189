// The APIs that are not modelled get one message, in place of a compiler's many.
#include <algorithm>
#include <unordered_set>

#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

struct Refusal {
    std::string_view name;  // `Name*` matches by prefix
    const char* api;
    const char* fix;
    const char* why = "ascsim does not model";
};

constexpr const char* kUse350 = "choose atlas-350, or guard the code with __NPU_ARCH__";
constexpr const char* kNotHere = "this product lacks";
constexpr const char* kUseLoad3d = "build the convolution from LoadData's 3D form and Mmad";
constexpr const char* kOneChip = "run each rank's computation by itself; the model is one chip";
constexpr const char* kCallThroughAclnn = "call the operator through aclnn, or run its project with ascsim run";
constexpr const char* kCompileAhead = "compile the kernel with ascsim-cc, and launch it with <<<>>>";
constexpr const char* kOneByOne = "launch the kernels one by one with <<<>>>";

constexpr Refusal kRefusals[] = {
    {"Simt", "the SIMT API", kUse350, kNotHere},
    {"__simt_*", "the SIMT API", kUse350, kNotHere},
    {"__launch_bounds__", "the SIMT API", kUse350, kNotHere},
    {"threadIdx", "the SIMT API", kUse350, kNotHere},
    {"Conv3D", "the convolution library", kUseLoad3d},
    {"Conv3DBackprop*", "the convolution library", kUseLoad3d},
    {"Conv3dApi", "the convolution library", kUseLoad3d},
    {"Conv3dTilingApi", "the convolution library", kUseLoad3d},
    {"ConvBackpropApi", "the convolution library", kUseLoad3d},
    {"Hccl", "the communication library", kOneChip},
    {"Hcomm", "the communication library", kOneChip},
    {"SetHcclContext", "the communication library", kOneChip},
    {"GetHcclContext", "the communication library", kOneChip},
    {"Mc2CcTilingConfig", "the communication library", kOneChip},
    {"aclrtc*", "run-time compilation", kCompileAhead},
    {"aclrtBin*", "the loading of device binaries", kCompileAhead},
    {"aclrtLaunchKernel*", "the loading of device binaries", kCompileAhead},
    {"__aicpu__", "the AI CPU", "run that part on the host"},
    {"__sk__", "SuperKernel", kOneByOne},
    {"SK_BIND", "SuperKernel", kOneByOne},
    {"aclop*", "the graph engine's single-operator models", kCallThroughAclnn},
};

const Refusal* refusal_of(std::string_view word) {
    const Refusal* found = std::find_if(std::begin(kRefusals), std::end(kRefusals), [&](const Refusal& refusal) {
        const std::size_t stem = refusal.name.size() - 1;
        return refusal.name[stem] == '*' ? word.substr(0, stem) == refusal.name.substr(0, stem) : word == refusal.name;
    });
    return found != std::end(kRefusals) ? found : nullptr;
}

// After a type or a keyword, a name's first appearance declares something of the program's own.
bool declares(const Tokens& tokens, std::size_t at) {
    const Token& before = tokens[at - 1];
    if (tokens[at].text.substr(0, 2) == "__" || tokens[at + 1].is(":") || tokens[at + 1].is(".")) {
        return false;
    }
    const bool enumerator = (before.is(",") || before.is("{")) &&
                            (tokens[at + 1].is(",") || tokens[at + 1].is("}") || tokens[at + 1].is("="));
    return enumerator || before.is("*") || before.is("&") || before.is(">") ||
           (before.kind == Token::Kind::Word && !before.is("return") && !before.is("else") && !before.is("public"));
}

bool is_in_system_header(const Tokens& tokens, std::string_view word) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is(word) && !tokens.file_of(i).is_users) {
            return true;
        }
    }
    return false;
}

}  // namespace

void refuse_unmodelled_apis(const Tokens& tokens) {
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        if (tokens[i].kind != Token::Kind::Word || !tokens.file_of(i).is_users || !seen.insert(word).second) {
            continue;
        }
        const Refusal* refusal = refusal_of(word);
        if (refusal != nullptr && !declares(tokens, i) && !is_in_system_header(tokens, word)) {
            throw BuildError{
                {{"unsupported", tokens.file_of(i).path, tokens[i].line,
                  std::string(word) + " belongs to " + refusal->api + ", which " + refusal->why, refusal->fix}}};
        }
    }
}

}  // namespace ascsim::compiler
