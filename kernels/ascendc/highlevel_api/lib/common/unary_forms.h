// The four forms of an element-wise library function: with and without temporary space, with and without a count.
#pragma once

#include "lib/common/scratch.h"

// `body` is a function for map_floats. Further template parameters follow it, each after a comma.
#define ASCSIM_UNARY_FORMS(Name, kTemporaries, body, ...)                                                        \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp,        \
              std::uint32_t count) {                                                                             \
        ascsim::lib::map_floats<kTemporaries>(ascsim::lib::Scratch(#Name, tmp), dst, src, count, body);          \
    }                                                                                                            \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp) {      \
        ascsim::lib::map_floats<kTemporaries>(ascsim::lib::Scratch(#Name, tmp), dst, src, src.GetSize(), body);  \
    }                                                                                                            \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {                       \
        ascsim::lib::map_floats<kTemporaries>(ascsim::lib::Scratch(#Name, ascsim::lib::stack_bytes()), dst, src, \
                                              count, body);                                                      \
    }                                                                                                            \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src) {                                            \
        ascsim::lib::map_floats<kTemporaries>(ascsim::lib::Scratch(#Name, ascsim::lib::stack_bytes()), dst, src, \
                                              src.GetSize(), body);                                              \
    }

// A configuration whose one field is reserved.
#define ASCSIM_REUSE_CONFIG(Config, kDefault) \
    struct Config {                           \
        bool isReuseSource = false;           \
    };                                        \
    inline constexpr Config kDefault{};
