// A tiling record has one list of fields, which gives the kernel's structure and the host's class.
#pragma once

#include <cstdint>

#define ASCSIM_RECORD_FIELD(Type, name) Type name = 0;
#define ASCSIM_RECORD_ACCESSORS(Type, name)                     \
    void set_##name(Type ascsim_value) { name = ascsim_value; } \
    Type get_##name() const { return name; }

#define ASCSIM_KERNEL_RECORD(Name, FIELDS) \
    namespace AscendC::tiling {            \
    struct Name {                          \
        FIELDS(ASCSIM_RECORD_FIELD)        \
    };                                     \
    }                                      \
    using AscendC::tiling::Name;

// It derives from the structure, so tiling functions and kernels take either.
#define ASCSIM_HOST_RECORD(Name, FIELDS)                                  \
    namespace optiling {                                                  \
    class Name : public TilingDef<Name>, public ::AscendC::tiling::Name { \
    public:                                                               \
        FIELDS(ASCSIM_RECORD_ACCESSORS)                                   \
    };                                                                    \
    }
