#include "kernels/compiler/driver/operator_entry.h"

#include <algorithm>

#include "kernels/compiler/driver/outline.h"
#include "kernels/compiler/driver/parameters.h"
#include "kernels/compiler/marks.h"
#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

std::size_t find_word(const Tokens& tokens, std::string_view word) {
    std::size_t at = 0;
    while (at < tokens.size() && !tokens[at].is(word)) {
        ++at;
    }
    return at;
}

// ascsim_operator("kernel", "x, y, workspace, tiling", KEY);
std::size_t find_request(const Tokens& tokens) {
    const std::size_t at = find_word(tokens, "ascsim_operator");
    return tokens.file_of(at).is_users ? tokens.size() : at;
}

std::string unquoted(const Token& literal) { return std::string(literal.text.substr(1, literal.text.size() - 2)); }

// The host's structures serve only a kernel that names no tiling type of its own.
void offer_host_structures(Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    const std::size_t first = find_word(tokens, "ascsim_host_structures");
    if (first == tokens.size()) {
        return;
    }
    const std::size_t last = tokens.closing(first + 1);
    bool has_own = false;
    for (std::size_t i = last; i < tokens.size(); ++i) {
        has_own = has_own || (tokens[i - 1].is("using") &&
                              (tokens[i].is("AscsimTilingData") || tokens[i].text.rfind("AscsimHostTiling_", 0) == 0));
    }
    rewriter.replace(first, has_own ? last : first + 2, "");
    rewriter.replace(last, last + 1, "");
}

Function find_kernel(const Tokens& tokens, const std::string& name) {
    std::vector<Function> kernels;
    std::vector<Function> namesakes;
    for (const Function& function : outline(tokens)) {
        if (function.side == Side::Kernel && tokens[function.body].is("{")) {
            (tokens[function.name].is(name) ? namesakes : kernels).push_back(function);
        }
    }
    // A source may have both a template and a plain kernel. The template is meant if its arguments are declared.
    const bool wants_template = find_word(tokens, "Declared") != tokens.size();
    for (const Function& function : namesakes) {
        if (&function == &namesakes.back() ||
            read_signature(tokens, function.first, function.body).is_template == wants_template) {
            return function;
        }
    }
    if (kernels.size() != 1) {
        tokens.fail(tokens.size() - 1, "the operator's kernel is missing; define __global__ __aicore__ void " + name);
    }
    return kernels[0];
}

// The name of the constant that ASCENDC_TPL_ARGS_DECL has decoded from the key.
std::size_t find_decoded(const Tokens& tokens, const Function& kernel) {
    for (std::size_t i = 0; i < kernel.first; ++i) {
        if (tokens[i].text.rfind("ascsim_template_arguments_", 0) == 0) {
            return i;
        }
    }
    tokens.fail(kernel.name, "the kernel is a template, so it needs the header with its ASCENDC_TPL_ARGS_DECL");
}

std::string template_arguments(const Tokens& tokens, std::size_t decoded, const Signature& kernel) {
    std::vector<std::string> arguments;
    for (std::size_t i = decoded; i < tokens.size() && !tokens[i].is(";"); ++i) {
        if (tokens[i].is("Declared")) {
            const std::size_t place = arguments.size();
            const std::string value = std::string(tokens[decoded].text) + ".values[" + std::to_string(place) + "]";
            const std::string type =
                place < kernel.template_parameters.size() ? kernel.template_parameters[place].type : "auto ";
            arguments.push_back(type == "typename " || type == "class " ? "::TypeFromId<" + value + ">::type"
                                : type == "auto "                       ? value
                                                                        : "static_cast<" + type + ">(" + value + ")");
        }
    }
    return "<" + join(arguments, ", ") + ">";
}

