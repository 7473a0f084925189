// Turns each layer into a launch: its tiling, its place in GM, its inputs and what it should give.
#pragma once

#include "kernels/workloads/reference.h"
#include "models/spec/chip_spec.h"

namespace ascsim::workloads {

struct Job {
    std::string tiling;
    std::function<void()> write_inputs;  // only needed with data
    std::function<void()> launch;
    std::vector<Expectation> expectations;
};

// Nothing is ever freed, so that a layer's weights are never found in L2 at addresses that another's had.
class Jobs {
public:
    // Throws UsageError if a layer does not fit the chip.
    Jobs(const Workload& workload, const ChipSpec& spec, const Kernels& kernels);

    // Runs a layer. With data, it describes the first wrong result, if any.
    std::string run(std::size_t layer, bool with_data) const;
    const std::string& tiling(std::size_t layer) const { return jobs_[layer].tiling; }

private:
    struct Buffer {
        std::uint64_t bytes = 0;
        std::uint8_t* address = nullptr;
    };

    Job plan(const Product& product);
    Job plan(const Attention& attention);
    Job plan(const Norm& norm);
    Job plan(const Rotary& rotary);
    Job plan(const Activation& activation);
    Job plan(const Gather& gather);

    // A tensor in a buffer of its own.
    Tensor fresh(Type type, std::uint64_t rows, std::uint64_t columns);
    template <typename Tiling>
    std::function<void()> launcher(Kernels::Launch<Tiling> launch, std::uint32_t blocks, const Tiling& tiling,
                                   const std::vector<Tensor>& tensors);
    std::uint8_t* address(const Tensor& tensor) const;
    template <typename Values>
    void write(const Tensor& tensor, const Values& values, std::uint64_t first = 0, std::uint64_t count = 0) const;

    const ChipSpec& spec_;
    const Kernels kernels_;
    std::uint64_t unnamed_ = 0;
    std::map<std::string, Buffer> buffers_;
    std::vector<Job> jobs_;
};

}  // namespace ascsim::workloads
