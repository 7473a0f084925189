#include <map>

#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

struct Declarator {
    std::size_t name;
    std::size_t end;
    std::size_t next;  // the comma or the semicolon
};

// Past any attribute, such as an alignment. Every variable starts on a block of its memory.
std::size_t skip_attributes(const Tokens& tokens, std::size_t at) {
    while ((tokens[at].is("__attribute__") || tokens[at].is("alignas")) && tokens[at + 1].is("(")) {
        at = tokens.closing(at + 1) + 1;
    }
    return at;
}

// The declarators of `TYPE a[N], b[M][K], c;`, or none if the statement is something else. `at` is where TYPE starts.
std::vector<Declarator> read_declarators(const Tokens& tokens, std::size_t at, std::string& type) {
    const auto has_empty_braces = [&](std::size_t next) {
        return tokens[next].is("{") && tokens[next + 1].is("}") && tokens[next + 2].is(";");
    };
    const auto ends_name = [&](std::size_t next) {
        return tokens[next].is("[") || tokens[next].is(";") || tokens[next].is(",") || has_empty_braces(next);
    };
    for (int angles = 0;; ++at) {
        at = skip_attributes(tokens, at);
        if (angles == 0 && ends_name(skip_attributes(tokens, at + 1))) {
            break;
        }
        const std::string_view allowed = angles == 0 ? ":<" : ":<>,*+-/()";
        if (at >= tokens.size() ||
            (tokens[at].kind == Token::Kind::Mark && allowed.find(tokens[at].text) == std::string_view::npos)) {
            return {};
        }
        angles += tokens[at].is("<") ? 1 : tokens[at].is(">") ? -1 : 0;
        type.append(tokens[at].text).append(tokens[at].is(":") ? "" : " ");
    }
    std::vector<Declarator> declarators;
    while (!type.empty() && tokens[at].kind == Token::Kind::Word) {
        std::size_t end = at + 1;
        while (tokens[end].is("[")) {
            end = tokens.closing(end) + 1;
        }
        std::size_t next = skip_attributes(tokens, end);
        next += has_empty_braces(next) ? 2 : 0;
        declarators.push_back({at, end, next});
        if (!tokens[next].is(",")) {
            return tokens[next].is(";") ? declarators : std::vector<Declarator>{};
        }
        at = next + 1;
    }
    return {};
}

// Back over the specifiers and attributes that stand before the qualifier.
std::size_t start_of_declaration(const Tokens& tokens, std::size_t at) {
    for (;;) {
        std::size_t open = at - 1;
        for (int depth = 0; tokens[at - 1].is(")") && open < tokens.size(); --open) {
            depth += tokens[open].is(")") ? 1 : tokens[open].is("(") ? -1 : 0;
            if (depth == 0) {
                break;
            }
        }
        if (tokens[at - 1].is("extern") || tokens[at - 1].is("static") || tokens[at - 1].is("volatile")) {
            --at;
        } else if (tokens[at - 1].is(")") && skip_attributes(tokens, open - 1) >= at) {
            at = open - 1;
        } else {
            return at;
        }
    }
}

}  // namespace

void rewrite_local_arrays(Rewriter& rewriter) {
    static const std::map<std::string_view, const char*> spaces{
        {"__ubuf__", "UB"}, {"__cbuf__", "L1"},    {"__ca__", "L0A"},  {"__cb__", "L0B"},
        {"__cc__", "L0C"},  {"__biasbuf__", "BT"}, {"__fbuf__", "FB"}, {"__ssbuf__", "SSBuffer"}};
    const Tokens& tokens = rewriter.tokens();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto space = tokens[i].text.substr(0, 2) == "__" ? spaces.find(tokens[i].text) : spaces.end();
        if (space == spaces.end() || rewriter.removed(i)) {
            continue;
        }
        const std::size_t first = start_of_declaration(tokens, i);
        const Token& before = tokens[first - 1];
        const bool starts_statement =
            first == 0 || before.is(";") || before.is("{") || before.is("}") || before.kind == Token::Kind::Pragma;
        std::string type;
        const std::vector<Declarator> declarators =
            starts_statement ? read_declarators(tokens, i + 1, type) : std::vector<Declarator>{};
        if (declarators.empty()) {
            continue;
        }
        for (std::size_t at = first; at < i; ++at) {
            type += tokens[at].is("volatile") ? "volatile " : "";
        }
        std::string text;
        for (const Declarator& array : declarators) {
            // The address of a static that only this declaration has tells it from the others.
            text.append("auto& ").append(tokens[array.name].text).append(" = ::ascsim::api::local_array<").append(type);
            text.append(tokens.spelling(array.name + 1, array.end))
                .append(">(::ascsim::Space::")
                .append(space->second)
                .append(", [] { static char key; return &key; }()); ");
        }
        rewriter.replace(first, declarators.back().next + 1, text);
        i = declarators.back().next;
    }
}

}  // namespace ascsim::compiler