// TILING_KEY_IS(N) has become (KEY == (N)). Without a template, the vendor builds only the keys that are named so.
std::string warn_of_unknown_key(const Tokens& tokens, std::string_view key) {
    const auto value_of = [](std::string_view literal) {
        return std::strtoull(std::string(literal).c_str(), nullptr, 0);
    };
    std::set<std::string> named;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is(key) && tokens[i + 1].is("=") && tokens[i + 3].is("(")) {
            if (std::isdigit(tokens[i + 4].text[0]) == 0 || !tokens[i + 5].is(")") ||
                value_of(tokens[i + 4].text) == value_of(key)) {
                return "";
            }
            named.emplace(tokens[i + 4].text);
        }
    }
    return named.empty()
               ? ""
               : R"( _Pragma("GCC warning \"tiling has chosen the key )" + std::to_string(value_of(key)) +
                     ", but TILING_KEY_IS names only " + join({named.begin(), named.end()}, ", ") + R"x(\"") )x";
}

// The name of the last parameter but one, which gets one if it has none.
std::string name_workspace(Rewriter& rewriter, const Function& function, const Signature& kernel) {
    std::string name = kernel.parameters[kernel.parameters.size() - 2].name;
    if (name.empty()) {
        std::size_t comma = rewriter.tokens().closing(function.name + 1);
        while (!rewriter.tokens()[comma].is(",")) {
            --comma;
        }
        name = "ascsim_workspace";
        rewriter.insert_before(comma, " " + name);
    }
    return name;
}

}  // namespace

void drop_direct_launchers(Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    if (find_request(tokens) == tokens.size()) {
        return;
    }
    for (const Function& function : outline(tokens)) {
        for (std::size_t i = function.body; function.side == Side::Host && i < function.last; ++i) {
            if (tokens[i].is("<") && tokens[i + 1].is("<") && tokens[i + 2].is("<")) {
                rewriter.replace(function.body, function.last + 1, "{ __builtin_trap(); }");
                break;
            }
        }
    }
}

void add_operator_entry(Rewriter& rewriter, const TranslateOptions& options) {
    const Tokens& tokens = rewriter.tokens();
    const std::size_t request = find_request(tokens);
    if (request == tokens.size()) {
        return;
    }
    rewriter.replace(request, tokens.closing(request + 1) + 2, "");
    offer_host_structures(rewriter);
    if (options.part == TranslateOptions::Part::Host) {
        return;
    }
    const Function function = find_kernel(tokens, unquoted(tokens[request + 2]));
    const Signature kernel = read_signature(tokens, function.first, function.body);
    const std::string expected = unquoted(tokens[request + 4]);
    const std::size_t count = std::count(expected.begin(), expected.end(), ',') + 1;
    if (kernel.parameters.size() != count) {
        tokens.fail(function.name, kernel.name + " has " + std::to_string(kernel.parameters.size()) +
                                       " parameters, but its OpDef gives it " + std::to_string(count) + ": " +
                                       expected);
    }
    rewriter.insert_after(function.body,
                          " ::ascsim::api::split_workspace(" + name_workspace(rewriter, function, kernel) + ");");

    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < count; ++i) {
        arguments.push_back("::ascsim::api::AnyPointer{arguments[" + std::to_string(i) + "]}");
    }
    const std::size_t decoded = kernel.is_template ? find_decoded(tokens, function) : 0;
    const std::string check = " static_assert(" + std::string(tokens[decoded].text) +
                              ".are_declared, \"[parameter] the tiling key is not one "
                              "that ASCENDC_TPL_ARGS_DECL can give; make it with GET_TPL_TILING_KEY\");";
    rewriter.insert_after(
        function.last,
        (kernel.is_template ? check : warn_of_unknown_key(tokens, tokens[request + 6].text)) + " extern \"C\"" +
            attribute(marks::kLauncher) +
            "__attribute__((visibility(\"default\"))) void ascsim_operator_entry(void* const* arguments) { " +
            kernel.name + (kernel.is_template ? template_arguments(tokens, decoded, kernel) : "") + "(" +
            join(arguments, ", ") + "); }");
}

}  // namespace ascsim::compiler
