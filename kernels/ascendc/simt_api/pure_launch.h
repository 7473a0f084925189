// Under --enable-simt, a kernel's body is one thread, and <<<grid, threads, UB bytes, stream>>> launches it.
#pragma once

#include "kernel_builtin_math.h"
#include "simt_api/builtins.h"

namespace ascsim::simt {

template <typename Body>
struct PureKernel {
    void operator()() const { start(body, geometry.threads, &geometry); }

    Body body;
    api::Geometry geometry;
};

}  // namespace ascsim::simt

namespace ascsim::api {
// Other sources of the program may have the SIMD functions of these names.
inline namespace pure {

template <typename Body>
void stage(const char* name, port::KernelShape shape, const Body& body) {
    using Kernel = simt::PureKernel<Body>;
    auto* kernel = new Kernel{body, {}};
    await_geometry(&kernel->geometry);
    port::stage(name, shape,
                {kernel, run_on_core<Kernel>, [](void* state) { delete static_cast<Kernel*>(state); }, sizeof(Body)});
}

inline void launch(dim3 grid, dim3 threads, std::size_t dynamic_ub_bytes = 0, void* stream = nullptr,
                   const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    launch_threads({grid.x, grid.y, grid.z}, {threads.x, threads.y, threads.z}, dynamic_ub_bytes, stream, file, line);
}

}  // namespace pure
}  // namespace ascsim::api
