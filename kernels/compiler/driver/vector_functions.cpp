// The bodies of __simd_vf__ functions, and __VEC_SCOPE__ blocks.
#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

// The declaration or statement that token `at` belongs to starts here.
std::size_t start_of(const Tokens& tokens, std::size_t at) {
    while (at > 0 && !tokens[at - 1].is(";") && !tokens[at - 1].is("}") && !tokens[at - 1].is("{")) {
        --at;
    }
    return at;
}

// Whether code within these braces may use `this`. A static member that is defined outside its class also counts.
bool may_use_this(const Tokens& tokens, const std::vector<std::size_t>& braces) {
    bool in_class = false;
    for (const std::size_t open : braces) {
        bool is_namespace = tokens[open - 1].kind == Token::Kind::Literal;  // extern "C"
        bool is_static = false;
        std::size_t at = start_of(tokens, open);
        for (; at < open && (!tokens[at].is("(") || tokens[at - 1].text.substr(0, 2) == "__"); ++at) {
            is_namespace = is_namespace || tokens[at].is("namespace");
            is_static = is_static || tokens[at].is("static");
            at = tokens[at].is("(") ? tokens.closing(at) : at;
        }
        if (at < open) {
            return !is_static && (in_class || tokens[at - 2].is(":"));
        }
        in_class = in_class || !is_namespace;
    }
    return in_class;
}

}  // namespace

void rewrite_vector_functions(Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    std::vector<std::size_t> braces;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is("{")) {
            braces.push_back(i);
        } else if (token.is("}") && !braces.empty()) {
            braces.pop_back();
        }
        const bool is_function = token.is("__simd_vf__");
        const bool is_scope = token.is("__VEC_SCOPE__");
        if ((!is_function && !is_scope) || rewriter.removed(i)) {
            continue;
        }
        if (is_scope) {
            rewriter.replace(i, i + 1, "");
        }
        std::size_t open = i + 1;
        while (is_function && open < tokens.size() && !tokens[open].is("{") && !tokens[open].is(";")) {
            open = tokens[open].is("(") ? tokens.closing(open) + 1 : open + 1;
        }
        if (is_scope && !tokens[open].is("{")) {
            tokens.fail(i, "__VEC_SCOPE__ needs a block; write __VEC_SCOPE__ { ... }");
        }
        if (!tokens[open].is("{") || rewriter.removed(open)) {
            continue;
        }
        braces.push_back(open);
        const char* call = may_use_this(tokens, braces) ? "record_vector_function" : "call_vector_function";
        braces.pop_back();
        // A function keeps its caller's line, which is still the current one.
        rewriter.insert_after(open, std::string(" ::ascsim::api::") + call +
                                        (is_scope ? "(nullptr" : "(::ascsim_device.site") + ", [=]() mutable {");
        rewriter.insert_before(tokens.closing(open), "}); ");
    }
}

}  // namespace ascsim::compiler
