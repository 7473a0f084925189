// The C API's address registers follow the loops round them without naming them, so each call gets their variables.
#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

constexpr std::size_t kMostLoops = 4;

bool makes_address(const Token& token) {
    const std::string_view stem = token.text.substr(0, token.text.rfind('_'));
    return token.kind == Token::Kind::Word && (stem == "asc_update_addr_reg" || stem == "asc_create_iter_reg");
}

// The last token of the statement that starts at `at`.
std::size_t end_of_statement(const Tokens& tokens, std::size_t at) {
    while (at < tokens.size() && !tokens[at].is(";") && !tokens[at].is("{")) {
        at = tokens[at].is("(") ? tokens.closing(at) + 1 : at + 1;
    }
    return tokens[at].is("{") ? tokens.closing(at) : at;
}

// Empty if the loop has none.
std::string_view variable_of(const Tokens& tokens, std::size_t keyword) {
    for (std::size_t at = keyword + 2; tokens[keyword].is("for") && at < tokens.size() && !tokens[at].is(";"); ++at) {
        if ((tokens[at].is("=") || tokens[at].is("{")) && tokens[at - 1].kind == Token::Kind::Word) {
            return tokens[at - 1].text;
        }
        if (tokens[at].is(")")) {
            break;
        }
    }
    return {};
}

std::string turns_of(const std::vector<std::string_view>& loops) {
    std::string variables;
    std::size_t count = 0;
    for (auto loop = loops.rbegin(); loop != loops.rend() && !loop->empty() && count < kMostLoops; ++loop) {
        variables.append("static_cast<unsigned>(").append(*loop).append("), ");
        ++count;
    }
    return "::ascsim::api::c::Turns{" + std::to_string(count) + ", {" + variables + "}}, ";
}

}  // namespace

void rewrite_address_registers(Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    std::vector<std::size_t> keywords;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens.file_of(i).is_users || rewriter.removed(i)) {
            continue;
        }
        if (tokens[i].is("for") || tokens[i].is("while") || tokens[i].is("do")) {
            keywords.push_back(i);
        } else if (makes_address(tokens[i]) && tokens[i + 1].is("(")) {
            std::vector<std::string_view> loops;
            for (const std::size_t keyword : keywords) {
                if (end_of_statement(tokens, keyword) > i) {
                    loops.push_back(variable_of(tokens, keyword));
                }
            }
            rewriter.insert_after(i + 1, turns_of(loops));
        }
    }
}

}  // namespace ascsim::compiler
