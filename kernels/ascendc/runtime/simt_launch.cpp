// Gives a block of SIMT threads its arrays in UB, and a pure SIMT kernel the geometry of its launch.
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "kernel_tensor.h"
#include "kernel_vector_control.h"
#include "kernels/abi/simt_port.h"
#include "models/isa/function_run.h"

namespace ascsim::api {
namespace {

thread_local Geometry* awaited = nullptr;

// A pure kernel's limits are broken at the line of its launch.
AscsimSite* site_of(const char* file, unsigned line) {
    static std::mutex mutex;
    const std::lock_guard held(mutex);
    static std::map<std::pair<const char*, unsigned>, AscsimSite> sites;
    return &sites.try_emplace({file, line}, AscsimSite{file, line}).first->second;
}

}  // namespace

void await_geometry(Geometry* geometry) { awaited = geometry; }

void launch_threads(Extent grid, Extent threads, std::uint64_t dynamic_ub_bytes, void* stream, const char* file,
                    unsigned line) {
    if (awaited != nullptr) {
        *std::exchange(awaited, nullptr) = {grid, threads, reinterpret_cast<std::uintptr_t>(site_of(file, line))};
    }
    const std::uint64_t plane = std::min<std::uint64_t>(std::uint64_t{grid.x} * grid.y, UINT32_MAX);
    port::launch(plane * grid.z, std::min<std::uint64_t>(dynamic_ub_bytes, INT32_MAX), stream, file, line);
}

void start_threads(const port::Closure& body, Extent threads, const Geometry* launch) {
    if (isa::FunctionRun::current != nullptr) {
        port::fail(isa::Rule::Unsupported, "call it from the kernel, or make it a __simt_callee__",
                   "a vector function cannot start SIMT threads");
    }
    if (launch != nullptr && launch->site == 0) {
        port::fail(isa::Rule::Parameter, "build the source of the launch with --enable-simt too",
                   "a pure SIMT kernel needs <<<grid, threads, UB bytes, stream>>>");
    }
    if (port::block().kind == CoreKind::Cube && port::block().shape.mixed()) {
        body.destroy(body.state);
        return;
    }
    ascsim_device.site = launch != nullptr ? reinterpret_cast<AscsimSite*>(launch->site) : ascsim_device.site;
    const isa::SimtProgram& program = program_of(body);
    std::vector<std::uintptr_t> arrays(program.array_count);
    // The dynamic part follows the static arrays, in whatever order they are declared.
    for (const bool dynamic : {false, true}) {
        for (std::uint32_t i = 0; i < program.array_count; ++i) {
            if ((program.arrays[i].bytes == 0) == dynamic) {
                arrays[i] = place_array(Space::UB, program.arrays[i].bytes, program.arrays[i].key);
            }
        }
    }
    port::issue_threads(body, threads, launch,
                        {arrays.data(), declared_ub_bytes(), first_unused(Space::UB), !control_bit(kGlobalSaturation)});
}

}  // namespace ascsim::api
