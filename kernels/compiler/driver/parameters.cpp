#include "kernels/compiler/driver/parameters.h"

#include <set>

#include "kernels/compiler/driver/translator.h"
#include "kernels/compiler/marks.h"

namespace ascsim::compiler {
namespace {

bool is_builtin_type(std::string_view word) {
    static const std::set<std::string_view> names{
        "void",   "bool",    "char",    "short",   "int",     "long",     "signed",   "unsigned", "float", "double",
        "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "size_t"};
    return names.count(word) != 0;
}

bool is_qualifier(std::string_view word) {
    return word == "const" || word == "volatile" || word == "struct" || word.substr(0, 2) == "__";
}

Parameter read_parameter(const Tokens& tokens, std::size_t first, std::size_t end) {
    Parameter parameter;
    for (std::size_t i = first; i < end && !tokens[i].is("="); ++i) {
        const Token& token = tokens[i];
        parameter.is_workspace = parameter.is_workspace || token.is("__kfc_workspace__");
        if (token.is("[") || token.is("(")) {
            i = tokens.closing(i);
        } else if (token.is(".")) {
            parameter.is_pack = true;
        } else if (!is_qualifier(token.text)) {
            // A word is the name if a whole type comes before it and no more of the type follows.
            parameter.type += parameter.name.empty() ? "" : parameter.name + " ";
            const bool names = token.kind == Token::Kind::Word && !parameter.type.empty() && !tokens[i - 1].is(":") &&
                               !is_builtin_type(token.text);
            parameter.name = names ? token.text : "";
            parameter.type += names ? "" : std::string(token.text) + (token.is(":") ? "" : " ");
        }
    }
    return parameter;
}

// The list starts after the bracket at `open`, and ends at `end` or at the `>` that closes it.
std::vector<Parameter> read_list(const Tokens& tokens, std::size_t open, std::size_t end) {
    std::vector<Parameter> list;
    int angles = 0;
    for (std::size_t i = open + 1, start = i; i <= end && angles >= 0; ++i) {
        angles += tokens[i].is("<") ? 1 : tokens[i].is(">") ? -1 : 0;
        if (i != open + 1 && (i == end || angles < 0 || (tokens[i].is(",") && angles == 0))) {
            list.push_back(read_parameter(tokens, start, i));
            start = i + 1;
        }
        i = tokens[i].is("(") ? tokens.closing(i) : i;
    }
    return list;
}

std::string host_type(const Parameter& parameter) {
    const std::string& type = parameter.type;
    if (type.empty() || type.find('*') != std::string::npos) {
        return "void* ";
    }
    const std::size_t last_word = type.find_last_of(" :", type.size() - 2) + 1;
    return is_builtin_type(type.substr(last_word, type.size() - 1 - last_word)) ? type.substr(type.rfind(':') + 1)
                                                                                : "const void* ";
}

}  // namespace

Signature read_signature(const Tokens& tokens, std::size_t first, std::size_t body) {
    Signature signature;
    std::size_t open = body;
    for (std::size_t i = first; i < body; ++i) {
        if (tokens[i].is("template") && !signature.is_template) {
            signature.is_template = true;
            signature.template_parameters = read_list(tokens, i + 1, body);
        }
        if (tokens[i].is("(")) {
            open = tokens[i - 1].text.substr(0, 2) == "__" ? open : i;
            i = tokens.closing(i);
        }
    }
    if (open == body) {
        return signature;
    }
    signature.name = tokens[open - 1].text;
    const std::size_t close = tokens.closing(open);
    signature.parameters = read_list(tokens, open, close);
    if (signature.parameters.size() == 1 && signature.parameters[0].type == "void ") {
        signature.parameters.clear();
    }
    return signature;
}

std::string legacy_launcher_declaration(const Signature& kernel) {
    std::string text = "uint32_t aclrtlaunch_" + kernel.name + "(uint32_t blocks, void* stream";
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        text += ", " + host_type(kernel.parameters[i]) + "argument" + std::to_string(i);
    }
    return text + ")";
}

std::string legacy_launcher_definition(const Signature& kernel) {
    std::string text = " extern \"C\"" + attribute(marks::kLauncher) + legacy_launcher_declaration(kernel) +
                       " { return ::ascsim::api::launch_legacy(" + kernel.name + ", blocks, stream";
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        text += ", argument" + std::to_string(i);
    }
    return text + "); }";
}

}  // namespace ascsim::compiler
