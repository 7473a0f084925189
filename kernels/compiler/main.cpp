// ascsim-cc: takes the vendor compiler's flags and builds a host program that runs on the simulated chip.
#include <algorithm>
#include <iostream>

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
  --print-flags         print the preprocessor flags, for an editor or a linter
Other flags go to clang.

Example:
  ascsim-cc --npu-arch=dav-3510 add.asc -o add && ASCSIM_OPTIONS=--vcd ./add
)";

void archive(const CommandLine& line, const std::vector<std::string>& objects) {
    if (line.output.empty()) {
        throw UsageError("-lib needs -o, with the name of the library");
    }
    std::filesystem::remove(line.output);
    std::vector<std::string> command{"ar", "qcs", line.output};
    command.insert(command.end(), objects.begin(), objects.end());
    std::copy_if(line.link_flags.begin(), line.link_flags.end(), std::back_inserter(command),
                 [](const std::string& word) { return std::filesystem::path(word).extension() == ".o"; });
    if (run_program(command) != 0) {
        throw BuildError{};
    }
}

void build(const CommandLine& line) {
    if (line.sources.empty() && line.link_flags.empty()) {
        throw UsageError("no source is given; see --help");
    }
    if (line.compile_only && line.sources.size() > 1 && !line.output.empty()) {
        throw UsageError("-c with -o takes one source");
    }
    const Toolchain toolchain(line, load_platform(line.product).spec);
    const TemporaryFolder scratch;
    std::vector<std::string> objects;
    for (const std::string& source : line.sources) {
        const std::string translated = toolchain.translate(source, scratch);
        if (line.translate_only) {
            line.output.empty() ? void(std::cout << translated) : write_file(line.output, translated);
            continue;
        }
        const std::string beside =
            line.output.empty() ? std::filesystem::path(source).stem().string() + ".o" : line.output;
        objects.push_back(line.compile_only ? beside : (scratch / (std::to_string(objects.size()) + ".o")).string());
        toolchain.compile(translated, objects.back(), scratch);
    }
    if (line.compile_only || line.translate_only) {
        return;
    }
    if (line.static_library) {
        archive(line, objects);
    } else {
        toolchain.link(objects, line.output.empty() ? "a.out" : line.output);
    }
}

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
