// What the vendor's compiler has built in. ascsim-cc includes this before every source.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernel_types.h"
#include "kernels/abi/compiler_port.h"
#include "kernels/abi/launch_port.h"
#include "version/asc_devkit_version.h"

#ifdef ASCSIM_PRODUCT
// The translator handles the qualifiers. They are macros so that `#ifndef __aicore__` leaves them alone.
#define __aicore__ __aicore__
#define __global__ __global__
#define __gm__ __gm__
#define __ubuf__ __ubuf__
#ifndef __NPU_ARCH__
// The host's compile has no such macro, but it still reads the declarations of device code.
constexpr int __NPU_ARCH__ = ASCSIM_ARCH;
#endif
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

#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
#include "kernel_cpu_debug.h"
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
    constexpr std::uint64_t kBytes =
        (std::is_array_v<Array> ? std::extent_v<Array> : 1) * sizeof(std::remove_extent_t<Array>);
    return *reinterpret_cast<Array*>(place_array(space, kBytes, key));
}

void adopt_workspace(const volatile void* workspace);
std::uint64_t& tiling_key();

#ifdef ASCSIM_PRODUCT
static const int kTargetDeclared = port::declare_target(ASCSIM_ARCH, ASCSIM_PRODUCT);

static constexpr port::KernelShape shape_of(int cubes, int vectors, bool standalone = false) {
    return {static_cast<std::uint8_t>(cubes),
            static_cast<std::uint8_t>(vectors),
            ASCSIM_AUTO_SYNC != 0,
            ASCSIM_FREES_SCRATCH != 0,
            ASCSIM_FREES_SPILL != 0,
            standalone,
            ASCSIM_DROPS_CACHE != 0,
            ASCSIM_FUSES != 0};
}

static constexpr port::KernelShape shape_if(bool chosen, int cubes, int vectors, bool standalone,
                                            port::KernelShape otherwise) {
    return chosen ? shape_of(cubes, vectors, standalone) : otherwise;
}

// For a kernel that states no type. One that works for neither kind of core runs on vector cores.
static constexpr port::KernelShape shape_for_work(unsigned work) {
    return (work & isa::kCubeWork) == 0 ? shape_of(0, 1) : shape_of(1, (work & isa::kVectorWork) != 0 ? 2 : 0);
}

// With HAVE_WORKSPACE the last argument, or the one before the tiling data, starts with the system's workspace.
#if !defined(HAVE_WORKSPACE) || defined(ASCENDC_CPU_DEBUG)
constexpr std::size_t kWorkspaceFromEnd = 0;
#elif defined(HAVE_TILING)
constexpr std::size_t kWorkspaceFromEnd = 2;
#else
constexpr std::size_t kWorkspaceFromEnd = 1;
#endif

// A kernel starts by naming all its parameters, which also makes every compile of it lay its closure out alike.
static inline void enter_kernel() {}
template <typename First, typename... Rest>
static void enter_kernel(const First& first, const Rest&... rest) {
    if constexpr (sizeof...(Rest) + 1 == kWorkspaceFromEnd) {
        static_assert(std::is_pointer_v<First>,
                      "[parameter] HAVE_WORKSPACE needs a named pointer as the kernel's last parameter, or with "
                      "HAVE_TILING as the last but one; add the workspace there, or drop the macro");
        if (first != nullptr) {
            adopt_workspace(first);
            const auto system_bytes = static_cast<std::uint64_t>(port::platform_number("chip.workspace_bytes"));
            const_cast<First&>(first) = (First)((std::uint8_t*)first + system_bytes);
        }
    }
    enter_kernel(rest...);
}

// The front end puts these two around an argument that is narrowed, and an integer that is cast to a local pointer.
inline std::int64_t checked_argument(std::int64_t value, std::int64_t least, std::int64_t most, const char* name) {
    if (__builtin_expect(value < least || value > most, 0)) {
        port::report_narrowing(value, most, name);
    }
    return value;
}
inline std::int64_t local_address(std::int64_t address, std::int64_t space) {
    return address >> 32 != 0 ? address
                              : address + static_cast<std::int64_t>(port::window_of(static_cast<Space>(space)));
}

// The device pass starts here, and takes everything that this calls for device code.
template <typename Body>
__attribute__((annotate("ascsim_device"))) void run_on_core(const void* body) {
    Body copy = *static_cast<const Body*>(body);
    if (port::is_first_entry()) {
        ascsim_admit_arguments(&copy);
    }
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

#define ASCSIM_RUN run_on_either
#else
#define ASCSIM_RUN run_on_core
#endif

#ifndef ASCSIM_PURE_SIMT
template <typename Body>
void stage(const char* name, port::KernelShape shape, const Body& body) {
    port::stage(
        name, shape,
        {new Body(body), ASCSIM_RUN<Body>, [](void* state) { delete static_cast<Body*>(state); }, sizeof(Body)});
}

template <typename Blocks, typename Bytes = std::nullptr_t>
void launch(Blocks blocks, Bytes dynamic_ub_bytes = nullptr, void* stream = nullptr,
            const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    if constexpr (std::is_integral_v<Bytes>) {
        port::launch(blocks, dynamic_ub_bytes, stream, file, line);
    } else {
        port::launch(blocks, 0, stream, file, line);
    }
}
#endif
#endif

}  // namespace ascsim::api

inline constexpr ascsim::api::BlockValue<&ascsim::port::Block::task_index> block_idx{};
inline constexpr ascsim::api::BlockValue<&ascsim::port::Block::task_count> block_num{};

#if defined(ASCSIM_PURE_SIMT) && ASCSIM_ARCH != 3510
#error "[unsupported] --enable-simt needs a product with SIMT; use --npu-arch=dav-3510, or -p atlas-350"
#elif defined(ASCSIM_PURE_SIMT)
#include "simt_api/pure_launch.h"
#elif defined(ASCSIM_PRODUCT) && ASCSIM_ARCH == 3510
#include "simt_api/builtins.h"
#endif
