// In an operator's kernel, ASCENDC_TPL_ARGS_DECL turns the tiling key back into the kernel's template arguments.
#pragma once

#include <initializer_list>

#include "tiling/template_argument.h"

namespace ascsim::tpl {

struct Declared {
    unsigned bits;
    bool by_position;
    std::initializer_list<std::uint64_t> list;
};

struct Decoded {
    std::uint64_t values[64]{};
    bool are_declared = true;
};

// The list has its mode, then but for ASCENDC_TPL_UI_LIST a count of ranges and their ends, then single values.
constexpr std::uint64_t value_at(std::initializer_list<std::uint64_t> list, std::uint64_t place) {
    const std::uint64_t* next = list.begin() + 1;
    for (std::uint64_t ranges = *list.begin() == ASCENDC_TPL_UI_LIST ? 0 : *next++; ranges != 0; --ranges, next += 2) {
        if (place <= next[1] - next[0]) {
            return next[0] + place;
        }
        place -= next[1] - next[0] + 1;
    }
    return place < static_cast<std::uint64_t>(list.end() - next) ? next[place] : kAnyValue;
}

constexpr Decoded decode(std::uint64_t key, std::initializer_list<Declared> parameters) {
    Decoded decoded;
    std::uint64_t* value = decoded.values;
    for (const Declared& parameter : parameters) {
        const std::uint64_t rest = key >> (parameter.bits - 1) >> 1U;
        const std::uint64_t field = key ^ (rest << (parameter.bits - 1) << 1U);
        *value = parameter.by_position ? value_at(parameter.list, field) : field;
        bool is_declared = false;
        for (const std::uint64_t listed : parameter.list) {
            is_declared = is_declared || listed == field || listed == kAnyValue;
        }
        decoded.are_declared = decoded.are_declared && (parameter.by_position ? *value != kAnyValue : is_declared);
        ++value;
        key = rest;
    }
    decoded.are_declared = decoded.are_declared && key == 0;
    return decoded;
}

}  // namespace ascsim::tpl

#undef ASCENDC_TPL_DTYPE_DECL
#undef ASCENDC_TPL_DATATYPE_DECL
#undef ASCENDC_TPL_FORMAT_DECL
#undef ASCENDC_TPL_KERNEL_TYPE_DECL
#undef ASCENDC_TPL_BOOL_DECL
#undef ASCENDC_TPL_UINT_DECL
#undef ASCENDC_TPL_ARGS_DECL
#undef ASCSIM_SELECTION
// clang-format off
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ::ascsim::tpl::Declared{8, false, {__VA_ARGS__}}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ::ascsim::tpl::Declared{8, false, {__VA_ARGS__}}
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ::ascsim::tpl::Declared{8, false, {__VA_ARGS__}}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ::ascsim::tpl::Declared{8, false, {__VA_ARGS__}}
#define ASCENDC_TPL_BOOL_DECL(name, ...) ::ascsim::tpl::Declared{1, false, {__VA_ARGS__}}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::ascsim::tpl::Declared{bits, true, {__VA_ARGS__}}
// clang-format on

// The vendor's compiler drops these lists, so their header may lack a guard. Each copy gets names of its own.
#define ASCSIM_NUMBERED(name, number) name##number
#define ASCSIM_UNIQUE(name, number) ASCSIM_NUMBERED(name, number)
#define ASCSIM_SELECTION ASCSIM_UNIQUE(ascsim_selection_, __COUNTER__)
#define ASCENDC_TPL_ARGS_DECL(op, ...)                                      \
    constexpr auto ASCSIM_UNIQUE(ascsim_template_arguments_, __COUNTER__) = \
        ::ascsim::tpl::decode(TILING_KEY_VAR, {__VA_ARGS__})
