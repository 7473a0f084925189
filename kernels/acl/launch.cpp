#include <optional>

#include "kernels/abi/launch_port.h"
#include "kernels/acl/capture.h"
#include "kernels/acl/errors.h"
#include "platforms/device/process.h"
#include "platforms/device/refused_launches.h"

namespace ascsim::port {
namespace {

constexpr std::uint64_t kMaxBlocks = 65535;

thread_local std::optional<chip::Kernel> staged;

}  // namespace

void stage(const char* name, KernelShape shape, Closure closure) {
    const std::shared_ptr<void> state(closure.state, closure.destroy);
    if (on_device()) {
        closure.run(state.get());
        return;
    }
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
    const aclError status = acl::submit(stream, kernel.name, [kernel] {
        process::run(kernel);
        return ACL_SUCCESS;
    });
    if (status != ACL_SUCCESS) {
        note_refused_launch(kernel.name);
    }
    return status;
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
