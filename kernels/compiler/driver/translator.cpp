#include "kernels/compiler/driver/translator.h"

#include <map>

#include "kernels/compiler/driver/operator_entry.h"
#include "kernels/compiler/driver/outline.h"
#include "kernels/compiler/marks.h"

namespace ascsim::compiler {
namespace {

// Whether the __gm__ at `at` is that of a variable, and not of what a pointer points to.
bool qualifies_variable(const Tokens& tokens, std::size_t at) {
    const Token& before = tokens[at - 1];
    if (!before.is(";") && !before.is("{") && !before.is("}") && !before.is("extern") && !before.is("static")) {
        return false;
    }
    while (tokens[at].kind == Token::Kind::Word || tokens[at].is(":")) {
        ++at;
    }
    return tokens[at].is(";") || tokens[at].is("=") || tokens[at].is("[") || tokens[at].is("{");
}

}  // namespace

void rewrite_qualifiers(Rewriter& rewriter) {
    static const std::map<std::string_view, const char*> texts{
        {"__ubuf__", marks::kUb}, {"__local_mem__", marks::kUb}, {"__ssbuf__", marks::kSsBuffer}};
    static const std::set<std::string_view> blanked{"__global__",
                                                    "__vector__",
                                                    "__cube__",
                                                    "__gm__",
                                                    "__cbuf__",
                                                    "__ca__",
                                                    "__cb__",
                                                    "__cc__",
                                                    "__biasbuf__",
                                                    "__fbuf__",
                                                    "__kfc_workspace__",
                                                    "__sync_alias__",
                                                    "__inout_pipe__",
                                                    "__no_simd_vf_fusion__"};
    static const std::set<std::string_view> with_arguments{"__mix__", "__schedmode__", "__inout_pipe__", "__in_pipe__",
                                                           "__out_pipe__"};
    const Tokens& tokens = rewriter.tokens();
    const auto mark = [&](std::size_t first, std::size_t end, Side side) {
        // The pass finds our own functions by their callers, and a mark would make clang keep them all.
        const std::string text = (side == Side::Host ? "" : attribute(marks::kDevice)) +
                                 (side == Side::Device ? "" : attribute(marks::kHost));
        rewriter.replace(first, end, tokens.file_of(first).is_users ? text : "");
    };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if ((token.text.substr(0, 2) != "__" && !token.is("[")) || rewriter.removed(i)) {
            continue;
        }
        if (const BracketQualifier qualifier = bracket_qualifier_at(tokens, i); qualifier.tokens != 0) {
            mark(i, i + qualifier.tokens, qualifier.side);
        } else if (token.is("__aicore__") || token.is("__callee__") || token.is("__simd_callee__") ||
                   token.is("__simd_vf__") || (token.is("__gm__") && qualifies_variable(tokens, i))) {
            mark(i, i + 1, Side::Device);
        } else if (token.is("__host_aicore__")) {
            mark(i, i + 1, Side::Both);
        } else if (token.is("__host__")) {
            mark(i, i + 1, Side::Host);
        } else if (with_arguments.count(token.text) != 0 && tokens[i + 1].is("(")) {
            rewriter.replace(i, tokens.closing(i + 1) + 1, "");
        } else if (const auto text = texts.find(token.text); text != texts.end()) {
            rewriter.replace(i, i + 1, text->second);
        } else if (blanked.count(token.text) != 0) {
            rewriter.replace(i, i + 1, "");
        }
    }
}

std::string translate(std::string_view preprocessed, TranslateOptions options) {
    std::string renamed;
    if (options.part == TranslateOptions::Part::Device && !options.repairs.twins.empty()) {
        preprocessed = renamed = rename_host_templates(preprocessed, options.repairs.twins);
    }
    Rewriter rewriter(preprocessed);
    refuse_unmodelled_apis(rewriter.tokens());
    drop_other_side(rewriter, options);
    drop_unused_headers(rewriter, options.repairs.all_headers);
    drop_direct_launchers(rewriter);
    rewrite_launches(rewriter);
    rewrite_kernels(rewriter, options);
    rewrite_vector_functions(rewriter);
    rewrite_address_registers(rewriter);
    add_operator_entry(rewriter, options);
    rewrite_tiling_macros(rewriter);
    rewrite_local_arrays(rewriter);
    export_kernels(rewriter, options);
    rewrite_qualifiers(rewriter);
    return rewriter.result();
}

}  // namespace ascsim::compiler
