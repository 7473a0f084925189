// ascsim-cc: takes the vendor compiler's flags and builds a host program that runs on the simulated chip.
#include <algorithm>
#include <iostream>

#include "kernels/compiler/driver/build.h"
#include "kernels/compiler/driver/toolchain.h"
#include "models/spec/text.h"
#include "platforms/loader/installation.h"
#include "platforms/loader/platform.h"

namespace {

using namespace ascsim;
using namespace ascsim::compiler;

constexpr const char* kHelp = R"(usage: ascsim-cc [FLAGS] SOURCE... -o FILE

Compiles Ascend C into a program that runs on the simulated chip.

  --npu-arch=dav-NNNN   the architecture: 1001, 2002, 2201 (default), 3002 or 3510
  --npu-soc=NAME        an SoC name or a product; --npu-arch wins if the two disagree
  --cce-auto-sync=off   no automatic synchronisation
  --launch-headers=DIR  write aclrtlaunch_KERNEL.h there, for ACLRT_LAUNCH_KERNEL; name kernel sources first
  -c                    compile only
  -shared, -lib         build a shared or a static library
  -E                    print the translated C++
  -fsyntax-only         check the sources, and write nothing
  --plain-cpp           a .cpp source is plain C++ unless -x asc precedes it, as with bisheng
  --print-flags         print the preprocessor flags, for an editor or a linter
Other flags go to clang.

Example:
  ascsim-cc --npu-arch=dav-3510 add.asc -o add && ASCSIM_OPTIONS=--vcd ./add
)";

}  // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        const auto has = [&](const char* flag) {
            return std::find(arguments.begin(), arguments.end(), flag) != arguments.end();
        };
        if (has("--help") || has("-help") || has("-h")) {
            std::cout << kHelp;
        } else if (has("--version")) {
            std::cout << "ascsim-cc " << version() << '\n';
        } else if (has("--print-flags")) {
            std::vector<std::string> others = arguments;
            others.erase(std::find(others.begin(), others.end(), "--print-flags"));
            const CommandLine line = parse_command_line(others);
            std::cout << join(Toolchain(line, load_platform(line.product).spec).preprocessor_flags(), "\n") << '\n';
        } else {
            build(parse_command_line(arguments));
        }
        return 0;
    } catch (const BuildError& error) {
        return error.exit_status();
    } catch (const std::exception& error) {
        std::cerr << "ascsim-cc: error: " << error.what() << '\n';
        return 2;
    }
}
