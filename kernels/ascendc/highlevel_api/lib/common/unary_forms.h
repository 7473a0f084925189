// The four forms of an element-wise library function: with and without temporary space, with and without a count.
#pragma once

#include "lib/common/scratch.h"

#define ASCSIM_UNWRAP(...) __VA_ARGS__

// The parameters between dst and the space are in brackets, and the first is `src`. So is the action, which has a
// `scratch` and a `count` beside them. Further template parameters follow, each after a comma.
#define ASCSIM_FORMS(Name, parameters, action, ...)                                                        \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, const LocalTensor<std::uint8_t>& tmp,   \
              std::uint32_t count) {                                                                       \
        const ascsim::lib::Scratch scratch(#Name, tmp);                                                    \
        ASCSIM_UNWRAP action;                                                                              \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, const LocalTensor<std::uint8_t>& tmp) { \
        const ascsim::lib::Scratch scratch(#Name, tmp);                                                    \
        const std::uint32_t count = src.GetSize();                                                         \
        ASCSIM_UNWRAP action;                                                                              \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, std::uint32_t count) {                  \
        const ascsim::lib::Scratch scratch(#Name, ascsim::lib::stack_bytes());                             \
        ASCSIM_UNWRAP action;                                                                              \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters) {                                       \
        const ascsim::lib::Scratch scratch(#Name, ascsim::lib::stack_bytes());                             \
        const std::uint32_t count = src.GetSize();                                                         \
        ASCSIM_UNWRAP action;                                                                              \
    }

// `body` is a function for map_floats.
#define ASCSIM_UNARY_FORMS(Name, kTemporaries, body, ...) \
    ASCSIM_FORMS(Name, (const LocalTensor<T>& src),       \
                 (ascsim::lib::map_floats<kTemporaries>(scratch, dst, src, count, body)), ##__VA_ARGS__)

// A configuration whose one field is reserved.
#define ASCSIM_REUSE_CONFIG(Config, kDefault) \
    struct Config {                           \
        bool isReuseSource = false;           \
    };                                        \
    inline constexpr Config kDefault{};
