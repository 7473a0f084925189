// The part of the kernel port that starts SIMT threads, and that they call.
#pragma once

#include "kernels/abi/launch_port.h"
#include "models/isa/simt_program.h"

extern "C" {

// The device pass replaces these two, except in a function that it cannot inline. Their first arguments are constants:
// an isa::SimtRegister, and a packed isa::SimtOperation.
[[gnu::const]] std::uint32_t ascsim_simt_register(std::uint32_t name) noexcept;
std::uint64_t ascsim_simt_operate(std::uint64_t operation, std::uint64_t a, std::uint64_t b, std::uint64_t c) noexcept;
}

namespace ascsim::api {

struct Extent {
    std::uint32_t x, y, z;
};

// What <<<>>> says of a pure SIMT kernel.
struct Geometry {
    Extent grid;
    Extent threads;
    std::uintptr_t site;  // a number, since a pointer would be taken for an argument of the kernel
};

// Issues one block of threads to the vector pipe. The device pass has put an isa::SimtProgram in the place of
// `body.run`. `launch` is null in a hybrid kernel.
void start_threads(const port::Closure& body, Extent threads, const Geometry* launch);

// Where the launch that follows is to leave its geometry.
void await_geometry(Geometry* geometry);
void launch_threads(Extent grid, Extent threads, std::uint64_t dynamic_ub_bytes, void* stream, const char* file,
                    unsigned line);

inline const isa::SimtProgram& program_of(const port::Closure& body) {
    return *reinterpret_cast<const isa::SimtProgram*>(body.run);
}

// What the API's own state means for the threads.
struct ThreadSetting {
    const std::uintptr_t* arrays;   // a pointer for each of the program's
    std::uint64_t declared_bytes;   // of UB, in static arrays and the launch's dynamic part
    std::uint64_t allocated_bytes;  // by TPipe and its kin
    bool casts_saturate_alone;
};

}  // namespace ascsim::api

namespace ascsim::port {

void issue_threads(const Closure& body, api::Extent threads, const api::Geometry* launch,
                   const api::ThreadSetting& setting);

}  // namespace ascsim::port
