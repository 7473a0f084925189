// Turns preprocessed Ascend C into standard C++, line for line. Each step is a file of its own.
#pragma once

#include "kernels/compiler/driver/build_error.h"
#include "kernels/compiler/driver/rewriter.h"

namespace ascsim::compiler {

struct TranslateOptions {
    bool one_of_two = false;     // the source is compiled for each kind of core
    std::string launch_headers;  // if set, each kernel gets an aclrtlaunch function, and a header in this folder
};

// Throws UsageError, or a BuildError that has not been printed.
std::string translate(std::string_view preprocessed, const TranslateOptions& options = {});

// Throws at the first use of an API that is not modelled.
void refuse_unmodelled_apis(const Tokens& tokens);

// After `#pragma ascsim on_demand NAME...`, the rest of a header is dropped unless kept code uses one of the names.
// `Name*` matches by prefix, and `name()` only the program's own call of a global function.
// The header's #includes come before the pragma.
void drop_unused_headers(Rewriter& rewriter);
// k<<<config>>>(arguments) becomes k(arguments), launch(config).
void rewrite_launches(Rewriter& rewriter);
// A __global__ body becomes a closure that the call stages.
void rewrite_kernels(Rewriter& rewriter, const TranslateOptions& options);
// So does the body of a __simd_vf__ function, or a __VEC_SCOPE__ block: the call issues it to the vector pipe.
void rewrite_vector_functions(Rewriter& rewriter);
// GET_TILING_DATA gets its type, and REGISTER_TILING_FOR_TILINGKEY its expression.
void rewrite_tiling_macros(Rewriter& rewriter);
// __ubuf__ T a[N]; becomes a reference into the core's memory.
void rewrite_local_arrays(Rewriter& rewriter);
// What is left of the dialect's qualifiers is blanked, or marks device code for the pass.
void rewrite_qualifiers(Rewriter& rewriter);

}  // namespace ascsim::compiler
