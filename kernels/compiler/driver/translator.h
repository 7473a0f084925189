// Turns preprocessed Ascend C into standard C++, line for line. Each step is a file of its own.
// The steps only spell the dialect in C++; what the program means is left to clang and to the front end.
#pragma once

#include <set>

#include "kernels/compiler/driver/build_error.h"
#include "kernels/compiler/driver/rewriter.h"

namespace ascsim::compiler {

using Line = std::pair<std::string, unsigned>;

// What clang's messages have shown a source to need.
struct Repairs {
    bool all_headers = false;    // no header is dropped
    bool separate_host = false;  // host code gets a compile of its own
    std::set<Line> twins;        // host and device functions that C++ cannot tell apart; each side keeps its own
    std::set<Line> host_only;    // host functions whose bodies compile only with the host's macros
    std::set<std::string> tied;  // names whose device function wins a tie with one for both sides
};

struct TranslateOptions {
    enum class Part : std::uint8_t { Whole, Device, Host };

    Part part = Part::Whole;     // the code that this compile is for
    std::string launch_headers;  // if set, each kernel gets an aclrtlaunch function, and a header in this folder
    Repairs repairs;
};

// Throws UsageError, or a BuildError that has not been printed.
std::string translate(std::string_view preprocessed, TranslateOptions options = {});

// Throws at the first use of an API that is not modelled.
void refuse_unmodelled_apis(const Tokens& tokens);

// Host code must compile for the device too, since its launches instantiate kernels, and `F<T>(...)` there needs the
// host's template. So such a template leaves `twins`, and gets a name that device code does not use.
std::string rename_host_templates(std::string_view preprocessed, std::set<Line>& twins);
// Where host and device code are compiled apart, removes what this part must not see of the other.
void drop_other_side(Rewriter& rewriter, const TranslateOptions& options);
// After `#pragma ascsim on_demand NAME...`, the rest of a header is dropped unless kept code uses one of the names.
// `Name*` matches by prefix, and `name()` only the program's own call of a global function.
// The header's #includes come before the pragma. This only saves time: see Repairs::all_headers.
void drop_unused_headers(Rewriter& rewriter, bool keeps_all);
// k<<<config>>>(arguments) becomes k(arguments), launch(config).
void rewrite_launches(Rewriter& rewriter);
// A __global__ body becomes a closure that the call stages.
void rewrite_kernels(Rewriter& rewriter, const TranslateOptions& options);
// So does the body of a __simd_vf__ function, or a __VEC_SCOPE__ block: the call issues it to the vector pipe.
void rewrite_vector_functions(Rewriter& rewriter);
// asc_update_addr_reg_* gets the variables of the loops round it.
void rewrite_address_registers(Rewriter& rewriter);
// GET_TILING_DATA gets its type, and REGISTER_TILING_FOR_TILINGKEY its expression.
void rewrite_tiling_macros(Rewriter& rewriter);
// __ubuf__ T a[N]; or __ubuf__ T a; becomes a reference into the core's memory.
void rewrite_local_arrays(Rewriter& rewriter);
// Where kernel_exports.h is included, each kernel is followed by a call that offers it to Python.
void export_kernels(Rewriter& rewriter, const TranslateOptions& options);
// What is left of the dialect's qualifiers is blanked, or becomes one of the marks in marks.h.
void rewrite_qualifiers(Rewriter& rewriter);

// The attribute that puts a mark on a declaration.
inline std::string attribute(const char* mark) { return std::string(" __attribute__((annotate(\"") + mark + "\"))) "; }

}  // namespace ascsim::compiler
