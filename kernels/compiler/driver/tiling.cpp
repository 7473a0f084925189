// The parts of the tiling macros that need more than the preprocessor.
#include <algorithm>
#include <optional>

#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

constexpr std::string_view kDefaultType = "AscsimTilingData";
constexpr std::string_view kHostType = "AscsimHostTiling_";

// The host registers a nested type as `TypeOp`, and the type of one key as `Operator_KEY`.
bool names_an_operator(std::string_view name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last != std::string_view::npos && name[last] != '_' &&
           name.substr(std::max<std::size_t>(name.size(), 2) - 2) != "Op";
}

// What REGISTER_TILING_DEFAULT names first, or else what the host's header has registered.
std::optional<std::string> registered_type(const Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    std::optional<std::string> of_host;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        depth += rewriter.removed(i) ? 0 : word == "{" ? 1 : word == "}" ? -1 : 0;
        if (word == kDefaultType && tokens[i - 1].is("using")) {
            const std::size_t first = tokens.closing(i + 1) + 2;
            std::size_t end = first;
            while (end < tokens.size() && !tokens[end].is(";")) {
                ++end;
            }
            return tokens.spelling(first, end);
        }
        if (!of_host && !rewriter.removed(i) && word.substr(0, kHostType.size()) == kHostType &&
            names_an_operator(word.substr(kHostType.size()))) {
            of_host = (depth == 0 ? "::" : "::optiling::") + std::string(word);
        }
    }
    return of_host;
}

void rewrite_key_test(Rewriter& rewriter, std::size_t at) {
    const Tokens& tokens = rewriter.tokens();
    const std::size_t close = tokens.closing(at + 1);
    std::string expression;
    for (std::size_t i = at + 2; i < close; ++i) {
        const std::string_view text = tokens[i].text;
        if (text.size() < 2 || text.front() != '"') {
            tokens.fail(at, "REGISTER_TILING_FOR_TILINGKEY takes its expression in quotes: \"TILING_KEY_VAR == 1\"");
        }
        expression += text.substr(1, text.size() - 2);
    }
    rewriter.replace(at, close + 1, "[](::std::uint64_t TILING_KEY_VAR) -> bool { return " + expression + "; }");
}

}  // namespace

void rewrite_tiling_macros(Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    int depth = 0;
    std::optional<int> alias_depth;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth += tokens[i].is("{") ? 1 : tokens[i].is("}") ? -1 : 0;
        if (alias_depth && depth < *alias_depth) {
            alias_depth.reset();
        }
        if (rewriter.removed(i)) {
            continue;
        }
        if (tokens[i].is("ascsim_key_test") && tokens[i + 1].is("(")) {
            rewrite_key_test(rewriter, i);
        } else if (!tokens[i].is(kDefaultType) || alias_depth) {
            continue;
        } else if (tokens[i - 1].is("using")) {
            alias_depth = depth;
        } else if (const std::optional<std::string> type = registered_type(rewriter)) {
            rewriter.replace(i, i + 1, *type);
        } else {
            tokens.fail(i,
                        "GET_TILING_DATA has no type; add REGISTER_TILING_DEFAULT(TYPE), include the host's tiling "
                        "header, or pass -DASCSIM_TILING_DATA=TYPE");
        }
    }
}

}  // namespace ascsim::compiler
