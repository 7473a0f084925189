// What the host's two 16-bit number types share: they compute in float, and round each result.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace op {

template <typename Self>
class NarrowFloat {
    // An operation with any other type is left to float.
    template <typename T>
    using Same = std::enable_if_t<std::is_same_v<T, Self>, Self>;

#define ASCSIM_OPERATOR(sign)                                                  \
    template <typename T>                                                      \
    friend Same<T> operator sign(const T & left, const T & right) {            \
        return static_cast<float>(left) sign static_cast<float>(right);        \
    }                                                                          \
    template <typename T>                                                      \
    friend Self& operator sign##=(Self & left, const T & right) {              \
        return left = static_cast<float>(left) sign static_cast<float>(right); \
    }
    ASCSIM_OPERATOR(+)
    ASCSIM_OPERATOR(-)
    ASCSIM_OPERATOR(*)
    ASCSIM_OPERATOR(/)
#undef ASCSIM_OPERATOR
    friend Self operator-(const Self& value) { return -static_cast<float>(value); }

protected:
    static float from_word(std::uint32_t word) {
        float value;
        std::memcpy(&value, &word, sizeof value);
        return value;
    }
    static std::uint32_t word_of(float value) {
        std::uint32_t word;
        std::memcpy(&word, &value, sizeof word);
        return word;
    }
};

}  // namespace op
