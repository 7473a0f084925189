// A workload's part of `ascsim run`.
#include <algorithm>

#include "kernels/workloads/tiler.h"
#include "models/spec/text.h"
#include "platforms/cli/command.h"
#include "platforms/device/simulation.h"
#include "platforms/loader/installation.h"

namespace ascsim::cli {

Arguments workload_command(const Options& options, Arguments before, const Arguments& after) {
    const std::string file = options.positional()[0];
    if (options.has("define") || options.has("include") || options.has("cce-auto-sync")) {
        throw UsageError(file + " is a workload, which takes no compiler options; give it NAME=VALUE after --");
    }
    // Bad input is refused before anything is compiled.
    const Arguments words(after.begin() + (after.empty() ? 0 : 1), after.end());
    workloads::read_workload(file, words);
    workloads::require_kernels(platform_of(options, "atlas-a2"));

    *std::find(before.begin(), before.end(), file) =
        (installation_root() / "share" / "ascsim" / "workloads" / "layers.asc").string();
    before.insert(before.begin(), "run");
    if (!options.has("brief")) {
        before.emplace_back("--brief");
    }
    // The kernels are ours, so a run that only asks for times is spared their checking.
    if (options.has("no-data") && !options.has("no-check")) {
        before.emplace_back("--no-check");
    }
    before.insert(before.end(), {"--", file});
    before.insert(before.end(), words.begin(), words.end());
    return before;
}

}  // namespace ascsim::cli
