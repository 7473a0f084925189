// The four forms of an element-wise library function: with and without temporary space, with and without a count.
#pragma once

#include "lib/common/scratch.h"

#define ASCSIM_UNWRAP(...) __VA_ARGS__

#define ASCSIM_FORM_BODY(Name, kRules, space, sources, action)                                         \
    ascsim::lib::check_lanewise(#Name, ascsim::api::kRules, space, count, dst, ASCSIM_UNWRAP sources); \
    const ascsim::lib::Scratch scratch(#Name, space);                                                  \
    ASCSIM_UNWRAP action

// `kRules` names the page's OverlapRules. The parameters between dst and the space are in brackets, and the first is
// `src`. So are the names of the tensors among them, and the action, which has a `scratch` and a `count` beside them.
// Further template parameters follow, each after a comma.
#define ASCSIM_FORMS_WITH(Name, kRules, parameters, sources, action, ...)                                  \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, const LocalTensor<std::uint8_t>& tmp,   \
              std::uint32_t count) {                                                                       \
        ASCSIM_FORM_BODY(Name, kRules, tmp, sources, action);                                              \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, const LocalTensor<std::uint8_t>& tmp) { \
        const std::uint32_t count = src.GetSize();                                                         \
        ASCSIM_FORM_BODY(Name, kRules, tmp, sources, action);                                              \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters, std::uint32_t count) {                  \
        const LocalTensor<std::uint8_t> tmp = ascsim::lib::stack_bytes();                                  \
        ASCSIM_FORM_BODY(Name, kRules, tmp, sources, action);                                              \
    }                                                                                                      \
    template <typename T, bool isReuseSource = false, ##__VA_ARGS__>                                       \
    void Name(const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters) {                                       \
        const LocalTensor<std::uint8_t> tmp = ascsim::lib::stack_bytes();                                  \
        const std::uint32_t count = src.GetSize();                                                         \
        ASCSIM_FORM_BODY(Name, kRules, tmp, sources, action);                                              \
    }
#define ASCSIM_FORMS(Name, kRules, action, ...) \
    ASCSIM_FORMS_WITH(Name, kRules, (const LocalTensor<T>& src), (src), action, ##__VA_ARGS__)
#define ASCSIM_BINARY_FORMS(Name, kRules, action, ...)                                                              \
    ASCSIM_FORMS_WITH(Name, kRules, (const LocalTensor<T>& src, const LocalTensor<T>& other), (src, other), action, \
                      ##__VA_ARGS__)

// `body` is a function for map_floats.
#define ASCSIM_UNARY_FORMS(Name, kRules, kTemporaries, body, ...) \
    ASCSIM_FORMS(Name, kRules, (ascsim::lib::map_floats<kTemporaries>(scratch, dst, src, count, body)), ##__VA_ARGS__)

// A configuration whose one field is reserved.
#define ASCSIM_REUSE_CONFIG(Config, kDefault) \
    struct Config {                           \
        bool isReuseSource = false;           \
    };                                        \
    inline constexpr Config kDefault{};

#pragma ascsim on_demand check_lanewise

namespace ascsim::lib {

// The rules of a call whose operands all have `count` elements. A source may be a scalar.
template <typename Result, typename First, typename Second = int, typename Third = int>
void check_lanewise(const char* call, api::OverlapRules rules, const TmpBytes& tmp, std::uint32_t count,
                    const Result& dst, const First& first, const Second& second = {}, const Third& third = {}) {
    check_call(call, rules,
               {as_result("dst", dst, count), as_source(std::is_same_v<Second, int> ? "src" : "src0", first, count),
                as_source("src1", second, count), as_source("src2", third, count), as_temporary(tmp)});
}

}  // namespace ascsim::lib
