// The command format as a SystemVerilog package.
#pragma once

#include <string>

namespace ascsim {

// `preamble` is the comment at its top.
std::string sv_package(const std::string& preamble);

}  // namespace ascsim
