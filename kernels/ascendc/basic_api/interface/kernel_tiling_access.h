// How an operator's kernel reads its tiling data and its tiling key.
#pragma once

#include "kernel_prelude.h"
#include "kernel_reserve.h"

// The key is -DTILING_KEY_VAR=N, or what the host last gave ICPU_SET_TILING_KEY.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::ascsim::api::tiling_key())
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

// The translator finds AscsimTilingData where this alias is out of scope. -DASCSIM_TILING_DATA=TYPE overrides it.
#define REGISTER_TILING_DEFAULT(Type) using AscsimTilingData [[maybe_unused]] = Type
// The translator turns the quoted expression into a function of the key.
#define REGISTER_TILING_FOR_TILINGKEY(expression, Type) ASCSIM_KEYED_TILING(expression, Type, __COUNTER__)
#define ASCSIM_KEYED_TILING(expression, Type, number) ASCSIM_NUMBERED_TILING(expression, Type, number)
#define ASCSIM_NUMBERED_TILING(expression, Type, number)                                      \
    [[maybe_unused]] const bool ascsim_tiling_##number = ::ascsim::api::register_tiling_type( \
        ascsim_key_test(expression)(TILING_KEY_VAR), &::ascsim::api::kTilingTag<Type>, #Type)
#define REGISTER_NONE_TILING static_assert(true)

// The vendor's build generates the next macros, so a test that is built without it defines its own first.
#if defined(GET_TILING_DATA)
#elif defined(ASCSIM_TILING_DATA)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(ASCSIM_TILING_DATA, name, tiling)
#else
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(AscsimTilingData, name, tiling)
#endif

#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Type, name, tiling) \
    Type name;                                          \
    ASCSIM_MAY_NEED_SCRATCH("GET_TILING_DATA");         \
    ::ascsim::api::read_tiling(name, tiling)
#endif
#ifndef GET_TILING_DATA_MEMBER
#define GET_TILING_DATA_MEMBER(Type, member, name, tiling) \
    decltype(Type::member) name;                           \
    ASCSIM_MAY_NEED_SCRATCH("GET_TILING_DATA");            \
    ::ascsim::api::read_tiling(name, &reinterpret_cast<const Type*>(tiling)->member)
#endif
#define __tiling_data_ptr__
#ifndef GET_TILING_DATA_PTR_WITH_STRUCT
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, tiling) Type* name = (Type*)(tiling)
#endif
#define COPY_TILING_WITH_STRUCT(Type, source, name)    \
    Type ascsim_##name;                                \
    ::ascsim::api::read_tiling(ascsim_##name, source); \
    Type* name = &ascsim_##name
#define COPY_TILING_WITH_ARRAY(Type, count, source, name) \
    Type ascsim_##name[count];                            \
    ::ascsim::api::read_tiling(ascsim_##name, source);    \
    Type(*name)[count] = &ascsim_##name

#pragma ascsim on_demand read_tiling register_tiling_type

namespace ascsim::api {

template <typename T>
inline constexpr std::size_t kTilingTag = sizeof(T);
// Reports a key that two types claim.
bool register_tiling_type(bool matches, const void* type, const char* name);

template <typename T>
void read_tiling(T& data, const void* tiling) {
    __builtin_memcpy(static_cast<void*>(&data), tiling, sizeof data);
}

}  // namespace ascsim::api
