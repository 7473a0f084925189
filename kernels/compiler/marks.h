// What the translator tells the front end and the device pass, and the front end the pass.
#pragma once

#include <string_view>

namespace ascsim::marks {

// Annotations of declarations.
constexpr const char* kDevice = "ascsim_device";  // __aicore__ and its kin, or a __gm__ variable
constexpr const char* kHost = "ascsim_host";      // with both, a function serves both sides
constexpr const char* kKernel = "ascsim_kernel";
constexpr const char* kLauncher = "ascsim_launcher";         // aclrtlaunch_KERNEL
constexpr const char* kSimtThread = "ascsim_simt_thread";    // the code of one thread of a SIMT function
constexpr const char* kThreadBound = "ascsim_thread_bound";  // __launch_bounds__, with its argument
// On a kernel's closure: it reaches work for this kind of core.
constexpr const char* kCubeWork = "ascsim_cube_work";
constexpr const char* kVectorWork = "ascsim_vector_work";

// These comments stand in place of the address spaces that the scalar unit can reach.
constexpr const char* kUb = "/*ubuf*/";
constexpr const char* kSsBuffer = "/*ssbuf*/";

// A program for the vendor's CPU mode defines this variable. Such a program is ordinary C++ throughout.
constexpr const char* kCpuDebug = "ascsim_cpu_debug";

// Whether a file is a header of the C or C++ library, or of another system package.
inline bool is_standard_header(std::string_view path) {
    return path.rfind("/usr/include/", 0) == 0 || path.rfind("/usr/lib/", 0) == 0 ||
           path.find("/include/c++/") != std::string_view::npos || path.find("/lib/clang/") != std::string_view::npos;
}

}  // namespace ascsim::marks
