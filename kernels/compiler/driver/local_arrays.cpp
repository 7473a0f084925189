#include <map>

#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

struct Declarator {
    std::size_t name;
    std::size_t end;
};

// The declarators of `TYPE a[N], b[M][K];`, or of `TYPE structure{};`. None if the statement is something else.
// `type` is where TYPE starts.
std::vector<Declarator> read_declarators(const Tokens& tokens, std::size_t type) {
    std::size_t at = type;
    for (; !tokens[at + 1].is("["); ++at) {
        if (at != type && tokens[at].kind == Token::Kind::Word && tokens[at + 1].is("{") && tokens[at + 2].is("}") &&
            tokens[at + 3].is(";")) {
            return {{at, at + 3}};
        }
        if (at >= tokens.size() || (tokens[at].kind == Token::Kind::Mark &&
                                    std::string_view(":<>,").find(tokens[at].text) == std::string_view::npos)) {
            return {};
        }
    }
    std::vector<Declarator> declarators;
    while (at != type && tokens[at].kind == Token::Kind::Word && tokens[at + 1].is("[")) {
        std::size_t end = at + 1;
        while (tokens[end].is("[")) {
            end = tokens.closing(end) + 1;
        }
        declarators.push_back({at, end});
        if (!tokens[end].is(",")) {
            return tokens[end].is(";") ? declarators : std::vector<Declarator>{};
        }
        at = end + 1;
    }
    return {};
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
        const std::size_t first = tokens[i - 1].is("extern") || tokens[i - 1].is("static") ? i - 1 : i;
        const Token& before = tokens[first - 1];
        const bool starts_statement =
            first == 0 || before.is(";") || before.is("{") || before.is("}") || before.kind == Token::Kind::Pragma;
        const std::vector<Declarator> declarators =
            starts_statement ? read_declarators(tokens, i + 1) : std::vector<Declarator>{};
        if (declarators.empty()) {
            continue;
        }
        std::string text;
        for (const Declarator& array : declarators) {
            // The address of a static that only this declaration has tells it from the others.
            text.append("auto& ")
                .append(tokens[array.name].text)
                .append(" = ::ascsim::api::local_array<")
                .append(tokens.spelling(i + 1, declarators.front().name));
            const bool is_structure = tokens[array.name + 1].is("{");
            text.append(is_structure ? "[1]" : tokens.spelling(array.name + 1, array.end))
                .append(">(::ascsim::Space::")
                .append(space->second)
                .append(", [] { static char key; return &key; }())")
                .append(is_structure ? "[0]; " : "; ");
        }
        rewriter.replace(first, declarators.back().end + 1, text);
        i = declarators.back().end;
    }
}

}  // namespace ascsim::compiler
