// Tiling data, as host code defines it. The classes are plain data, so a kernel may use the same definition.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "graph/tensor.h"
#include "securec.h"

// Only an operator's host code, which another compiler builds, describes its classes.
#ifdef ASCSIM_PRODUCT
#define ASCSIM_DESCRIBE_CLASS(Class)
#define ASCSIM_DESCRIBE_FIELD(Type, name)
#define ASCSIM_DESCRIBE_END
#define ASCSIM_REGISTER_CLASS(op, Class)
#else
#include "register/tiling_class.h"
#endif

namespace optiling {

template <typename Data>
class alignas(8) TilingDef {
public:
    std::size_t GetDataSize() const { return sizeof(Data); }
    void SaveToBuffer(void* buffer, std::size_t capacity) const {
        if (buffer == nullptr || capacity < sizeof(Data)) {
            std::fprintf(stderr, "ascsim: error: SaveToBuffer needs room for GetDataSize() = %zu bytes, but has %zu\n",
                         sizeof(Data), buffer == nullptr ? 0 : capacity);
            std::exit(2);
        }
        std::memcpy(buffer, this, sizeof(Data));
    }
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Class)                    \
    class Class : public ::optiling::TilingDef<Class> { \
    public:                                             \
        ASCSIM_DESCRIBE_CLASS(Class)
#define TILING_DATA_FIELD_DEF(Type, name)                       \
    void set_##name(Type ascsim_value) { name = ascsim_value; } \
    Type get_##name() const { return name; }                    \
    ASCSIM_DESCRIBE_FIELD(Type, name)                           \
    Type name{};
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                              \
    void set_##name(const Type* ascsim_values) { std::memcpy(name, ascsim_values, sizeof name); } \
    Type* get_##name() { return name; }                                                           \
    const Type* get_##name() const { return name; }                                               \
    ASCSIM_DESCRIBE_FIELD(Type, name)                                                             \
    Type name[count]{};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
    ASCSIM_DESCRIBE_FIELD(Type, name)            \
    Type name{};
#define END_TILING_DATA_DEF \
    ASCSIM_DESCRIBE_END     \
    }                       \
    ;

// GET_TILING_DATA takes this type in a source that registers none of its own.
#define REGISTER_TILING_DATA_CLASS(op, Class) \
    ASCSIM_REGISTER_CLASS(op, Class)          \
    using AscsimHostTiling_##op = Class;
