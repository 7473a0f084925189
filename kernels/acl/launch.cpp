#include <optional>

#include "kernels/abi/launch_port.h"
#include "kernels/acl/argument_tags.h"
#include "kernels/acl/streams.h"
#include "platforms/device/refused_launches.h"

namespace ascsim::port {
namespace {

constexpr std::uint64_t kMaxBlocks = 65535;

thread_local std::optional<chip::Kernel> staged;
thread_local std::uint64_t next_tiling_key = 0;
const char kTilingKeyCell = 0;

}  // namespace

std::uint64_t& launch_tiling_key() {
    const auto held = acl::lock();
    return on_device() ? *static_cast<std::uint64_t*>(storage(&kTilingKeyCell, sizeof(std::uint64_t), Lifetime::Block))
                       : next_tiling_key;
}

void stage(const char* name, KernelShape shape, Closure closure) {
    // Another thread of the host may be running a kernel.
    const auto held = acl::lock();
    const std::shared_ptr<void> state(closure.state, closure.destroy);
    if (on_device()) {
        closure.run(state.get());
        return;
    }
    acl::tag_pointers(closure.state, closure.bytes);
    staged = chip::Kernel{name, shape, 0, 0, [state, run = closure.run] { run(state.get()); }};
}

int launch(std::uint64_t blocks, std::uint64_t dynamic_ub_bytes, void* stream) {
    const auto held = acl::lock();
    if (!staged) {
        process::exit_with_usage_error(
            "<<<>>> follows a function that is not __global__, or that ascsim-cc did not compile");
    }
    chip::Kernel kernel = std::move(*staged);
    staged.reset();
    if (blocks == 0 || blocks > kMaxBlocks) {
        note_refused_launch(kernel.name);
        return acl::fail(ACL_ERROR_RT_PARAM_INVALID, kernel.name + " was not launched: it asks for " +
                                                         std::to_string(blocks) + " blocks, outside 1..65535");
    }
    kernel.blocks = static_cast<std::uint32_t>(blocks);
    kernel.dynamic_ub_bytes = static_cast<std::uint32_t>(dynamic_ub_bytes);
    if (next_tiling_key != 0) {
        kernel.body = [key = next_tiling_key, body = std::move(kernel.body)] {
            launch_tiling_key() = key;
            body();
        };
    }
    const aclError status = acl::submit(kernel.name, stream, [kernel, line = acl::host_line()](isa::StreamId id) {
        if (const process::ForeignChip* chip = process::adopted()) {
            chip->run(kernel);
        } else {
            process::run([&](Simulation& simulation) { simulation.streams().launch(id, line, kernel); });
        }
        return ACL_SUCCESS;
    });
    if (status != ACL_SUCCESS) {
        note_refused_launch(kernel.name);
    }
    return status;
}

int launch(std::uint64_t blocks, std::uint64_t dynamic_ub_bytes, void* stream, const char* file, unsigned line) {
    const AscsimHostLine host_line(file, line);
    return launch(blocks, dynamic_ub_bytes, stream);
}

void reshape_staged(std::uint8_t cubes, std::uint8_t vectors) {
    if (staged) {
        staged->shape.cubes = cubes;
        staged->shape.vectors = vectors;
    }
}

int declare_target(std::uint32_t arch, const char* product) {
    process::declare_target(arch, product);
    return 0;
}

}  // namespace ascsim::port
