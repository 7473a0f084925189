// What the vendor's compiler has built in for SIMT: indices, short vectors, and the start of a block of threads.
#pragma once

#include "kernels/abi/simt_port.h"

// Both are device code. asc_vf_call makes threads of the first.
#define __simt_vf__ __aicore__
#define __simt_callee__ __aicore__
#define __launch_bounds__(...) __attribute__((annotate("ascsim_thread_bound", __VA_ARGS__)))
#define __maxnreg__(count) __launch_bounds__((count) <= 16 ? 2048 : (count) <= 32 ? 1024 : (count) <= 64 ? 512 : 256)
#define LAUNCH_BOUND(...) __launch_bounds__(__VA_ARGS__)
#define __align__(bytes) __attribute__((aligned(bytes)))

#pragma ascsim on_demand threadIdx dim3 Dim3 warpSize half2 bfloat16x2_t float2 float4

struct dim3 {
    constexpr dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
        : x(width), y(height), z(depth) {}

    unsigned int x, y, z;
};

namespace cce {
using ::dim3;
}

namespace ascsim::simt {

using isa::SimtRegister;

template <SimtRegister kName, std::uint32_t kOffset = 0>
std::uint32_t read() {
    return ascsim_simt_register(static_cast<std::uint32_t>(kName) + kOffset);
}

template <SimtRegister kFirst>
struct Index {
    // Reading x, y or z is a call.
    __declspec(property(get = get_x)) unsigned int x;
    __declspec(property(get = get_y)) unsigned int y;
    __declspec(property(get = get_z)) unsigned int z;

    static unsigned int get_x() { return read<kFirst, 0>(); }
    static unsigned int get_y() { return read<kFirst, 1>(); }
    static unsigned int get_z() { return read<kFirst, 2>(); }
    operator dim3() const { return {get_x(), get_y(), get_z()}; }
};

template <typename Body>
__attribute__((annotate("ascsim_device"), annotate("ascsim_simt_thread"), noinline)) void run_thread(const void* body) {
    Body copy = *static_cast<const Body*>(body);
    copy();
}

template <typename Body>
void start(const Body& body, api::Extent threads, const api::Geometry* launch) {
    api::start_threads({new Body(body), run_thread<Body>, [](void* state) { delete static_cast<Body*>(state); }},
                       threads, launch);
}

// Each argument becomes its parameter's type once, and a reference gets a copy to refer to.
template <auto kFunction, typename... Parameters>
struct Caller {
    static void call(dim3 threads, std::decay_t<Parameters>... arguments) {
        start([=]() mutable { kFunction(arguments...); }, {threads.x, threads.y, threads.z}, nullptr);
    }
};
template <auto kFunction, typename... Parameters>
Caller<kFunction, Parameters...> caller_of(void (*function)(Parameters...));

template <typename T>
struct alignas(2 * sizeof(T)) Vector2 {
    T x, y;
};
template <typename T>
struct alignas(4 * sizeof(T)) Vector3 {
    T x, y, z;
};
template <typename T>
struct alignas(4 * sizeof(T)) Vector4 {
    T x, y, z, w;
};

}  // namespace ascsim::simt

inline constexpr ascsim::simt::Index<ascsim::isa::SimtRegister::ThreadX> threadIdx{};
inline constexpr ascsim::simt::Index<ascsim::isa::SimtRegister::BlockDimX> blockDim{};
inline constexpr ascsim::simt::Index<ascsim::isa::SimtRegister::BlockX> blockIdx{};
inline constexpr ascsim::simt::Index<ascsim::isa::SimtRegister::GridDimX> gridDim{};
inline constexpr std::int32_t warpSize = ascsim::isa::kWarpSize;

#define ASCSIM_VECTORS(name, T)                                           \
    using name##2 = ascsim::simt::Vector2<T>;                             \
    using name##3 = ascsim::simt::Vector3<T>;                             \
    using name##4 = ascsim::simt::Vector4<T>;                             \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
ASCSIM_VECTORS(char, signed char)
ASCSIM_VECTORS(uchar, unsigned char)
ASCSIM_VECTORS(short, short)
ASCSIM_VECTORS(ushort, unsigned short)
ASCSIM_VECTORS(int, int)
ASCSIM_VECTORS(uint, unsigned int)
ASCSIM_VECTORS(long, long)
ASCSIM_VECTORS(ulong, unsigned long)
ASCSIM_VECTORS(longlong, long long)
ASCSIM_VECTORS(ulonglong, unsigned long long)
ASCSIM_VECTORS(float, float)
#undef ASCSIM_VECTORS

using half2 = ascsim::simt::Vector2<half>;
using bfloat16x2_t = ascsim::simt::Vector2<bfloat16_t>;
using float8_e4m3x2_t = ascsim::simt::Vector2<float8_e4m3_t>;
using float8_e5m2x2_t = ascsim::simt::Vector2<float8_e5m2_t>;
using hifloat8x2_t = ascsim::simt::Vector2<hifloat8_t>;

namespace ascsim::simt {

// The pairs of 16-bit floats have arithmetic, element by element.
template <typename T>
using Pair = std::enable_if_t<std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>, Vector2<T>>;

#define ASCSIM_OPERATOR(sign)                                                \
    template <typename T>                                                    \
    Pair<T> operator sign(Vector2<T> a, Vector2<T> b) {                      \
        return {static_cast<T>(a.x sign b.x), static_cast<T>(a.y sign b.y)}; \
    }                                                                        \
    template <typename T>                                                    \
    Pair<T>& operator sign##=(Vector2<T>& a, Vector2<T> b) {                 \
        return a = a sign b;                                                 \
    }
ASCSIM_OPERATOR(+)
ASCSIM_OPERATOR(-)
ASCSIM_OPERATOR(*)
ASCSIM_OPERATOR(/)
#undef ASCSIM_OPERATOR

#define ASCSIM_STEP(name, sign)                             \
    template <typename T>                                   \
    Pair<T>& operator name(Vector2<T>& a) {                 \
        return a = a sign Vector2<T>{T(1), T(1)};           \
    }                                                       \
    template <typename T>                                   \
    Pair<T> operator name(Vector2<T>& a, int /*postfix*/) { \
        const Vector2<T> before = a;                        \
        name a;                                             \
        return before;                                      \
    }
ASCSIM_STEP(++, +)
ASCSIM_STEP(--, -)
#undef ASCSIM_STEP

template <typename T>
Pair<T> operator-(Vector2<T> a) {
    return {static_cast<T>(-a.x), static_cast<T>(-a.y)};
}

}  // namespace ascsim::simt

template <auto kFunction, typename... Arguments>
void asc_vf_call(dim3 threads, Arguments&&... arguments) {
    decltype(ascsim::simt::caller_of<kFunction>(kFunction))::call(threads, arguments...);
}

namespace AscendC {
using ::asc_vf_call;
}
