// What translated host code calls to launch a kernel. The host runtime implements it.
#pragma once

#include "kernels/abi/port.h"

namespace ascsim::port {

// A kernel's body with its arguments. `run` works on a fresh copy, since a kernel may assign to its parameters.
struct Closure {
    void* state;
    void (*run)(const void* state);
    void (*destroy)(void* state);
    std::size_t bytes = 0;  // of the state
};

// On the host, the key of its next launches. In a kernel, the one that it was launched with.
std::uint64_t& launch_tiling_key();

// Calling a __global__ function stages it; the launch that follows queues it. From a kernel, the call runs it at once.
void stage(const char* name, KernelShape shape, Closure closure);
int launch(std::uint64_t blocks, std::uint64_t dynamic_ub_bytes, void* stream);
int launch(std::uint64_t blocks, std::uint64_t dynamic_ub_bytes, void* stream, const char* file, unsigned line);
// Overrides the cores that the staged kernel asked for.
void reshape_staged(std::uint8_t cubes, std::uint8_t vectors);

int declare_target(std::uint32_t arch, const char* product);

}  // namespace ascsim::port
