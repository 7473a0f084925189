// Runs a workload's layers in order, and adds their results to the output folder.
#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "kernels/workloads/jobs.h"
#include "kernels/workloads/results.h"
#include "kernels/workloads/tiler.h"
#include "models/output/output_file.h"
#include "models/output/output_folder.h"
#include "models/spec/text.h"
#include "platforms/device/process.h"
#include "platforms/device/summary.h"

namespace ascsim::workloads {
namespace {

struct Run {
    Run(Workload read, const ChipSpec& spec) : workload(std::move(read)), results(workload, spec) {}

    const Workload workload;
    Results results;
};

// It lives until the process has written its outputs.
Run* current = nullptr;

class LayerOutputs : public Extension {
public:
    explicit LayerOutputs(const std::filesystem::path& folder)
        : table_(output::claim_output(folder, "layers.csv")), plot_(output::claim_output(folder, "layers.svg")) {}

    void finish(boost::json::object& report) override {
        boost::json::array& launches = report["launches"].as_array();
        for (std::size_t i = 0; i < launches.size(); ++i) {
            launches[i].as_object()["layer"] = current->workload.layers.at(i).name;
            launches[i].as_object()["count"] = current->workload.layers.at(i).count;
        }
        if (current->results.complete()) {
            report["workload"] = current->results.summary();
            output::write_file(table_, current->results.csv());
            output::write_file(plot_, current->results.svg());
        }
    }

private:
    const std::filesystem::path table_, plot_;
};

const ExtensionRegistration kRegistration{
    21, [](const RunContext& context) -> std::unique_ptr<Extension> {
        return current == nullptr ? nullptr : std::make_unique<LayerOutputs>(context.output_folder);
    }};

int run_layers(const Kernels& kernels, const std::vector<std::string>& words) {
    if (words.empty()) {
        throw UsageError("name a config.json or a topology");
    }
    const ChipSpec& spec = process::platform();
    require_kernels(spec);
    current = new Run(read_workload(words[0], {words.begin() + 1, words.end()}), spec);
    const Workload& workload = current->workload;
    const bool with_data = !Options::from_environment().has("no-data");
    const Jobs jobs(workload, spec, kernels);
    for (std::size_t i = 0; i < workload.layers.size(); ++i) {
        if (const std::string mismatch = jobs.run(i, with_data); !mismatch.empty()) {
            fmt::print(stderr, "layer {}: {}\n", workload.layers[i].name, mismatch);
            fmt::print("FAIL\n");
            return 1;
        }
        current->results.add(last_launch_report(), jobs.tiling(i));
    }
    if (workload.resident_bytes > spec.hbm.size_bytes) {
        fmt::print(stderr,
                   "ascsim: warning: the weights and caches of all layers take {:.1f} GiB, and {} has {:.1f} GiB of "
                   "HBM; the figures are those of a chip with enough\n",
                   static_cast<double>(workload.resident_bytes) / 0x1p30, spec.name,
                   static_cast<double>(spec.hbm.size_bytes) / 0x1p30);
    }
    fmt::print("{}{}", current->results.table(), with_data ? "PASS\n" : "");
    return 0;
}

}  // namespace

int run(const Kernels& kernels, int argc, char** argv) {
    try {
        return run_layers(kernels, {argv + 1, argv + argc});
    } catch (const UsageError& error) {
        process::exit_with_usage_error(error.what());
    }
}

}  // namespace ascsim::workloads
