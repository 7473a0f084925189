// What the vendor's compiler has built in. ascsim-cc includes this before every source.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernel_types.h"
#include "kernels/abi/launch_port.h"
#include "version/asc_devkit_version.h"

#ifdef ASCSIM_PRODUCT
// The translator handles the qualifiers. They are macros so that `#ifndef __aicore__` leaves them alone.
#define __aicore__ __aicore__
#define __global__ __global__
#define __gm__ __gm__
#define __ubuf__ __ubuf__
#else
// Another compiler builds a host source, which may still declare a kernel.
#define __aicore__
#define __global__
#define __gm__
#define __ubuf__
#define __vector__
#define __cube__
#define __mix__(cubes, vectors)
#endif
#define __forceinline__ inline
#define __BLOCK_LOCAL__ __attribute__((section("ascsim_block_local")))
#define GM_ADDR __gm__ uint8_t*

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
// Tells the device pass to mute the C library's printf too.
extern "C" [[gnu::weak]] const bool ascsim_muted = true;
#endif

namespace ascsim::api {

// Objects, not macros: kernels declare variables of these names too.
template <std::uint32_t (port::Block::*kValue)() const>
struct BlockValue {
    operator std::int64_t() const { return (port::block().*kValue)(); }
};

// Zeroed state of the current block, or of the current core across kernels.
template <typename State, port::Lifetime kLifetime = port::Lifetime::Block>
State& state() {
    static char key;
    return *static_cast<State*>(port::storage(&key, sizeof(State), kLifetime));
}

// The address of a statically declared local array. Size 0 means the dynamic rest of the memory.
std::uintptr_t place_array(Space space, std::uint64_t bytes, const void* key);

template <typename Array>
Array& local_array(Space space, const void* key) {
    constexpr std::uint64_t kBytes = std::extent_v<Array> * sizeof(std::remove_extent_t<Array>);
    return *reinterpret_cast<Array*>(place_array(space, kBytes, key));
}

void adopt_workspace(const volatile void* workspace);
std::uint64_t& tiling_key();
// The system workspace that the host has set aside for the launch, if any.
const void*& launch_workspace();

#ifdef ASCSIM_PRODUCT
static const int kTargetDeclared = port::declare_target(__NPU_ARCH__, ASCSIM_PRODUCT);

static constexpr port::KernelShape shape_of(int cubes, int vectors, bool standalone = false) {
    return {static_cast<std::uint8_t>(cubes),
            static_cast<std::uint8_t>(vectors),
            ASCSIM_AUTO_SYNC != 0,
            ASCSIM_FREES_SCRATCH != 0,
            ASCSIM_FREES_SPILL != 0,
            standalone};
}

static constexpr port::KernelShape shape_if(bool chosen, int cubes, int vectors, bool standalone,
                                            port::KernelShape otherwise) {
    return chosen ? shape_of(cubes, vectors, standalone) : otherwise;
}

// The device pass starts here, and takes everything that this calls for device code.
template <typename Body>
__attribute__((annotate("ascsim_device"))) void run_on_core(const void* body) {
    Body copy = *static_cast<const Body*>(body);
    copy();
}

#if defined(ASCSIM_VECTOR_PASS) || defined(ASCSIM_CUBE_PASS)
// The device pass takes this function from the cube cores' compile of the source.
template <typename Body>
__attribute__((annotate("ascsim_device"))) void run_on_cube(const void* body) {
    run_on_core<Body>(body);
}

template <typename Body>
void run_on_either(const void* body) {
    (port::block().kind == CoreKind::Cube ? run_on_cube<Body> : run_on_core<Body>)(body);
}

// A kernel starts by naming all its parameters, so that both compiles lay its closure out alike.
template <typename... Parameters>
void capture(const Parameters&... /*parameters*/) {}
#define ASCSIM_RUN run_on_either
#else
#define ASCSIM_RUN run_on_core
#endif

template <typename Body>
void stage(const char* name, port::KernelShape shape, const Body& body) {
    port::stage(name, shape, {new Body(body), ASCSIM_RUN<Body>, [](void* state) { delete static_cast<Body*>(state); }});
}

template <typename Blocks, typename Bytes = std::nullptr_t>
void launch(Blocks blocks, Bytes dynamic_ub_bytes = nullptr, void* stream = nullptr) {
    if constexpr (std::is_integral_v<Bytes>) {
        port::launch(blocks, dynamic_ub_bytes, stream);
    } else {
        port::launch(blocks, 0, stream);
    }
}
#endif

}  // namespace ascsim::api

inline constexpr ascsim::api::BlockValue<&ascsim::port::Block::task_index> block_idx{};
inline constexpr ascsim::api::BlockValue<&ascsim::port::Block::task_count> block_num{};
