// In a library for ascsim.load, each kernel is followed by a call that lists it. clang deduces its parameters' types.
#include "kernels/compiler/driver/outline.h"
#include "kernels/compiler/driver/parameters.h"
#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

bool asks_for_exports(const Tokens& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("ascsim_exports")) {
            return true;
        }
    }
    return false;
}

std::string names_of(const std::vector<Parameter>& parameters) {
    std::string names = "\"";
    for (const Parameter& parameter : parameters) {
        names += parameter.name + ",";
    }
    return names + "\"";
}

// With the namespaces that a definition outside them names.
std::string written_name(const Tokens& tokens, std::size_t name) {
    std::size_t first = name;
    while (tokens[first - 1].is(":") && tokens[first - 2].is(":") && !tokens[first - 3].is("void")) {
        first -= 3;
    }
    return tokens.spelling(first, name + 1);
}

// The list that opens at `open`, without the dialect's qualifiers, such as __gm__.
std::string plain_parameters(const Tokens& tokens, std::size_t open) {
    const std::size_t end = tokens.closing(open) + 1;
    std::string text;
    std::size_t first = open;
    for (std::size_t i = open; i < end; ++i) {
        const std::string_view word = tokens[i].text;
        if (word.size() > 4 && word.substr(0, 2) == "__" && word.substr(word.size() - 2) == "__" &&
            !tokens[i + 1].is("(")) {
            text += tokens.spelling(first, i) + " ";
            first = i + 1;
        }
    }
    return text + tokens.spelling(first, end);
}

std::string export_of(const Tokens& tokens, const Function& function, const std::string& number) {
    const Signature kernel = read_signature(tokens, function.first, function.body);
    const std::string name = written_name(tokens, function.name);
    const std::string scope = "ascsim_scope_" + number;
    const std::string variable = " struct " + scope + "; static const auto* const ascsim_export_" + number + " = ";
    const std::string arguments =
        "(::ascsim::api::type_spelling<" + scope + ">(), \"" + name + "\", " + names_of(kernel.parameters) + ", ";
    if (kernel.is_template) {
        return variable + "::ascsim::api::export_template" + arguments + names_of(kernel.template_parameters) + ");";
    }
    // The kernel may have overloads. A function that is declared with the same parameters gives its type.
    const std::string twin = "ascsim_signature_" + number;
    return " void " + twin + plain_parameters(tokens, function.name + 1) + ";" + variable +
           "::ascsim::api::export_kernel" + arguments + "static_cast<decltype(&" + twin + ")>(" + name + "));";
}

}  // namespace

void export_kernels(Rewriter& rewriter, const TranslateOptions& options) {
    const Tokens& tokens = rewriter.tokens();
    if (options.part == TranslateOptions::Part::Device || !asks_for_exports(tokens)) {
        return;
    }
    unsigned count = 0;
    for (const Function& function : outline(tokens)) {
        // A specialisation has its arguments after its name, and is reached through its template.
        if (function.side == Side::Kernel && tokens[function.body].is("{") && tokens[function.name + 1].is("(")) {
            rewriter.insert_after(function.last, export_of(tokens, function, std::to_string(count++)));
        }
    }
}

}  // namespace ascsim::compiler
