// A source that tests its kind of core at compile time is compiled once for each kind. Others are compiled once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/spec/chip_spec.h"

namespace ascsim::compiler {

// In a translation of both kinds, this line separates the vector cores' text from the cube cores'.
constexpr std::string_view kCubePassMark = "\n#pragma ascsim cube_pass\n";

// Whether one of the user's files that went into this text names g_coreType or a macro for a kind of core.
bool tests_core_kind(std::string_view preprocessed);
// The vendor compiler's macros for a kind of core. Those of CoreKind::Coupled hold for the whole chip.
std::vector<std::string> core_macros(const ChipSpec& spec, CoreKind kind);

}  // namespace ascsim::compiler
