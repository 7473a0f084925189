// Does what a command line of ascsim-cc asks for.
#pragma once

#include "kernels/compiler/driver/command_line.h"

namespace ascsim::compiler {

// Never writes over one of its inputs. Throws BuildError or UsageError.
void build(const CommandLine& line);

}  // namespace ascsim::compiler
