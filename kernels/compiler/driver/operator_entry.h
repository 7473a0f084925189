// The translator's steps for what the vendor's build puts around an operator's kernel. They do nothing unless
// kernel_operator_variant.h asks for them.
#pragma once

#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {

// The vendor never compiles a host function with a launch in such a source, so it need not be correct.
void drop_direct_launchers(Rewriter& rewriter);
// The kernel gets its workspace, and a function that launches the variant which the tiling key selects.
void add_operator_entry(Rewriter& rewriter, const TranslateOptions& options);

}  // namespace ascsim::compiler
