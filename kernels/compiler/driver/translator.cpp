#include "kernels/compiler/driver/translator.h"

#include <set>

namespace ascsim::compiler {

void rewrite_qualifiers(Rewriter& rewriter) {
    static const std::set<std::string_view> blanked{
        "__global__",     "__vector__",     "__cube__",  "__gm__",   "__ubuf__",
        "__local_mem__",  "__cbuf__",       "__ca__",    "__cb__",   "__cc__",
        "__biasbuf__",    "__fbuf__",       "__ssbuf__", "__host__", "__kfc_workspace__",
        "__sync_alias__", "__inout_pipe__", "__callee__"};
    static const std::set<std::string_view> with_arguments{"__mix__", "__schedmode__", "__inout_pipe__", "__in_pipe__",
                                                           "__out_pipe__"};
    const Tokens& tokens = rewriter.tokens();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.kind != Token::Kind::Word || token.text.substr(0, 2) != "__" || rewriter.removed(i)) {
            continue;
        }
        if (token.is("__aicore__") || token.is("__host_aicore__")) {
            // The pass finds our own functions by their callers, and a mark would make clang keep them all.
            rewriter.replace(i, i + 1,
                             tokens.file_of(i).is_system ? "" : "__attribute__((annotate(\"ascsim_device\")))");
        } else if (with_arguments.count(token.text) != 0 && tokens[i + 1].is("(")) {
            rewriter.replace(i, tokens.closing(i + 1) + 1, "");
        } else if (blanked.count(token.text) != 0) {
            rewriter.replace(i, i + 1, "");
        }
    }
}

std::string translate(std::string_view preprocessed, const TranslateOptions& options) {
    Rewriter rewriter(preprocessed);
    refuse_unmodelled_apis(rewriter.tokens());
    drop_unused_headers(rewriter);
    rewrite_launches(rewriter);
    rewrite_kernels(rewriter, options);
    rewrite_vector_functions(rewriter);
    rewrite_tiling_macros(rewriter);
    rewrite_local_arrays(rewriter);
    rewrite_qualifiers(rewriter);
    return rewriter.result();
}

}  // namespace ascsim::compiler
