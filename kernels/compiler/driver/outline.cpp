#include "kernels/compiler/driver/outline.h"

#include <algorithm>

namespace ascsim::compiler {
namespace {

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), token.text) != words.end();
}

// One declaration at namespace or class scope, read token by token.
struct Declaration {
    Function function;
    bool has_name = false;
    bool is_host = false;
    bool is_device = false;
    bool is_kernel = false;
    bool has_initializer = false;  // of a variable
    bool initializes_members = false;
    bool is_namespace = false;
    bool is_class = false;
    int angles = 0;

    void read_specifier(const Token& token) {
        is_host = is_host || is_one_of(token, {"__host__", "__host_aicore__", "constexpr"});
        is_device = is_device || is_one_of(token, {"__aicore__", "__host_aicore__", "__simd_vf__", "__simd_callee__",
                                                   "__callee__", "constexpr"});
        is_kernel = is_kernel || token.is("__global__");
        function.body_is_interface = function.body_is_interface || is_one_of(token, {"constexpr", "auto"});
        function.is_inline = function.is_inline || is_one_of(token, {"inline", "__inline__", "template", "constexpr"});
        is_namespace = is_namespace || token.is("namespace");
        is_class = is_class || is_one_of(token, {"struct", "class", "union"});
        has_initializer = has_initializer || is_one_of(token, {"=", "enum"});
    }

    Side side() const {
        return is_kernel ? Side::Kernel : !is_device ? Side::Host : is_host ? Side::Both : Side::Device;
    }
};

// The name before the parenthesis at `open`, if that starts a function's parameters.
bool names_function(const Tokens& tokens, std::size_t open, std::size_t& name) {
    name = open - 1;
    for (int angles = 0; name > 0 && name < open && (angles > 0 || tokens[name].is(">")); --name) {
        angles += tokens[name].is(">") ? 1 : tokens[name].is("<") ? -1 : 0;
    }
    const Token& word = tokens[name];
    return word.kind == Token::Kind::Word && word.text.substr(0, 2) != "__" && !tokens[open + 1].is("*") &&
           !is_one_of(word, {"decltype", "alignas", "static_assert", "explicit", "requires"});
}

class Outliner {
public:
    explicit Outliner(const Tokens& tokens) : tokens_(tokens) {}

    std::vector<Function> run() {
        for (; at_ < tokens_.size(); ++at_) {
            const Token& token = tokens_[at_];
            const SourceFile& file = tokens_.file_of(at_);
            if (!file.is_users || token.kind == Token::Kind::Pragma) {
                current_.function.first += current_.function.first == at_ ? 1 : 0;
            } else if (token.is(";") || token.is("}")) {
                finish(at_);
            } else if (token.is("{")) {
                read_brace();
            } else if (current_.has_name || current_.has_initializer) {
                current_.initializes_members = current_.initializes_members || is_lone_colon(at_);
                at_ = token.is("(") ? tokens_.closing(at_) : at_;
            } else {
                read_before_name(token);
            }
        }
        return functions_;
    }

private:
    bool is_lone_colon(std::size_t at) const {
        return tokens_[at].is(":") && !tokens_[at - 1].is(":") && !tokens_[at + 1].is(":");
    }

    void read_before_name(const Token& token) {
        if (const BracketQualifier qualifier = bracket_qualifier_at(tokens_, at_); qualifier.tokens != 0) {
            current_.is_host = current_.is_host || qualifier.side != Side::Device;
            current_.is_device = current_.is_device || qualifier.side != Side::Host;
            at_ += qualifier.tokens - 1;
        } else if (token.is("(") || token.is("[")) {
            current_.has_name =
                token.is("(") && current_.angles == 0 && names_function(tokens_, at_, current_.function.name);
            at_ = tokens_.closing(at_);
        } else if (token.is("<") || token.is(">")) {
            current_.angles = std::max(0, current_.angles + (token.is("<") ? 1 : -1));
        } else if (current_.angles != 0) {
            return;
        } else if (token.is("operator")) {
            current_.has_name = true;
            current_.function.name = at_;
        } else if (is_lone_colon(at_) && is_one_of(tokens_[at_ - 1], {"public", "protected", "private"})) {
            restart();
        } else {
            current_.read_specifier(token);
        }
    }

    void read_brace() {
        const Token& before = tokens_[at_ - 1];
        const bool is_argument = current_.initializes_members && (before.kind == Token::Kind::Word || before.is(">"));
        const bool is_namespace = current_.is_namespace || before.kind == Token::Kind::Literal;  // extern "C"
        if (current_.has_name && !is_argument) {
            const std::size_t open = at_;
            at_ = tokens_.closing(open);
            finish(open);
        } else if (!current_.has_name && !current_.has_initializer && current_.angles == 0 &&
                   (is_namespace || current_.is_class)) {
            in_class_.push_back(!is_namespace);
            restart();
        } else {
            at_ = tokens_.closing(at_);
        }
    }

    void finish(std::size_t body) {
        if (tokens_[body].is("}")) {
            in_class_.resize(std::max<std::size_t>(in_class_.size(), 2) - 1);
        } else if (current_.has_name) {
            Function& function = functions_.emplace_back(current_.function);
            function.body = body;
            function.last = at_;
            function.side = current_.side();
            function.is_inline = function.is_inline || in_class_.back();
        }
        restart();
    }

    void restart() { current_ = {{at_ + 1}}; }

    const Tokens& tokens_;
    std::size_t at_ = 0;
    Declaration current_;
    std::vector<bool> in_class_{false};
    std::vector<Function> functions_;
};

}  // namespace

std::vector<Function> outline(const Tokens& tokens) { return Outliner(tokens).run(); }

BracketQualifier bracket_qualifier_at(const Tokens& tokens, std::size_t at) {
    if (!tokens[at].is("[")) {
        return {};
    }
    bool host = false;
    bool device = false;
    std::size_t end = at;
    do {
        if (!is_one_of(tokens[++end], {"host", "aicore"})) {
            return {};
        }
        (tokens[end].is("host") ? host : device) = true;
    } while (tokens[++end].is(","));
    // A declaration goes on with a word, which cannot follow a subscript, and a capture only if it is a keyword.
    const Token& next = tokens[end + 1];
    const bool declares = next.kind == Token::Kind::Word || next.is("~") || (next.is(":") && tokens[end + 2].is(":"));
    if (!tokens[end].is("]") || !declares || is_one_of(next, {"mutable", "and", "or"})) {
        return {};
    }
    return {end + 1 - at, !device ? Side::Host : host ? Side::Both : Side::Device};
}

}  // namespace ascsim::compiler
