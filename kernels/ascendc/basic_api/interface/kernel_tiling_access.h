// How an operator's kernel reads its tiling data and its tiling key.
#pragma once

#include "kernel_prelude.h"

// The key is -DTILING_KEY_VAR=N, or what the host last gave ICPU_SET_TILING_KEY.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::ascsim::api::tiling_key())
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

// A kernel that registers no type of its own gets it from -DASCSIM_TILING_DATA=TYPE.
#define REGISTER_TILING_DEFAULT(Type) using AscsimTilingData [[maybe_unused]] = Type
#define REGISTER_TILING_FOR_TILINGKEY(expression, Type) static_assert(sizeof(Type) != 0)
#define REGISTER_NONE_TILING static_assert(true)
#ifdef ASCSIM_TILING_DATA
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(ASCSIM_TILING_DATA, name, tiling)
#else
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(AscsimTilingData, name, tiling)
#endif

#define GET_TILING_DATA_WITH_STRUCT(Type, name, tiling) \
    Type name;                                          \
    ::ascsim::api::read_tiling(name, tiling)
#define GET_TILING_DATA_MEMBER(Type, member, name, tiling) \
    decltype(Type::member) name;                           \
    ::ascsim::api::read_tiling(name, &reinterpret_cast<const Type*>(tiling)->member)
#define __tiling_data_ptr__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, tiling) Type* name = (Type*)(tiling)
#define COPY_TILING_WITH_STRUCT(Type, source, name)           \
    GET_TILING_DATA_WITH_STRUCT(Type, ascsim_##name, source); \
    Type* name = &ascsim_##name
#define COPY_TILING_WITH_ARRAY(Type, count, source, name) \
    Type ascsim_##name[count];                            \
    ::ascsim::api::read_tiling(ascsim_##name, source);    \
    Type(*name)[count] = &ascsim_##name

#pragma ascsim on_demand read_tiling

namespace ascsim::api {

template <typename T>
void read_tiling(T& data, const void* tiling) {
    __builtin_memcpy(static_cast<void*>(&data), tiling, sizeof data);
}

}  // namespace ascsim::api
