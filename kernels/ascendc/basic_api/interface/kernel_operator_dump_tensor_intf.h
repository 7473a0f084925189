// Printing from a kernel, and assertions.
#pragma once

#include <cstdio>

#include "kernel_tensor.h"
#include "kernels/abi/device_hooks.h"

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define ASCSIM_PRINTS (!::ascsim::port::on_device())
#else
#define ASCSIM_PRINTS true
#endif

#define ascendc_assert(condition, ...) \
    ((condition) ? void() : ::ascsim::api::fail_assertion(#condition, __FILE__, __LINE__, ##__VA_ARGS__))
// As in the C library, but with an optional message.
#undef assert
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
// The vendor's own checks, which exist only in its CPU builds.
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#ifndef ASSERT
#define ASSERT(...)
#endif

#pragma ascsim on_demand printf PRINTF fail_assertion DumpTensor DumpAccChkPoint asc_dump* PrintTimeStamp asc_time_stamp

namespace ascsim::api {

// An argument of printf. The device widens each to 64 bits, so %d takes any integer.
struct Printed {
    enum class Kind : std::uint8_t { Integer, Real, Pointer };

    template <typename T>
    Printed(const T& value) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            integer = static_cast<std::int64_t>(value);
        } else if constexpr (std::is_convertible_v<const T&, const volatile void*>) {
            kind = Kind::Pointer;
            integer = reinterpret_cast<std::int64_t>(static_cast<const volatile void*>(value));
        } else if constexpr (std::is_floating_point_v<T> || is_float(type_of<T>())) {
            kind = Kind::Real;
            real = static_cast<double>(value);
        } else {
            *this = Printed(+value);
        }
    }

    Kind kind = Kind::Integer;
    std::int64_t integer = 0;
    double real = 0;
};

int print(const char* format, const Printed* arguments, std::size_t count);
[[noreturn]] void stop_at_assertion(const char* condition, const char* file, int line, const char* format,
                                    const Printed* arguments, std::size_t count);
void dump(const isa::Operand& place, std::uint32_t label, std::uint32_t count,
          const AscendC::ShapeInfo* shape = nullptr);
void print_time_stamp(std::uint32_t label);

template <typename... Arguments>
[[noreturn]] void fail_assertion(const char* condition, const char* file, int line, const char* format = "",
                                 const Arguments&... arguments) {
    const Printed list[] = {arguments..., 0};
    stop_at_assertion(condition, file, line, format, list, sizeof...(arguments));
}

}  // namespace ascsim::api

namespace AscendC {

template <typename... Arguments>
int printf(const char* format, const Arguments&... arguments) {
    const ascsim::api::Printed list[] = {arguments..., 0};
    return ASCSIM_PRINTS ? ascsim::api::print(format, list, sizeof...(arguments)) : 0;
}

template <typename... Arguments>
int PRINTF(const char* format, const Arguments&... arguments) {
    return AscendC::printf(format, arguments...);
}

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, std::uint32_t label, std::uint32_t count) {
    if (ASCSIM_PRINTS) {
        ascsim::api::dump(tensor.operand(), label, count);
    }
}

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, std::uint32_t label, std::uint32_t count, const ShapeInfo& shape) {
    if (ASCSIM_PRINTS) {
        ascsim::api::dump(tensor.operand(), label, count, &shape);
    }
}

template <typename T, template <typename> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, std::uint32_t label, std::uint32_t offset, std::uint32_t count) {
    DumpTensor(tensor[offset], label, count);
}

static inline void PrintTimeStamp([[maybe_unused]] std::uint32_t label) {
#ifdef ASCENDC_TIME_STAMP_ON
    ascsim::api::print_time_stamp(label);
#endif
}

}  // namespace AscendC

static inline void asc_time_stamp(std::uint32_t label) { AscendC::PrintTimeStamp(label); }

// The address says which memory it is.
#define ASCSIM_DUMP(name)                                                                               \
    template <typename T>                                                                               \
    void name(T* data, std::uint32_t label, std::uint32_t count) {                                      \
        if (ASCSIM_PRINTS) {                                                                            \
            ascsim::api::dump(ascsim::port::operand_at(data, ascsim::api::type_of<T>()), label, count); \
        }                                                                                               \
    }
ASCSIM_DUMP(asc_dump)
ASCSIM_DUMP(asc_dump_gm)
ASCSIM_DUMP(asc_dump_ubuf)
ASCSIM_DUMP(asc_dump_l1buf)
ASCSIM_DUMP(asc_dump_cbuf)
#undef ASCSIM_DUMP
